package manifest

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// MaxInput is the most that one run reads, in bytes.
const MaxInput = 256 << 20

const (
	maxList   = 64 << 20
	maxObject = 2 << 20
	maxDepth  = 200
	maxNodes  = 100_000
)

// A tally counts what one document comes to with its aliases expanded.
type tally struct{ nodes, bytes int }

func (b *tally) spend(bytes, depth int, at position) error {
	b.nodes++
	b.bytes += bytes
	switch {
	case depth > maxDepth:
		return tooDeep(at)
	case b.nodes > maxNodes:
		return tooManyNodes(at)
	case b.bytes > maxObject:
		return pastLimit(at, "The object is larger than the limit of 2 MiB.")
	}
	return nil
}

// checkSize refuses a document before it is parsed. The parser needs about 600 bytes for each byte
// of a long list in brackets, and seconds for a long one with dashes, so items are counted by their marks.
func checkSize(text string, at position) error {
	b := tally{nodes: max(strings.Count(text, ","), strings.Count(text, "- "))}
	if len(text) > maxObject {
		b.nodes = 0
	}
	return b.spend(len(text), 0, at)
}

// Dangerous returns the finding for a document that is past a limit and could crash or stall a
// library that expands it. It is nil for any other.
func (o *Object) Dangerous() *finding.Finding {
	if o.LooksLikeKarpenter() || len(o.text) <= maxObject && hasAliases(o.text) {
		if p := o.Parsed().Problem; p != nil && p.Code == finding.LimitExceeded {
			return p
		}
	}
	return nil
}

func tooManyNodes(at position) problem {
	return pastLimit(at, "The object has more than the limit of 100,000 nodes, with its aliases expanded.")
}

func tooDeep(at position) problem {
	return pastLimit(at, "The object is nested deeper than the limit of 200 levels, or an alias in it refers to itself.")
}

func pastLimit(at position, message string) problem {
	return newProblem(finding.LimitExceeded, at, message, "Make it smaller, or split it.")
}

// InputTooLarge is the finding for input past MaxInput.
func InputTooLarge(file string) finding.Finding {
	return finding.LimitExceeded.New("The input is larger than the limit of 256 MiB.", splitTheRun).At(position{File: file})
}

const splitTheRun = "Leave out the files that are not needed, or split the input over several runs."
