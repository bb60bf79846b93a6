// Package check says what is wrong with each cluster of a repository, and changes nothing.
//
// Each app is converted and validated as a render would do it: at the cluster's own Karpenter
// version, and at the newest, to say what an upgrade needs. All text is then scanned for removed names.
package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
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

	// Asked is the version or constraint that the user gave, if any.
	Asked string `json:"-"`
}

// A Cluster is one cluster that was checked.
type Cluster struct {
	Name string `json:"name"`
	// Version is the one that the repository sets for the cluster, and zero if it sets none.
	Version     release.Release `json:"version"`
	KubeVersion string          `json:"kubeVersion"`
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
}

// Matters chooses the files that a check needs.
func Matters(path string, text []byte) bool {
	return source.MentionsKarpenter(text) || scan.Matters(path, text)
}

// A checker is one check in progress.
type checker struct {
	request Request
	flags   config.Options
	found   discover.Result
	// target is the release that was asked about, or else the newest.
	target release.Release
	// unmask shows a name as it is written in a Terraform heredoc.
	unmask func(string) string
}

// Run checks. A problem in the files is a finding; an error means that the run itself broke.
func Run(ctx context.Context, request Request) (Report, error) {
	flags, badFlags := config.Resolve(request.Render.Overrides)
	target, err := release.Resolve(cmp.Or(flags.Version, release.Newest().String()))
	if err != nil {
		return Report{}, err
	}
	found, err := discover.Clusters(ctx, request.Workspace, discover.Options{Flags: request.Render.Overrides})
	if err != nil {
		return Report{}, err
	}
	c := &checker{request: request, flags: flags, found: found, target: target, unmask: found.Manifests.Unmasker()}
	c.request.Render.NotPruned = true
	c.request.Render.Validators = &render.Validators{}
	report := Report{Version: target, Pins: found.Pins, Objects: []Object{}, Clusters: []Cluster{}, Asked: flags.Version}

	var checked []checkedCluster
	for i, one := range slices.Concat(found.Clusters, found.Others) {
		result, err := c.checkCluster(one)
		if err != nil {
			return Report{}, err
		}
		report.Findings.Add(result.own.Options.Policy().Apply(result.findings)...)
		if i < len(found.Clusters) {
			checked = append(checked, result)
			report.Clusters = append(report.Clusters, result.summary)
			report.Objects = append(report.Objects, result.summary.Objects...)
		}
	}
	report.Objects = sortedObjects(report.Objects)

	names := scan.Unsaid(scan.FindIn(found.Installs, target), report.Findings)
	c.nameObjects(names)
	report.Findings.Add(c.applyPolicies(slices.Concat(badFlags, found.Unread, names))...)
	report.Findings = report.Findings.Sorted()
	report.Next = c.nextSteps(report, checked)
	return report, nil
}

// sortedObjects lists an object that several clusters share once.
func sortedObjects(objects []Object) []Object {
	slices.SortStableFunc(objects, func(a, b Object) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(objects)
}

// applyPolicies is for the findings that no cluster has made. Each takes the options of its file.
func (c *checker) applyPolicies(findings finding.List) finding.List {
	byFile := map[string]finding.List{}
	for _, f := range findings {
		byFile[f.File] = append(byFile[f.File], f)
	}
	var applied finding.List
	for file, own := range byFile {
		settings, _ := c.found.SettingsAt(file, nil, c.layers(c.target))
		applied.Add(settings.Options.Policy().Apply(own)...)
	}
	return applied
}

// nameObjects names the object in the finding on its apiVersion, which needs no edit by hand.
func (c *checker) nameObjects(findings finding.List) {
	byHeader := map[finding.Position]finding.Resource{}
	for _, one := range c.found.Clusters {
		for _, o := range one.Objects() {
			header := o.Root.Get("apiVersion")
			if header != nil && header.Line > 0 && (karpenter.IsNodePool(o) || karpenter.IsNodeClass(o)) {
				byHeader[header.Position] = cmp.Or(byHeader[header.Position], c.objectOf(o).Resource)
			}
		}
	}
	for i, f := range findings {
		if resource, ok := byHeader[f.Position]; ok && f.Code == finding.DeadAPI {
			findings[i].Resource, findings[i].Fix = resource, "Convert the object with the migrate command, or during each render."
		}
	}
}
