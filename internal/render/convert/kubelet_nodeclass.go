package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
)

// keepNameFor is the annotation on an EC2NodeClass that names the NodePool that keeps the original when the EC2NodeClass is split.
const keepNameFor = config.Group + "/keep-name-for"

// A variant is one kubelet block and the NodePools of an EC2NodeClass that use it. Having no block is a variant too.
type variant struct {
	key     string
	kubelet *manifest.Node
	pools   []*Edit
}

// moveKubeletToClasses gives every NodePool the kubelet that it had, with as few nodes replaced as can be.
func (s *objectSet) moveKubeletToClasses() {
	for _, e := range s.edits {
		if e.Kind() == karpenter.NodePool && !e.converted() {
			readKubeletAnnotation(e)
		}
	}
	classGroups, withoutClass := s.groupByClass()
	classGroups = slices.DeleteFunc(classGroups, func(f *classGroup) bool {
		return !slices.ContainsFunc(f.pools, func(pool *Edit) bool { return pool.kubelet != nil })
	})
	for _, pool := range withoutClass {
		// Behind a placeholder, the EC2NodeClass could be one that is about to get another NodePool's kubelet.
		if slices.ContainsFunc(classGroups, func(f *classGroup) bool { return f.class.Tree == pool.Tree }) {
			pool.readable(classRef+".name", manifest.String)
		}
		placeWithoutClass(pool)
	}
	classes := s.indexByName(func(e *Edit) bool { return e.Kind() == karpenter.EC2NodeClass })
	for _, f := range classGroups {
		f.refuseIgnoredAnnotations()
		if s.target.Before("1.1") {
			s.placeOn10(f, classes)
		} else {
			s.placeOnClasses(f, classes)
		}
	}
}

// placeOn10 keeps each NodePool's kubelet in the annotation, as the webhook does. That survives a
// server-side apply, which the EC2NodeClass's block does not, and leaves NodePools in other apps alone.
func (s *objectSet) placeOn10(f *classGroup, classes nameIndex) {
	// Before 1.0.4 new nodes ignore the annotation (karpenter-provider-aws issue 6987).
	needsClass := s.target.Before("1.0.4")
	split := s.options.SharedKubelet == config.KubeletSplit
	onClass := split || needsClass && len(f.distinctKubelets()) == 1
	for _, pool := range f.pools {
		annotateKubelet(pool, onClass)
	}
	if onClass {
		s.placeOnClasses(f, classes)
	}
}

// placeOnClasses gives the EC2NodeClass one kubelet, and each other one a copy of the EC2NodeClass.
func (s *objectSet) placeOnClasses(f *classGroup, classes nameIndex) {
	variants := f.variants()
	keeper := f.keeper(variants)
	for _, v := range variants {
		if v != keeper {
			s.split(f.class, v, classes)
		}
	}
	f.applyKubelet(keeper)
}

func placeWithoutClass(pool *Edit) {
	class := pool.text(classRef + ".name")
	switch {
	case pool.kubelet == nil || class == Unknown:
	case pool.target.Before("1.1"):
		annotateKubelet(pool, false)
	case pool.kubelet.Empty():
		removeKubeletAnnotation(pool)
	default:
		f := pool.Finding(finding.KubeletStranded, poolKubelet,
			fmt.Sprintf("The kubelet block must move to EC2NodeClass %s, which is not in this input.", class),
			"Render the NodePool and its EC2NodeClass together, or move the block to the EC2NodeClass's spec.kubelet by hand.")
		pool.findings.Add(f.At(cmp.Or(pool.kubelet.Position, f.Position)))
	}
}

// refuseIgnoredAnnotations is for a cluster that may be past 1.0, where the annotation is ignored.
// Whether an earlier render moved it to the EC2NodeClass, or it was never in effect, cannot be told.
func (f *classGroup) refuseIgnoredAnnotations() {
	for _, pool := range f.pools {
		own := kubeletKey(f.class.at(classKubelet))
		ignored := pool.fromAtLeast("1.1") || pool.options.From.IsZero() && pool.target.AtLeast("1.1")
		if pool.converted() || pool.kubelet == nil || !ignored || kubeletKey(pool.kubelet) == own {
			continue
		}
		pool.refuseAt(finding.OldField, keys("metadata.annotations", karpenter.KubeletAnnotation),
			fmt.Sprintf("The annotation says %s, and the kubelet of EC2NodeClass %s is %s. Only Karpenter 1.0 reads the annotation, "+
				"so on a later version moving it would replace the nodes.", sortedJSON(pool.kubelet), f.class.Name(), cmp.Or(own, "not set")),
			"If the cluster runs 1.0, set the option from to that version. Otherwise delete the annotation, and check that spec.kubelet is "+
				"what the live EC2NodeClass has.")
		pool.kubelet = nil
	}
}

