package render

import (
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Request is everything that a render depends on.
type Request struct {
	Objects []*manifest.Object
	// Cluster, if set, holds the objects of all the cluster's apps. Another app may have the CRDs of a release that is not known.
	Cluster []*manifest.Object
	// AsWritten holds the objects that reach the cluster without a render. They are checked as they stand.
	AsWritten map[*manifest.Object]bool
	// Known are the findings of the source and the integration, which are reported with the render's own.
	Known finding.List
	// Defaults are the integration's. A KarpenterRender among the objects wins over them, and Overrides win over it.
	Defaults, Overrides config.Layer
	// Pins are the places outside the objects that set the version.
	Pins []cluster.Pin
	// CRDs gives a release's CRDs. The digest is the crdDigest option.
	CRDs func(r release.Release, digest string) ([]crd.File, error)

	// Validators, if set, keeps the schemas that this render compiles, and what they say of each object, for the next one.
	Validators *Validators

	// APIVersions are those that the cluster serves, as in KUBE_API_VERSIONS.
	APIVersions []string
	// Namespace is where objects without one will go, if that is known.
	Namespace string
	// WarningsHidden says that nobody sees warnings, which makes some of them errors.
	WarningsHidden bool
	// ManyApps says that other renders feed the same cluster, so that Karpenter's objects alone
	// are no reason to emit the CRDs.
	ManyApps bool
	// InPlace says that the output goes back to the files, so the config object stays in it.
	InPlace bool
	// RewritesSource says that the output replaces the source files for good, as under migrate.
	RewritesSource bool
	// NotPruned says that no tool deletes what the output lacks, as for output to a pipe or a check.
	NotPruned bool
	// OnlyPrinted says that the result goes to manifest.Print and nowhere else, so that edited objects may come back as text.
	OnlyPrinted bool
	// OnlyCRDs says that the CRDs are all that was asked for, so that no input is needed.
	OnlyCRDs bool
}

// Settings returns the version and the options that Run uses.
func (r Request) Settings() cluster.Settings {
	return cluster.Resolve(r.Objects, r.Pins, cluster.Layers{Defaults: r.Defaults, Overrides: r.Overrides})
}

// clusterObjects are all that the cluster is known to get.
func (r Request) clusterObjects() []*manifest.Object {
	if r.Cluster != nil {
		return r.Cluster
	}
	return r.Objects
}

// A Result is what a render gives.
type Result struct {
	// Release is zero if none could be resolved.
	Release release.Release
	Options config.Options
	// Objects is nil if a finding is an error. Otherwise it holds the CRDs, then the input in order:
	// the same pointer for an object that is unchanged, and copies whose Source it is for one that is not.
	Objects  []*manifest.Object
	Findings finding.List
}

// Report returns the result as --report writes it.
func (r Result) Report() finding.Report {
	if r.Release.IsZero() {
		return finding.NewReport("", r.Findings)
	}
	return finding.NewReport(r.Release.String(), r.Findings)
}
