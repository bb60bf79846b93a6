// Package check says what is wrong with each cluster of a repository, and changes nothing.
//
// Each app is converted and validated as a render would do it: at the cluster's own Karpenter
// version, and at the newest, to say what an upgrade needs. All text is then scanned for removed names.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/scan"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A Report is what a check found. Its lists are never nil.
type Report struct {
	// Version is the release that was asked about, or else the newest.
	Version  release.Release `json:"version"`
	Pins     []cluster.Pin   `json:"pins"`
	Objects  []Object        `json:"objects"`
	Clusters []Cluster       `json:"clusters"`
	Findings finding.List    `json:"findings"`
	Next     []Step          `json:"next"`
	// Ignored counts the findings that an entry of ignore accepts.
	Ignored int `json:"ignored"`
	// Base says how --base was read, and InBase counts the findings that are left out because it has them too.
	Base   string `json:"base,omitempty"`
	InBase int    `json:"inBase"`

	// Asked is the version or constraint that the user gave, if any.
	Asked string `json:"-"`
}

// A Cluster is one cluster that was checked.
type Cluster struct {
	Name string `json:"name"`
	// Version is the one that the repository sets for the cluster, and zero if it sets none.
	Version     release.Release `json:"version"`
	KubeVersion string          `json:"kubeVersion"`
	// AutoMode says that AWS runs its only controller, which has no version.
	AutoMode bool `json:"autoMode,omitempty"`
	// FeatureGates has the gates whose state is known, by the names that the controller uses.
	FeatureGates map[string]bool `json:"featureGates"`
	Apps         []cluster.App   `json:"apps"`
	Objects      []Object        `json:"objects"`
}

// An Object is one of Karpenter's, and where it is written.
type Object struct {
	finding.Resource
	finding.Position
}

// A Request is everything that a check depends on.
type Request struct {
	// Workspace must keep the files for which Matters holds.
	Workspace *source.Workspace
	// Render has the flags and the CRDs. Its objects are ignored.
	Render render.Request
	// Base, if set, is a git ref or a folder whose findings are left out.
	Base string
	// Only limits the check to the clusters that these globs match.
	Only    []string
	Outside discover.Outside
}

// Matters chooses the files that a check needs.
func Matters(path string, text []byte) bool {
	return source.MentionsKarpenter(text) || scan.Matters(path, text)
}

// A checker is one check in progress.
type checker struct {
	request  Request
	flags    config.Options
	badFlags finding.List
	found    discover.Result
	// chosen says which of the clusters that were found are checked.
	chosen []bool
	owners owners
	// target is the release that was asked about, or else the newest.
	target release.Release
	tokens map[finding.Position]string
}

// Run checks. A problem in the files is a finding; an error means that the run itself broke.
func Run(ctx context.Context, request Request) (Report, error) {
	request.Render.NotPruned, request.Render.Validators = true, &render.Validators{}
	var before *base
	var earlier *discover.Result
	var now func(string) string
	if request.Base != "" {
		files, err := request.Workspace.Before(ctx, request.Base)
		if err != nil {
			return Report{}, fmt.Errorf("reading the base: %w", err)
		}
		defer files.Close()
		if before, err = checkBase(ctx, request, files); err != nil {
			return Report{}, fmt.Errorf("reading the base: %w", err)
		}
		request.Workspace, earlier, now = request.Workspace.Remaining(ctx), &before.checker.found, files.Counterpart
	}
	request.Workspace, _ = request.Workspace.Without(request.Base, request.Outside.SecretsFile)
	c, err := newChecker(ctx, request)
	if err != nil {
		return Report{}, err
	}
	if err := discover.FindWorkloads(ctx, &c.found, earlier, now); err != nil {
		return Report{}, err
	}
	report, checked, err := c.run()
	if err != nil {
		return Report{}, err
	}
	stranded, old := c.checkWorkloads(checked, before)
	report.Findings.Add(stranded...)
	ignores := c.found.Ignores(request.Workspace.Paths())
	if before != nil {
		ignores = ignores.Since(before.declared, nil)
		before.faults = append(before.faults, faultsOf(old, request.Workspace)...)
	}
	raw := report.Findings
	findings, sifted := c.sift(raw, ignores)
	all := findings
	if report.Ignored = sifted.Ignored; before != nil {
		findings, report.InBase = before.subtract(findings, c.everyCluster(), request.Workspace)
		findings.Add(slices.Concat(sifted.Added, before.gaps)...)
		report.Base = before.reading
	}
	report.Findings = findings.Merged().Folded()
	// An error that is left out of the report still stops the commands that would come next.
	report.Next = c.nextSteps(report, checked, slices.ContainsFunc(all, stopsPlan), raw.Failed())
	return report, nil
}

