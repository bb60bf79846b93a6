// Package budget reads a NodePool's disruption budgets as Karpenter does (core:pkg/apis/v1/nodepool.go), and says what
// they allow over the whole calendar, so that no answer depends on the clock.
package budget

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Reason is why Karpenter disrupts a node.
type Reason string

// The reasons that every v1 release knows.
const (
	Drifted       Reason = "Drifted"
	Empty         Reason = "Empty"
	Underutilized Reason = "Underutilized"
)

// Reasons lists the reasons that every v1 release knows.
func Reasons() []Reason {
	return []Reason{Drifted, Empty, Underutilized}
}

// defaultNodes is what the CRD writes for absent budgets, and for a budget without nodes.
const defaultNodes = "10%"

// A Budget is one item of spec.disruption.budgets.
type Budget struct {
	// Node is the item. It is nil for the default budget.
	Node *manifest.Node
	// Err says why Karpenter cannot parse the schedule. It then allows no disruption in the NodePool, for any reason.
	Err error
	// Unknown is set if a value is a placeholder, or is one that the API server refuses.
	Unknown bool

	amount  int
	percent bool
	// window is nil if the budget is always active.
	window *window
}

// A List is all the budgets of a NodePool.
type List []Budget

// Read reads spec.disruption.budgets. An absent list is the default, 10%; an empty list limits nothing.
func Read(budgets *manifest.Node, placeholders manifest.Placeholders) List {
	if !budgets.Exists() {
		var standard Budget
		standard.readNodes(defaultNodes)
		return List{standard}
	}
	if !budgets.Is(manifest.List) {
		return List{{Node: budgets, Unknown: true}}
	}
	list := make(List, len(budgets.Items()))
	for i, item := range budgets.Items() {
		list[i] = read(item, placeholders)
	}
	return list
}

func read(item *manifest.Node, placeholders manifest.Placeholders) Budget {
	b := Budget{Node: item, Unknown: !item.Is(manifest.Map)}
	for _, value := range item.Walk() {
		b.Unknown = b.Unknown || placeholders.In(value.Text())
	}
	if nodes := item.Get("nodes"); nodes.Exists() {
		b.readNodes(nodes.Text())
	} else {
		b.readNodes(defaultNodes)
	}
	schedule, duration := item.Get("schedule"), item.Get("duration")
	if !schedule.Exists() && !duration.Exists() || placeholders.In(schedule.Text()) {
		return b
	}
	length, err := time.ParseDuration(duration.Text())
	b.Unknown = b.Unknown || err != nil || !schedule.Exists()
	if schedule.Exists() {
		b.window, b.Err = parseWindow(schedule.Text(), length)
	}
	return b
}

func (b *Budget) readNodes(text string) {
	digits, percent := strings.CutSuffix(text, "%")
	amount, err := strconv.Atoi(digits)
	// Upstream keeps the number in 32 bits.
	b.amount, b.percent = max(0, int(int32(amount))), percent
	b.Unknown = b.Unknown || err != nil || amount < 0
}

// Applies reports whether the budget limits a reason. Without reasons it limits all of them, and with an empty list none.
func (b Budget) Applies(reason Reason) bool {
	reasons := b.Node.Get("reasons")
	return !reasons.Exists() || slices.ContainsFunc(reasons.Items(), func(item *manifest.Node) bool { return item.Text() == string(reason) })
}

// Zero reports whether the budget allows no node while it is active.
func (b Budget) Zero() bool {
	return b.amount == 0 && !b.Unknown
}

// Scheduled reports whether the budget has a schedule that parses.
func (b Budget) Scheduled() bool {
	return b.window != nil
}

// NeverFires reports whether the schedule names a date that does not exist, such as 30 February.
// Karpenter takes such a budget to be always active.
func (b Budget) NeverFires() bool {
	return b.window != nil && b.window.never
}

func (b Budget) always() bool {
	return b.window == nil || b.window.never
}

// limits is false for 100%, which lets every node go at once.
func (b Budget) limits() bool {
	return !b.percent || b.amount < 100
}

// atMost reports whether the budget allows no more than another one, whatever the number of nodes.
func (b Budget) atMost(other Budget) bool {
	return b.amount == 0 || !other.limits() || b.percent == other.percent && b.amount <= other.amount ||
		!b.percent && b.amount == 1 && other.amount > 0
}

func (b Budget) size() string {
	switch {
	case b.amount == 0:
		return "none"
	case b.percent:
		return fmt.Sprintf("%d%%", b.amount)
	case b.amount == 1:
		return "1 node"
	}
	return fmt.Sprintf("%d nodes", b.amount)
}

// Broken returns the first budget whose schedule does not parse.
func (l List) Broken() (Budget, bool) {
	for _, b := range l {
		if b.Err != nil {
			return b, true
		}
	}
	return Budget{}, false
}

func (l List) where(keep func(Budget) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(b Budget) bool { return !keep(b) })
}

// Momentary reports whether the budget has a schedule and a duration of zero, so that it is never active.
func (b Budget) Momentary() bool {
	return !b.Unknown && !b.always() && b.window.length == 0
}

// Undercutting returns a budget without a schedule that always allows fewer nodes than a scheduled one, for all of its reasons.
func (l List) Undercutting(b Budget) (Budget, bool) {
	for _, other := range l {
		isStricter := !b.Unknown && !other.Unknown && b.Scheduled() && !other.Scheduled() && other.atMost(b) && !b.atMost(other)
		if isStricter && !slices.ContainsFunc(Reasons(), func(r Reason) bool { return b.Applies(r) && !other.Applies(r) }) {
			return other, true
		}
	}
	return Budget{}, false
}
