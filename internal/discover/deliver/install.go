package deliver

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// A Release is a Helm chart and its values, as a delivery tool gives them.
type Release struct {
	// Position is where it is declared, and Source the kind of that place, for a pin.
	finding.Position
	Source string

	// Dir is the folder of a local chart, in Tree.
	Tree Tree
	Dir  string
	// Chart, Repository and Version describe a remote one. Chart may be a whole oci:// address.
	Chart, Repository string
	Version           *manifest.Node

	// Helm has the release's name and namespace, and Helm's switches. Its values are not read.
	Helm helm.Options
	// Values are maps, weakest first, and Parameters win over them.
	Values     []*manifest.Node
	Parameters []Parameter
	// IsPartial says that further values come from a place that could not be read.
	IsPartial bool
}

// Install returns the objects of a local chart that matters, as Build does. Karpenter's own chart, also as a dependency,
// gives the app a pin and an installation. Any other remote chart that may hold Karpenter's objects is reported.
func (b *Builder) Install(ctx context.Context, app *cluster.App, r Release) ([]*manifest.Object, error) {
	given := Merge(r.Values...)
	values := withParameters(given, r.Parameters)
	if r.Dir == "" {
		b.installRemote(app, r, values)
		return nil, nil
	}
	if r.Tree.Holds(r.Dir) && !r.Tree.Exists(r.Dir) && !b.Had(app) && HoldsObjects(values) {
		NotRead(app, r.Position, "the repository lacks its chart "+r.Tree.Relative(r.Dir), "Correct the path. Or: "+Supply, Digest(Text(values)))
	}
	options := r.Helm
	// Karpenter's own CRDs are large, and are of no use here. Some charts have its objects there too, to install them first.
	early := b.objectsAmongCRDs(r.Tree, r.Dir)
	options.SkipCRDs, options.ValueFiles, options.SetFile = options.SkipCRDs || !early.Defines, nil, nil
	options.Set, options.SetString = assignments(r.Parameters)
	if !given.Empty() {
		text, err := given.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("writing the values of %s: %w", app.Name, err)
		}
		options.Values = string(text)
	}
	spec := source.Spec{Path: r.Dir, Helm: &options}
	reach := b.Reach(r.Tree, spec).With(ReachOfText(Text(values))).With(early)
	if !reach.Matters() && !b.Had(app) && !b.Wants(Text(values)) && r.Tree.Exists(r.Dir) {
		return nil, nil
	}
	objects, err := b.Build(ctx, app, r.Tree, spec, reach)
	b.InstallDependencies(app, r, values, objects)
	return objects, err
}

var topLevelObject = regexp.MustCompile(`(?m)^apiVersion\W{1,8}karpenter\.(sh|k8s\.aws)/`)

func (b *Builder) objectsAmongCRDs(t Tree, chart string) Reach {
	dir := path.Join(chart, "crds")
	return b.early.get(dir, func() Reach {
		return b.ReachOf(t, slices.DeleteFunc(slices.Clone(b.List(t, dir)), func(name string) bool {
			text, _ := t.Read(name) // the build reports a file that cannot be read
			return !topLevelObject.MatchString(text)
		})...)
	})
}

// upstreamRegistry matches the places that Karpenter's own chart is published in.
var upstreamRegistry = regexp.MustCompile(`public\.ecr\.aws|charts\.karpenter\.sh`)

// upstreamGit matches Karpenter's repository, whose chart at a tag still names the image of an earlier release.
var upstreamGit = regexp.MustCompile(`github\.com[:/]aws/karpenter(-provider-aws)?(\.git)?/?$`)

// IsUpstreamGit reports whether a URL is that of Karpenter's own git repository.
func IsUpstreamGit(url string) bool { return upstreamGit.MatchString(url) }

func (b *Builder) installRemote(app *cluster.App, r Release, values *manifest.Node) {
	chart := path.Base(cmp.Or(r.Chart, r.Repository))
	b.keepValues(app, r, chart, values)
	text := Text(values)
	basis := Digest(r.Chart, r.Repository, r.Version.Spelt(), text)
	// A dependency gets values that its parent's templates use too, and is one of several parts of its app.
	isWhole := r.Source != "Chart.yaml" && r.Source != "Kustomization"
	isWrapper := ReachOfText(text).Defines || isWhole && HoldsObjects(values) && !upstreamRegistry.MatchString(r.Repository+r.Chart)
	switch {
	case strings.Contains(r.Chart+r.Repository, "mcr.microsoft.com"): // Azure's provider has a chart of the same name
	case chart == "karpenter" && !isWrapper, chart == "karpenter-crd":
		pin, isPinned := cluster.ReadPin(r.Version, r.Source)
		isPinned = isPinned && !IsUpstreamGit(r.Repository)
		// The chart names its image as tag@digest, so a tag counts only where the digest is set too.
		if tag, ok := cluster.ReadPin(values.At("controller.image.tag"), "image"); ok && values.At("controller.image.digest") != nil {
			pin, isPinned = tag, true
		}
		switch {
		case isPinned:
			pin.IsCRDs = chart != "karpenter"
			app.Pins = append(app.Pins, pin)
		case chart == "karpenter":
			f := finding.NotRead.New(Subject(app)+" installs Karpenter, and does not say which release. "+unpinnedCause(r),
				"Give the chart an exact version, or set the cluster's version in .karpenter-render.yaml.").At(r.Position).As(finding.Info)
			f.Basis = Digest(r.Version.Spelt())
			app.Unread.Add(f)
		}
		if chart == "karpenter" {
			app.Installations = append(app.Installations, cluster.Installation{Position: r.Position, Values: values, IsPartial: r.IsPartial})
		}
	case chart == argoAppsChart:
		Keep(app, argoApps(values))
		if r.IsPartial && (IsNamedForKarpenter(text) || b.Had(app)) {
			NotRead(app, r.Position, "some values of its chart "+chart+" are not known", Supply, basis)
		}
	case IsNamedForNodes(chart) || HoldsObjects(values) ||
		isWhole && (b.Had(app) || app.Kind != cluster.Terraform && IsNamedForKarpenter(app.Name)):
		address := ShowURL(strings.Trim(strings.TrimSuffix(r.Repository, "/")+"/"+r.Chart, "/"))
		NotRead(app, r.Position, "the chart "+address+" is remote", "Copy the chart into the repository. Or: "+Supply, basis)
	case isWhole:
		NoteNodeSettings(app, r.Position, values, r.Version.Spelt())
	}
}

