package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// knownBugs reports the bugs of a release that the input would trigger. Those that every user meets are among a render's safety checks.
func knownBugs() Rule {
	return Rule{
		Name: "known_bugs", Code: finding.BadRelease, Grade: KnownBug, Releases: ">=" + release.V1API,
		Source: "internal/karpenter/release/hazards.go",
		Run:    checkKnownBugs,
	}
}

const unregisteredTaint = "karpenter.sh/unregistered"

// defect returns the release's bug that concerns a feature.
func (p *Pass) defect(feature release.Feature) (release.Hazard, bool) {
	i := slices.IndexFunc(p.defects(), func(h release.Hazard) bool { return h.Concerns == feature })
	if i < 0 {
		return release.Hazard{}, false
	}
	return p.defects()[i], true
}

// A bug is a defect of the release, ready to be reported.
type bug struct {
	*Pass
	message, fix string
}

func (b bug) in(o *manifest.Object, field path) { b.Report(o, field, b.message, b.fix) }

func checkKnownBugs(p *Pass) {
	if len(p.Pools)+len(p.Classes)+len(p.Setup.Controllers)+len(p.Setup.Installations) == 0 {
		return
	}
	triggers := map[release.Feature]func(bug){
		release.MinValues: bug.inMinValues, release.CustomFamily: bug.inCustomFamily, release.Reservations: bug.inReservations,
		release.NoConsolidation: bug.inNoConsolidation, release.NoLabelSelector: bug.inWorkloads, release.OtherKubernetes: bug.inKubernetes,
		release.NoCPURequest: bug.inCPURequest, release.IsolatedVPC: bug.inIsolatedVPC, release.EmptyGate: bug.inEmptyGate,
	}
	for _, defect := range p.defects() {
		if find := triggers[defect.Concerns]; find != nil {
			find(bug{p, fmt.Sprintf("Karpenter %s has a known bug. %s", p.Release, defect.Text), fmt.Sprintf("Pin %s.", defect.Use)})
		}
	}
}

func (b bug) inMinValues() {
	for _, pool := range b.AWSPools {
		if i := slices.IndexFunc(pool.Terms, func(t Term) bool { return t.MinValues > 0 }); i >= 0 {
			b.in(pool.Object, pool.Terms[i].Path.key("minValues"))
		}
	}
}

func (b bug) inCustomFamily() {
	for _, class := range b.Classes {
		// The conversion from v1beta1 has its own finding.
		isSaid := class.Source().APIVersion() != class.APIVersion()
		if class.Family == custom && !isSaid && !strings.Contains(class.userData(), unregisteredTaint) && !b.mayGainLines(class.userData()) {
			b.in(class.Object, at("spec.amiFamily"))
		}
	}
}

func (b bug) inReservations() {
	on, isKnown := b.Setup.Gate("ReservedCapacity")
	for _, class := range b.Classes {
		if !class.Root.At(reservationTerms).Empty() && (on || !isKnown) {
			b.in(class.Object, at(reservationTerms))
		}
	}
}

func (b bug) inNoConsolidation() {
	const delay = "spec.disruption.consolidateAfter"
	for _, pool := range b.AWSPools {
		if pool.Root.At(delay).Text() == "Never" {
			b.ReportAs(Likely, pool.Object, at(delay), b.message, b.fix)
		}
	}
}

func (b bug) inWorkloads() {
	for _, o := range b.Others {
		// The chart adds a selector to the terms in its values.
		if !slices.Contains([]string{"", "apps", "batch"}, o.Group()) {
			continue
		}
		for keys, n := range o.Root.Get("spec").Walk() {
			if n.Get("topologyKey").Exists() && !n.Get("labelSelector").Exists() {
				b.in(o, at("spec", keys...))
				break
			}
		}
	}
}

func (b bug) inKubernetes() {
	if supported, err := b.Release.SupportsKubernetes(b.options.KubeVersion); err == nil && !supported {
		b.ReportAt(Certain, b.options.Finding(b.rule.Code, "kubeVersion", "", "").Position, "kubeVersion",
			fmt.Sprintf("%s The cluster has %s.", b.message, b.options.KubeVersion), b.fix)
	}
}

func (b bug) inCPURequest() {
	// A limit is the default of a request.
	lacksCPU := func(resources *manifest.Node) bool {
		return !resources.At("requests.cpu").Exists() && !resources.At("limits.cpu").Exists() && !b.hides(resources)
	}
	const name = "controller.resources"
	for _, c := range b.Setup.Controllers {
		if lacksCPU(c.Spec.Get("resources")) {
			b.ReportAs(Certain, c.Object, at(poolSpec, "containers"), b.message, b.fix)
		}
	}
	for _, in := range b.Setup.Installations {
		if resources, isKnown := b.Setup.Value(in, name); isKnown && len(b.Setup.Controllers) == 0 && lacksCPU(resources) {
			b.ReportAt(Certain, in.Position, name, b.message, b.fix)
		}
	}
}

func (b bug) inIsolatedVPC() {
	if s, _ := b.Setup.Setting("ISOLATED_VPC", "settings.isolatedVPC"); s.Text == "true" {
		b.ReportAt(Likely, s.Position, s.Name, b.message, b.fix)
	}
}

func (b bug) inEmptyGate() {
	const variable = "FEATURE_GATES"
	s, isKnown := b.Setup.Setting(variable, "settings.featureGates.staticCapacity")
	isEmpty := s.Text == ""
	if s.Name == variable {
		value, isListed := cluster.ParseGates(s.Text)["StaticCapacity"]
		isEmpty = isListed && value == ""
	}
	if isKnown && isEmpty {
		b.ReportAt(Certain, s.Position, s.Name, b.message, b.fix)
	}
}
