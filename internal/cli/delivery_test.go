package cli_test

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func TestPlanFollowsAnApplication(t *testing.T) {
	const replaced, kept, deleted = "prod@1.8.8 a=replaced", "prod@1.8.8 a=kept", "prod@1.8.8 a=deleted"
	withHelm := func(helm string) checkout {
		return checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("chart", "helm: {"+helm+"}"), ownRepository+", ref: values")}
	}
	chart := func(helm string, files checkout) checkout { return poolsChart().with(withHelm(helm)).with(files) }
	patched := func(role string) checkout {
		return checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("nodes",
			"kustomize: {patches: [{target: {kind: EC2NodeClass}, patch: '- {op: add, path: /spec/role, value: "+role+"}'}]}"))}
	}
	planEach(t, map[string]change{
		"a values file":       {chart("valueFiles: [/prod.yaml]", checkout{"prod.yaml": "role: a\n"}), checkout{"prod.yaml": "role: b\n"}, replaced},
		"another source's":    {chart("valueFiles: [$values/env/prod.yaml]", checkout{"env/prod.yaml": "role: a\n"}), checkout{"env/prod.yaml": "role: b\n"}, replaced},
		"a glob":              {chart("valueFiles: [/env/*.yaml]", checkout{"env/a.yaml": "role: a\n"}), checkout{"env/b.yaml": "role: b\n"}, replaced},
		"an optional file":    {chart("valueFiles: [$values/env/prod.yaml], ignoreMissingValueFiles: true", checkout{"env/dev.yaml": "role: a\n"}), checkout{"env/prod.yaml": "role: b\n"}, replaced},
		"an overridden value": {chart("valuesObject: {role: a}", nil), checkout{"chart/values.yaml": "role: b\n"}, kept},
		"valuesObject wins":   {chart("valuesObject: {role: a}, values: 'role: b'", nil), withHelm("valuesObject: {role: a}, values: 'role: c'"), kept},
		"a parameter wins":    {chart("values: 'role: a'", nil), withHelm("values: 'role: a', parameters: [{name: role, value: b}]"), replaced},
		"the folder's overrides": {chart("values: 'role: a'", nil),
			checkout{"chart/.argocd-source-nodes.yaml": "helm: {parameters: [{name: role, value: b}]}\n"}, replaced},
		"a missing values file": {chart("values: 'role: a'", nil), withHelm("valueFiles: [gone.yaml]"), "prod@1.8.8 build-failed"},
		"a kustomize patch": {plainNodes().with(checkout{"nodes/kustomization.yaml": "resources: [all.yaml]\n"}).with(patched("a")),
			patched("b"), replaced},
		"the controller's version": {plainNodes(), checkout{"apps/controller.yaml": application("karpenter", toProd, controllerAt("1.9.0"))},
			"prod@1.8.8>1.9.0 a=kept"},
		"only the CRDs' version": {plainNodes(),
			checkout{"apps/crds.yaml": application("crds", toProd, "repoURL: public.ecr.aws/karpenter, chart: karpenter-crd, targetRevision: 1.9.0")},
			kept + " pins-disagree"},
		"the app is removed":      {plainNodes(), checkout{"apps/nodes.yaml": ""}, deleted},
		"the file is excluded":    {plainNodes(), checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("nodes", "directory: {exclude: all.yaml}"))}, deleted},
		"the file is moved below": {plainNodes(), checkout{"nodes/all.yaml": "", "nodes/old/all.yaml": nodesWithRole("node")}, deleted},
		"the folder is renamed": {plainNodes(),
			checkout{"nodes/all.yaml": "", "pools/all.yaml": nodesWithRole("node"), "apps/nodes.yaml": application("nodes", toProd, fromHere("pools"))}, kept},
		"the app is renamed":  {plainNodes(), checkout{"apps/nodes.yaml": application("pools", toProd, fromHere("nodes"))}, "prod@1.8.8 a=may"},
		"another destination": {plainNodes(), checkout{"apps/nodes.yaml": application("nodes", toDev, fromHere("nodes"))}, "dev@1.8.8 a=kept " + deleted},
		"an unrelated app breaks": {plainNodes().with(checkout{"apps/shop.yaml": application("shop", toProd, fromHere("shop"))}),
			checkout{"shop/kustomization.yaml": "resources: [gone.yaml]\n"}, kept},
		"a broken app hides no other cluster": {plainNodes().with(checkout{"dev/all.yaml": nodesWithRole("node"), "apps/dev.yaml": application("dev", toDev, fromHere("dev"))}),
			checkout{"dev/kustomization.yaml": "resources: [all.yaml, gone.yaml]\n", "nodes/all.yaml": nodesWithRole("b")}, "dev@1.8.8 " + replaced + " build-failed"},
		"a branch that the clone lacks": {plainNodes().with(checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("nodes", "targetRevision: live"))}),
			checkout{"nodes/all.yaml": nodesWithRole("b")}, replaced + " not-read"},
		"no version anywhere": {plainNodes().with(checkout{"apps/controller.yaml": ""}), checkout{"nodes/all.yaml": nodesWithRole("b")},
			"prod@" + release.Newest().String() + " a=replaced no-version"},
		"v1beta1 and no version": {checkout{"nodes/all.yaml": betaNodes}, checkout{"nodes/all.yaml": strings.Replace(betaNodes, "sg-1", "sg-2", 1)},
			"nodes@0.37.8 a=replaced no-version"},
		"scripts that disagree": {scripted("1.6.2"), checkout{"nodes/all.yaml": nodesWithRole("b")}, "nodes@" + release.Newest().String() + " a=replaced no-version"},
		"one of them changes":   {scripted("1.6.2"), scripted("1.7.1"), "nodes@ no-version"},
		"v1beta1 becomes v1":    {checkout{"nodes/all.yaml": betaNodes}, checkout{"nodes/all.yaml": nodesWithRole("node")}, "nodes@ no-version"},
		"a first chart that needs values": {checkout{"README.md": "text\n"}, poolsChart().with(checkout{"chart/values.yaml": "role: ''\n", "apps/controller.yaml": ""}),
			"chart@" + release.Newest().String() + " a=kept no-version"},
	})
}

