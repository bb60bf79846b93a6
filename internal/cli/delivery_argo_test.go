package cli_test

import (
	"strings"
	"testing"
)

func applicationSet(generators, name, destination, source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: nodes}\nspec:\n  generators: [" + generators + "]\n" +
		"  template:\n    metadata: {name: '" + name + "'}\n    spec:\n      destination: {" + destination + "}\n      source: {" + source + "}\n"
}

func TestPlanOfAChartOfApplicationsWithoutItsRootApp(t *testing.T) {
	sentTo := func(destination string) checkout {
		return poolsChart().with(checkout{
			"apps/controller.yaml": "", "chart/dev.yaml": "role: a\n", "chart/prod.yaml": "role: a\n",
			"root/Chart.yaml": "apiVersion: v2\nname: root\nversion: 1.0.0\n", "root/values.yaml": "env: dev\nversion: 1.9.0\n",
			"root/values-prod.yaml": "env: prod\nversion: 1.8.8\n",
			"root/templates/apps.yaml": documents(application("karpenter", destination, controllerAt("'{{ .Values.version }}'")),
				application("nodes", destination, fromHere("chart", "helm: {valueFiles: ['{{ .Values.env }}.yaml']}"))),
		})
	}
	const dev = "in-cluster@1.9.0 a=kept "
	planEach(t, map[string]change{
		"a child's values": {sentTo(toItself), checkout{"chart/prod.yaml": "role: b\n"}, dev + "prod@1.8.8 a=replaced"},
		"the version":      {sentTo(toItself), checkout{"root/values-prod.yaml": "env: prod\nversion: 1.9.0\n"}, dev + "prod@1.8.8>1.9.0 a=kept"},
		"one name for all": {sentTo("name: eks"), checkout{"chart/prod.yaml": "role: b\n"}, "eks@1.9.0 a=kept prod@1.8.8 a=replaced"},
		"also rendered": {sentTo(toItself).with(checkout{
			"rendered/karpenter.yaml": application("karpenter", toProd, controllerAt("1.8.8")),
			"rendered/nodes.yaml":     application("nodes", toProd, fromHere("chart", "helm: {valueFiles: [prod.yaml]}")),
		}), checkout{"chart/prod.yaml": "role: b\n"}, dev + "prod@1.8.8 a=replaced"},
		"a child breaks": {sentTo(toItself), checkout{"chart/prod.yaml": ""}, dev + "prod@1.8.8 a=may not-read"},
	})
}

func TestPlanOfCommonArgoLayouts(t *testing.T) {
	const replaced = "prod@1.8.8 a=replaced"
	gated := poolsChart().with(checkout{
		"apps/nodes.yaml":          application("nodes", toProd, fromHere("chart")),
		"chart/templates/all.yaml": "{{- if .Capabilities.APIVersions.Has `karpenter.sh/v1/NodePool` }}\n" + nodesWithRole("{{ .Values.role }}") + "\n{{- end }}\n",
	})
	listed := func(entry, role string) checkout {
		return checkout{
			"apps/root.yaml": application("root", toItself,
				"repoURL: 'https://127.0.0.1:1', chart: argocd-apps, targetRevision: 2.0.0, helm: {valueFiles: [$values/apps.yaml]}", ownRepository+", ref: values"),
			"apps.yaml": "applications:\n  " + entry + "destination: {" + toProd + "}, source: {" + fromHere("chart", "helm: {values: 'role: "+role+"'}") + "}}\n",
		}
	}
	flat := poolsChart().with(checkout{"apps/controller.yaml": "", "chart/dev.yaml": "role: a\n", "chart/prod.yaml": "role: b\n"})
	for env, version := range map[string]string{"dev": "1.9.0", "prod": "1.8.8"} {
		flat["apps/"+env+"-karpenter.yaml"] = application("karpenter", toItself, controllerAt(version))
		flat["apps/"+env+"-nodes.yaml"] = application("nodes", toItself, fromHere("chart", "helm: {valueFiles: ["+env+".yaml]}"))
	}
	labelled := applicationSet("{clusters: {}}", "nodes-{{name}}", "name: '{{name}}'", fromHere("chart", "helm: {valueFiles: ['{{metadata.labels.env}}.yaml']}"))
	strict := strings.NewReplacer("{{", "{{.", "spec:\n  generators", "spec:\n  goTemplate: true\n  goTemplateOptions: [missingkey=error]\n  generators").Replace(labelled)
	listSet := poolsChart().with(checkout{"apps/set.yaml": applicationSet("{list: {elements: [{name: prod}]}}", "nodes", "name: '{{name}}'", fromHere("chart"))})
	unknown := func(set string) change {
		return change{poolsChart().with(checkout{"apps/set.yaml": set, "chart/prod.yaml": "role: a\n"}), checkout{"chart/prod.yaml": "role: b\n"}, "prod@1.8.8 a=may not-read"}
	}
	planEach(t, map[string]change{
		"a chart that asks for the API": {gated, checkout{"chart/values.yaml": "role: b\n"}, replaced},
		"a chart that asks for v1beta1": {gated.with(checkout{
			"apps/controller.yaml": application("karpenter", toProd, controllerAt("0.37.8")), "chart/values.yaml": "group: sg-1\n",
			"chart/templates/all.yaml": "{{- if .Capabilities.APIVersions.Has `karpenter.sh/v1beta1` }}\n" +
				strings.Replace(betaNodes, "sg-1", "'{{ .Values.group }}'", 1) + "{{- end }}\n",
		}), checkout{"chart/values.yaml": "group: sg-2\n"}, "prod@0.37.8 a=replaced"},
		"argocd-apps":             {poolsChart().with(listed("nodes: {", "a")), listed("nodes: {", "b"), replaced},
		"argocd-apps with a list": {poolsChart().with(listed("- {name: nodes, ", "a")), listed("- {name: nodes, ", "b"), replaced},
		"environments in one folder": {flat, checkout{"chart/prod.yaml": "role: c\n"},
			"apps/dev-nodes.yaml@1.9.0 a=kept apps/prod-nodes.yaml@1.8.8 a=replaced"},
		"a set that does not parse": {listSet, checkout{"apps/set.yaml": listSet["apps/set.yaml"] + "\tkey: value\n"}, "prod@1.8.8 a=may build-failed"},
		"a broken set hides no other cluster": {listSet.with(checkout{"dev/all.yaml": nodesWithRole("a"), "apps/dev.yaml": application("dev", toDev, fromHere("dev"))}),
			checkout{"apps/set.yaml": listSet["apps/set.yaml"] + "\tkey: value\n", "dev/all.yaml": nodesWithRole("b")},
			"dev@1.8.8 a=replaced prod@1.8.8 a=may build-failed"},
		"a parameter with no quotes": {listSet, checkout{"apps/set.yaml": strings.Replace(listSet["apps/set.yaml"], "'{{name}}'", "{{name}}-a", 1)}, "prod@1.8.8 a=may not-read"},
		"labels of unknown clusters": unknown(labelled),
		"with missingkey=error":      unknown(strict),
	})
}

