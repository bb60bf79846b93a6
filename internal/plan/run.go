package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A Request is everything that a plan depends on.
type Request struct {
	// Manifests come from Read. Without any, the route is the general one.
	Manifests Manifests
	// Layers are the options from the environment and the flags.
	Layers cluster.Layers
	// CRDs gives a release's CRDs. The digest is the crdDigest option.
	CRDs func(r release.Release, digest string) ([]crd.File, error)
	// Namespace is where a controller without one will run.
	Namespace string
	// SourceFlags are the flags for charts and kustomizations, which the preview commands repeat.
	SourceFlags []string
	// Only limits the plan to the clusters whose names match one of these globs.
	Only []string
	// NeedsOneCluster names the flag, if there is one, that makes sense for one cluster only.
	NeedsOneCluster string
	// FromKubeVersion is the Kubernetes version before the change, if the user gave it.
	FromKubeVersion string
	// Live is an export of the cluster, or nil.
	Live *manifest.File
	// Now decides which nodes are past their age.
	Now time.Time

	validators *render.Validators
}

// ErrNoStart means that nothing says which release runs now.
var ErrNoStart = errors.New("name a change, as in plan --base main, or an upgrade, as in plan . --version VERSION; " +
	"where the manifests do not say what runs now, add --from or --from-kube-version")

// Run plans. A problem in the input is a finding; an error means bad usage, or that the run broke.
func Run(request Request) (Plan, error) {
	pairs, err := request.selected(pairClusters(request.Manifests))
	if err != nil {
		return Plan{}, err
	}
	request.validators = &render.Validators{}
	var plan Plan
	if base := request.Manifests.Base; base != nil {
		plan.Base = base.Reading
	}
	withoutStart := 0
	for _, pair := range pairs {
		p := newPlanner(request, pair)
		var planned Cluster
		planned, err = p.plan()
		if errors.Is(err, ErrNoStart) {
			withoutStart++
			// One cluster without a version does not hide the plans of the others.
			if withoutStart < len(pairs) {
				err = nil
				p.findings.Add(finding.NoVersion.New(fmt.Sprintf("Nothing says which Karpenter version the cluster %s runs now.", pair.name),
					"Plan it with --cluster and --from, or set version in its KarpenterRender object."))
			}
		}
		p.withoutRelease(&planned)
		plan.Clusters = append(plan.Clusters, planned)
		plan.Findings.Add(p.finalFindings(planned.Pools).In(pair.name)...)
		plan.Incomplete = plan.Incomplete || p.isIncomplete()
		if err != nil {
			break
		}
	}
	request.sift(&plan)
	request.Manifests.restoreText(&plan)
	plan.Findings = plan.Findings.Merged().Folded()
	plan.summarize()
	if withoutStart == len(pairs) {
		return Plan{Version: plan.Version}, err
	}
	return plan, err
}

// selected applies Only and NeedsOneCluster.
func (r Request) selected(all []clusterPair) ([]clusterPair, error) {
	clusters := make([]cluster.Cluster, len(all))
	for i, pair := range all {
		clusters[i] = cluster.Cluster{Name: pair.name, Apps: slices.Concat(pair.head.Apps, pair.base.Apps)}
	}
	chosen, err := cluster.Select(clusters, r.Only)
	if err != nil {
		return nil, err
	}
	var pairs []clusterPair
	for i, pair := range all {
		if chosen[i] {
			pairs = append(pairs, pair)
		}
	}
	if r.NeedsOneCluster != "" && len(pairs) > 1 {
		return nil, fmt.Errorf("%s needs exactly one cluster: name its path, or choose one of these with --cluster: %s",
			r.NeedsOneCluster, strings.Join(namesOf(pairs), ", "))
	}
	return pairs, nil
}

func namesOf(pairs []clusterPair) []string {
	var names []string
	for _, pair := range pairs {
		names = append(names, pair.name)
	}
	return names
}