func unpinnedCause(r Release) string {
	switch {
	case IsUpstreamGit(r.Repository):
		return "The chart in Karpenter's git repository runs an earlier release than its tag."
	case r.Version.Spelt() == "":
		return "The chart has no version, so it follows the newest."
	}
	return fmt.Sprintf("The chart's version is %q.", r.Version.Spelt())
}

// A dependency is an entry of a chart's dependencies.
type dependency struct {
	helm.Dependency
	entry *manifest.Node
}

func (b *Builder) dependencies(t Tree, dir string) []dependency {
	var all []dependency
	for _, name := range []string{"Chart.yaml", "requirements.yaml"} {
		for _, entry := range b.document(t, path.Join(dir, name)).Get("dependencies").Items() {
			d := helm.Dependency{Alias: entry.Get("alias").Text(), Repository: entry.Get("repository").Text()}
			d.Name = entry.Get("name").Text()
			all = append(all, dependency{d, entry})
		}
	}
	return all
}

func (b *Builder) lacksDependency(t Tree, dir string) bool {
	return slices.ContainsFunc(b.dependencies(t, dir), func(d dependency) bool { return d.IsMissing(dir) })
}

// InstallDependencies accounts for a local chart that is Karpenter's own, and for the dependencies that it was rendered without.
// The values are those that the release gives, and the objects those that came out. Install calls it.
func (b *Builder) InstallDependencies(app *cluster.App, r Release, values *manifest.Node, objects []*manifest.Object) {
	const deepest = 10
	var visit func(dir string, given *manifest.Node, depth int)
	visit = func(dir string, given *manifest.Node, depth int) {
		chart := b.document(r.Tree, path.Join(dir, "Chart.yaml"))
		if chart.Get("name").Text() == "karpenter" && strings.Contains(chart.Get("home").Text(), "karpenter.sh") &&
			chart.Get("dependencies") == nil {
			app.Installations = append(app.Installations, cluster.Installation{Position: r.Position, Values: given, IsPartial: r.IsPartial})
			if pin, ok := cluster.ReadPin(chart.Get("appVersion"), "Chart.yaml"); ok && len(cluster.FindControllers(objects)) == 0 {
				app.Pins = append(app.Pins, pin)
			}
			return
		}
		values := Merge(b.document(r.Tree, path.Join(dir, "values.yaml")), given)
		for _, d := range b.dependencies(r.Tree, dir) {
			below := Merge(values.Get(d.Key()))
			local, isFile := strings.CutPrefix(d.Repository, "file://")
			switch {
			case !d.isEnabled(values) || depth > deepest:
			case isFile:
				visit(path.Join(dir, local), below, depth+1)
			case d.Repository == "":
				visit(path.Join(dir, "charts", d.Name), below, depth+1)
			case d.IsMissing(dir) || (&manifest.Chart{Name: d.Name}).IsKarpenters():
				remote := Release{Position: d.entry.Position, Source: "Chart.yaml", Chart: d.Name, Repository: d.Repository, IsPartial: r.IsPartial}
				remote.Version = b.lockedVersion(r.Tree, dir, d)
				b.installRemote(app, remote, below)
			}
		}
	}
	visit(r.Dir, values, 0)
}

// lockedVersion is what helm dependency build would take for a range.
func (b *Builder) lockedVersion(t Tree, dir string, d dependency) *manifest.Node {
	version := d.entry.Get("version")
	for _, locked := range b.document(t, path.Join(dir, "Chart.lock")).Get("dependencies").Items() {
		if locked.Get("name").Text() == d.Name && strings.ContainsAny(version.Spelt(), "~^<>*xX") {
			return locked.Get("version")
		}
	}
	return version
}

// isEnabled follows Helm: the first condition that has a boolean decides, and otherwise the tags do.
func (d dependency) isEnabled(values *manifest.Node) bool {
	for condition := range strings.SplitSeq(d.entry.Get("condition").Text(), ",") {
		if value := values.At(strings.TrimSpace(condition)); value.Is(manifest.Bool) {
			return value.Value == "true"
		}
	}
	isOn, isOff := false, false
	for _, tag := range d.entry.Get("tags").Items() {
		value := values.Get("tags", tag.Text()).Text()
		isOn, isOff = isOn || value == "true", isOff || value == "false"
	}
	return isOn || !isOff
}
