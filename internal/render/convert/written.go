package convert

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Deliver is Apply for a cluster that gets some of the objects as they are written. Those are checked as they
// stand, and come back as the cluster stores them: unchanged, or as Karpenter's webhook converts them.
func Deliver(objects []*manifest.Object, asWritten map[*manifest.Object]bool, target release.Release, options config.Options) Outcome {
	written := manifest.Filter(objects, func(o *manifest.Object) bool { return asWritten[o] })
	if len(written) == 0 {
		return Apply(objects, target, options)
	}
	out := Apply(manifest.Filter(objects, func(o *manifest.Object) bool { return !asWritten[o] }), target, options)

	// No option of a render has a say in what is applied.
	plain, _ := config.Resolve()
	plain.Placeholders, plain.KubeVersion = options.Placeholders, options.KubeVersion
	j := &job{target: target, options: plain, placeholders: manifest.Placeholders{Extra: plain.Placeholders}}

	s := newObjectSet(j, manifest.Filter(written, func(o *manifest.Object) bool { return !isUnserved(o, target) }))
	s.run(stage{pool: []rule{oldFields}, class: []rule{oldFields}})
	s.run(targetStage())
	out.Findings.Add(slices.Concat(NotServed(written, target), s.findings)...)
	out.Checkable = append(out.Checkable, s.passed...)
	for _, e := range s.edits {
		out.Findings.Add(uncorrected(e)...)
		out.Checkable = append(out.Checkable, e.input)
	}
	for _, o := range manifest.Filter(written, karpenter.IsKarpenter) {
		out.Findings.Add(repeats(o, false)...)
	}
	out.Objects = append(out.Objects, stored(j, written)...)
	return out
}

// stored converts the objects whose API version is served, and is not the stored one.
func stored(j *job, written []*manifest.Object) []*manifest.Object {
	s := newObjectSet(j, written)
	converts := func(o *manifest.Object) bool {
		return !karpenter.IsAlpha(o) && !isUnserved(o, j.target) && j.target.Storage(o.Kind()) != o.APIVersion()
	}
	s.edits = slices.DeleteFunc(s.edits, func(e *Edit) bool {
		s.selected[e.input] = converts(e.input)
		return !s.selected[e.input]
	})
	s.run(admitStage())
	s.crossBoundaries()
	return s.outcome().Objects
}

// uncorrected rewords or drops the findings that announce a correction, since nothing will make it.
func uncorrected(e *Edit) finding.List {
	var kept finding.List
	for _, f := range e.findings {
		if f.Code == finding.ReferenceCorrected {
			ref := e.input.Root.At(classRef)
			f = e.input.Finding(finding.WrongReference, classRef,
				fmt.Sprintf("nodeClassRef has the group %q and the kind %q. Karpenter 1.1 and later ignore such a NodePool, so it launches no node.",
					ref.Get("group").Text(), ref.Get("kind").Text()),
				"Write group: karpenter.k8s.aws and kind: EC2NodeClass. On 1.0 that replaces the nodes. From 1.1 the API server "+
					"refuses the change, so create the NodePool under a new name.").As(errorIf(e.target.AtLeast(release.BetaRemoved)))
		}
		kept.Add(f)
	}
	return kept
}

func isUnserved(o *manifest.Object, target release.Release) bool {
	return karpenter.GenerationOf(o) != 0 && !o.Fragment && !karpenter.IsLocal(o) && !target.Serves(o.APIVersion(), o.Kind())
}

// NotServed gives an error for each NodePool and EC2NodeClass that a release's API server refuses if nothing converts it.
func NotServed(written []*manifest.Object, target release.Release) finding.List {
	var findings finding.List
	for _, o := range written {
		if isUnserved(o, target) {
			findings.Add(o.Finding(finding.NotServed, "apiVersion",
				fmt.Sprintf("Karpenter %s does not serve %s, and this object is delivered as it is written. The API server will refuse it.",
					target, o.APIVersion()),
				fmt.Sprintf("Rewrite the files with karpenter-render migrate --version %s, or have the app rendered by karpenter-render, "+
					"as argocd adopt does with the plugin.", target)).About(o.APIVersion()))
		}
	}
	return findings
}
