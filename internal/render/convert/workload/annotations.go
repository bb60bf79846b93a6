package workload

import (
	"slices"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	doNotEvict       = "karpenter.sh/do-not-evict"
	doNotDisrupt     = "karpenter.sh/do-not-disrupt"
	doNotConsolidate = "karpenter.sh/do-not-consolidate"
)

// isPodAnnotations reports whether a map's entries end up on pods. Operators have their own words
// for that, such as podAnnotations, podMetadata.annotations and template.pod.metadata.annotations.
func (s *checker) isPodAnnotations(f field) bool {
	if f.Key != "annotations" && f.Key != "podAnnotations" {
		return false
	}
	path := strings.ToLower(strings.Join(f.path, "."))
	switch {
	case path == "metadata.annotations":
		return s.object.Kind() == "Pod"
	case strings.Contains(path, "volumeclaim"), strings.HasSuffix(path, "jobtemplate.metadata.annotations"):
		return false
	}
	holder := s.object.Root.Get(f.path[:max(len(f.path)-2, 0)]...)
	return holder.At("spec.containers").Exists() || strings.Contains(path, "pod") || strings.Contains(path, "template") ||
		slices.Contains([]string{"driver", "executor"}, f.parent.Key)
}

func (s *checker) podAnnotations(f field) {
	if old := f.child(doNotEvict); old.Node != nil && s.target.AtLeast("0.31") {
		s.doNotEvict(f.Node, old)
	}
	if current := f.child(doNotDisrupt); current.Exists() {
		s.doNotDisrupt(f.Node, current)
	}
	if misplaced := f.child(doNotConsolidate); misplaced.Exists() && s.target.AtLeast("1.0") {
		s.note(misplaced, issue{
			problem: doNotConsolidate + " never did anything on a pod.",
			advice:  "Remove it. If the pod needs protection, use " + doNotDisrupt + `: "true".`,
		})
	}
}

func (s *checker) doNotEvict(annotations *manifest.Node, old field) {
	const ignored = "Karpenter ignores " + doNotEvict + " from 1.0 on. It was replaced by " + doNotDisrupt + "."
	current := annotations.Get(doNotDisrupt)
	// A patch that switches the protection off has to switch off its base's new key too.
	translates := old.Value == "true" || s.fragment && (old.Value == "false" || !old.Exists())
	switch {
	case s.target.Before("1.0") && translates && current == nil:
		s.note(old, issue{
			severity: finding.Info, problem: ignored, advice: "Add " + doNotDisrupt + " beside it.",
			edit: func() { annotations.SetAfter(doNotEvict, doNotDisrupt, asText(old.Bare())) },
		})
	case s.target.Before("1.0"):
	case translates && current == nil:
		s.note(old, issue{
			problem: ignored, advice: "Use " + doNotDisrupt + ".", disabledNow: old.Value == "true" && s.crosses("1.0"),
			edit: func() { asText(old.Node).Key = doNotDisrupt },
		})
	case translates && current.Value == old.Value:
		s.note(old, issue{severity: finding.Info, problem: ignored, advice: "Remove it.", edit: func() { annotations.Remove(doNotEvict) }})
	case old.Value == "false" || !old.Exists():
		s.note(old, issue{severity: finding.Info, problem: ignored, advice: "With this value it never protected the pod. Remove it."})
	default:
		s.note(old, issue{problem: ignored, advice: "If the pod needs protection, set " + doNotDisrupt + ` to "true". Then remove this.`})
	}
}

// asText quotes a bare true or false, which the API server refuses in an annotation.
func asText(n *manifest.Node) *manifest.Node {
	if n.Is(manifest.Bool) {
		n.SetText(n.Value)
	}
	return n
}

func (s *checker) doNotDisrupt(annotations *manifest.Node, current field) {
	_, err := time.ParseDuration(current.Value)
	switch {
	case err == nil && s.target.Before("1.12"):
		s.note(current, issue{
			code: finding.WorkloadTooNew, problem: "A duration in " + doNotDisrupt + " gives no protection at all before Karpenter 1.12.",
			advice: `Use "true" until then.`, disabledNow: s.crosses("1.12"),
		})
	case current.Value == "true" && s.target.Before("0.31") && annotations.Get(doNotEvict) == nil:
		s.note(current, issue{
			code: finding.WorkloadTooNew, problem: doNotDisrupt + " does not protect a pod before Karpenter 0.31.",
			advice: "Add " + doNotEvict + " beside it.", disabledNow: s.crosses("0.31"),
			edit: func() { annotations.SetAfter(doNotDisrupt, doNotEvict, asText(current.Bare())) },
		})
	}
}
