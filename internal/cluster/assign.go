package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// assignPins gives each cluster the pins of its apps. Where a delivery tool sets none, or no tool delivers it,
// it gets those that were found in text: in the files that it reads, or else nearest to it.
func (r *Repository) assignPins(apps []*App, entries []config.Cluster) {
	var guessed []*Cluster
	readers := map[string][]*Cluster{}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		c.Pins = slices.Clone(c.ownPins)
		isOpen := c.Destination.IsZero() || len(c.ownPins) == 0
		if c.Destination.IsZero() {
			guessed = append(guessed, c)
		}
		for _, app := range c.Apps {
			for _, file := range slices.Concat(app.Reads, app.Parameters) {
				if r.readers[file] = cmp.Or(r.readers[file], c); isOpen {
					readers[file] = append(readers[file], c)
				}
			}
		}
	}
	free := r.freePins(apps)
	for _, pin := range r.Pins {
		owners := readers[pin.File]
		if len(owners) == 0 && pin.Source != config.Kind && free[pin] {
			owners = Nearest(pin.File, guessed, func(c *Cluster) string { return c.Apps[0].File })
		}
		for _, c := range owners {
			if !c.overrides(pin) && (c.Destination.IsZero() || len(c.Installations()) == 0) {
				c.Pins = withPin(c.Pins, pin)
			}
		}
	}
	elsewhere := slices.DeleteFunc(controllerPins(r.Pins), func(pin Pin) bool { return !free[pin] })
	r.addAppPins(apps)
	for i := range r.Clusters {
		r.Clusters[i].declare(entries)
		r.Clusters[i].borrowVersion(elsewhere, len(r.Pins) > 0)
	}
	for _, entry := range entries {
		if entry.Version != "" {
			r.Pins = append(r.Pins, declaredPin(entry))
		}
	}
	slices.SortStableFunc(r.Pins, func(a, b Pin) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
}

// freePins are those in no file that a delivery tool reads. What the tool makes of such a file is known, and its text is not needed.
func (r *Repository) freePins(apps []*App) map[Pin]bool {
	isRead := map[string]bool{}
	for _, app := range apps {
		if !app.Destination.IsZero() {
			for _, file := range slices.Concat(app.Reads, app.Parameters, []string{app.File}) {
				isRead[file] = true
			}
			for _, pin := range app.Pins {
				isRead[pin.File] = true
			}
		}
	}
	free := map[Pin]bool{}
	for _, pin := range r.Pins {
		free[pin] = !isRead[pin.File]
	}
	return free
}

func (r *Repository) addAppPins(apps []*App) {
	listed := map[Pin]bool{}
	for _, pin := range r.Pins {
		listed[Pin{Version: pin.Version, Position: pin.Position}] = true
	}
	for _, app := range apps {
		for _, pin := range app.Pins {
			if key := (Pin{Version: pin.Version, Position: pin.Position}); !listed[key] {
				r.Pins, listed[key] = append(r.Pins, pin), true
			}
		}
	}
}

func withPin(pins []Pin, pin Pin) []Pin {
	if slices.ContainsFunc(pins, func(p Pin) bool { return p.Position == pin.Position && p.Version == pin.Version }) {
		return pins
	}
	return append(pins, pin)
}

// pins are the versions that the group's apps install or render for.
func (g *group) pins() []Pin {
	var pins []Pin
	for _, app := range g.apps {
		for _, pin := range app.Pins {
			pins = withPin(pins, pin)
		}
		if app.Destination.IsZero() {
			continue // the text of its files has the others
		}
		for _, c := range FindControllers(app.Objects) {
			if version := c.Container.Version(); version != "" {
				pins = withPin(pins, Pin{Version: version, Source: "image", Position: c.Spec.Get("image").Position})
			}
		}
		for _, o := range manifest.Filter(app.Objects, config.IsObject) {
			if pin, ok := ReadPin(o.Root.At("spec.version"), config.Kind); ok {
				pins = withPin(pins, pin)
			}
		}
	}
	return pins
}

func declaredPin(entry config.Cluster) Pin {
	return Pin{Version: strings.TrimPrefix(entry.Version, "v"), Source: config.ClustersKind, Position: entry.VersionAt}
}

func (c *Cluster) declare(entries []config.Cluster) {
	i := slices.IndexFunc(entries, func(entry config.Cluster) bool { return entry.Names(c.Name) })
	if i < 0 {
		return
	}
	c.KubeVersion = config.Setting{Name: "kubeVersion", Value: entries[i].KubeVersion, Position: entries[i].KubeVersionAt}
	if entries[i].Version != "" {
		c.Pins = append(c.Pins, declaredPin(entries[i]))
	}
}

// borrowVersion gives a cluster that sets no version the one on which the rest of the repository agrees.
func (c *Cluster) borrowVersion(elsewhere []Pin, hasPins bool) {
	if len(c.Pins) > 0 || len(c.versionSetters) > 0 || karpenter.OnlyAutoMode(c.Objects()) {
		return
	}
	if _, agreed := Agreed(elsewhere); len(c.borrowedPins) > 0 || agreed {
		if c.Pins = c.borrowedPins; len(c.Pins) == 0 {
			c.Pins = elsewhere
		}
	}
	switch {
	case c.Destination.IsZero():
	case len(c.Pins) > 0:
		c.Notes.Add(finding.ClusterJoined.New(
			fmt.Sprintf("The cluster %s sets no Karpenter version of its own, and is taken to run this one, %s.", c.Name, c.Pins[0].Version),
			"If that is wrong: "+c.DeclarationFix()).At(c.Pins[0].Position))
	case hasPins && slices.ContainsFunc(c.Objects(), karpenter.UsesAWS):
		c.Notes.Add(c.UnknownVersion().As(finding.Info))
	}
}

// UnknownVersion says that nothing gives the cluster a version, and shows the declaration that would.
func (c Cluster) UnknownVersion() finding.Finding {
	f := finding.NoVersion.New("The cluster's Karpenter version is not known, so a recent release that serves its objects is assumed.",
		c.DeclarationFix())
	if len(c.Apps) > 0 {
		f.Position = c.Apps[0].Position
	}
	return f
}

// DeclarationFix shows the entry that sets the cluster's version.
func (c Cluster) DeclarationFix() string {
	return fmt.Sprintf(`Set it in %s, as in {apiVersion: %s, kind: %s, clusters: [{name: %q, version: "%s"}]}.`,
		config.ClustersFile, config.APIVersion, config.ClustersKind, c.Name, release.Newest())
}

// overrides reports whether a kustomization reads the object that holds a pin, and patches that value away.
func (c *Cluster) overrides(pin Pin) bool {
	isOverridden := false
	for _, app := range c.Apps {
		for _, o := range app.Objects {
			if app.Kind != Kustomization || o.Kind() != pin.Source || !slices.Contains(app.Reads, pin.File) {
				continue
			}
			for _, n := range o.Root.Walk() {
				if n.Position == pin.Position && strings.Contains(n.Value, pin.Version) {
					return false
				}
			}
			isOverridden = isOverridden || o.Origin().File == pin.File && len(chartPins([]*manifest.Object{o})) > 0
		}
	}
	return isOverridden
}

// controllerPins leaves out the KarpenterRender objects, which apply only where they are read or inherited.
func controllerPins(pins []Pin) []Pin {
	var kept []Pin
	for _, pin := range pins {
		if pin.Source != config.Kind {
			kept = append(kept, pin)
		}
	}
	return kept
}
