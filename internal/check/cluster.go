package check

import (
	"cmp"
	"errors"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/lint"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// A checkedCluster is the result for one cluster. Its own policy has been applied to its findings.
type checkedCluster struct {
	cluster cluster.Cluster
	summary Cluster
	// own are the settings that the repository gives it, whatever version was asked about.
	own      cluster.Settings
	findings finding.List
}

// layers are the flags, for a version in place of the one that was asked about. A zero one leaves it to the repository.
func (c *checker) layers(version release.Release) cluster.Layers {
	layers := cluster.Layers{Defaults: c.request.Render.Defaults}
	for _, flag := range c.request.Render.Overrides {
		if flag.Name != "version" {
			layers.Overrides = append(layers.Overrides, flag)
		}
	}
	layers.Overrides = layers.Overrides.With("version", version.String())
	return layers
}

func (c *checker) checkCluster(slot *cluster.Cluster) (checkedCluster, error) {
	one := *slot
	own := one.Settings(c.layers(release.Release{}))
	result := checkedCluster{cluster: one, own: own, summary: c.summarise(one, own)}
	var findings finding.List
	var err error
	if c.flags.Version != "" {
		findings, err = c.checkAsked(one, own)
	} else {
		findings, err = c.checkOwnAndNewest(one, own)
	}
	faults, autoModeErr := c.request.Render.Validators.AutoModeFaults(one.Objects(), manifest.Placeholders{Extra: own.Options.Placeholders})
	err = errors.Join(err, autoModeErr)
	findings = slices.Concat(one.Unread, one.Conflicts, one.Notes, cluster.Disagreement(one.Pins), foreignPools(one), faults, findings)
	findings.Add(c.checkPolicy(one, own)...)
	result.findings = own.Options.Policy().Apply(slices.DeleteFunc(findings, func(f finding.Finding) bool {
		// Advice for the move to 1.0 comes too late for a cluster that has made it.
		return f.Code == finding.ForcefulExpiry && cmp.Or(own.Options.From, own.Release).AtLeast(release.V1API)
	}))
	return result, err
}

// checkAsked checks the move from the cluster's own version to the one that was asked about.
func (c *checker) checkAsked(one cluster.Cluster, own cluster.Settings) (finding.List, error) {
	asked := one.Settings(c.layers(c.target))
	// The option from describes the last move, and outlives it.
	if !own.Options.From.IsZero() && c.flags.From.IsZero() && own.Release != c.target {
		asked.Options.From = cmp.Or(own.Release, asked.Options.From)
	}
	asked.MoveFrom(own.Release)
	if own.Release == c.target {
		return c.checkAt(one, asked, one.AsWritten())
	}
	findings, err := c.checkAt(one, asked, nil)
	// What the cluster refuses today stays an error, whatever a conversion for another release would give.
	if written := one.AsWritten(); !own.Release.IsZero() {
		objects := manifest.Filter(one.Objects(), func(o *manifest.Object) bool { return written[o] })
		findings.Add(convert.NotServed(objects, own.Release).On(own.Release.String())...)
	}
	return findings, err
}

func (c *checker) checkOwnAndNewest(one cluster.Cluster, own cluster.Settings) (finding.List, error) {
	var findings finding.List
	if own.Release.IsZero() {
		// A repository need not set a version. Pins that disagree have their own finding.
		for _, f := range own.Findings {
			if f.Code != finding.NoVersion {
				findings.Add(f)
			}
		}
	} else {
		var err error
		if findings, err = c.checkAt(one, own, one.AsWritten()); err != nil || own.Release.Compare(c.target) >= 0 {
			return findings, err
		}
	}
	upgrade, err := c.checkUpgrade(one, own)
	return merge(findings, upgrade), err
}

// checkAt gives the findings of a render of each app, and of the objects that are delivered as written.
func (c *checker) checkAt(one cluster.Cluster, settings cluster.Settings, asWritten map[*manifest.Object]bool) (finding.List, error) {
	var findings finding.List
	for _, f := range settings.Findings {
		// The report shows each cluster's version, and where it is set.
		if f.Code != finding.VersionChosen && (f.Code != finding.VersionFloats || settings.Options.Version != "") {
			findings.Add(f)
		}
	}
	request := c.request.Render
	request.Objects, request.AsWritten = one.Objects(), asWritten
	if slices.ContainsFunc(request.Objects, karpenter.IsKarpenter) || len(settings.Controllers)+len(one.Pins) > 0 {
		findings.Add(atPin(render.Guard(request, settings), one.Pins, settings.Release)...)
	}
	converted, err := c.convert(one, settings, asWritten, lint.ForReview)
	return append(findings, converted...), err
}

// checkUpgrade says what the newest release needs. The user has not asked to go there in one step,
// so the safety checks on the move do not run, and what needs the user's word is only a warning.
func (c *checker) checkUpgrade(one cluster.Cluster, own cluster.Settings) (finding.List, error) {
	newest := own
	newest.Release = c.target
	newest.Options.Legacy, newest.Options.Workloads = config.LegacyDrop, config.WorkloadsReport
	// On the version that reads the kubelet annotation, it is in effect.
	if own.Release.AtLeast(release.V1API) && own.Release.Before(release.BetaRemoved) {
		newest.Options.From = own.Release
	}
	findings, err := c.convert(one, newest, nil, lint.ForUpgrade)
	for i, f := range findings {
		if f.Severity == finding.Error && (f.Code.IsSafeguard() || f.Code == finding.HopLimitUnknown) {
			findings[i].Severity = finding.Warning
		}
	}
	return findings, err
}

// convert converts each app by itself, as its delivery tool would have it rendered, and lints them together if it is given rules.
func (c *checker) convert(one cluster.Cluster, settings cluster.Settings, asWritten map[*manifest.Object]bool,
	rules func(lint.Input) finding.List) (finding.List, error) {
	// Whatever a render is told to do with workloads, their old keys are still in the files.
	if settings.Options.Workloads != "" {
		settings.Options.Workloads = config.WorkloadsReport
	}
	var findings finding.List
	var converted []*manifest.Object
	all := one.Objects()
	for _, app := range one.Apps {
		request := c.request.Render
		request.Objects, request.Cluster = slices.Concat(app.Objects, one.Inherited), all
		request.AsWritten = asWritten
		objects, found, err := render.Convert(request, settings)
		converted = append(converted, objects...)
		one.ExcuseBlanks(found)
		c.excuseTokens(found)
		if findings.Add(found...); err != nil {
			return findings, err
		}
	}
	if rules == nil {
		return findings, nil
	}
	linted := rules(lint.Input{Settings: settings, Objects: converted, Cluster: &one, Said: findings})
	one.ExcuseBlanks(linted)
	return append(findings, linted.On(settings.Release.String())...), nil
}

// atPin places the findings on a release that no option names at the pin that sets it.
func atPin(findings finding.List, pins []cluster.Pin, r release.Release) finding.List {
	for i, f := range findings {
		if f.File != "" || f.Field != "version" {
			continue
		}
		if pin := slices.IndexFunc(pins, func(pin cluster.Pin) bool { return r.Satisfies(pin.Version) }); pin >= 0 {
			findings[i].Position = pins[pin].Position
		}
	}
	return findings
}

// foreignPools says which NodePools are not validated, because their CRDs are not the AWS provider's.
func foreignPools(one cluster.Cluster) finding.List {
	var findings finding.List
	for _, o := range one.Objects() {
		if karpenter.IsNodePool(o) && !o.Fragment && karpenter.IsForeign(o) {
			findings.Add(o.Finding(finding.NotValidated, karpenter.ReferencePath(o),
				"This NodePool is for EKS Auto Mode or another provider, whose CRDs differ from Karpenter's, so it is not validated.",
				"Validate it against its cluster, with kubectl apply --dry-run=server.").As(finding.Info))
		}
	}
	return findings
}

// merge says each thing once: for the cluster's own version, unless it is more severe on the newest.
func merge(own, upgrade finding.List) finding.List {
	type subject struct {
		code       finding.Code
		kind, name string
		finding.Position
	}
	subjectOf := func(f finding.Finding) subject { return subject{f.Code, f.Resource.Kind, f.Resource.Name, f.Position} }
	rank := map[finding.Severity]int{finding.Info: 1, finding.Warning: 2, finding.Error: 3}
	ownRank, upgradeRank := map[subject]int{}, map[subject]int{}
	for _, f := range own {
		ownRank[subjectOf(f)] = max(ownRank[subjectOf(f)], rank[f.Severity])
	}
	var merged finding.List
	for _, f := range upgrade {
		if rank[f.Severity] > ownRank[subjectOf(f)] {
			upgradeRank[subjectOf(f)] = rank[f.Severity]
			merged.Add(f)
		}
	}
	for _, f := range own {
		if rank[f.Severity] >= upgradeRank[subjectOf(f)] {
			merged.Add(f)
		}
	}
	return merged
}

func (c *checker) summarise(one cluster.Cluster, own cluster.Settings) Cluster {
	summary := Cluster{Name: one.Name, Version: own.Release, KubeVersion: own.Options.KubeVersion, Apps: one.Apps, Objects: []Object{}}
	summary.AutoMode = own.Release.IsZero() && karpenter.OnlyAutoMode(one.Objects())
	summary.FeatureGates = own.Setup(one.Installations(), one.Objects()).Gates()
	for _, o := range one.Objects() {
		if karpenter.IsKarpenter(o) {
			summary.Objects = append(summary.Objects, objectOf(o))
		}
	}
	summary.Objects = sortedObjects(summary.Objects)
	return summary
}

func objectOf(o *manifest.Object) Object {
	return Object{o.Resource(), o.Origin()}
}
