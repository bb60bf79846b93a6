package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// assignPins gives a pin to the clusters that read its file, or else to the nearest.
func (r *Repository) assignPins() {
	var all []*Cluster
	readers := map[string][]*Cluster{}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		all = append(all, c)
		for _, app := range c.Apps {
			for _, file := range app.Reads {
				readers[file] = append(readers[file], c)
				r.readers[file] = cmp.Or(r.readers[file], c)
			}
		}
	}
	for _, pin := range r.Pins {
		owners := readers[pin.File]
		if len(owners) == 0 && pin.Source != config.Kind {
			owners = Nearest(pin.File, all, func(c *Cluster) string { return c.Apps[0].File })
		}
		for _, c := range owners {
			if !c.overrides(pin) {
				c.Pins = append(c.Pins, pin)
			}
		}
	}
	// Teams split one cluster across tools, so one that sets no version takes that on which the others agree.
	controllers := controllerPins(r.Pins)
	if _, agreed := Agreed(controllers); agreed {
		for _, c := range all {
			if len(c.Pins) == 0 {
				c.Pins = controllers
			}
		}
	}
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