func TestPlanOfChartsThatHideTheirObjects(t *testing.T) {
	const unread = "prod@1.8.8 a=kept not-read"
	remote := func(name, chart, values string) checkout {
		return checkout{"apps/more.yaml": application(name, toProd,
			"repoURL: 'https://127.0.0.1:1', chart: "+chart+", targetRevision: 0.3.0, helm: {valuesObject: {"+values+"}}")}
	}
	encrypted := poolsChart().with(checkout{
		"apps/nodes.yaml": application("nodes", toProd, fromHere("chart", "helm: {valueFiles: ['secrets+age-import:///key.txt?s.yaml']}")),
		"chart/s.yaml":    "role: ENC[a]\n",
	})
	early := poolsChart().with(checkout{
		"apps/nodes.yaml": application("nodes", toProd, fromHere("chart")), "chart/templates/all.yaml": "", "chart/crds/all.yaml": nodesWithRole("a"),
	})
	program := func(role string) checkout {
		return checkout{"app/index.ts": "const group = 'karpenter.sh';\napply({apiVersion: `${group}/v1`,\n  kind: 'NodePool', role: '" + role + "'});\n"}
	}
	installing := func(version string) checkout {
		return checkout{"nodes/all.yaml": nodesWithRole("a"), "sets/karpenter.yaml": applicationSet(
			"{clusters: {selector: {matchLabels: {a: b}}, values: {version: "+version+"}}}", "{{name}}", "name: '{{name}}'", controllerAt("'{{values.version}}'"))}
	}
	planEach(t, map[string]change{
		"an app named for Karpenter": {plainNodes().with(remote("karpenter-config", "platform", "a: b")), remote("karpenter-config", "platform", "a: c"), unread},
		"another chart of its name": {plainNodes().with(remote("more", "karpenter", "nodePools: {b: {amiFamily: AL2}}")),
			remote("more", "karpenter", "nodePools: {b: {amiFamily: AL2023}}"), unread},
		"encrypted values":      {encrypted, checkout{"chart/s.yaml": "role: ENC[b]\n"}, "prod@1.8.8 not-read"},
		"objects among CRDs":    {early, checkout{"chart/crds/all.yaml": nodesWithRole("b")}, "prod@1.8.8 a=replaced"},
		"a computed apiVersion": {plainNodes().with(program("a")), program("b"), unread},
		"unknown clusters":      {installing("1.8.8"), installing("1.9.0"), "nodes@1.8.8>1.9.0 a=kept not-read"},
	})
}

func TestPlanDoubtsAnAppThatChangesToTheMainBranch(t *testing.T) {
	tracking := func(branch string) checkout {
		return plainNodes().with(checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("nodes", "targetRevision: "+branch))})
	}
	enterChange(t, tracking("develop"), tracking("main"))
	git := func(args ...string) string {
		return strings.TrimSpace(runProgram(t, "", "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...))
	}
	git("branch", "-M", "develop")
	git("branch", "main", git("commit-tree", "--no-gpg-sign", "-m", "other", "HEAD^{tree}"))
	if got, want := ask(t, "plan", "--base", "develop", "--format=json").verdicts(t), "prod@1.8.8 a=may"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
