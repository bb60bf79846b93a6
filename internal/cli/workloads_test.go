package cli_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func teamNodes(team string) string {
	return documents(strings.Replace(agreedPool("a"), "  template:\n", "  template:\n    metadata: {labels: {team: "+team+"}}\n", 1), agreedClass)
}

func cart(placement string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: cart}\nspec:\n  template:\n    spec:\n      " + placement +
		"\n      containers: [{name: cart}]\n"
}

func terraformCart(placement string) string {
	return "resource \"kubernetes_deployment_v1\" \"a\" {\nmetadata { name = \"cart\" }\nspec {\ntemplate {\nspec {\n" + placement +
		"\ncontainer { name = \"a\" }\n}\n}\n}\n}\n"
}

const terraformAffinity = `affinity {
node_affinity {
required_during_scheduling_ignored_during_execution {
node_selector_term {
match_expressions {
key = "team"
operator = "In"
values = ["red"]
}
}
}
}
}`

func argoApp(name, destination, source string) string {
	return fmt.Sprintf("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: %s}\nspec:\n  destination: {name: %s}\n"+
		"  source: {repoURL: 'https://git.example.com/r', %s}\n", name, destination, source)
}

func fluxLayer(name, more string) string {
	return fmt.Sprintf("apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: %s}\n"+
		"spec: {path: ./%s, sourceRef: {kind: GitRepository, name: flux-system}, %s}\n", name, name, more)
}

func cartRelease(chart, kind, values string) string {
	return fmt.Sprintf("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: cart}\nspec:\n"+
		"  chart: {spec: {chart: %s, sourceRef: {kind: %s, name: flux-system}}}\n  values: {%s}\n", chart, kind, values)
}

func (a answer) stranded() string {
	var words []string
	for _, f := range a.Findings {
		if f.Code == finding.WorkloadStranded {
			words = append(words, fmt.Sprintf("%s %s", f.Severity, f.Resource.Name))
		}
	}
	return strings.Join(words, ", ")
}

