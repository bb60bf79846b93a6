// Package workload brings the Karpenter keys in other projects' objects up to a release: node
// selectors, affinities, topology keys, opt-out annotations and tolerations.
//
// Fields are recognised by their name and shape at any depth, so the pod templates of custom
// resources need no list of kinds. The rules only note issues, each with its edit if it has one.
// Migrate then makes the edits, or reports them.
package workload

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Migrate applies the workloads option to an object that is not Karpenter's own. It returns the
// object itself if nothing changes, and an edited copy otherwise. Dropped names the live Provisioners
// that the same render removes.
func Migrate(o *manifest.Object, target release.Release, options config.Options, dropped ...string) (*manifest.Object, finding.List) {
	if options.Workloads == config.WorkloadsOff || o.Kind() == "" || !hasKarpenterKey(o.Root) {
		return o, nil
	}
	s := &checker{object: o.Edit(), target: target, options: options, dropped: dropped, fragment: o.Fragment, seen: map[*manifest.Node]bool{}}
	s.run()

	var findings finding.List
	var edits []func()
	readOnly := whyReadOnly(o)
	wanted := options.Workloads == config.WorkloadsRewrite && readOnly == ""
	if wanted && len(o.Repeats) > 0 && slices.ContainsFunc(s.issues, func(i issue) bool { return i.edit != nil }) {
		wanted = false
		findings.Add(o.Repeats...)
	}
	for _, i := range s.issues {
		if i.edit != nil && wanted {
			edits = append(edits, i.edit)
			findings.Add(i.rewritten(o))
		} else {
			f := i.reported(o, readOnly)
			if i.disabledNow && options.Workloads == "" && (readOnly == "" || isImmutable(o)) {
				f.Severity, f.Fix = finding.Error, f.Fix+" To apply it as it is, set workloads: report."
			}
			findings.Add(f)
		}
	}
	if len(edits) == 0 {
		return o, findings
	}
	for _, edit := range edits {
		edit()
	}
	s.object.Fragment = o.Fragment
	return s.object, findings
}

func hasKarpenterKey(root *manifest.Node) bool {
	for _, n := range root.Walk() {
		if strings.HasPrefix(n.Key, "karpenter.") || strings.HasPrefix(n.Value, "karpenter.") || n.Key == zoneID || n.Value == zoneID {
			return true
		}
	}
	return false
}

// whyReadOnly says why an object is only ever reported, and is empty for one that can be rewritten.
func whyReadOnly(o *manifest.Object) string {
	group, kind := o.Group(), o.Kind()
	switch {
	case isImmutable(o):
		return "A " + kind + " cannot be changed in place, so delete it and create it again."
	case strings.HasSuffix(group, "kyverno.io"), strings.HasSuffix(group, "gatekeeper.sh"), strings.HasSuffix(group, "kubewarden.io"),
		group == "admissionregistration.k8s.io":
		return "A policy is never rewritten."
	case slices.Contains([]string{"HelmRelease", "HelmChart", "Application", "ApplicationSet", "Kustomization", "Component"}, kind),
		strings.HasPrefix(group, "helm."):
		return "Values and patches are merged with others that are not seen here, so they are never rewritten."
	}
	return ""
}

func isImmutable(o *manifest.Object) bool {
	group, kind := o.Group(), o.Kind()
	return group == "" && (kind == "Pod" || kind == "PersistentVolume") || group == "batch" && kind == "Job"
}

// An issue is one use of a key that does not suit the target.
type issue struct {
	path []string
	// subject is the Karpenter key at the path.
	subject string
	// problem says what goes wrong, and advice what to write.
	problem, advice string
	// edit follows the advice. It is nil where only a person can.
	edit func()
	// code and severity are set where the usual ones for a report do not fit.
	code     finding.Code
	severity finding.Severity
	// disabledNow says that the key works today, and that this render's upgrade takes a pod's
	// protection or its nodes away.
	disabledNow bool
}

func (i issue) rewritten(o *manifest.Object) finding.Finding {
	f := o.FindingAt(finding.WorkloadRewritten, i.path, i.problem+" It is rewritten, which restarts the pods.",
		"Apply it when a rollout suits, or set workloads: report to leave it.")
	if o.Kind() == "StorageClass" || o.Kind() == "RuntimeClass" {
		// These only bear on volumes and pods that are made later.
		f.Message, f.Fix = i.problem+" It is rewritten.", "Nothing to do; workloads: report leaves it as it is."
		f.Severity, f.Impact = finding.Info, finding.None
	}
	return f.About(i.subject)
}

func (i issue) reported(o *manifest.Object, readOnly string) finding.Finding {
	code, fix := cmp.Or(i.code, finding.WorkloadManual), i.advice
	switch {
	case i.edit != nil && readOnly != "":
		fix += " " + readOnly
	case i.edit != nil:
		code, fix = cmp.Or(i.code, finding.WorkloadOutdated), fix+" The migrate command and workloads: rewrite do so."
	}
	f := o.FindingAt(code, i.path, i.problem, fix)
	return f.As(cmp.Or(i.severity, f.Severity)).About(i.subject)
}

// A checker collects the issues of one object.
type checker struct {
	object   *manifest.Object
	target   release.Release
	options  config.Options
	dropped  []string
	fragment bool

	issues []issue
	// seen holds the nodes that a rule has checked, with or without an issue.
	seen map[*manifest.Node]bool
}

// crosses reports whether from is known, and lies on the other side of a release from the target.
func (s *checker) crosses(version string) bool {
	from := s.options.From
	return !from.IsZero() && from.Before(version) != s.target.Before(version)
}

// A field is a node with the way to it.
type field struct {
	*manifest.Node
	path   []string
	parent *manifest.Node
}

func (f field) child(key string) field {
	return field{Node: f.Get(key), path: append(slices.Clip(f.path), key), parent: f.Node}
}

// run tries each rule on each field. Parents come first, so a rule can claim the nodes below its own.
func (s *checker) run() {
	root := s.object.Root
	for path, n := range root.Walk() {
		if len(path) == 0 || path[0] == "status" || slices.Contains(path, "managedFields") {
			continue
		}
		f := field{Node: n, path: slices.Clone(path), parent: root.Get(path[:len(path)-1]...)}
		switch {
		case n.Key == "nodeSelector":
			s.nodeSelector(f)
		case n.Key == "nodeSelectorTerms", n.Key == "allowedTopologies",
			n.Key == "preferredDuringSchedulingIgnoredDuringExecution" && f.parent.Key == "nodeAffinity":
			s.terms(f)
		case n.Key == "topologyKey":
			s.topologyKey(f)
		case n.Key == "tolerations":
			s.tolerations(f)
		case s.isPodAnnotations(f):
			s.podAnnotations(f)
		}
		if !s.seen[n] {
			s.stray(f)
		}
	}
}

// note records an issue about a field.
func (s *checker) note(f field, i issue) {
	i.path, i.subject, s.seen[f.Node] = f.path, removedKeyIn(f.Node), true
	s.issues = append(s.issues, i)
}

// removedKeyIn returns the first key or value in a node that some release has removed, or "".
func removedKeyIn(node *manifest.Node) string {
	for _, n := range node.Walk() {
		for _, text := range []string{n.Key, n.Value} {
			if _, ok := release.Newest().Removed(release.WorkloadKey, "", text); ok {
				return text
			}
		}
	}
	return ""
}