func TestAnAssumedVersionIsCalledSo(t *testing.T) {
	enterChange(t, checkout{"all.yaml": nodesWithRole("a")}, checkout{"all.yaml": nodesWithRole("b")})
	if stdout, _, _ := withoutInput(t, "plan", "--base", "HEAD"); !strings.HasPrefix(stdout, "Karpenter "+release.Newest().String()+" (assumed): ") {
		t.Errorf("got %s", stdout)
	}
}

func TestPlanFollowsAppsOfApps(t *testing.T) {
	root := func(name string) checkout {
		return checkout{
			"roots/" + name + ".yaml":    application(name, toItself, fromHere(name+"/apps")),
			name + "/apps/nodes.yaml":    application("nodes", toItself, fromHere(name+"/nodes")),
			name + "/apps/operator.yaml": application("karpenter", "name: in-cluster", controllerAt("1.8.8")),
			name + "/nodes/all.yaml":     nodesWithRole("node"),
		}
	}
	listed := root("prod").with(checkout{"prod/apps/kustomization.yaml": "resources: [nodes.yaml, operator.yaml]\n"})
	charted := checkout{
		"root.yaml": application("root", toItself, fromHere("addons", "helm: {valueFiles: [prod.yaml]}")), "nodes/all.yaml": nodesWithRole("node"),
		"addons/Chart.yaml": "apiVersion: v2\nname: addons\nversion: 1.0.0\n", "addons/prod.yaml": "version: 1.8.8\n",
		"addons/templates/apps.yaml": documents(application("karpenter", toItself, controllerAt("'{{ required `version` .Values.version }}'")),
			application("nodes", toItself, fromHere("nodes"))),
	}
	set := func(elements string) string {
		return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: nodes}\nspec:\n  generators: [" + elements + "]\n" +
			"  template:\n    metadata: {name: 'nodes-{{name}}'}\n    spec:\n      destination: {name: '{{name}}'}\n" +
			"      source: {" + fromHere("chart", "helm: {values: 'role: {{role}}'}") + "}\n"
	}
	generated := poolsChart().with(checkout{"apps/set.yaml": set("{list: {elements: [{name: prod, role: a}, {name: dev, role: a}]}}")})
	planEach(t, map[string]change{
		"two root apps": {root("dev").with(root("prod")), checkout{"prod/nodes/all.yaml": nodesWithRole("b")}, "dev@1.8.8 a=kept prod@1.8.8 a=replaced"},
		"a root that holds itself": {root("prod").with(checkout{"roots/prod.yaml": "", "prod/apps/root.yaml": root("prod")["roots/prod.yaml"]}),
			checkout{"prod/nodes/all.yaml": nodesWithRole("b")}, "in-cluster@1.8.8 a=replaced"},
		"a child is unlisted":   {listed, checkout{"prod/apps/kustomization.yaml": "resources: [operator.yaml]\n"}, "in-cluster@1.8.8 a=deleted"},
		"a chart of apps":       {charted, checkout{"addons/prod.yaml": "version: 1.9.0\n"}, "in-cluster@1.8.8>1.9.0 a=kept"},
		"the chart breaks":      {charted, checkout{"addons/prod.yaml": "{}\n"}, "in-cluster@1.8.8 a=may not-read"},
		"a generator's value":   {generated, checkout{"apps/set.yaml": set("{list: {elements: [{name: prod, role: b}, {name: dev, role: a}]}}")}, "dev@1.8.8 a=kept prod@1.8.8 a=replaced"},
		"a generator's element": {generated, checkout{"apps/set.yaml": set("{list: {elements: [{name: prod, role: a}]}}")}, "prod@1.8.8 a=kept dev@1.8.8 a=deleted"},
		"a generator that needs the clusters": {generated, checkout{"apps/set.yaml": set("{list: {elements: [{name: prod, role: a}]}}, {clusters: {selector: {matchLabels: {a: b}}}}")},
			"prod@1.8.8 a=kept dev@1.8.8 a=may not-read"},
	})
}

