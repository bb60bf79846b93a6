package iam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A Gap is a request of the controller that a policy does not allow.
type Gap struct {
	need
	// tag is set if the action is allowed, but not with that tag, or with isDemanded not without it.
	tag        string
	isDemanded bool
	isDenied   bool
}

// Same reports whether two gaps are about the same request, and are as certain.
func (g Gap) Same(other Gap) bool {
	return g.action == other.action && g.tag == other.tag && g.use == other.use
}

// IsCertain is false for a gap that only a feature opens, if it is not known whether that is used.
func (g Gap) IsCertain() bool { return g.use == Used }

// Gaps compares a policy with what a release needs. It gives none for a policy that could not be read whole.
func (p Policy) Gaps(r release.Release, u Usage) []Gap {
	if p.IsPartial || r.IsZero() {
		return nil
	}
	if p.Module != nil && p.Module.Queue == Unused && u.QueueFromModule {
		u.Queue = Unused
	}
	var gaps []Gap
	for _, n := range needs(r, u) {
		if isDenied := p.denies(n.action); isDenied || len(p.allowing(n.action)) == 0 {
			gaps = append(gaps, Gap{need: n, isDenied: isDenied})
		}
	}
	return append(gaps, p.tagGaps(r)...)
}

// tagGaps finds the conditions of upstream's policy for another API version.
func (p Policy) tagGaps(r release.Release) []Gap {
	const tagging, launching = "ec2:CreateTags", "ec2:CreateLaunchTemplate"
	all := func(action string, holds func(rule) bool) bool {
		rules := p.allowing(action)
		return len(rules) > 0 && !slices.ContainsFunc(rules, func(r rule) bool { return !holds(r) })
	}
	var gaps []Gap
	forbids := func(r rule) bool {
		return r.isForCreation || len(r.tagKeys) > 0 && !slices.Contains(r.tagKeys, eksClusterKey)
	}
	if r.AtLeast(release.V1API) && all(tagging, forbids) {
		gaps = append(gaps, Gap{need: need{tagging, Used, "", "running instances are not tagged"}, tag: eksClusterKey})
	}
	unsent := slices.Concat(
		when(r.Before(release.V1API), eksClusterKey), when(r.AtLeast(release.AlphaRemoved), "karpenter.sh/provisioner-name"))
	for _, tag := range unsent {
		if all(launching, func(r rule) bool { return slices.Contains(r.demands, tag) }) {
			gaps = append(gaps, Gap{need: need{launching, Used, "", noLaunch}, tag: tag, isDemanded: true})
		}
	}
	return gaps
}

// Findings gives one warning for the gaps that are certain to matter, and one notice for those that only a feature may open.
func (p Policy) Findings(gaps []Gap, r release.Release) finding.List {
	var findings finding.List
	for _, use := range []Use{Used, Unknown} {
		some := slices.DeleteFunc(slices.Clone(gaps), func(g Gap) bool { return g.use != use })
		if len(some) == 0 {
			continue
		}
		f := finding.IAMMissing.New(p.explain(some, r), p.fix(some, r)).At(p.Position)
		if use == Unknown {
			f.Message, f.Fix, f.Severity = p.explainOptional(some, r), "Nothing to do unless you use one. "+f.Fix, finding.Info
		}
		if p.Module != nil && p.Module.mayBeNewer {
			f.Message += " A newer version of the module may grant more."
			f.Severity = finding.Info
		}
		findings.Add(f)
	}
	return findings
}

func (p Policy) subject() string {
	switch m := p.Module; {
	case m == nil:
		return "The controller's IAM policy in " + p.Name
	case strings.TrimLeft(m.Constraint, "= v") == m.version.String():
		return fmt.Sprintf("The IAM policy that %s writes at version %s", p.Name, m.version)
	default:
		return fmt.Sprintf("The IAM policy that %s writes at the newest known version for %q", p.Name, cmp.Or(m.Constraint, ">= 0"))
	}
}

func (p Policy) explain(gaps []Gap, r release.Release) string {
	var lacking, denied, clauses, effects []string
	for _, g := range gaps {
		switch effects = append(effects, g.effect); {
		case g.isDemanded:
			clauses = append(clauses, fmt.Sprintf("demands the request tag %s, which Karpenter %s does not send", g.tag, r))
		case g.tag != "" && p.Module != nil:
			clauses = append(clauses, fmt.Sprintf("forbids the tag %s that %s adds, since without enable_v1_permissions it is the beta policy",
				g.tag, r))
		case g.tag != "":
			clauses = append(clauses, fmt.Sprintf("does not allow %s with the tag %s, which Karpenter %s adds after a launch", g.action, g.tag, r))
		case g.isDenied:
			denied = append(denied, g.action)
		default:
			lacking = append(lacking, g.action)
		}
	}
	needed := ", which Karpenter " + r.String() + " needs"
	clauses = slices.Concat(
		when(len(lacking) > 0, "lacks "+listOf(lacking)+needed), when(len(denied) > 0, "denies "+listOf(denied)+needed), clauses)
	calls := either(len(gaps) > 1, "those calls", "that call")
	return fmt.Sprintf("%s %s. AWS will refuse %s: %s.",
		p.subject(), strings.Join(clauses, ". It also "), calls, strings.Join(distinct(effects), "; "))
}

func (p Policy) explainOptional(gaps []Gap, r release.Release) string {
	var features, parts []string
	byFeature := map[string][]string{}
	for _, g := range gaps {
		features, byFeature[g.feature] = append(features, g.feature), append(byFeature[g.feature], g.action)
	}
	for _, feature := range distinct(features) {
		parts = append(parts, listOf(byFeature[feature])+" for "+feature)
	}
	return fmt.Sprintf("%s lacks actions that Karpenter %s needs only for a feature: %s.", p.subject(), r, strings.Join(parts, "; "))
}

func (p Policy) fix(gaps []Gap, r release.Release) string {
	var steps []string
	rest := slices.DeleteFunc(slices.Clone(gaps), func(g Gap) bool { return g.isDenied })
	switch {
	case len(rest) == 0:
	case p.Module != nil:
		steps = append(steps, p.Module.fix(rest))
	default:
		steps = append(steps, fmt.Sprintf("Update the policy: karpenter-render iam --version %s prints upstream's statements.", r))
	}
	return strings.Join(append(steps, when(len(rest) < len(gaps), "Remove or narrow the Deny statement.")...), " ")
}

func distinct(all []string) []string {
	var once []string
	for _, s := range all {
		if !slices.Contains(once, s) {
			once = append(once, s)
		}
	}
	return once
}

func listOf(all []string) string {
	return finding.Series(distinct(all), "and")
}
