package manifest

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const (
	maxRunNodes   = 4_000_000
	maxRunAliased = 1_000_000

	// Text that is not parsed still takes memory: this many lines as much as a node, and a document as much as this many nodes.
	linesPerNode     = 8
	nodesPerDocument = 2
	// nodesPerObject stands for what converting and validating adds to one of Karpenter's objects.
	nodesPerObject = 50
)

// A Budget holds the files of one run to the limits on their sum. It builds no tree, so admitting
// every file before parsing any refuses too much input at once. The zero Budget has admitted nothing.
//
// Each method returns nil, or the finding for the limit that the run is now past.
// Parse holds each file to the same limits by itself.
type Budget struct {
	// ParsedTwice is for a run that holds two trees of each document that mentions Karpenter.
	ParsedTwice bool

	bytes, nodes, aliased int
}

// AdmitText counts a file that is held and not parsed.
func (b *Budget) AdmitText(path, text string) *finding.Finding {
	b.bytes += len(text)
	b.nodes += max(strings.Count(text, "\n"), strings.Count(text, "{")) / linesPerNode
	return b.exceeded(position{File: path})
}

// Admit counts a file that goes to Parse, by its decoded text.
func (b *Budget) Admit(path, text string) *finding.Finding {
	return b.admit(path, text, false)
}

// Split is Admit for a caller that parses the file later. The file is nil if the run is past a limit.
func (b *Budget) Split(path, text string) (*Admitted, *finding.Finding) {
	if past := b.AdmitText(path, text); past != nil {
		return nil, past
	}
	file := &Admitted{path: path, text: text}
	for d := range split(text, 1) {
		if past := b.admitDocument(d, path, false); past != nil {
			return nil, past
		}
		file.documents = append(file.documents, d)
	}
	return file, nil
}

// AdmitAll counts a file that goes to ParseAll.
func (b *Budget) AdmitAll(path, text string) *finding.Finding {
	return b.admit(path, text, true)
}

// AdmitObjects counts objects that were parsed elsewhere, such as the output of a kustomization.
func (b *Budget) AdmitObjects(path string, objects []*Object) *finding.Finding {
	for _, o := range objects {
		b.bytes += len(o.text)
		b.nodes += nodesPerDocument
		for range o.Root.Walk() {
			b.nodes++
		}
	}
	return b.exceeded(position{File: path})
}

func (b *Budget) admit(path, text string, all bool) *finding.Finding {
	if past := b.AdmitText(path, text); past != nil {
		return past
	}
	for d := range split(text, 1) {
		if past := b.admitDocument(d, path, all); past != nil {
			return past
		}
	}
	return nil
}

func (b *Budget) admitDocument(d document, path string, all bool) *finding.Finding {
	text, at := d.text, position{File: path, Line: d.line}
	b.nodes += nodesPerDocument
	isList := func() bool { return len(text) <= maxList && mayBeList(text) }
	trees, mentions := 1, d.mentions
	if mentions && b.ParsedTwice {
		trees = 2
	}
	if (all || mentions) && (checkSize(text, at) == nil || isList()) {
		b.nodes += trees * estimateNodes(text)
		for range matches(karpenterAPIAnyway, text) {
			b.nodes += nodesPerObject
		}
	}
	if past := b.exceeded(at); past != nil {
		return past
	}
	added, ok := aliasedNodes(text, 0)
	if l := (&list{whole: FromText(text)}); !ok && isList() && l.cutBlock() {
		// The items of a List that cannot be parsed whole are parsed one by one.
		for _, item := range l.items {
			own, _ := aliasedNodes(item.text, 0)
			added += own
			if added > maxRunAliased {
				break
			}
		}
	}
	b.aliased += added
	b.nodes += trees * added
	return b.exceeded(at)
}

// estimateNodes counts a document's nodes by its lines or by its punctuation, whichever gives more.
func estimateNodes(text string) int {
	inBrackets := strings.Count(text, ",") + strings.Count(text, "[") + strings.Count(text, "{")
	return max(strings.Count(text, "\n"), strings.Count(text, "- "), inBrackets)
}

func (b *Budget) exceeded(at position) *finding.Finding {
	switch {
	case b.bytes > MaxInput:
		return new(InputTooLarge(at.File))
	case b.aliased > maxRunAliased:
		return new(finding.LimitExceeded.New("The aliases in the input expand to more than the limit of 1,000,000 YAML nodes in all.",
			"Use fewer aliases, or split the input over several runs.").At(at))
	case b.nodes > maxRunNodes:
		return new(finding.LimitExceeded.New("The input comes to more than the limit of 4,000,000 YAML nodes in all.", splitTheRun).At(at))
	}
	return nil
}
