package helmfile

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A file is a helmfile or a values file, as far as it can be read.
type file struct {
	state
	name, text string
	// documents have the lines of every branch and loop once.
	documents []*manifest.Node
	isBroken  bool
	// shaped are the lines that a template keeps, repeats or prints, in order. printed are those of the last kind.
	shaped, printed []int
}

// isWhole is false if a template decides which keys it has, or it does not parse.
func (f file) isWhole() bool { return !f.isBroken && len(f.shaped) == 0 }

// releaseName stands for the name of the release, which helmfile fills in last.
const releaseName = "$HELMFILE_RELEASE"

var (
	// A reference may be escaped once, as it is in a release's template.
	reference   = regexp.MustCompile("\\{\\{-?\\s*(?:`\\{\\{\\s*)?(\\.[\\w.]+)\\s*(\\|\\s*quote\\s*)?(?:\\}\\}`\\s*)?-?\\}\\}")
	stateValue  = regexp.MustCompile(`^\.(?:Values|StateValues|Environment\.Values)\.(.+)`)
	action      = regexp.MustCompile(`\{\{(?:[^}\n]|\}[^}\n])*\}\}+`)
	opening     = regexp.MustCompile(`\{\{-?\s*(if|range|with|define|block)\b`)
	closing     = regexp.MustCompile(`\{\{-?\s*end\b`)
	silent      = regexp.MustCompile(`^\s*\{\{-?\s*((if|else|range|with|define|end)\b|/\*|\$\w+\s*:?=)`)
	printsLines = regexp.MustCompile(`^\s*\{\{|\bn?indent\b.*\}\}`)
	placeholder = regexp.MustCompile(`\$HELMFILE_\w+`)
)

func (s state) read(name string) file {
	text, _ := s.tree.Read(name)
	f := file{state: s, name: name, text: text}
	lines, depth := strings.Split(text, "\n"), 0
	for i, line := range lines {
		line = reference.ReplaceAllStringFunc(line, s.fill)
		start := strings.TrimSpace(line)
		opened, closed := len(opening.FindAllString(line, -1)), len(closing.FindAllString(line, -1))
		prints := printsLines.MatchString(line) && !silent.MatchString(line) && !strings.HasPrefix(start, "#")
		if prints {
			f.printed = append(f.printed, i+1)
		}
		isEmpty := strings.TrimSpace(action.ReplaceAllString(line, "")) == "" || strings.HasPrefix(start, "#")
		if prints || !isEmpty && depth+opened > 0 {
			f.shaped = append(f.shaped, i+1)
		}
		depth = max(depth+opened-closed, 0)
		if lines[i] = action.ReplaceAllStringFunc(line, mask); isEmpty {
			lines[i] = action.ReplaceAllString(line, "")
		}
	}
	var problem *finding.Finding
	f.documents, problem = deliver.ParseValues(strings.Join(lines, "\n"), finding.Position{File: name, Line: 1})
	f.isBroken = problem != nil
	return f
}

func mask(action string) string { return "$HELMFILE_" + deliver.Digest(action)[:6] }

func isMasked(text string) bool { return strings.Contains(text, "$HELMFILE_") }

// fill gives the value of an action that only names one, or else the action.
func (s state) fill(action string) string {
	parts := reference.FindStringSubmatch(action)
	var text string
	switch key := stateValue.FindStringSubmatch(parts[1]); {
	case parts[1] == ".Environment.Name":
		text = s.environment
	case parts[1] == ".Release.Name":
		text = releaseName
	case key != nil && s.areValuesWhole:
		value := s.values.At(key[1])
		_, err := strconv.ParseInt(value.Text(), 10, 32) // Go prints other numbers in its own way
		if value.Is(manifest.String) || value.Is(manifest.Bool) || err == nil {
			text = value.Text()
		}
	}
	switch {
	case text == "" || strings.ContainsAny(text, "\n{"):
		return action
	case parts[2] != "":
		return strconv.Quote(text)
	}
	return text
}

// A valuesEntry is an item of a list of state values: a map, or the name of a file beside the helmfile that has the list.
type valuesEntry struct {
	*manifest.Node
	helmfile string
}

// withValues returns the state with the environment's values, which feed templates and conditions.
func (f file) withValues() state {
	s := f.state
	s.values, s.areValuesWhole = nil, false
	var entries []valuesEntry
	isWhole := true
	for _, layer := range slices.Concat(s.read(f.top).withBases(), s.read(f.name).withBases()) {
		items := layer.all("values")
		for _, environment := range layer.all("environments") {
			if environment.Key == f.environment {
				items, isWhole = append(items, environment.Get("values").Items()...), isWhole && environment.Get("secrets").Empty()
			}
		}
		for _, item := range items {
			entries, isWhole = append(entries, valuesEntry{item, layer.name}), isWhole && !layer.shapes(item)
		}
		isWhole = isWhole && !layer.isBroken
	}
	var layers []*manifest.Node
	for _, entry := range slices.Concat(entries, f.passed) {
		if layers = append(layers, entry.Node); entry.Is(manifest.String) {
			values := s.read(path.Join(path.Dir(entry.helmfile), entry.Text()))
			layers, isWhole = append(layers, values.documents...), isWhole && values.isWhole() && s.tree.Exists(values.name)
		}
	}
	s.values, s.areValuesWhole = deliver.Merge(layers...), isWhole
	return s
}

// lastLine is that of the last key or item in a node.
func lastLine(n *manifest.Node) int {
	last := n.Line
	for _, child := range n.Walk() {
		last = max(last, child.Line)
	}
	return last
}

// shapes reports whether a template keeps or repeats some of a node's lines, or prints more of them.
func (f file) shapes(n *manifest.Node) bool {
	i, _ := slices.BinarySearch(f.shaped, n.Line)
	return i < len(f.shaped) && f.shaped[i] <= lastLine(n)
}

// shapedReleases returns the releases that a template has a say in. It is not ok if it has a say in anything else,
// or may print further releases.
func (f file) shapedReleases() (shaped map[*manifest.Node]bool, ok bool) {
	releases, lines := f.all("releases"), strings.Split(f.text, "\n")
	shaped = map[*manifest.Node]bool{}
	for _, line := range f.shaped {
		i, _ := slices.BinarySearchFunc(releases, line+1, func(n *manifest.Node, line int) int { return n.Line - line })
		if i == 0 {
			return nil, false
		}
		entry := releases[i-1]
		isPrinted := slices.Contains(f.printed, line)
		if line > lastLine(entry) && (!isPrinted || indentation(lines[line-1]) <= indentation(lines[entry.Line-1])) {
			return nil, false
		}
		shaped[entry] = true
	}
	return shaped, !f.isBroken
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