func TestPlanReportsWhatWasNotReadWhereItChanges(t *testing.T) {
	remote := func(version string) checkout {
		return checkout{"apps/more.yaml": application("more", toProd, "repoURL: 'https://charts.example.com', chart: karpenter-nodepools, targetRevision: "+version)}
	}
	program := checkout{"app/cdk8s.yaml": "language: typescript\n", "app/config.ts": "export const role = 'a';\n",
		"app/src/main.ts": "import { NodePool } from '../imports/karpenter.sh';\nnew NodePool(this, 'a', {});\n"}
	const kept = "prod@1.8.8 a=kept"
	planEach(t, map[string]change{
		"an untouched remote chart": {plainNodes().with(remote("1.0.0")), checkout{"README.md": "text\n"}, kept},
		"its version":               {plainNodes().with(remote("1.0.0")), remote("1.1.0"), kept + " not-read"},
		"an untouched program":      {plainNodes().with(program), checkout{"README.md": "text\n"}, kept},
		"a file of the program":     {plainNodes().with(program), checkout{"app/config.ts": "export const role = 'b';\n"}, kept + " not-read"},
		"a workflow with a manifest": {plainNodes(), checkout{".github/workflows/a.yml": "jobs:\n  a:\n    run: |\n      apiVersion: karpenter.sh/v1\n      kind: NodePool\n"},
			kept + " not-read"},
	})
}

func TestPlanOfChartsWithRemoteParts(t *testing.T) {
	umbrella := func(version string) checkout {
		return checkout{"chart/Chart.yaml": "apiVersion: v2\nname: pools\nversion: 1.0.0\ndependencies:\n" +
			"  - {name: karpenter, repository: 'oci://127.0.0.1:1/karpenter', version: " + version + "}\n"}
	}
	inflated := func(version string) checkout {
		return checkout{"nodes/kustomization.yaml": "resources: [all.yaml]\nhelmCharts:\n" +
			"  - {name: karpenter, repo: 'oci://127.0.0.1:1/karpenter', version: " + version + "}\n"}
	}
	alone := checkout{"apps/controller.yaml": ""}
	planEach(t, map[string]change{
		"an umbrella chart": {poolsChart().with(alone).with(umbrella("1.8.8")).with(checkout{"apps/a.yaml": application("all", toProd, fromHere("chart"))}),
			umbrella("1.9.0").with(checkout{"chart/values.yaml": "role: b\n"}), "prod@1.8.8>1.9.0 a=replaced"},
		"helmCharts": {plainNodes().with(alone).with(inflated("1.8.8")), inflated("1.9.0"), "prod@1.8.8>1.9.0 a=kept"},
	})
}

