package iam

import (
	"regexp"
	"slices"
	"strings"
)

// A Role is the policies that are attached together. A policy whose role is not known is a role of its own, with no name.
type Role struct {
	Names    []string
	Policies []Policy
	// IsDeclared says that the repository creates the role, and IsForNodes that EC2 instances assume it.
	IsDeclared, IsForNodes bool
}

var (
	// otherUse finds the roles and policies that have Karpenter's name, and are not its controller's.
	otherUse = regexp.MustCompile(`node|worker|instance[-_]?(role|profile)|boundary|deployer|github|gitlab|(^|[^a-z])(ci|scp)([^a-z]|$)|` +
		`cluster[-_]?autoscaler|lambda|event|trust|assume`)
	controllerUse = regexp.MustCompile(`karpenter[-_.]?controller|node[-_]?lifecycle`)
)

// isKarpenters reports whether the role has Karpenter's name, and nothing says that it is for something else than the controller.
func (r Role) isKarpenters() bool {
	names, inRules := slices.Clone(r.Names), false
	for _, p := range r.Policies {
		names = slices.Concat(names, []string{p.Name}, p.Aliases)
		inRules = inRules || slices.ContainsFunc(p.rules, func(r rule) bool { return r.namesKarpenter && !r.denies })
	}
	// The first name is the role's own. A module's name before it says nothing of its use.
	own := ""
	if len(names) > 0 {
		own = strings.ToLower(names[0][strings.LastIndex(names[0], ".")+1:])
	}
	isOther := r.IsForNodes || otherUse.MatchString(own) && !controllerUse.MatchString(own)
	return !isOther && (inRules || slices.ContainsFunc(names, namesKarpenter))
}

// IsControllers reports whether the role is that of Karpenter's controller, or may be so and cannot be read.
func (r Role) IsControllers() bool {
	if slices.ContainsFunc(r.Policies, func(p Policy) bool { return p.Module != nil }) {
		return true
	}
	return r.isKarpenters() && slices.ContainsFunc(r.Policies, func(p Policy) bool { return p.launches() || p.IsPartial && r.IsDeclared })
}

// MayExtendControllers reports whether the policies may be attached to the controller's role in a way that the repository does not show.
func (r Role) MayExtendControllers() bool {
	return !r.IsDeclared && !r.IsControllers() && r.isKarpenters()
}

func (p Policy) launches() bool {
	allows := func(action string) bool { return len(p.allowing(action)) > 0 }
	return allows("ec2:CreateFleet") || allows("ec2:RunInstances") && allows("ec2:CreateLaunchTemplate")
}

// allowing returns the statements that allow an action, whatever others deny.
func (p Policy) allowing(action string) []rule {
	return slices.DeleteFunc(slices.Clone(p.rules), func(r rule) bool { return r.denies || !r.covers(action) })
}

// denies takes only a denial that always holds.
func (p Policy) denies(action string) bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool { return r.denies && !r.isScoped && r.covers(action) })
}

// Unite adds up the policies of a controller. The result has the name and place of the module's, or else of the one that launches nodes.
func Unite(policies []Policy) Policy {
	if len(policies) == 0 {
		return Policy{IsPartial: true}
	}
	first := slices.IndexFunc(policies, func(p Policy) bool { return p.Module != nil })
	if first < 0 {
		first = max(0, slices.IndexFunc(policies, Policy.launches))
	}
	united := policies[first]
	for i, p := range policies {
		if i != first {
			united.Add(p)
		}
	}
	return united
}

// AllowsAlike reports whether two policies have the same actions in the same statements.
func (p Policy) AllowsAlike(other Policy) bool {
	return p.IsPartial == other.IsPartial && slices.EqualFunc(p.rules, other.rules, func(a, b rule) bool {
		return a.denies == b.denies && a.isInverse == b.isInverse && slices.Equal(a.actions, b.actions) && slices.Equal(a.tagKeys, b.tagKeys)
	})
}
