package discover

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// vendored is what is in the packed dependencies of a workspace's charts, and in its copies of Karpenter's charts.
// It is read without Helm, which then runs only for a chart that matters.
type vendored struct {
	templates []chartTemplate
	own       []ownChart
	// unreadable are the archives that may have to do with Karpenter, and could not be read whole.
	unreadable []string
}

// An ownChart is a copy of upstream's karpenter or karpenter-crd.
type ownChart struct {
	helm.Content
	release release.Release
	// file is its Chart.yaml, or the archive that it is in. The chart in the folder outermost installs it.
	file, outermost string
}

func readVendored(w *source.Workspace, files []source.File) vendored {
	places := w.Archives()
	for _, f := range files {
		if path.Base(f.Path) == "Chart.yaml" && (&manifest.Chart{Name: helm.Owner(path.Dir(f.Path), "").Name}).IsKarpenters() {
			places = append(places, f.Path)
		}
	}
	var all vendored
	for _, v := range iter.Map(places, func(file *string) vendored { return readPlace(w, *file) }) {
		all.templates, all.own = append(all.templates, v.templates...), append(all.own, v.own...)
		all.unreadable = append(all.unreadable, v.unreadable...)
	}
	return all
}

// readPlace reads an archive, or the chart of a Chart.yaml.
func readPlace(w *source.Workspace, file string) vendored {
	location, holder, packed := file, path.Dir(path.Dir(file)), path.Base(file) != "Chart.yaml"
	if !packed {
		location, holder = path.Dir(file), path.Dir(file)
	}
	var v vendored
	contents, whole := w.ChartContents(location)
	for _, c := range contents {
		if !packed && c.Dir != location {
			continue // the walk has come to the folder's dependencies too
		}
		if r, ok := upstreamRelease(c); ok {
			v.own = append(v.own, ownChart{c, r, file, outermostChart(holder)})
		}
		for _, t := range c.Templates {
			if packed && manifest.MentionsKarpenter(string(t.Data)) && apiVersion.Match(t.Data) {
				v.templates = append(v.templates, chartTemplate{holder, t.Name, string(t.Data), finding.Position{File: file}})
			}
		}
	}
	if packed && !whole {
		chart, _ := w.Read(path.Join(holder, "Chart.yaml"))
		values, _ := w.Read(path.Join(holder, "values.yaml"))
		if text := strings.ToLower(file + chart + values); strings.Contains(text, "karpenter") || strings.Contains(text, "nodepool") {
			v.unreadable = append(v.unreadable, file)
		}
	}
	return v
}

// upstreamRelease tells upstream's charts from a wrapper or another provider's of the same name: they
// hold the AWS provider's CRDs, and their version is that of their app.
func upstreamRelease(c helm.Content) (release.Release, bool) {
	r, err := release.Parse(c.AppVersion)
	isCRD := func(f helm.File) bool { return strings.HasPrefix(path.Base(f.Name), karpenter.AWSGroup+"_") }
	return r, err == nil && (&manifest.Chart{Name: c.Name}).IsKarpenters() && strings.TrimPrefix(c.Version, "v") == r.String() &&
		slices.ContainsFunc(slices.Concat(c.CRDs, c.Templates), isCRD)
}

func (c ownChart) isController() bool { return c.Name == "karpenter" }

// withPins adds the version of each copy of the controller's chart, unless the chart that installs it names one.
func (v vendored) withPins(pins []cluster.Pin) []cluster.Pin {
	all := slices.Clone(pins)
	for _, c := range v.own {
		isNamed := slices.ContainsFunc(pins, func(pin cluster.Pin) bool {
			return pin.Source != config.Kind && release.IsExact(pin.Version) && (pin.File == c.file || path.Dir(pin.File) == c.outermost)
		})
		if c.isController() && !isNamed {
			all = append(all, cluster.Pin{Version: c.release.String(), Source: "Chart.yaml", Position: finding.Position{File: c.file}})
		}
	}
	slices.SortStableFunc(all, func(a, b cluster.Pin) int { return strings.Compare(a.File, b.File) })
	return all
}

// buildChart renders a chart. The controller's chart does not render without a cluster name, which a
// repository's default values seldom have, so one is made up for a chart that the user has not named.
func (s search) buildChart(ctx context.Context, dir string, named bool) (source.Result, error) {
	built, err := s.treeOf(dir).Build(ctx, s.workspace.ChartWith(dir, nil))
	if err != nil || named || !built.Findings.Failed() || built.Obstacle != nil {
		return built, err
	}
	var set []string
	for _, c := range s.vendored.own {
		if c.outermost == dir && c.isController() {
			set = append(set, c.ValuesPrefix+"settings.clusterName=cluster")
		}
	}
	if len(set) == 0 {
		return built, nil
	}
	return s.treeOf(dir).Build(ctx, s.workspace.ChartWith(dir, set))
}

// lendCRDs gives a cluster whose release is newer than this build the CRDs in the nearest chart of that release.
// The chart does not become one of its apps: several clusters may share it, each with its own values.
func (s search) lendCRDs(ctx context.Context, clusters []cluster.Cluster, flags config.Layer) error {
	newer := slices.DeleteFunc(slices.Clone(s.vendored.own), func(c ownChart) bool { return c.release.Known() })
	if len(newer) == 0 {
		return nil
	}
	for i := range clusters {
		c := &clusters[i]
		target := c.Settings(cluster.Layers{Overrides: flags}).Release
		charts := slices.DeleteFunc(slices.Clone(newer), func(chart ownChart) bool { return chart.release != target })
		if len(charts) == 0 || slices.ContainsFunc(c.Objects(), func(o *manifest.Object) bool { return bringsCRDs(o, target) }) {
			continue
		}
		charts = cluster.Nearest(c.Apps[0].File, charts, func(chart ownChart) string { return chart.file })
		// The controller's chart has them as plain files, which need no Helm.
		crds, unread, err := s.crdsOf(ctx, charts[max(0, slices.IndexFunc(charts, ownChart.isController))])
		if err != nil {
			return err
		}
		c.Inherited = slices.Concat(c.Inherited, crds)
		c.Unread.Add(unread...)
	}
	return nil
}

// bringsCRDs finds an object of a release's chart that is already one of the cluster's apps.
func bringsCRDs(o *manifest.Object, target release.Release) bool {
	return o.Chart != nil && o.Chart.IsKarpenters() && strings.TrimPrefix(o.Chart.Version, "v") == target.String() &&
		(karpenter.IsOwnCRD(o) || len(o.Chart.SkippedCRDs) > 0)
}

func (s search) crdsOf(ctx context.Context, c ownChart) ([]*manifest.Object, finding.List, error) {
	var objects []*manifest.Object
	if !c.isController() {
		built, err := s.buildChart(ctx, c.outermost, false)
		for _, o := range built.Objects {
			if o.Chart != nil && o.Chart.Name == c.Name && o.Kind() == "CustomResourceDefinition" {
				objects = append(objects, o)
			}
		}
		return objects, chartFailures(built, false), err
	}
	chart := &manifest.Chart{Path: c.Dir, Name: c.Name, Version: c.Version}
	var budget manifest.Budget
	for _, f := range c.CRDs {
		if past := budget.AdmitAll(c.file, manifest.Decode(f.Data)); past != nil {
			return nil, finding.List{*past}, nil
		}
		for _, o := range manifest.ParseAll(c.file, f.Data).Objects {
			if o.Kind() == "CustomResourceDefinition" {
				o.Chart = chart
				o.Relocate(c.file)
				objects = append(objects, o)
			}
		}
	}
	return objects, nil, nil
}
