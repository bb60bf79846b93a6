package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The effect of these fields depends on whether their value goes up or down.

// replicasEffect is Unknown for a placeholder, and for a field that is added or removed.
func replicasEffect(before, after *manifest.Node) Effect {
	old, wasNumber := before.Int()
	now, isNumber := after.Int()
	switch {
	case !wasNumber || !isNumber:
		return Unknown
	case now < old:
		return Scales
	}
	return Harmless
}

// expiryEffect is Harmless if nodes may grow at least as old as before.
func expiryEffect(before, after *manifest.Node) Effect {
	if after == nil || after.Text() == "Never" {
		return Harmless
	}
	old, hadLimit := maximumAge(before)
	now, hasLimit := maximumAge(after)
	if hadLimit && hasLimit && now >= old {
		return Harmless
	}
	return Expires
}

// maximumAge reads a NodePool's duration or a Provisioner's seconds.
func maximumAge(n *manifest.Node) (time.Duration, bool) {
	text := n.Text()
	if n.Is(manifest.Number) {
		text += "s"
	}
	age, err := time.ParseDuration(text)
	return age, err == nil
}

// scaleDown comes after the pool's other changes, which decide what happens to the nodes that remain.
func (p *Pool) scaleDown(c Change) {
	if c.After != "0" {
		remaining := *p
		remaining.Reasons, remaining.doubts = slices.Clone(p.Reasons), slices.Clone(p.doubts)
		remaining.doubt(fmt.Sprintf("%s. Karpenter chooses which nodes to delete, and this may be one of them.", c))
		p.eachNode = &remaining
	}
	p.scaledDown = true
	p.note(Deleted, fmt.Sprintf("%s. Karpenter deletes the surplus nodes at once, whatever the disruption budgets say.", c))
}
