package discover

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// wanted says which apps may hold a workload that matters.
type wanted struct {
	// words matches the labels and taints of the NodePools.
	words *regexp.Regexp
	// changed holds the texts that choose nodes, and that only one side has.
	changed map[string]bool
	// all says that a workload which chooses no nodes is stranded too.
	all bool
	// largest is the size of the largest node for such a workload, in the cluster where that is least.
	largest fit.Size
	// apps holds the keys of those that are known to matter.
	apps map[string]bool
}

// wellKnownWords are in the keys of the labels that an instance gives its node. Nearly every chart selects on the operating system.
var wellKnownWords = []string{"karpenter", "kubernetes.io/arch", "instance-type", "zone", "eks.amazonaws.com/instance"}

func wantedIn(sides []*Result) wanted {
	w := wanted{changed: map[string]bool{}, apps: map[string]bool{}}
	words := slices.Clone(wellKnownWords)
	pools := make([]map[string][]fit.Pool, len(sides))
	texts := make([]map[string]bool, len(sides))
	for i, side := range sides {
		pools[i], texts[i] = map[string][]fit.Pool{}, map[string]bool{}
		for _, c := range side.pods.clusters {
			own := fit.Pools(c.Objects(), side.pods.placeholders())
			name := side.pods.now(c.Name)
			if len(side.pods.clusters) == 1 && len(sides[0].pods.clusters) == 1 {
				name = ""
			} else if !c.Destination.IsZero() && !strings.Contains(c.Name, "/") {
				name = c.Name
			}
			pools[i][name], words, w.largest = own, append(words, fit.Words(own)...), w.largest.Min(fit.LargestNode(own))
		}
	}
	for i, side := range sides {
		side.pods.readPlacing(w.largest)
		for _, text := range side.pods.placing {
			texts[i][text] = true
		}
	}
	if len(sides) > 1 {
		for name, after := range pools[0] {
			w.all = w.all || fit.LeavesPlainPods(pools[1][name], after)
		}
		for i := range sides {
			for text := range texts[i] {
				w.changed[text] = !texts[1-i][text]
			}
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(strings.ToValidUTF8(word, ""))
	}
	// Words that are too many for a pattern are no reason to miss a workload.
	w.words, _ = regexp.Compile(`\b(` + strings.Join(words, "|") + `)\b`)
	return w
}

func (w wanted) holds(text string) bool {
	if w.changed[text] || w.all && strings.Contains(text, "containers") || w.largest.MayNotHold(text) {
		return true
	}
	fields := source.PlacingFields()
	if !slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(text, field) }) {
		return false
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(line, field) }) || setsNothing.MatchString(line) {
			continue
		}
		switch value := linesOfValue(lines, i); {
		case w.all, w.words == nil, slices.ContainsFunc(value, w.words.MatchString):
			return true
		case slices.ContainsFunc(value, isAlias.MatchString):
			return w.words.MatchString(text)
		}
	}
	return false
}

var (
	// setsNothing matches a comment, a template's own use of a value, and an empty field as most charts' default values have it.
	setsNothing = regexp.MustCompile(`^\s*(#|\{\{[^"]*\}\}\s*$|"?\w+"?:\s*(\{\}|\[\]))`)
	isAlias     = regexp.MustCompile(`[:-]\s+\*\w`)
	opensBlock  = regexp.MustCompile(`(?i)(selector|terms|tolerations)"?:\s*(&\S+\s*)?(#.*)?$`)
	// isAside matches the lines that do not end a block, whatever their indentation.
	isAside = regexp.MustCompile(`^\s*($|#|\{\{|%\{)`)
)

// linesOfValue returns the lines that may hold the value of the field on a line. The rest of a file has such words for other reasons.
func linesOfValue(lines []string, at int) []string {
	const longest, beside = 40, 4
	line, end := strings.TrimSpace(lines[at]), min(at+longest, len(lines))
	if strings.HasSuffix(line, "{") || strings.HasSuffix(line, "[") {
		return lines[at:end]
	}
	if !opensBlock.MatchString(line) {
		return lines[max(at-beside, 0):min(at+beside+1, end)] // a patch or a parameter has its path and its value on two lines
	}
	depthOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }
	for i := at + 1; i < end; i++ {
		if !isAside.MatchString(lines[i]) && depthOf(lines[i]) <= depthOf(lines[at]) {
			return lines[at:i]
		}
	}
	return lines[at:end]
}
