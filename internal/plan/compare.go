package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Change is one field that differs between the stored and the new form of a pool or its class.
type Change struct {
	// Object is a kind and a name, such as EC2NodeClass/default.
	Object string `json:"object"`
	Field  string `json:"field"`
	Effect Effect `json:"effect"`
	// Before and After are empty for an absent value. For a list they hold only the items that differ.
	Before string `json:"before"`
	After  string `json:"after"`

	before, after *manifest.Node
	list          bool
	// why is a sentence on what follows from the change, where its effect alone does not say.
	why string
	// images is set where a live export shows what becomes of the nodes of each AMI.
	images imageCheck
	// drains marks the taint that moves a Provisioner's pods to its NodePool.
	drains bool
}

const (
	requirementsField = "spec.template.spec.requirements"
	replicasField     = "spec.replicas"
)

// userData often holds secrets, and a plan is posted where more people read it than the manifests' diff.
const withheld = "(not shown)"

// compare lists the differences between two canonical values at a path below spec.
func compare(object id, path []string, before, after *manifest.Node) []Change {
	if before.Equal(after) {
		return nil
	}
	if (before == nil || before.Is(manifest.Map)) && (after == nil || after.Is(manifest.Map)) && (!before.Empty() || !after.Empty()) {
		var changes []Change
		for _, key := range keysOf(before, after) {
			changes = append(changes, compare(object, append(slices.Clip(path), key), before.Get(key), after.Get(key))...)
		}
		return changes
	}
	field := strings.Join(path, ".")
	c := Change{Object: object.String(), Field: "spec." + field, Effect: effectOf(object.kind, path), before: before, after: after}
	c.Before, c.After = compact(before), compact(after)
	switch {
	case c.Effect == Scales:
		c.Effect = replicasEffect(before, after)
	case c.Effect == Expires:
		c.Effect = expiryEffect(before, after)
	case len(before.Items())+len(after.Items()) > 0:
		c = c.narrowed(before, after)
		if c.Effect != Hashed && (hasUnknownField(object.kind, path, before) || hasUnknownField(object.kind, path, after)) {
			c.Effect = Unknown
		}
	}
	c.drains = object.kind == karpenter.Provisioner && field == "taints" && hasDrainTaint(after) && !hasDrainTaint(before)
	if field == "userData" {
		c.Before, c.After = when(before != nil, withheld), when(after != nil, withheld)
	}
	return []Change{c}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func keysOf(a, b *manifest.Node) []string {
	var keys []string
	for _, entry := range slices.Concat(a.Entries(), b.Entries()) {
		keys = append(keys, entry.Key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// hasUnknownField reports whether a value at a path holds a field whose effect is not known.
func hasUnknownField(kind string, path []string, n *manifest.Node) bool {
	for _, item := range n.Items() {
		if hasUnknownField(kind, path, item) {
			return true
		}
	}
	for _, entry := range n.Entries() {
		below := append(slices.Clip(path), entry.Key)
		if effectOf(kind, below) == Unknown || hasUnknownField(kind, below, entry) {
			return true
		}
	}
	return false
}

// hasDrainTaint reports whether a list of taints has the one that legacy: drain adds.
func hasDrainTaint(taints *manifest.Node) bool {
	return slices.ContainsFunc(taints.Items(), func(taint *manifest.Node) bool { return taint.Get("key").Text() == "karpenter.sh/legacy" })
}

// narrowed cuts a change of a list to the items that differ, and to the effect that those have.
func (c Change) narrowed(before, after *manifest.Node) Change {
	surplus := map[string]int{}
	for _, item := range before.Items() {
		surplus[compact(item)]--
	}
	for _, item := range after.Items() {
		surplus[compact(item)]++
	}
	pick := func(list *manifest.Node, sign int) (texts []string) {
		for _, item := range list.Items() {
			if text := compact(item); surplus[text]*sign > 0 {
				texts = append(texts, text)
			}
		}
		return slices.Compact(texts)
	}
	gone, come := pick(before, -1), pick(after, 1)
	c.list, c.Before, c.After = true, strings.Join(gone, " "), strings.Join(come, " ")

	var harmless bool
	switch c.Effect {
	case Unknown:
	case Hashed:
		// Items are combined with exclusive or, so two copies of one cancel out.
		isOdd := func(text string) bool { return surplus[text]%2 != 0 }
		harmless = before != nil && after != nil && !slices.ContainsFunc(slices.Concat(gone, come), isOdd)
	default:
		harmless = covers(after, before) && covers(before, after)
	}
	if harmless {
		c.Effect = Harmless
	}
	return c
}

func (c Change) isRequirements() bool {
	return c.Field == requirementsField && c.Effect != Unknown
}

// covers reports whether a list holds every item of another.
func covers(list, other *manifest.Node) bool {
	return !slices.ContainsFunc(other.Items(), func(item *manifest.Node) bool { return !slices.ContainsFunc(list.Items(), item.Equal) })
}

// String says what changes, as a sentence without its full stop.
func (c Change) String() string {
	const longest = 160
	before, after := clip(c.Before, longest), clip(c.After, longest)
	var what string
	switch {
	case c.list && before != "" && after != "":
		what = fmt.Sprintf("loses %s and gains %s", before, after)
	case c.list && before != "":
		what = "loses " + before
	case c.list:
		what = "gains " + after
	case before == after:
		what = "changes"
	case before == "":
		what = "is added" + when(after != withheld, " as "+after)
	case after == "":
		what = "is removed" + when(before != withheld, "; it was "+before)
	default:
		what = fmt.Sprintf("changes from %s to %s", before, after)
	}
	return c.Object + " " + c.Field + " " + what
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return text
}
