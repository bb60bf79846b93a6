package plan

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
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
	// Live is an export of the cluster, or nil.
	Live *manifest.File
	// Now decides which nodes are past their age.
	Now time.Time
}

// ErrNoStart means that nothing says which release runs now.
var ErrNoStart = errors.New("name the release that runs now with --from, or the manifests before the change with --base")

// Run plans. A problem in the input is a finding; an error means bad usage, or that the run broke.
func Run(request Request) (Plan, error) {
	pairs, err := request.selected(pairClusters(request.Manifests))
	if err != nil {
		return Plan{}, err
	}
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
		plan.Clusters = append(plan.Clusters, planned)
		plan.Findings.Add(p.finalFindings(planned.Pools)...)
		plan.Incomplete = plan.Incomplete || p.isIncomplete()
		if err != nil {
			break
		}
	}
	request.Manifests.restoreText(&plan)
	plan.Findings = plan.Findings.Sorted()
	plan.summarize()
	if withoutStart == len(pairs) {
		return Plan{Version: plan.Version}, err
	}
	return plan, err
}

// selected applies Only and NeedsOneCluster.
func (r Request) selected(all []clusterPair) ([]clusterPair, error) {
	chosen := map[string]bool{}
	for _, glob := range r.Only {
		matched := false
		for _, pair := range all {
			// A name may itself hold a glob's characters.
			matches, err := path.Match(glob, pair.name)
			if matches || glob == pair.name {
				matched, chosen[pair.name] = true, true
			} else if err != nil && !slices.Contains(namesOf(all), glob) {
				return nil, fmt.Errorf("--cluster %s: %w", glob, err)
			}
		}
		if !matched {
			return nil, fmt.Errorf("--cluster %s matches none of the clusters: %s", glob, strings.Join(namesOf(all), ", "))
		}
	}
	var pairs []clusterPair
	for _, pair := range all {
		if len(r.Only) == 0 || chosen[pair.name] {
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
