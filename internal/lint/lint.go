// Package lint reports what the API server admits and Karpenter's controller rejects, ignores or cannot launch.
// Each rule is a file. Rules read converted objects and never edit them, and they say nothing where a value is not known.
//
// In a rule's Source, core: is kubernetes-sigs/karpenter and aws: is aws/karpenter-provider-aws, at v1.14.1 unless it says otherwise.
package lint

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Rule is one thing that the controller does.
type Rule struct {
	// Name is that of the rule's file, and of its folder in testdata.
	Name string
	Code finding.Code
	// Grade is that of its findings, unless one says otherwise.
	Grade Grade
	// Releases is a constraint such as ">=1.1", or empty for all.
	Releases string
	// Source is the upstream code that the rule follows.
	Source string
	Run    func(*Pass)
}

// Rules lists the rules in the order in which they run. Once one has said that a NodePool launches nothing,
// those that compare it with instance types skip it.
func Rules() []Rule {
	return []Rule{
		labels(), labelKeys(), taints(), startupTaints(), doNotDisrupt(), durations(), overlays(), classMissing(),
		schedules(), budgetGaps(), budgetBlocks(), budgetIgnored(),
		fixedValues(), zones(), conflicts(), familyConflicts(), reservations(), units(), instanceTypes(), instanceValues(), minValues(),
		limits(), limitNames(),
		kubelet(), kubeletReserved(), openKubelet(), emptySelectors(), al2Ends(), images(), imageArchitecture(), blockDevices(), launch(),
		selectors(), rolePath(), imageReleases(), floatingImages(), autoMode(),
		userDataSyntax(), userDataFamily(), nodeConfig(), bottlerocketSettings(), al2Leftovers(), overridden(),
		chartValues(), settings(), queue(), exclusiveValues(), gateNames(), gates(), ownNodes(), knownBugs(),
	}
}

// A Grade says how sure a finding is.
type Grade int

// The grades.
const (
	// Certain means that the controller cannot use the object.
	Certain Grade = iota
	// Likely means that it depends on something that is not in the input, or may be meant.
	Likely
	// Deliberate means that it is probably meant.
	Deliberate
	// KnownBug is a bug of the release that the input can trigger. It is a warning everywhere, as the bugs that need no trigger are.
	KnownBug
)

// An Input is everything that the rules read.
type Input struct {
	Settings cluster.Settings
	// Objects have been converted for the release of Settings.
	Objects []*manifest.Object
	// Cluster is the cluster whose objects these are, and nil in the render of one app.
	Cluster *cluster.Cluster
	// Said are the findings so far. A field that has an error gets no other.
	Said finding.List
}

// ForRender returns findings that block no sync unless strict is set.
func ForRender(in Input) finding.List {
	return run(in, func(_ Rule, g Grade) finding.Severity {
		if g == Certain || g == KnownBug {
			return finding.Warning
		}
		return finding.Info
	})
}

// ForReview returns the findings of check and plan.
func ForReview(in Input) finding.List {
	return run(in, func(_ Rule, g Grade) finding.Severity { return g.inReview() })
}

// ForUpgrade is ForReview at a release that the cluster is not known to run. What only some releases refuse is no error there.
func ForUpgrade(in Input) finding.List {
	return run(in, func(r Rule, g Grade) finding.Severity {
		if g == Certain && r.Releases != "" {
			return finding.Warning
		}
		return g.inReview()
	})
}

func (g Grade) inReview() finding.Severity {
	return [...]finding.Severity{Certain: finding.Error, Likely: finding.Warning, Deliberate: finding.Info, KnownBug: finding.Warning}[g]
}

// Unlaunchable returns the names of the NodePools that will get no new node.
func Unlaunchable(in Input) []string {
	p := runRules(in, func(_ Rule, g Grade) finding.Severity { return g.inReview() })
	// With these a node is launched, or the rule has marked the NodePools that get none.
	launches := []finding.Code{finding.InvalidSchedule, finding.RequirementsConflict, finding.GateOff}
	refused := map[[2]string]bool{}
	for _, f := range p.findings {
		if f.Severity == finding.Error && !slices.Contains(launches, f.Code) {
			refused[[2]string{f.Resource.Kind, f.Resource.Name}] = true
		}
	}
	isRefused := func(o *manifest.Object) bool { return refused[[2]string{o.Kind(), o.Name()}] }
	var names []string
	for _, pool := range p.Pools {
		fitsNoType := pool.isDead && len(pool.newTypes()) == 0
		if fitsNoType || pool.isFull || isRefused(pool.Object) || pool.Class != nil && isRefused(pool.Class.Object) {
			names = append(names, pool.Name())
		}
	}
	return names
}

func run(in Input, severity func(Rule, Grade) finding.Severity) finding.List {
	return withoutRefused(runRules(in, severity).findings, in.Said)
}

func runRules(in Input, severity func(Rule, Grade) finding.Severity) *Pass {
	if in.Settings.Release.IsZero() {
		return &Pass{}
	}
	p := newPass(in)
	p.severity = severity
	for _, p.rule = range Rules() {
		if p.rule.Releases == "" || p.Release.Satisfies(p.rule.Releases) {
			p.rule.Run(p)
		}
	}
	return p
}

// withoutRefused drops the findings at, above or below a field that the API server or a conversion refuses.
func withoutRefused(findings, said finding.List) finding.List {
	refused := map[[2]string][]string{}
	for _, f := range said {
		if object := [2]string{f.Resource.Kind, f.Resource.Name}; f.Severity == finding.Error && f.Field != "" && !f.Code.IsSafeguard() {
			refused[object] = append(refused[object], f.Field)
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(refused[[2]string{f.Resource.Kind, f.Resource.Name}], func(field string) bool {
			return isWithin(field, f.Field) || isWithin(f.Field, field) && field != "spec"
		})
	})
}

func isWithin(field, parent string) bool {
	rest, ok := strings.CutPrefix(field, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Inherited reports whether a finding is one of those that the same rules gave before a change.
func Inherited(f finding.Finding, before finding.List) bool {
	return slices.ContainsFunc(before, func(old finding.Finding) bool {
		return old.Code == f.Code && old.Resource.Kind == f.Resource.Kind && old.Resource.Name == f.Resource.Name &&
			old.Subject == f.Subject && old.Severity == f.Severity
	})
}
