package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkReadable refuses a broken Karpenter object, and lets any other broken resource pass.
func (r *run) checkReadable() {
	for _, o := range r.Objects {
		switch {
		case o.Problem != nil && (o.LooksLikeKarpenter() || o.Binary()):
			r.findings.Add(*o.Problem)
		case o.Problem != nil:
			r.findings.Add(finding.UnreadableOther.New("The document was not parsed, and is copied unchanged. "+o.Problem.Message,
				o.Problem.Fix).At(o.Problem.Position))
		case o.Root != nil && !karpenter.IsKarpenter(o) && o.LooksLikeKarpenter():
			r.checkMalformed(o)
		}
	}
}

// checkMalformed catches a Karpenter object that parses, but not as itself, and would pass unconverted.
func (r *run) checkMalformed(o *manifest.Object) {
	if i := slices.IndexFunc(o.Repeats, func(f finding.Finding) bool { return f.Field == "apiVersion" }); i >= 0 {
		r.findings.Add(o.Repeats[i])
	} else if strings.HasSuffix(o.Kind(), "List") && o.Root.Get("items").Exists() {
		r.findings.Add(o.Finding(finding.InvalidYAML, "items", "Karpenter's objects are in a List within a List, where they are not converted.",
			"Put them in the outer List."))
	} else if o.APIVersion() == "" && !r.InPlace {
		r.findings.Add(o.Finding(finding.InvalidYAML, "", "The document names a Karpenter API version, but has no apiVersion of its own.",
			"Check its indentation. Put --- between objects, or wrap them in a List."))
	}
}

// reportPlaceholders gives one warning for the run. It does not quote them: it may end up in an
// annotation, where a later tool would substitute a secret.
func (r *run) reportPlaceholders() {
	var found finding.List
	for _, o := range r.Objects {
		if !karpenter.IsKarpenter(o) {
			continue
		}
		for path, n := range o.Root.Walk() {
			if (r.placeholders.In(o.Unfilled(n.Value)) || r.placeholders.In(o.Unfilled(n.Key))) && !karpenter.IsFreeText(path) {
				found.Add(o.FindingAt(finding.Placeholder, path, "", "Make sure that a later step substitutes each one."))
			}
		}
	}
	if len(found) == 0 {
		return
	}
	first := found.Sorted()[0]
	first.Message = "This value is a placeholder. It passes through as typed, and is not validated."
	if len(found) > 1 {
		first.Message = fmt.Sprintf("This value and %d more are placeholders. They pass through as typed, and are not validated.", len(found)-1)
	}
	r.findings.Add(first)
}

// checkOutput looks at the output as one cluster will get it.
func (r *run) checkOutput(objects []*manifest.Object) {
	if r.InPlace {
		return
	}
	if !r.findings.Failed() && !slices.ContainsFunc(objects, isObject) {
		r.reportNoInput()
	}
	r.checkDuplicates(objects)
}

// checkDuplicates finds the objects that would overwrite each other in the cluster.
func (r *run) checkDuplicates(objects []*manifest.Object) {
	type identity struct{ tree, kind, name string }
	seen := map[identity]*manifest.Object{}
	for _, o := range objects {
		if o.Fragment || !karpenter.IsNodePool(o) && !karpenter.IsNodeClass(o) {
			continue
		}
		id := identity{o.Tree, o.Kind(), o.Name()}
		first, repeated := seen[id]
		if !repeated {
			seen[id] = o
		} else if !sameSpec(first, o) {
			f := o.Finding(finding.DuplicateObject, "",
				fmt.Sprintf("A different %s of the same name is at %s. The cluster keeps only the one that is applied last.", o.Kind(), first.Place()),
				"Remove one of them, or render each cluster's folder on its own.")
			if sameSpec(first.Source(), o.Source()) {
				f = f.As(finding.Error)
			}
			r.findings.Add(f)
		}
	}
}

// reportNoInput refuses CRDs alone too: Argo CD stops an automatic sync only if it would prune everything.
func (r *run) reportNoInput() {
	fix := "Check the path, or the command that feeds stdin."
	if r.emitsCRDs() {
		if r.OnlyCRDs || slices.ContainsFunc(r.Objects, config.IsObject) {
			return
		}
		fix += " For an app that holds only the CRDs, put a KarpenterRender object in its folder, or add no-input to the option allow."
	}
	r.findings.Add(finding.NoInput.New("The input holds no objects, so a GitOps tool would prune everything that it applied before.", fix))
}

// isObject is false for what a failed command leaves in a pipe: an error message, or an empty List.
func isObject(o *manifest.Object) bool {
	if o.Edited() {
		return true
	}
	if text, _ := o.YAML(); strings.Contains(text, "List") && strings.HasSuffix(o.Parsed().Kind(), "List") {
		return !o.Root.Get("items").Empty() || o.Root.Get("items") == nil
	}
	return o.LooksLikeManifest()
}

func sameSpec(a, b *manifest.Object) bool {
	return a.Root.Get("spec").Equal(b.Root.Get("spec"))
}