func (f *classGroup) distinctKubelets() map[string]bool {
	distinct := map[string]bool{}
	for _, pool := range f.pools {
		distinct[kubeletKey(cmp.Or(pool.kubelet, f.class.at(classKubelet)))] = true
	}
	return distinct
}

// variants are in the order of their first NodePools by name, so that input order changes nothing.
func (f *classGroup) variants() []*variant {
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

// keeper chooses the variant that keeps the EC2NodeClass's name: the one that the annotation names, else
// the one that leaves the EC2NodeClass as it is, else the first.
func (f *classGroup) keeper(variants []*variant) *variant {
	if chosen := f.class.Annotation(keepNameFor).Text(); chosen != "" && len(variants) > 1 {
		named := func(pool *Edit) bool { return slices.Contains(pool.names(), chosen) }
		// kustomize gives the NodePool and its EC2NodeClass the same prefix and suffix, and leaves the annotation alone.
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
			fmt.Sprintf("The annotation names NodePool %q, but no such NodePool uses this EC2NodeClass.", chosen),
			"Name one of its NodePools, or remove the annotation."))
	}
	own := kubeletKey(f.class.at(classKubelet))
	return variants[max(slices.IndexFunc(variants, func(v *variant) bool { return v.key == own }), 0)]
}

// applyKubelet gives the EC2NodeClass itself a variant's kubelet.
func (f *classGroup) applyKubelet(v *variant) {
	for _, pool := range v.pools {
		removeKubeletAnnotation(pool)
	}
	if kubeletKey(f.class.at(classKubelet)) == v.key {
		if own := f.class.at(classKubelet); own != nil {
			own.AddComments(v.kubelet.Comments()...)
		}
		return
	}
	overwritten := kubeletKey(f.class.at(classKubelet))
	setKubelet(f.class, v.kubelet)
	for _, duplicate := range f.duplicates {
		setKubelet(duplicate, v.kubelet.Bare())
	}
	moved := f.class.Finding(finding.KubeletMoved, classKubelet,
		fmt.Sprintf("The kubelet block of NodePool %s moves to this EC2NodeClass. If a NodePool in another app uses this EC2NodeClass, "+
			"Karpenter will replace its nodes.", v.pools[0].Name()),
		"Render all the NodePools of an EC2NodeClass together.")
	if overwritten != "" {
		moved = moved.As(finding.Warning)
		moved.Message += " The EC2NodeClass's own kubelet block is overwritten." + overwritten + "."
	}
	// From 1.1 on, an earlier render has moved it already. With no from, this is a first install.
	switch {
	case f.class.options.SharedKubelet == config.KubeletSplit:
	case overwritten != "":
		moved = moved.As(finding.Error)
		moved.Fix = "Keep the kubelet block in one place, or set sharedKubelet: split for the NodePool's to win."
	case f.class.fromBetween("0.19", "1.1"):
		moved = moved.As(finding.Error)
		moved.Fix = "If all the NodePools of this EC2NodeClass are in this input, set sharedKubelet: split."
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

// split points a variant's NodePools at a copy of the EC2NodeClass.
func (s *objectSet) split(class *Edit, v *variant, classes nameIndex) {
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
		removeKubeletAnnotation(pool)
		meant := s.options.SharedKubelet == config.KubeletSplit || class.Annotation(keepNameFor).Text() != ""
		fix := fmt.Sprintf("Control the rate with disruption budgets or freezeDrift. To keep this NodePool's nodes instead, annotate the "+
			"EC2NodeClass with %s: %s.", keepNameFor, pool.Name())
		if !meant {
			fix = fmt.Sprintf("Annotate the EC2NodeClass with the NodePool whose nodes must stay, as in %s: %s, or set sharedKubelet: split.",
				keepNameFor, pool.Name())
		}
		pool.reportAs(errorIf(!meant), finding.ClassSplit, classRef+".name",
			fmt.Sprintf("The NodePools of EC2NodeClass %s have different kubelet settings, so this one has to use the copy %s. "+
				"Karpenter will replace its nodes.", class.Name(), name), fix)
	}
}

// removeKubeletAnnotation removes the annotation for a release that no longer reads it. An applier removes it
// from the live NodePool only if it once wrote it, and the webhook writes it too.
func removeKubeletAnnotation(pool *Edit) {
	if pool.target.Before("1.1") {
		return
	}
	live := pool.Annotation(karpenter.KubeletAnnotation) != nil || pool.kubelet != nil && pool.fromBetween("1.0", "1.1")
	pool.unannotate(karpenter.KubeletAnnotation)
	if live {
		pool.report(finding.KubeletAnnotationLive, "",
			"The live NodePool keeps the kubelet annotation unless a render for 1.0 was applied to it. "+
				"Karpenter 1.1 to 1.5 exit at start on it, and later versions ignore it.",
			"Once the live EC2NodeClass has the kubelet block, run: kubectl annotate "+
				"nodepools.karpenter.sh "+shellword.Join([]string{pool.Name()})+" "+karpenter.KubeletAnnotation+"-")
	}
}
