package outline

import (
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Command is the key of the root that a helm command becomes.
const Command = "helm command"

var helmCommand = regexp.MustCompile(`^[^#]*?\bhelm\s+(?:upgrade|install|template)\s`)

// readCommands gives each helm command in the form of a helmfile's release: chart, version, set and values.
func (f *File) readCommands() []*manifest.Node {
	var commands []*manifest.Node
	for index, line := range f.lines {
		if !strings.Contains(line, "helm") {
			continue
		}
		if head := helmCommand.FindString(line); head != "" {
			command := release(f.words(index, len(head))).Named(Command)
			command.Position = f.at(index + 1)
			commands = append(commands, command)
		}
	}
	return commands
}

// words splits a command from a given column to its last continuation line, and drops quotes.
func (f *File) words(index, column int) []*manifest.Node {
	var words []*manifest.Node
	unquote := strings.NewReplacer(`"`, "", "'", "")
	for continued := true; continued && index < len(f.lines); index, column = index+1, 0 {
		var line string
		line, continued = strings.CutSuffix(strings.TrimSpace(f.lines[index][column:]), `\`)
		for word := range strings.FieldsSeq(line) {
			if word == "&&" || word == "|" || word == "||" || word == ";" || word[0] == '#' {
				return words
			}
			parts := []string{unquote.Replace(word)}
			if strings.HasPrefix(parts[0], "-") {
				parts = strings.SplitN(parts[0], "=", 2)
			}
			for _, part := range parts {
				words = append(words, &manifest.Node{Kind: manifest.String, Value: part, Position: f.at(index + 1)})
			}
		}
	}
	return words
}

func release(words []*manifest.Node) *manifest.Node {
	set, values := manifest.NewList().Named("set"), manifest.NewList().Named("values")
	n, flag := manifest.NewMap(set, values), ""
	for _, word := range words {
		switch {
		case flag == "--version":
			n.Set("version", word)
		case flag == "-f" || flag == "--values":
			values.Append(word)
		case strings.HasPrefix(flag, "--set"):
			for assignment := range strings.SplitSeq(word.Value, ",") {
				name, value := word.Clone(), word.Clone()
				name.Value, value.Value, _ = strings.Cut(assignment, "=")
				set.Append(manifest.NewMap(name.Named("name"), value.Named("value")))
			}
		case strings.Contains(word.Value, "/") && flag != "--repo" && flag != "--kubeconfig" && n.Get("chart") == nil:
			n.Set("chart", word)
		}
		flag = word.Value
	}
	return n
}
