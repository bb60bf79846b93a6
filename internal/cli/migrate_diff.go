package cli

import (
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
)

// printDiffs writes the changes in the form that git apply and patch -p1 take.
//
// It has no "diff --git" lines. With those, git apply in a subfolder would silently skip the files
// outside it, and so apply half of a migration.
func (a *app) printDiffs(paths []string, changes []migrate.Change) error {
	root, err := migrate.DiffRoot(paths, changes)
	if err != nil {
		return err
	}
	if root != "." {
		fmt.Fprintf(a.Err, "note: the diff reaches outside the working folder, so apply it with: git -C %s apply\n", pathArgument(root))
	}
	for _, change := range changes {
		if change.Path, err = migrate.PathBelow(root, change.Path); err != nil {
			return err
		}
		// Only the bytes as they are saved apply, UTF-16 included.
		text := unified(change, string(change.Before), string(change.After))
		if isTerminal(a.Out) {
			text = readableDiff(change, isColoured(a.Out))
		}
		if _, err := io.WriteString(a.Out, text); err != nil {
			return err
		}
	}
	return nil
}

// showAdvice prints a diff that is never applied. The bar keeps a line of it from being taken for a CI runner's command.
func showAdvice(w io.Writer, change migrate.Change) {
	for line := range strings.Lines(readableDiff(change, isColoured(w))) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = "|" + line[1:]
		}
		fmt.Fprint(w, line)
	}
}

func unified(change migrate.Change, before, after string) string {
	from, to := diffHeader("a/", change.Path), diffHeader("b/", change.Path)
	if change.Before == nil {
		from = "/dev/null"
	} else if change.After == nil {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, before, after)
}

// diffHeader ends a name that has spaces with a tab, as git does, so that patch reads all of it.
func diffHeader(side, name string) string {
	header := quotePath(side + path.Clean(name))
	if strings.Contains(header, " ") {
		header += "\t"
	}
	return header
}

// readableDiff is for a person: decoded, and with nothing in it that a terminal would act on.
func readableDiff(change migrate.Change, coloured bool) string {
	hues := map[byte]color.Attribute{'-': color.FgRed, '+': color.FgGreen, '@': color.FgCyan}
	var text strings.Builder
	for line := range strings.Lines(unified(change, manifest.Decode(change.Before), manifest.Decode(change.After))) {
		hue, painted := hues[line[0]]
		line = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\t' {
				return utf8.RuneError
			}
			return r
		}, strings.TrimRight(line, "\r\n"))
		if coloured && painted {
			paint := color.New(hue)
			paint.EnableColor()
			line = paint.Sprint(line)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// quotePath quotes a path as git does, if it holds anything but printable text.
func quotePath(name string) string {
	isPlain := func(r rune) bool { return unicode.IsPrint(r) && r != '"' && r != '\\' && r != utf8.RuneError }
	if !strings.ContainsFunc(name, func(r rune) bool { return !isPlain(r) }) {
		return name
	}
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < utf8.RuneSelf && isPlain(rune(b)) {
			quoted.WriteByte(b)
		} else {
			fmt.Fprintf(&quoted, `\%03o`, b)
		}
	}
	return `"` + quoted.String() + `"`
}

// pathArgument gives a path as one word of a command, on one line.
func pathArgument(name string) string {
	name = filepath.ToSlash(name)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return shellword.Join([]string{name})
}
