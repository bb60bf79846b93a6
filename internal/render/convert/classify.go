package convert

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// classify reports whether the rules apply to an object. Any other object is passed on, or gets a finding.
func (s *objectSet) classify(o *manifest.Object, foreignClasses map[string]bool) bool {
	if o.Root == nil || o.Fragment || karpenter.IsLocal(o) {
		return false
	}
	served := s.target.Serves(o.APIVersion(), o.Kind())
	if !karpenter.IsKarpenter(o) {
		if served {
			s.passed = append(s.passed, o)
		}
		return false
	}
	if !s.isConvertible(o) {
		return false
	}
	ref := o.Root.At(karpenter.ReferencePath(o))
	foreign := karpenter.IsNodePool(o) && karpenter.IsForeign(o)
	if theirs, found := foreignClasses[ref.Get("name").Text()]; found && karpenter.IsNodePool(o) &&
		!karpenter.IsProviderGroup(karpenter.ReferenceGroup(ref)) {
		foreign = theirs && (foreign || len(ref.Entries()) == 1)
	}
	switch {
	case foreign && served:
	case foreign:
		s.findings.Add(o.Finding(finding.ForeignPool, "apiVersion",
			fmt.Sprintf("This object belongs to another provider, so it is not converted, and Karpenter %s does not serve %s.", s.target,
				o.APIVersion()),
			"Convert it with that provider's upgrade guide, or leave it out of this render."))
	case karpenter.GenerationOf(o) > alpha && s.target.Before("0.32"):
		s.findings.Add(o.Finding(finding.TooNew, "apiVersion",
			fmt.Sprintf("%s requires Karpenter 0.32 or later, and cannot be converted back for %s.", o.Kind(), s.target),
			"Use Karpenter 0.32 or later, or keep the Provisioners and AWSNodeTemplates as the source."))
	case karpenter.GenerationOf(o) != 0:
		return true
	case served:
		s.passed = append(s.passed, o)
	default:
		s.findings.Add(unserved(o, s.target))
	}
	return false
}

// foreignClassNames says of each EC2NodeClass in the input whether it is another provider's. That resolves
// a reference with no group, whose kind beta never read.
func foreignClassNames(objects []*manifest.Object) map[string]bool {
	names := map[string]bool{}
	for _, o := range objects {
		if strings.HasPrefix(o.Group(), "karpenter.") && !karpenter.IsKarpenter(o) {
			names[o.Name()] = true
		}
	}
	for _, o := range objects {
		if karpenter.IsNodeClass(o) {
			names[o.Name()] = false
		}
	}
	return names
}

var templateAction = regexp.MustCompile(`\{\{.*\}\}`)

// isConvertible refuses what no rule could work on.
func (s *objectSet) isConvertible(o *manifest.Object) bool {
	before := len(s.findings)
	for path, n := range o.Root.Walk() {
		if strings.Contains(n.Value, "{{") && templateAction.MatchString(n.Value) && !karpenter.IsFreeText(path) && !s.placeholders.In(n.Value) {
			s.findings.Add(o.FindingAt(finding.Template, path, "This is a template, not a manifest.",
				"Render the template first. If the text is substituted later, match it with the placeholders option."))
			return false
		}
	}
	if karpenter.GenerationOf(o) == 0 {
		return true
	}
	if !o.Root.Get("metadata", "name").Is(manifest.String) || o.Name() == "" {
		s.findings.Add(o.Finding(finding.InvalidField, "metadata.name", "The object has no name, or one that is not a string.",
			"Give it a name."))
	}
	if !o.Root.Get("spec").Is(manifest.Map) {
		s.findings.Add(o.Finding(finding.InvalidField, "spec", "The object has no spec, or one that is not a map.",
			"Check the indentation. If this is a patch, render the kustomization that uses it."))
	}
	return len(s.findings) == before
}

// unserved explains an object in Karpenter's groups that the target has no CRD for.
func unserved(o *manifest.Object, target release.Release) finding.Finding {
	if o.Kind() == "Machine" || o.Kind() == "NodeClaim" {
		return o.Finding(finding.RuntimeRecord, "apiVersion",
			fmt.Sprintf("A %s is the controller's record of one instance, so it is never converted, and Karpenter %s does not serve %s.", o.Kind(),
				target, o.APIVersion()),
			"Take it out of git without pruning the live object, which would terminate the instance.")
	}
	if first, ok := target.FirstServing(o.APIVersion(), o.Kind()); ok && first.Compare(target) > 0 {
		return o.Finding(finding.TooNew, "kind", fmt.Sprintf("%s requires Karpenter %s or later, and the target is %s.", o.Kind(), first, target),
			fmt.Sprintf("Use Karpenter %s or later, or remove the object.", first))
	}
	known := []string{karpenter.CoreGroup + "/v1alpha1 NodeOverlay"}
	for g := v1; g >= alpha; g-- {
		known = append(known, g.NodePool().APIVersion+" "+g.NodePool().Kind, g.NodeClass().APIVersion+" "+g.NodeClass().Kind)
	}
	typed := strings.TrimSpace(o.APIVersion() + " " + o.Kind())
	// The kind is doubled so that it weighs more than the version.
	for i, name := range known {
		known[i] += " " + name[strings.IndexByte(name, ' ')+1:]
	}
	nearest := strings.Fields(config.Nearest(typed+" "+o.Kind(), known))
	return o.Finding(finding.UnknownAPI, "apiVersion", fmt.Sprintf("No Karpenter version from 0.19 on has %s.", typed),
		fmt.Sprintf("Check apiVersion and kind; the nearest is %s %s.", nearest[0], nearest[1]))
}
