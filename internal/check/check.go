// Package check says how a repository stands against a Karpenter release, and changes nothing.
//
// The findings on Karpenter's objects and on workloads are those of a migration that is worked out
// and not written, so check and migrate cannot disagree. To them it adds the pins and the dead names.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/scan"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A Report is what a check found. Its lists are never nil.
type Report struct {
	// Version is the release that everything was judged against.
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
	Apps        []cluster.App   `json:"apps"`
	Objects     []Object        `json:"objects"`
}

// An Object is one of Karpenter's, and where it is written.
type Object struct {
	finding.Resource
	finding.Position
}

// A Request is everything that a check depends on.
type Request struct {
	// Paths are as the user gave them, for the commands that are suggested.
	Paths []string
	// Files come from a walk that keeps those for which Matters holds, and Unread are its findings.
	Files  []source.File
	Unread finding.List
	// Render has the options and the CRDs. Without a version in its Overrides, the newest release is taken.
	Render render.Request
}

// Matters chooses the files that a check needs.
func Matters(path string, text []byte) bool {
	return migrate.Matters(path, text) || scan.Matters(path, text)
}

// Run checks. A problem in the files is a finding; an error means that the run itself broke.
func Run(request Request) (Report, error) {
	flags, badFlags := config.Resolve(request.Render.Overrides)
	target, err := release.Resolve(cmp.Or(flags.Version, release.Newest().String()))
	if err != nil {
		return Report{}, err
	}
	request.Render.Overrides = request.Render.Overrides.With("version", target.String()).With("workloads", config.WorkloadsReport)
	request.Render.NotPruned = true
	migration, err := migrate.Migrator{Request: request.Render, Unrestricted: true, Offline: true, Survey: true}.Migrate(request.Files)
	if err != nil {
		return Report{}, err
	}

	texts := map[string]string{}
	for _, f := range request.Files {
		texts[f.Path] = manifest.Decode(f.Data)
	}
	configs := configObjects(texts)
	if flags.Version == "" {
		valid := validSettings(configs, request.Render.Overrides)
		migration.Findings = slices.DeleteFunc(migration.Findings, func(f finding.Finding) bool { return isAboutTheMove(f, valid) })
		for i, f := range migration.Findings {
			// The user has not asked for this upgrade, so what it would need their word for is no error yet.
			if f.Severity == finding.Error && f.Code.IsSafeguard() && !flags.Strict {
				migration.Findings[i].Severity = finding.Warning
			}
		}
	}
	survey := discover.Read(texts)
	r := Report{Version: target, Pins: survey.Pins(), Objects: []Object{}, Asked: flags.Version}
	for _, o := range migration.Objects {
		r.Objects = append(r.Objects, Object{o.Resource(), o.Position})
	}
	slices.SortStableFunc(r.Objects, func(a, b Object) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	own := slices.Concat(badFlags, request.Unread, disagreement(r.Pins), scan.Unsaid(scan.FindIn(survey, target), migration.Findings))
	attribute(own, migration.Objects)
	options, badOptions := sharedOptions(configs, request.Render.Overrides)
	r.Findings = slices.Concat(options.Policy().Apply(own), badOptions, migration.Findings).Sorted()
	r.Next = r.steps(request.Paths, options.From, len(migration.Changes) > 0 || r.canRewrite(texts))
	return r, nil
}

// attribute names the object in the finding on its header, which needs no edit by hand.
func attribute(findings finding.List, objects []*manifest.Object) {
	headers := map[finding.Position]*manifest.Object{}
	for _, o := range objects {
		if header := o.Root.Get("apiVersion"); header != nil {
			headers[header.Position] = o
		}
	}
	for i, f := range findings {
		if o := headers[f.Position]; o != nil && f.Code == finding.DeadAPI && (karpenter.IsNodePool(o) || karpenter.IsNodeClass(o)) {
			findings[i].Resource, findings[i].Fix = o.Resource(), "Convert the object with the migrate command, or during each render."
		}
	}
}

// disagreement gives one finding if no single release meets every pin, at the first pin that
// differs from the newest.
func disagreement(pins []cluster.Pin) finding.List {
	meets := func(r release.Release, pin cluster.Pin) bool { return r.Satisfies(pin.Version) }
	var versions []string
	for _, pin := range pins {
		if !slices.Contains(versions, pin.Version) {
			versions = append(versions, pin.Version)
		}
	}
	candidates := append(release.All(), pinnedReleases(pins)...)
	if len(versions) < 2 || slices.ContainsFunc(candidates, func(r release.Release) bool {
		return !slices.ContainsFunc(pins, func(pin cluster.Pin) bool { return !meets(r, pin) })
	}) {
		return nil
	}
	odd := pins[0]
	if pinned := pinnedReleases(pins); len(pinned) > 0 {
		odd = pins[slices.IndexFunc(pins, func(pin cluster.Pin) bool { return !meets(pinned[len(pinned)-1], pin) })]
	}
	return finding.List{finding.PinsDisagree.New(fmt.Sprintf("The pins disagree: %s.", strings.Join(versions, ", ")),
		"Give a cluster's controller, CRDs and manifests one version. For several clusters, check each one's folder.").At(odd.Position)}
}

// pinnedReleases returns the releases that the pins stand for, oldest first.
func pinnedReleases(pins []cluster.Pin) []release.Release {
	var releases []release.Release
	for _, pin := range pins {
		if r, err := release.Resolve(pin.Version); err == nil {
			releases = append(releases, r)
		}
	}
	slices.SortFunc(releases, release.Release.Compare)
	return slices.Compact(releases)
}