func TestPlanOfDeclaredAndJoinedClusters(t *testing.T) {
	declared := poolsChart().with(checkout{
		"apps/controller.yaml": "", "env/dev.yaml": "role: a\n", "env/prod.yaml": "role: a\n",
		".karpenter-render.yaml": declaring("name: dev, version: '1.9.0', sources: [{path: chart, values: [env/dev.yaml]}]",
			"name: prod, version: '1.8.8', sources: [{path: chart, values: [env/prod.yaml]}]"),
	})
	installing := func(version string) string {
		return "resource \"helm_release\" \"karpenter\" {\n  name = \"karpenter\"\n  repository = \"oci://public.ecr.aws/karpenter\"\n" +
			"  chart = \"karpenter\"\n  version = \"" + version + "\"\n}\nprovider \"helm\" {}\n"
	}
	split := plainNodes().with(checkout{
		"apps/controller.yaml": "", "apps/dev.yaml": application("dev", toDev, fromHere("nodes")),
		"terraform/dev/main.tf": installing("1.9.0"), "terraform/prod/main.tf": installing("1.8.8"),
	})
	planEach(t, map[string]change{
		"declared values": {declared, checkout{"env/prod.yaml": "role: b\n"}, "dev@1.9.0 a=kept prod@1.8.8 a=replaced"},
		"a declared version": {plainNodes().with(checkout{"apps/controller.yaml": "", ".karpenter-render.yaml": declaring("name: prod, version: '1.8.8'")}),
			checkout{".karpenter-render.yaml": declaring("name: prod, version: '1.9.0'")}, "prod@1.8.8>1.9.0 a=kept"},
		"joined by name": {split, checkout{"terraform/prod/main.tf": installing("1.9.0")}, "dev@1.9.0 a=kept prod@1.8.8>1.9.0 a=kept"},
		"names that settle nothing": {split.with(checkout{"terraform/prod/main.tf": "", "terraform/blue/main.tf": installing("1.8.8"), "terraform/green/main.tf": installing("1.7.4")}),
			checkout{"README.md": "text\n"}, "blue@1.8.8 dev@1.9.0 a=kept green@1.7.4 prod@" + release.Newest().String() + " a=kept no-version"},
		"joined by a declaration": {split.with(checkout{"terraform/prod/main.tf": "", "terraform/blue/main.tf": installing("1.8.8"), "terraform/green/main.tf": installing("1.7.4"),
			".karpenter-render.yaml": declaring("name: prod, sources: [{path: terraform/blue}]")}),
			checkout{"nodes/all.yaml": nodesWithRole("b")}, "dev@1.9.0 a=replaced green@1.7.4 prod@1.8.8 a=replaced"},
	})
}

func TestAnErrorThatTheBaseHasHidesNoVerdict(t *testing.T) {
	nodes := func(role, field string) checkout {
		return checkout{"nodes/all.yaml": nodesWithRole(role), "nodes/b.yaml": strings.Replace(agreedPool("b"), "weight: 5", field, 1)}
	}
	broken := checkout{
		"dev/all.yaml": nodesWithRole("node"), "dev/kustomization.yaml": "resources: [all.yaml, gone.yaml]\n",
		"apps/dev.yaml": application("dev", toDev, fromHere("dev")),
	}
	planEach(t, map[string]change{
		"an unknown field":   {plainNodes().with(nodes("a", "wieght: 5")), nodes("b", "wieght: 5"), "prod@1.8.8 a=replaced b=replaced"},
		"a field of v1beta1": {plainNodes().with(nodes("a", "disruption: {consolidateAfter: 1m, expireAfter: 1h}")), checkout{"README.md": "text\n"}, "prod@1.8.8 a=kept b=kept"},
		"an invalid value":   {plainNodes().with(nodes("a", "weight: 500")), checkout{"README.md": "text\n"}, "prod@1.8.8 a=kept b=kept"},
		"an edit beside it":  {plainNodes().with(nodes("a", "weight: 500")), nodes("a", "weight: 500\n  limits: {cpu: 100}"), "prod@1.8.8 b=may a=kept"},
		"an app that does not build": {plainNodes().with(broken), checkout{"nodes/all.yaml": nodesWithRole("b")},
			"dev@" + release.Newest().String() + " prod@1.8.8 a=replaced"},
		"two objects of one name": {plainNodes().with(checkout{"nodes/twin.yaml": nodesWithRole("b")}), checkout{"README.md": "text\n"}, "prod@1.8.8 a=kept"},
		"a kind that does not exist": {plainNodes().with(checkout{"nodes/x.yaml": "apiVersion: karpenter.sh/v1\nkind: NodeProfile\nmetadata: {name: x}\n"}),
			checkout{"nodes/all.yaml": nodesWithRole("b")}, "prod@1.8.8 a=replaced"},
		"a new fault is an error": {plainNodes().with(nodes("a", "weight: 500")), nodes("a", "weight: 600"), "prod@1.8.8 invalid-field"},
	})
}

func TestAppsThatDoNotParseAreNotSilent(t *testing.T) {
	withCR := func(text string) string { return strings.ReplaceAll(text, "\n", "\r") }
	flux := fluxKustomization("web", "./web", fromBootstrap) + fluxKustomization("nodes", "./nodes", fromBootstrap)
	argo := application("web", toProd, fromHere("web")) + "---\n" + application("nodes", toProd, fromHere("nodes"))
	for name, apps := range map[string]string{
		"Flux, CR line ends": withCR(flux), "Argo CD, CR line ends": withCR(argo),
		"Flux, on one line": fluxObject("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "nodes", "{path: ./nodes, sourceRef: {"+fromBootstrap+"}"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(checkout{"clusters/prod/apps.yaml": apps, "nodes/all.yaml": nodesWithRole("node")}.write(t))
			if checked := ask(t, "check", "--format=json"); checked.exit != 1 || !strings.Contains(checked.problems(), "@clusters/prod/apps.yaml:") {
				t.Errorf("exit %d with %s", checked.exit, checked.problems())
			}
		})
	}
}