func newChecker(ctx context.Context, request Request) (*checker, error) {
	c := &checker{request: request}
	c.flags, c.badFlags = config.Resolve(request.Render.Overrides)
	var err error
	if c.target, err = release.Resolve(cmp.Or(c.flags.Version, release.Newest().String())); err != nil {
		return nil, err
	}
	if c.found, err = discover.Clusters(ctx, request.Workspace, request.Outside.Options(request.Render.Overrides, request.Base)); err != nil {
		return nil, err
	}
	if c.chosen, err = cluster.Select(c.found.Clusters, request.Only); err != nil {
		return nil, err
	}
	c.owners, c.tokens = newOwners(c.found.Clusters, c.chosen), c.bareTokens()
	return c, nil
}

// run returns a report that has every finding once for each cluster, and no next steps.
func (c *checker) run() (Report, []checkedCluster, error) {
	report := Report{Version: c.target, Pins: c.chosenPins(), Objects: []Object{}, Clusters: []Cluster{}, Asked: c.flags.Version}
	var clusters []cluster.Cluster
	for i, one := range c.found.Clusters {
		if c.chosen[i] {
			clusters = append(clusters, one)
		}
	}
	own := len(clusters)
	results, err := iter.MapErr(append(clusters, c.found.Others...), c.checkCluster)
	if err != nil {
		return Report{}, nil, err
	}
	for _, result := range results[:own] {
		report.Findings.Add(result.findings.In(result.cluster.Name)...)
		report.Clusters = append(report.Clusters, result.summary)
		report.Objects = append(report.Objects, result.summary.Objects...)
	}
	for _, result := range results[own:] {
		report.Findings.Add(c.owners.keep(result.findings)...)
	}
	report.Findings.Add(c.checkPoliciesAlone()...)
	report.Objects = sortedObjects(report.Objects)
	report.Findings.Add(slices.Concat(c.badFlags, c.fileFindings(report.Findings))...)
	return report, results[:own], nil
}

// sift leaves out what the repository ignores, and adds the findings on the entries that match nothing.
func (c *checker) sift(findings finding.List, ignores discover.Ignores) (finding.List, discover.Sifting) {
	if slices.Contains(c.chosen, false) {
		ignores = ignores.Narrowed()
	}
	sifted := ignores.Sift(findings, func(code finding.Code) bool { return !code.IsOnlyPlans() })
	return slices.Concat(sifted.Kept, c.applyPolicies(sifted.Unused)), sifted
}

func (c *checker) chosenPins() []cluster.Pin {
	pins := []cluster.Pin{}
	for _, pin := range c.found.Pins {
		if _, isChecked := c.owners.of(pin.File); isChecked {
			pins = append(pins, pin)
		}
	}
	return pins
}

// everyCluster has the names and objects of those that are not checked too.
func (c *checker) everyCluster() []Cluster {
	var all []Cluster
	for _, one := range c.found.Clusters {
		all = append(all, c.summarise(one, cluster.Settings{}))
	}
	return all
}

// sortedObjects lists an object that several clusters share once.
func sortedObjects(objects []Object) []Object {
	slices.SortStableFunc(objects, func(a, b Object) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(objects)
}
