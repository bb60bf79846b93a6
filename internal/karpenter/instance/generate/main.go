// Generate writes the table of instance types. It reads upstream's website/content/en/preview/reference/instance-types.md
// on stdin, and prints types.tsv.
package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(in io.Reader, out io.Writer) error {
	page, err := io.ReadAll(in)
	if err != nil {
		return fmt.Errorf("reading the page: %w", err)
	}
	types := readPage(string(page))
	if len(types) == 0 {
		return errors.New("the page lists no instance type")
	}
	seen := map[string]string{}
	for _, cells := range types {
		maps.Copy(seen, cells)
	}
	columns := slices.Sorted(maps.Keys(seen))
	var text strings.Builder
	text.WriteString(requirement.InstanceType + "\t" + strings.Join(columns, "\t") + "\n")
	for _, name := range slices.Sorted(maps.Keys(types)) {
		text.WriteString(name)
		for _, column := range columns {
			value, ok := types[name][column]
			if !ok {
				value = "-"
			}
			text.WriteString("\t" + value)
		}
		text.WriteString("\n")
	}
	_, err = io.WriteString(out, text.String())
	return err
}

// readPage returns each type's cells by column.
func readPage(page string) map[string]map[string]string {
	types := map[string]map[string]string{}
	var cells map[string]string
	var section string
	for line := range strings.Lines(page) {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, "### "); ok {
			cells = map[string]string{}
			types[strings.Trim(name, "`")] = cells
		} else if title, ok := strings.CutPrefix(line, "#### "); ok {
			section = title
		} else if row := strings.Split(line, "|"); len(row) == 4 && cells != nil {
			if column := columnOf(section, row[1]); column != "" {
				cells[column] = row[2]
			}
		}
	}
	return types
}

// columnOf leaves out what depends on the EC2NodeClass: the operating system, and the allocatable CPU, memory and storage.
func columnOf(section, key string) string {
	switch {
	case key == requirement.OS || key == requirement.InstanceType:
		return ""
	case section == "Labels" && strings.Contains(key, "/"):
		return strings.TrimPrefix(key, requirement.InstancePrefix)
	case section == "Resources" && (key == "pods" || strings.Contains(key, "/")):
		return "resource:" + key
	}
	return ""
}
