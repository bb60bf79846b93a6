package outline

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Command is the key of the root that a helm command becomes.
const Command = "helm command"

var (
	helmCommand = regexp.MustCompile(`\bhelm\s+(?:upgrade|install|template)\s`)
	// foreign is what a template, a workflow, Terraform or a reader fills in before a shell sees the command.
	foreign = regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{[^{}\n]*\}|<\w[\w -]*>`)
)

// A word is an argument without its quotes.
type word struct {
	text string
	// offsets has the place in the file of each byte, and then of the word's end.
	offsets []int
}

func (w word) slice(start, end int) word {
	return word{w.text[start:end], w.offsets[start : end+1]}
}

func (w word) cut(separator string) (before, after word) {
	i := strings.Index(w.text, separator)
	if i < 0 {
		return w, w.slice(len(w.text), len(w.text))
	}
	return w.slice(0, i), w.slice(i+len(separator), len(w.text))
}

// readCommands gives each helm command in the form of a helmfile's release: chart, version, set and values.
// A command may stand in any text, such as a Makefile or a workflow, so only its own words are parsed as shell.
func (f *File) readCommands() []*manifest.Node {
	var commands []*manifest.Node
	heads := helmCommand.FindAllStringIndex(f.Text, -1)
	var around surroundings
	for i, head := range heads {
		if around.advance(f.Text[:head[0]]); around.comment {
			continue
		}
		text := f.Text[head[1]:]
		if i+1 < len(heads) {
			text = f.Text[head[1]:heads[i+1][0]]
		}
		command := f.release(words(commandText(text, around.quote), head[1])).Named(Command)
		command.Position = f.at(f.lineOf(head[0]))
		commands = append(commands, command)
	}
	return commands
}

// surroundings say whether a place is in a comment, or in a quote that was opened on its line.
type surroundings struct {
	offset  int
	quote   byte
	comment bool
}

func (s *surroundings) advance(before string) {
	for ; s.offset < len(before); s.offset++ {
		switch c := before[s.offset]; {
		case c == '\n':
			s.quote, s.comment = 0, false
		case c == '#':
			s.comment = true
		case c == s.quote:
			s.quote = 0
		case s.quote == 0 && (c == '"' || c == '\'' || c == '`'):
			s.quote = c
		}
	}
}

// commandText cuts text after its last continuation line, or at the quote that the command stands in.
func commandText(text string, quote byte) string {
	end := 0
	for line := range strings.Lines(text) {
		if end += len(line); !strings.HasSuffix(strings.TrimSpace(line), `\`) {
			break
		}
	}
	for i := 0; quote != 0 && i < end; i++ {
		switch text[i] {
		case '\\':
			i++
		case quote:
			end = i
		}
	}
	return text[:end]
}

// words splits a command, which starts at an offset of its file, up to its first operator or mistake.
func words(text string, start int) []word {
	var all []word
	plain := foreign.ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("_", len(s)) })
	for parsed, err := range syntax.NewParser().WordsSeq(strings.NewReader(plain)) {
		if err != nil {
			break
		}
		var unquoted strings.Builder
		var offsets []int
		for _, part := range parsed.Parts {
			from, to := inside(part)
			for i := from; i < min(to, len(text)); i++ {
				if rest := strings.TrimPrefix(text[i+1:], "\r"); text[i] == '\\' && strings.HasPrefix(rest, "\n") {
					i = len(text) - len(rest)
					continue
				}
				unquoted.WriteByte(text[i])
				offsets = append(offsets, start+i)
			}
		}
		w := word{unquoted.String(), append(offsets, start+int(parsed.End().Offset()))}
		if strings.HasPrefix(w.text, "-") && strings.Contains(w.text, "=") {
			flag, value := w.cut("=")
			all, w = append(all, flag), value
		}
		all = append(all, w)
	}
	return all
}

// inside returns the offsets of a part of a word, without its quotes.
func inside(part syntax.WordPart) (start, end int) {
	start, end = int(part.Pos().Offset()), int(part.End().Offset())
	switch part.(type) {
	case *syntax.SglQuoted, *syntax.DblQuoted:
		return start + 1, end - 1
	}
	return start, end
}

func (f *File) release(words []word) *manifest.Node {
	set, values := manifest.NewList().Named("set"), manifest.NewList().Named("values")
	n, flag := manifest.NewMap(set, values), ""
	for _, w := range words {
		switch {
		case flag == "--version":
			n.Set("version", f.argument(w))
		case flag == "-f" || flag == "--values":
			values.Append(f.argument(w))
		case strings.HasPrefix(flag, "--set"):
			for _, assignment := range assignments(flag, w) {
				name, value := assignment.cut("=")
				set.Append(manifest.NewMap(f.argument(name).Named("name"), f.argument(value).Named("value")))
			}
		case strings.Contains(w.text, "/") && flag != "--repo" && flag != "--kubeconfig" && n.Get("chart") == nil:
			n.Set("chart", f.argument(w))
		}
		flag = w.text
	}
	return n
}

func (f *File) argument(w word) *manifest.Node {
	n := manifest.NewString(w.text)
	n.Position = f.at(f.lineOf(w.offsets[0]))
	if w.text != "" {
		f.spans[place{node: n}] = span{w.offsets[0], w.offsets[len(w.text)-1] + 1}
	}
	return n
}

// assignments splits the argument of a --set flag as Helm does: not at an escaped comma, nor inside a list or JSON.
func assignments(flag string, w word) []word {
	var all []word
	start, depth := 0, 0
	for i := 0; i < len(w.text) && flag != "--set-literal"; i++ {
		switch c := w.text[i]; {
		case c == '{' || c == '[' || c == '(':
			depth++
		case c == '}' || c == ']' || c == ')':
			depth = max(depth-1, 0)
		case c == ',' && depth == 0 && !strings.HasSuffix(w.text[:i], `\`):
			all, start = append(all, w.slice(start, i)), i+1
		}
	}
	return append(all, w.slice(start, len(w.text)))
}
