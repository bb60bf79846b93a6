package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An imageCheck says whether the nodes that run an AMI drift once the terms have changed.
type imageCheck func(id string) share

// settleImages decides a change of amiSelectorTerms by what the terms alone do not show: which releases exist, and what
// an export has. The NodePool may be nil.
func (d *diff) settleImages(pool, oldClass, newClass *manifest.Object, changes []Change) {
	i := slices.IndexFunc(changes, func(c Change) bool { return c.Field == amiTermsField })
	if i < 0 || changes[i].Effect != Depends && changes[i].Effect != Drifts {
		return
	}
	c := &changes[i]
	if why := lacksImages(newClass, d.planner.kubernetes.to); why != "" {
		c.Effect, c.why = Depends, why+" The EC2NodeClass then has no AMI, so no replacement can be launched."
		return
	}
	if old, now := minorOfTerms(c.before), minorOfTerms(c.after); old != 0 && now != 0 && old != now {
		c.Effect, c.why = Drifts, "These AMIs are for another Kubernetes version, so Karpenter will replace every node."
		return
	}
	selected := ami.StatusOf(d.planner.live.objects[idOf(oldClass)])
	check := d.imageCheckOf(oldClass, c.after, selected)
	if check == nil || c.Effect != Depends {
		return
	}
	var shares []share
	for _, m := range d.planner.live.machines {
		if pool != nil && m.pool() == idOf(pool) && m.imageID() != "" {
			shares = append(shares, check(m.imageID()))
		}
	}
	if len(shares) == 0 {
		for _, one := range selected {
			shares = append(shares, check(one.ID))
		}
	}
	switch c.images = check; {
	case slices.Max(shares) == noNodes:
		c.Effect, c.why = Harmless, "The export shows that these are the AMIs in use, so no node drifts."
	case slices.Min(shares) == allNodes:
		c.Effect, c.why = Drifts, "The export shows other AMIs in use, so Karpenter will replace every node."
	default:
		c.why = "The export does not show the same result for every node, so each node's own AMI decides."
	}
}

// lacksImages says why, if none of a class's terms can select an AMI.
func lacksImages(class *manifest.Object, minor ami.Minor) (why string) {
	for _, term := range class.Root.At(amiTermsField).Items() {
		image := ami.ImageOfTerm(term)
		if alias := term.Get("alias").Text(); alias != "" {
			image = ami.Image{Alias: ami.ParseAlias(alias), Minor: minor}
		}
		var availability ami.Availability
		if availability, why = image.For(image.Minor); availability != ami.Missing {
			return ""
		}
	}
	return why
}

// minorOfTerms is the Kubernetes version that all the terms name, or zero.
func minorOfTerms(terms *manifest.Node) ami.Minor {
	var common ami.Minor
	for i, term := range terms.Items() {
		minor := max(ami.MinorIn(term.Get("name").Text()), ami.MinorIn(term.Get("ssmParameter").Text()))
		if i > 0 && minor != common {
			return 0
		}
		common = minor
	}
	return common
}

// imageCheckOf is nil if status.amis says nothing about the new terms. A node is kept if its AMI is the first selected one that
// fits it. One that is first in status.amis stays so among fewer of them.
func (d *diff) imageCheckOf(live *manifest.Object, terms *manifest.Node, selected []ami.Selected) imageCheck {
	if len(selected) == 0 || terms.Empty() || hasPlaceholder(d.placeholders(), terms) {
		return nil
	}
	find := func(matches func(ami.Selected) bool) (ami.Selected, bool) {
		if i := slices.IndexFunc(selected, matches); i >= 0 {
			return selected[i], true
		}
		return ami.Selected{}, false
	}
	if alias := ami.ParseAlias(terms.At("0.alias").Text()); alias.IsPinned() {
		return func(id string) share {
			switch running, _ := find(func(s ami.Selected) bool { return s.ID == id }); {
			case running.Minor == 0:
				return someNodes
			case running.Alias != alias:
				return allNodes
			case followsKubernetes(live):
				return noNodes
			}
			return someNodes // the alias may have another variant for this instance type
		}
	}
	var ids []string
	allSelected := true
	for _, term := range terms.Items() {
		id, name := term.Get("id").Text(), term.Get("name").Text()
		one, found := find(func(s ami.Selected) bool {
			return s.ID == id || name != "" && s.Name == name && len(term.Entries()) == 1
		})
		switch {
		case found:
			ids = append(ids, one.ID)
		case id != "":
			ids, allSelected = append(ids, id), false
		default:
			return nil
		}
	}
	return func(id string) share {
		switch {
		case !slices.Contains(ids, id):
			return allNodes
		case allSelected:
			return noNodes
		}
		return someNodes
	}
}

func (m machine) imageID() string {
	if m.claim == nil {
		return ""
	}
	return m.claim.Root.At("status.imageID").Text()
}

// checkImage decides for one node what settleImages has left open for its NodePool.
func checkImage(node *Node, m machine, pool *Pool) {
	for _, c := range pool.Changes {
		switch id := m.imageID(); {
		case c.images == nil || c.Effect != Depends:
		case id == "":
			node.note(Uncertain, "The export does not show which AMI it runs, and amiSelectorTerms change.")
		case c.images(id) == allNodes:
			node.note(Replaced, fmt.Sprintf("Its AMI, %s, is no longer selected.", id))
		case c.images(id) == someNodes:
			node.note(Uncertain, fmt.Sprintf("The export does not show whether the new amiSelectorTerms select its AMI, %s.", id))
		}
	}
}
