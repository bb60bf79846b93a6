package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// keepNameFor is the annotation on a class that names the pool whose kubelet keeps the class's name in a split.
const keepNameFor = config.Group + "/keep-name-for"

// A variant is one kubelet and the pools of a class that run with it. Having none is a variant too.
type variant struct {
	key     string
	kubelet *manifest.Node
	pools   []*Edit
}

// moveKubeletToClasses gives every pool the kubelet that it had, with as few nodes replaced as can be.
func (s *set) moveKubeletToClasses() {
	for _, e := range s.edits {
		if e.Kind() == NodePool && !e.converted() {
			readKubeletAnnotation(e)
		}
	}
	families, strays := s.families()
	families = slices.DeleteFunc(families, func(f *family) bool {
		return !slices.ContainsFunc(f.pools, func(pool *Edit) bool { return pool.kubelet != nil })
	})
	for _, pool := range strays {
		// Behind a placeholder, the class could be one that is about to get another pool's kubelet.
		if slices.ContainsFunc(families, func(f *family) bool { return f.class.Tree == pool.Tree }) {
			pool.readable(classRef+".name", manifest.String)
		}
		placeStray(pool)
	}
	classes := s.directory(func(e *Edit) bool { return e.Kind() == EC2NodeClass })
	for _, f := range families {
		f.refuseDeadAnnotations()
		variants := f.variants()
		if len(variants) > 1 && s.target.Before("1.1") && s.options.SharedKubelet != config.KubeletSplit {
			for _, pool := range f.pools {
				annotateKubelet(pool, "its class is shared with pools that have another kubelet", "Before 1.1, set sharedKubelet: split, which replaces some nodes.")
			}
			continue
		}
		keeper := f.keeper(variants)
		for _, v := range variants {
			if v != keeper {
				s.split(f.class, v, classes)
			}
		}
		f.adopt(keeper)
	}
}

func placeStray(pool *Edit) {
	class := pool.text(classRef + ".name")
	switch {
	case pool.kubelet == nil || class == Unknown:
	case pool.target.Before("1.1"):
		annotateKubelet(pool, "class "+class+" is not in this input", "Before 1.1, render the pool and its class together.")
	case pool.kubelet.Empty():
		releaseKubelet(pool)
	default:
		f := pool.Finding(finding.KubeletStranded, poolKubelet, fmt.Sprintf("The kubelet block must move to class %s, which is not in this input.", class),
			"Render the pool and its class together, or move the block to that class's spec.kubelet by hand.")
		pool.findings.Add(f.At(cmp.Or(pool.kubelet.Position, f.Position)))
	}
}

// refuseDeadAnnotations is for a cluster past 1.0, which ignores the annotation. Whether an earlier
// render moved it to the class, or it was never in effect, cannot be told.
func (f *family) refuseDeadAnnotations() {
	for _, pool := range f.pools {
		if !pool.converted() && pool.kubelet != nil && pool.fromAtLeast("1.1") && kubeletKey(pool.kubelet) != kubeletKey(f.class.at(classKubelet)) {
			pool.refuseAt(finding.OldField, keys("metadata.annotations", KubeletAnnotation),
				fmt.Sprintf("The annotation is not in effect on %s, and differs from the kubelet of class %s.", pool.options.From, f.class.Name()),
				"Write the kubelet that the live class has under its spec.kubelet, and delete the annotation.")
			pool.kubelet = nil
		}
	}
}

// variants are in the order of their first pools by name, so that input order changes nothing.
func (f *family) variants() []*variant {
	slices.SortStableFunc(f.pools, func(a, b *Edit) int { return cmp.Compare(a.Name(), b.Name()) })
	var variants []*variant
	byKey := map[string]*variant{}
	for _, pool := range f.pools {
		kubelet := cmp.Or(pool.kubelet, f.class.at(classKubelet))
		key := kubeletKey(kubelet)
		v := byKey[key]
		if v == nil {
			v = &variant{key: key, kubelet: kubelet.Bare()}
			byKey[key], variants = v, append(variants, v)
		}
		// The first block is taken as written. Later ones only add their comments.
		if len(v.pools) == 0 && pool.kubelet != nil {
			v.kubelet = pool.kubelet
		} else if comments := pool.kubelet.Comments(); v.kubelet != nil {
			have := v.kubelet.Comments()
			v.kubelet.AddComments(slices.DeleteFunc(comments, func(c string) bool { return slices.Contains(have, c) })...)
		}
		v.pools = append(v.pools, pool)
	}
	return variants
}

// keeper chooses the variant that keeps the class's name: the one that the annotation names, else
// the one that leaves the class as it is, else the first.
func (f *family) keeper(variants []*variant) *variant {
	if chosen := f.class.Annotation(keepNameFor).Text(); chosen != "" && len(variants) > 1 {
		named := func(pool *Edit) bool { return slices.Contains(pool.names(), chosen) }
		// kustomize gives the pool and its class the same prefix and suffix, and leaves the annotation alone.
		renamed := func(pool *Edit) bool {
			prefix, suffix, found := strings.Cut(pool.Name(), chosen)
			return found && strings.HasPrefix(f.class.Name(), prefix) && strings.HasSuffix(f.class.Name(), suffix)
		}
		for _, match := range []func(*Edit) bool{named, renamed} {
			if i := slices.IndexFunc(variants, func(v *variant) bool { return slices.ContainsFunc(v.pools, match) }); i >= 0 {
				return variants[i]
			}
		}
		f.class.findings.Add(f.class.FindingAt(finding.InvalidField, keys("metadata.annotations", keepNameFor),
			fmt.Sprintf("No pool named %s uses this class.", chosen), "Name one of its pools, or remove the annotation."))
	}
	own := kubeletKey(f.class.at(classKubelet))
	return variants[max(slices.IndexFunc(variants, func(v *variant) bool { return v.key == own }), 0)]
}