func TestStrandedWorkloads(t *testing.T) {
	const selector, warned = "nodeSelector: {team: red}", "warning cart"
	const fromSecret = "  valuesFrom: [{kind: Secret, name: absent}]\n"
	red, renamed := checkout{"nodes/n.yaml": teamNodes("red")}, checkout{"nodes/n.yaml": teamNodes("blue")}
	plain := red.with(checkout{"cart/d.yaml": cart(selector)})
	chart := red.with(chartOf(cart("nodeSelector: {{ toJson .Values.nodeSelector }}"), "nodeSelector: {}\n"))
	argo := checkout{"apps/nodes.yaml": argoApp("nodes", "prod", "path: nodes")}
	flux := checkout{"clusters/prod/all.yaml": documents(fluxLayer("nodes", ""), fluxLayer("cart", "postBuild: {substitute: {team: red}}"))}
	helmRelease := `resource "helm_release" "%s" {` + "\n  name = \"a\"\n  repository = \"%s\"\n  chart = \"%s\"\n  version = \"1.14.1\"\n  values = [%q]\n}\n"
	taint := checkout{"nodes/n.yaml": strings.Replace(teamNodes("red"), "      nodeClassRef", "      taints: [{key: x, effect: NoSchedule}]\n      nodeClassRef", 1)}
	small := checkout{"nodes/n.yaml": regexp.MustCompile(`requirements:.*(\n +- .*)*`).ReplaceAllString(teamNodes("red"),
		"requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}]")}
	asking := func(request string) string {
		return strings.Replace(cart(""), "[{name: cart}]", "[{name: cart, resources: {requests: {"+request+"}}}]", 1)
	}
	custom := func(group, spec string) string {
		return "apiVersion: " + group + "/v1\nkind: Cluster\nmetadata: {name: cart}\nspec: {" + spec + "}\n"
	}
	two := checkout{"east/n.yaml": teamNodes("red"), "west/n.yaml": teamNodes("red")}
	for name, c := range map[string]struct {
		files, change checkout
		want          string
	}{
		"a plain file":    {plain, renamed, warned},
		"a kustomization": {plain.with(checkout{"cart/kustomization.yaml": "resources: [d.yaml]\n"}), renamed, warned},
		"a patch that moves it too": {plain.with(checkout{"cart/kustomization.yaml": "resources: [d.yaml]\n"}), renamed.with(checkout{
			"cart/kustomization.yaml": "resources: [d.yaml]\npatches: [{path: p.yaml}]\n", "cart/p.yaml": cart("nodeSelector: {team: blue}")}), ""},
		"a local chart":                            {chart.with(checkout{"c/values.yaml": selector}), renamed, warned},
		"an Argo CD app":                           {plain.with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "path: cart")}), renamed, warned},
		"both in Argo CD":                          {plain.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "path: cart")}), renamed, warned},
		"an app for another cluster":               {plain.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "edge", "path: cart")}), renamed, ""},
		"a chart in Argo CD":                       {chart.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "path: c, helm: {valuesObject: {"+selector+"}}")}), renamed, warned},
		"a remote chart in Argo CD":                {red.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "chart: cart, helm: {valuesObject: {web: {"+selector+"}}}")}), renamed, warned},
		"a component that is off":                  {red.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "chart: cart, helm: {valuesObject: {web: {enabled: false, "+selector+"}}}")}), renamed, ""},
		"a Flux variable":                          {red.with(flux).with(checkout{"cart/d.yaml": cart("nodeSelector:\n        team: ${team}")}), renamed, warned},
		"a HelmRelease":                            {chart.with(flux).with(checkout{"cart/r.yaml": cartRelease("./c", "GitRepository", selector)}), renamed, warned},
		"a remote HelmRelease":                     {red.with(flux).with(checkout{"cart/r.yaml": cartRelease("cart", "HelmRepository", selector)}), renamed, warned},
		"a HelmRelease by itself":                  {red.with(checkout{"cart/r.yaml": cartRelease("cart", "HelmRepository", selector)}), renamed, warned},
		"a HelmRelease of a local chart by itself": {chart.with(checkout{"cart/r.yaml": cartRelease("./c", "GitRepository", selector)}), renamed, warned},
		"a helmfile":                               {chart.with(checkout{"helmfile.yaml": "releases: [{name: cart, chart: ./c, values: [{" + selector + "}]}]\n"}), renamed, warned},
		"Terraform": {red.with(checkout{"main.tf": fmt.Sprintf(helmRelease, "k", "oci://public.ecr.aws/karpenter", "karpenter", "") +
			fmt.Sprintf(helmRelease, "cart", "https://charts.example.com", "cart", selector)}), renamed, warned},
		"kubernetes_deployment":    {red.with(checkout{"cart/main.tf": terraformCart(`node_selector = {team = "red"}`)}), renamed, warned},
		"its affinity":             {red.with(checkout{"cart/main.tf": terraformCart(terraformAffinity)}), renamed, warned},
		"its toleration":           {red.with(checkout{"cart/main.tf": terraformCart("toleration {\nkey = \"x\"\n}")}), taint, ""},
		"its unknown selector":     {red.with(checkout{"cart/main.tf": terraformCart(`node_selector = {team = data.a.b.team}`)}), renamed, ""},
		"values from a Secret too": {red.with(flux).with(checkout{"cart/r.yaml": cartRelease("cart", "HelmRepository", selector) + fromSecret}), renamed, warned},
		"a Secret may tolerate it": {red.with(flux).with(checkout{"cart/r.yaml": cartRelease("cart", "HelmRepository", selector) + fromSecret}), taint, ""},
		"a values file":            {chart.with(checkout{"c/values-live.yaml": selector}), renamed, "warning c/values-live.yaml"},
		"another stage's file":     {checkout{"prod/n.yaml": teamNodes("red"), "dev/d.yaml": cart(selector)}, checkout{"prod/n.yaml": teamNodes("blue")}, ""},
		"a taint and a chart":      {red.with(checkout{"cart/r.yaml": cartRelease("cart", "HelmRepository", selector)}), taint, warned},
		"global tolerations":       {red.with(checkout{"cart/r.yaml": cartRelease("cart", "HelmRepository", "global: {tolerations: [{key: x}]}, web: {"+selector+"}")}), taint, ""},
		"an operator's object":     {red.with(checkout{"cart/d.yaml": custom("postgresql.cnpg.io", "affinity: {"+selector+"}")}), renamed, warned},
		"a setting for nodes":      {red.with(checkout{"cart/d.yaml": custom("cilium.io", selector)}), renamed, ""},
		"smaller types":            {red.with(checkout{"cart/d.yaml": asking("cpu: 2")}), small, warned},
		"types that still do":      {red.with(checkout{"cart/d.yaml": asking("cpu: 1500m")}), small, ""},
		"a larger request":         {small.with(checkout{"cart/d.yaml": asking("memory: 1Gi")}), checkout{"cart/d.yaml": asking("memory: 9Gi")}, warned},
		"no type with the device":  {red.with(checkout{"cart/d.yaml": asking("nvidia.com/gpu: 1")}), small, warned},
		"it moves to a node group": {plain.with(checkout{"eks.tf": "locals {\nmanaged_node_groups = {a = {labels = {crew = \"green\"}}}\n}"}),
			checkout{"cart/d.yaml": cart("nodeSelector: {crew: green}")}, ""},
		"a node group has the label too": {plain.with(checkout{"eks.tf": "locals {\nmanaged_node_groups = {a = {labels = {team = \"red\"}}}\n}"}), renamed, warned},
		"the workload changes":           {plain, checkout{"cart/d.yaml": cart("nodeSelector: {crew: green}")}, warned},
		"an app gains a selector": {red.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "path: cart"), "cart/d.yaml": cart("")}),
			checkout{"cart/d.yaml": cart("nodeSelector: {crew: green}")}, warned},
		"an app loses its toleration": {red.with(taint).with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "path: cart"),
			"cart/d.yaml": cart("tolerations: [{key: x}]")}), checkout{"cart/d.yaml": cart("")}, warned},
		"the last NodePool is tainted":     {red.with(argo).with(checkout{"apps/cart.yaml": argoApp("cart", "prod", "path: cart"), "cart/d.yaml": cart("")}), taint, warned},
		"the NodePool is removed":          {plain, checkout{"nodes/n.yaml": agreedClass}, warned},
		"a DaemonSet":                      {red.with(checkout{"cart/d.yaml": strings.Replace(cart(selector), "Deployment", "DaemonSet", 1)}), renamed, ""},
		"it never fitted":                  {red.with(checkout{"cart/d.yaml": cart("nodeSelector: {team: green}")}), renamed, ""},
		"a new one that does not fit":      {red, checkout{"cart/d.yaml": cart("nodeSelector: {team: green}")}, "info cart"},
		"a new one that fits further away": {two.with(checkout{"west/n.yaml": teamNodes("blue")}), checkout{"west/cart/d.yaml": cart(selector)}, ""},
		"a broken app":                     {plain.with(checkout{"cart/kustomization.yaml": "resources: [d.yaml, absent.yaml]\n"}), renamed, ""},
		"the nearest cluster":              {two.with(checkout{"east/cart/d.yaml": cart(selector)}), checkout{"east/n.yaml": teamNodes("blue")}, warned},
		"a further cluster":                {two.with(checkout{"east/cart/d.yaml": cart(selector)}), checkout{"west/n.yaml": teamNodes("blue")}, ""},
		"one of the clusters still fits":   {two.with(checkout{"cart/d.yaml": cart(selector)}), checkout{"west/n.yaml": teamNodes("blue")}, ""},
		"none of the clusters fits": {two.with(checkout{"cart/d.yaml": cart(selector)}),
			checkout{"west/n.yaml": teamNodes("blue"), "east/n.yaml": teamNodes("blue")}, warned},
	} {
		t.Run(name, func(t *testing.T) {
			enterChange(t, c.files, c.files.with(c.change))
			commands := []string{"plan"}
			if slices.Contains([]string{"a plain file", "it never fitted", "a new one that does not fit", "a broken app"}, name) {
				commands = append(commands, "check")
			}
			for _, command := range commands {
				got := ask(t, command, "--base=HEAD", "--version=1.14.1", "--format=json")
				if got.stranded() != c.want || slices.Contains(got.errors(), "build-failed") {
					t.Errorf("%s gives %q, want %q:\n%s", command, got.stranded(), c.want, got.Findings)
				}
			}
		})
	}
}

