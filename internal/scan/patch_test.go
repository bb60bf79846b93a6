package scan

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"

// placesOfAPatch returns the files in which each tool holds the same patch.
func placesOfAPatch(target, patch string) map[string]map[string]string {
	indent := func(text, margin string) string {
		return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
	}
	entry := "patches:\n- target: " + target + "\n"
	inline := entry + "  patch: |\n" + indent(patch, "    ")
	return map[string]map[string]string{
		"a Component":           {"c/kustomization.yaml": component + inline},
		"a Component, one line": {"c/kustomization.yaml": component + entry + "  patch: " + strconv.Quote(patch) + "\n"},
		"a Component's file":    {"c/kustomization.yaml": component + entry + "  path: p/a.yaml\n", "c/p/a.yaml": patch},
		"Flux":                  {"a.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n" + indent(inline, "  ")},
		"Argo CD": {
			"a.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    kustomize:\n" + indent(inline, "      "),
		},
	}
}

func TestAPatchGetsTheSameFindingsEverywhere(t *testing.T) {
	const (
		pool, class = "{kind: NodePool}", "{kind: EC2NodeClass}"
		policy      = "spec.disruption.consolidationPolicy"
		oldPolicy   = "[{op: replace, path: /spec/disruption/consolidationPolicy, value: WhenUnderutilized}]"
		taint       = "[{op: add, path: /spec/taints/-, value: {key: a, effect: NoSchedule}}]"
		family      = "[{op: replace, path: /spec/amiFamily, value: AL2023}]"
		ours        = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: web}\nspec: {}\n"
		hyperShift  = "---\napiVersion: hypershift.openshift.io/v1beta1\nkind: NodePool\nmetadata: {name: hosted}\nspec: {}\n"
		betaClass   = "apiVersion: karpenter.k8s.aws/v1beta1\nkind: EC2NodeClass\nspec: {}\n"
	)
	for name, c := range map[string]struct{ version, target, patch, beside, want string }{
		"an old value":           {"1.0.8", pool, oldPolicy, "", policy},
		"a value that is valid":  {"0.37.8", pool, oldPolicy, "", ""},
		"a group as the target":  {"1.0.8", "{group: karpenter.sh}", oldPolicy, "", policy},
		"a pattern as the kind":  {"1.0.8", "{kind: NodePool|EC2NodeClass}", oldPolicy, "", policy},
		"a merge patch":          {"1.0.8", pool, "kind: any\nspec:\n  disruption: {consolidationPolicy: WhenUnderutilized}\n", "", policy},
		"a moved field":          {"1.0.8", pool, "[{op: add, path: /spec/template/spec/kubelet/maxPods, value: 9}]", "", "spec.template.spec.kubelet"},
		"a removed field":        {"1.0.8", pool, "[{op: remove, path: /spec/template/spec/resources}]", "", "spec.template.spec.resources"},
		"a new field":            {"0.37.8", class, "[{op: add, path: /spec/kubelet/maxPods, value: 9}]", "", "spec.kubelet"},
		"a required key":         {"1.0.8", pool, "[{op: add, path: /spec/disruption, value: {budgets: []}}]", "", "spec.disruption"},
		"a key that comes later": {"1.0.8", pool, "[{op: add, path: /spec/disruption, value: {}}, {op: add, path: /spec/disruption/consolidateAfter, value: 1m}]", "", ""},
		"an old target version":  {"1.0.8", "{kind: NodePool, version: v1beta1}", "[{op: add, path: /spec/weight, value: 9}]", ours, "karpenter.sh/v1beta1"},
		"amiFamily over v1beta1": {"1.0.8", class, family, betaClass, "spec.amiFamily"},
		"amiFamily over v1":      {"1.0.8", class, family, ours, ""},

		"taints of Karpenter's":   {"1.0.8", "{kind: NodePool, name: web}", taint, ours + hyperShift, "spec.taints"},
		"HyperShift by name":      {"1.0.8", "{kind: NodePool, name: hosted, version: v1beta1}", taint, ours + hyperShift, ""},
		"HyperShift alone":        {"1.0.8", pool, taint, "# karpenter\n" + hyperShift, ""},
		"HyperShift by group":     {"1.0.8", "{kind: NodePool, group: hypershift.openshift.io}", taint, ours, ""},
		"HyperShift by header":    {"1.0.8", pool, "apiVersion: hypershift.openshift.io/v1beta1\nkind: NodePool\nspec: {taints: []}\n", ours, ""},
		"HyperShift by a field":   {"1.0.8", pool, "[{op: remove, path: /spec/taints}, {op: remove, path: /spec/nodeLabels}]", ours, ""},
		"no mention of Karpenter": {"1.0.8", pool, taint, "", ""},
	} {
		var messages []string
		for place, texts := range placesOfAPatch(c.target, c.patch) {
			for path, text := range texts {
				if c.want != "" && strings.Contains(path, "/p/") && c.beside != ours && !Matters(path, []byte(text)) {
					t.Errorf("%s: the patch's file is not read", name)
				}
			}
			texts["objects.yaml"] = c.beside
			var subjects []string
			for _, f := range Find(texts, release.MustParse(c.version)) {
				subjects, messages = append(subjects, f.Subject), append(messages, f.Message)
			}
			if got := strings.Join(subjects, " "); got != c.want {
				t.Errorf("%s in %s: got %q, want %q", name, place, got, c.want)
			}
		}
		if len(slices.Compact(messages)) > 1 {
			t.Errorf("%s: the messages differ: %q", name, messages)
		}
	}
}