// adopt gives the class itself a variant's kubelet.
func (f *family) adopt(v *variant) {
	for _, pool := range v.pools {
		releaseKubelet(pool)
	}
	if kubeletKey(f.class.at(classKubelet)) == v.key {
		if own := f.class.at(classKubelet); own != nil {
			own.AddComments(v.kubelet.Comments()...)
		}
		return
	}
	overwrites := !f.class.at(classKubelet).Empty()
	setKubelet(f.class, v.kubelet)
	for _, twin := range f.twins {
		setKubelet(twin, v.kubelet.Bare())
	}
	moved := f.class.Finding(finding.KubeletMoved, classKubelet,
		fmt.Sprintf("The class takes the kubelet block of pool %s. A pool that is rendered elsewhere and uses the class gets it too.", v.pools[0].Name()),
		"Render all the pools of a class together.")
	if f.class.target.Before("1.1") {
		moved = moved.As(finding.Warning)
		moved.Fix = "On 1.0 a server-side apply can lose the block without an error: first follow docs/crd-upgrades.md. Afterwards check that the live class holds it."
	}
	if overwrites {
		moved = moved.As(finding.Warning)
		moved.Message += " It replaces the class's own, which no pool here ran with."
	}
	f.class.findings.Add(moved)
}

func setKubelet(class *Edit, kubelet *manifest.Node) {
	if kubelet.Empty() {
		class.Root.Drop(classKubelet)
		return
	}
	class.Root.Put(classKubelet, kubelet)
}

// split points a variant's pools at a copy of the class.
func (s *set) split(class *Edit, v *variant, classes directory) {
	name := s.derivedName(class.Name(), digest(v.key))
	root := class.Root.Bare()
	root.Set("metadata", derivedMetadata(class, name))
	duplicate := &Edit{Object: class.Beside(root), input: class.input, job: s.job, drifts: class.drifts}
	setKubelet(duplicate, v.kubelet)
	if existing := classes.nearest(class, name); len(existing) == 0 {
		s.edits = append(s.edits, duplicate)
	} else if !existing[0].at("spec").Equal(duplicate.at("spec")) {
		existing[0].reportExisting(duplicate)
	}
	for _, pool := range v.pools {
		pool.write(classRef+".name", name)
		pool.unannotate(referenceAnnotation)
		releaseKubelet(pool)
		pool.report(finding.ClassSplit, classRef+".name",
			fmt.Sprintf("The pools of class %s disagree on kubelet, so this one now uses the copy %s. Its nodes drift and are replaced.", class.Name(), name),
			fmt.Sprintf("Pace that with budgets or freezeDrift. To spare this pool instead, annotate the class with %s: %s.", keepNameFor, pool.Name()))
	}
}

// releaseKubelet ends a pool's own kubelet, now that a class holds it. The webhook, not git, put
// the annotation on the live pool, so leaving it out of the manifest does not remove it.
func releaseKubelet(pool *Edit) {
	live := pool.Annotation(KubeletAnnotation) != nil || pool.kubelet != nil && pool.fromBetween("1.0", "1.1")
	pool.unannotate(KubeletAnnotation)
	if live && pool.target.AtLeast("1.1") {
		pool.report(finding.KubeletAnnotationLive, "", "The live pool may still have the kubelet annotation. Releases 1.1 to 1.5 exit at start on it, and later ones ignore it.",
			"On 1.0, render with sharedKubelet: split, check the classes, then run: kubectl annotate nodepool --all "+KubeletAnnotation+"-")
	}
}

// annotateKubelet keeps a pool's kubelet as the webhook does, which replaces no node.
func annotateKubelet(pool *Edit, why, fix string) {
	if pool.kubelet == nil {
		return
	}
	report := func(code finding.Code, message, fix string) {
		f := pool.Finding(code, "", message, fix)
		pool.findings.Add(f.At(cmp.Or(pool.kubelet.Position, f.Position)))
	}
	switch {
	case pool.target.Before("1.0.4"):
		report(finding.KubeletStranded, "The kubelet block can only be kept in an annotation, since "+why+", and before 1.0.4 new nodes ignore that.", "Pin 1.0.14.")
	case pool.converted() && pool.hidesAny(pool.kubelet):
		report(finding.HiddenValue, "The kubelet block must be written as JSON, since "+why+", and a placeholder hides the type of a value.",
			"Write the value out, or set sharedKubelet: split.")
	default:
		report(finding.KubeletAnnotated, "The kubelet block is kept in an annotation that only 1.0 reads, since "+why+".", fix)
	}
	if pool.converted() {
		pool.Annotate(KubeletAnnotation, sortedJSON(pool.kubelet))
		pool.Annotation(KubeletAnnotation).AddComments(pool.kubelet.Comments()...)
	}
}