func TestLivePodsAreStranded(t *testing.T) {
	pod := func(name, kind, owner, node string) string {
		return fmt.Sprintf("- apiVersion: v1\n  kind: Pod\n  metadata: {name: %s, uid: a, labels: {pod-template-hash: abc}, ownerReferences: [{kind: %s, name: %s}]}\n"+
			"  spec: {nodeName: %s, nodeSelector: {team: red}, containers: []}\n", name, kind, owner, node)
	}
	live := "apiVersion: v1\nkind: List\nitems:\n" + pod("a", "ReplicaSet", "till-abc", "own") + pod("b", "ReplicaSet", "till-abc", "own") +
		pod("c", "DaemonSet", "logs", "own") + pod("d", "ReplicaSet", "cart-abc", "own") + pod("e", "StatefulSet", "db", "group") +
		"- {apiVersion: v1, kind: Node, metadata: {name: group}}\n"
	before := checkout{"k/n.yaml": teamNodes("red"), "k/d.yaml": cart("nodeSelector: {team: red}"), "live.yaml": live}
	enterChange(t, before, before.with(checkout{"k/n.yaml": teamNodes("blue"), "k/d.yaml": cart("nodeSelector: {team: blue}")}))
	for _, path := range []string{"k", "."} {
		got := ask(t, "plan", path, "--base=HEAD", "--version=1.14.1", "--live=live.yaml", "--format=json")
		wantSame(t, "the stranded workloads", "warning till", got.stranded())
		wantSame(t, "the exit code", 0, got.exit)
	}
}
