package plan

import (
	"cmp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	reserved   = "reserved"
	classLabel = "karpenter.k8s.aws/ec2nodeclass"
)

// A fleet is what the manifests before a change say of a NodePool's running nodes. With no NodePool, any node is possible.
type fleet struct {
	// release is the one that launched them.
	release      release.Release
	placeholders manifest.Placeholders
	// met is the requirements and labels that they were launched with, but for those with a placeholder.
	met requirement.Set
	// hidden has the keys of those. With anyHidden, a key itself is a placeholder.
	hidden    map[string]bool
	anyHidden bool
	// class is the spec of their EC2NodeClass, and family its AMI family. Both are empty if they are not known.
	class  *manifest.Node
	family string
	// isAutoMode says that EKS Auto Mode launched them.
	isAutoMode bool
}

func (d *diff) placeholders() manifest.Placeholders {
	return manifest.Placeholders{Extra: d.planner.options.Placeholders}
}

// fleetOf takes a NodePool and its EC2NodeClass as they were. Either may be nil.
func (d *diff) fleetOf(pool, class *manifest.Object) fleet {
	f := fleet{release: d.from, placeholders: d.placeholders(), met: requirement.Set{}, hidden: map[string]bool{}, class: d.spec(class)}
	f.isAutoMode = pool != nil && karpenter.IsAutoModePool(pool)
	if class != nil {
		f.family = effectiveFamily(f.class)
	}
	if f.placeholders.In(f.family) {
		f.family = ""
	}
	add := func(r requirement.Requirement, written *manifest.Node) {
		if hasPlaceholder(f.placeholders, written) {
			f.hidden[r.Key], f.anyHidden = true, f.anyHidden || f.placeholders.In(r.Key)
		} else {
			f.met.Add(r)
		}
	}
	spec := d.spec(pool)
	for _, item := range cmp.Or(spec.At("template.spec.requirements"), spec.Get("requirements")).Items() {
		add(requirement.Read(item), item)
	}
	for _, label := range cmp.Or(spec.At("template.metadata.labels"), spec.Get("labels")).Entries() {
		add(requirement.New(label.Key, requirement.In, label.Text()), label)
	}
	if name := spec.At("template.spec.nodeClassRef.name"); name != nil {
		add(requirement.New(classLabel, requirement.In, name.Text()), name)
	}
	return f
}

// labelValues is what one label can be on the running nodes.
type labelValues struct {
	values  requirement.Requirement
	mayLack bool
}

func (v labelValues) breaking(r requirement.Requirement) share {
	drifted := !v.values.ValuesSubsetOf(r) || v.mayLack && !r.AllowsAbsent()
	kept := v.values.Intersect(r).Operator() != requirement.DoesNotExist || v.mayLack && r.AllowsAbsent()
	return shareOf(drifted, kept)
}

// label leaves aside which instance types exist.
func (f fleet) label(key string) labelValues {
	met, constrained := f.met[key]
	if !constrained {
		met = requirement.New(key, requirement.Exists)
	}
	oneOf := func(values ...string) labelValues {
		return labelValues{values: met.Intersect(requirement.New(key, requirement.In, values...))}
	}
	absent := labelValues{values: requirement.New(key, requirement.DoesNotExist), mayLack: true}
	switch os, build := instance.OS(f.family), instance.WindowsBuild(f.family); {
	case f.predates(key):
		return absent
	case key == requirement.Arch && os == "windows":
		return oneOf("amd64")
	case key == requirement.Arch:
		return oneOf("amd64", "arm64")
	case key == requirement.OS && f.isAutoMode:
		return oneOf("linux")
	case key == requirement.OS && os == "":
		return oneOf("linux", "windows")
	case key == requirement.OS:
		return oneOf(os)
	case key == requirement.WindowsBuild && build != "":
		return oneOf(build)
	case key == requirement.CapacityType && f.selects("capacityReservationSelectorTerms"):
		return oneOf("on-demand", "spot", reserved)
	case key == requirement.CapacityType:
		return oneOf("on-demand", "spot")
	case key == requirement.Tenancy:
		values := oneOf("default", "dedicated")
		first, _ := release.FirstWithLabel(key)
		values.mayLack = !constrained && first == f.release.Line()
		return values
	case key == requirement.Zone || key == requirement.ZoneID || key == requirement.Region || key == requirement.InstanceType:
		return labelValues{values: met}
	case key == requirement.WindowsBuild && os == "linux",
		strings.HasPrefix(key, requirement.ReservationPrefix) && !f.mayBeReserved(),
		strings.HasPrefix(key, requirement.PlacementGroupPrefix) && !f.selects("placementGroupSelector"),
		// A custom label comes from the NodePool alone.
		!requirement.IsWellKnown(key) && !f.isAutoModeLabel(key) && !constrained && !f.hidden[key] && !f.anyHidden:
		return absent
	}
	return labelValues{values: met, mayLack: !constrained || met.AllowsAbsent()}
}

// predates reports whether the nodes were launched by a release that did not set a label.
func (f fleet) predates(key string) bool {
	first, isNew := release.FirstWithLabel(key)
	return isNew && f.release.Before(first)
}

// selects reports whether the EC2NodeClass may have a field.
func (f fleet) selects(field string) bool {
	return f.class == nil || !f.class.Get(field).Empty()
}

func (f fleet) mayBeReserved() bool {
	return f.label(requirement.CapacityType).values.Has(reserved)
}

func (f fleet) onlyReserved() bool {
	types, _ := f.label(requirement.CapacityType).values.Values()
	return len(types) == 1 && types[0] == reserved
}

// isEmpty reports whether the old requirements leave no value for a label that every node has.
func (f fleet) isEmpty() bool {
	for key := range f.met {
		if have := f.label(key); !have.mayLack && have.values.Operator() == requirement.DoesNotExist {
			return true
		}
	}
	return false
}
