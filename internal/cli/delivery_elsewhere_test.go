package cli_test

import (
	"strings"
	"testing"
)

const otherURL = "https://git.example.com/other.git"

func TestAnAppMovesToAnotherRepositoryWithTheSamePath(t *testing.T) {
	const unknown, kept = "prod@1.8.8 a=may not-read", "prod@1.8.8 a=kept"
	nodesFrom := func(name, url string) checkout {
		return checkout{"apps/nodes.yaml": application(name, toProd, "repoURL: '"+url+"', path: nodes")}
	}
	root := func(url string) checkout {
		return checkout{"root.yaml": application("root", toItself, "repoURL: '"+url+"', path: apps")}
	}
	const own = "https://git.example.com/fleet.git"
	undelivered := plainNodes()
	delete(undelivered, "apps/nodes.yaml")
	fromFlux := func(url string) string {
		return fluxKustomization("nodes", "./nodes", "kind: GitRepository, name: own") + fluxSource("GitRepository", "own", "url: "+url)
	}
	generatedFrom := func(url string) checkout {
		generator := "{git: {repoURL: '" + url + "', revision: HEAD, directories: [{path: nodes}]}}"
		return checkout{"apps/nodes.yaml": applicationSet(generator, "nodes", toProd, fromHere("nodes"))}
	}
	planEach(t, map[string]change{
		"an Application":  {plainNodes(), nodesFrom("nodes", otherURL), unknown},
		"and is renamed":  {plainNodes(), nodesFrom("pools", otherURL), unknown},
		"a root app":      {plainNodes().with(root(own)), root(otherURL), unknown},
		"a GitRepository": fluxChange(poolFile, fromFlux(own), fromFlux(otherURL), "prod@1.8.6 a=may not-read"),
		"a git generator": {plainNodes().with(generatedFrom(own)), generatedFrom(otherURL), unknown},
		"an artifact": fluxChange(poolFile, fromFlux(own), fluxKustomization("nodes", "./nodes", "kind: OCIRepository, name: own")+
			fluxSource("OCIRepository", "own", "url: oci://127.0.0.1/nodes"), "prod@1.8.6 a=may not-read"),
		"Azure DevOps over SSH": {plainNodes().with(nodesFrom("nodes", "https://team@dev.azure.com/team/ops/_git/fleet")),
			nodesFrom("nodes", "git@ssh.dev.azure.com:v3/team/ops/fleet"), kept},
		"SSH on port 443":     {plainNodes(), nodesFrom("nodes", "ssh://git@ssh.git.example.com:443/fleet.git"), kept},
		"from HTTPS to SSH":   {plainNodes(), nodesFrom("nodes", "git@git.example.com:fleet.git"), kept},
		"a first root app":    {plainNodes(), root(own), kept},
		"a first app":         {undelivered, nodesFrom("nodes", own), kept},
		"an app with no pool": {plainNodes().with(webFrom(own)), webFrom(otherURL), kept},
	})
}

func webFrom(url string) checkout {
	return checkout{
		"apps/web.yaml": application("web", toProd, "repoURL: '"+url+"', path: web"),
		"web/all.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: karpenter-dashboard}}\n",
	}
}

func TestARenamedRepositoryIsNamedWithTheFlag(t *testing.T) {
	moved := strings.Replace(plainNodes()["apps/nodes.yaml"], "fleet.git", "other.git", 1)
	enterChange(t, plainNodes(), plainNodes().with(checkout{"apps/nodes.yaml": moved}))
	runProgram(t, "", "git", "remote", "add", "origin", otherURL)
	planned := ask(t, "plan", "--base", "HEAD", "--format=json")
	const flag = "--repo git.example.com/fleet=."
	if got := planned.verdicts(t); got != "prod@1.8.8 a=may not-read" || !strings.Contains(planned.stdout, flag) {
		t.Errorf("got %s\n%s", got, planned.Findings)
	}
	for _, more := range []string{flag, "--allow not-read"} {
		got := ask(t, append([]string{"plan", "--base", "HEAD", "--format=json"}, strings.Fields(more)...)...).verdicts(t)
		if !strings.HasPrefix(got, "prod@1.8.8 a=kept") {
			t.Errorf("%s gives %s", more, got)
		}
	}
}

func TestValuesForAChartThatIsNotHereAndHasAPlainName(t *testing.T) {
	hosts := map[string]func(values string) checkout{
		"Argo CD, git": func(values string) checkout {
			from := "repoURL: '" + otherURL + "', path: charts/platform, helm: {valuesObject: " + values + "}"
			return plainNodes().with(checkout{"apps/platform.yaml": application("platform", toProd, from)})
		},
		"Argo CD, registry": func(values string) checkout {
			return plainNodes().with(checkout{"prod.yaml": values + "\n", "apps/platform.yaml": application("platform", toProd,
				"repoURL: charts.example.com, chart: platform, targetRevision: 1.0.0, helm: {valueFiles: [$fleet/prod.yaml]}", ownRepository+", ref: fleet")})
		},
		"Flux, git": func(values string) checkout {
			return fluxCluster().with(checkout{"clusters/prod/platform.yaml": fluxSource("GitRepository", "other", "url: "+otherURL) +
				fluxRelease("platform", "chart: {spec: {chart: charts/platform, sourceRef: {kind: GitRepository, name: other}}}", "values: "+values)})
		},
		"Flux, registry": func(values string) checkout {
			return fluxCluster().with(checkout{"clusters/prod/platform.yaml": fluxChart("platform", "values: "+values)})
		},
	}
	for values, isReported := range map[string]bool{
		"{nodePools: {web: {instanceTypes: [mN.large]}}}":              true,
		"{karpenter: {nodeRole: nodes-N}}":                             true,
		"{karpenterAmiVersion: v2025070N}":                             true,
		"{image: al2023@v2025070N}":                                    true,
		"{workers: {instanceTypes: [mN.large]}}":                       true,
		"{karpenter: {capacityTypes: [spot], diskSize: N0Gi}}":         true,
		"{workers: {instanceTypes: [m5.large]}, tag: N}":               false,
		"{karpenter: {pool: {requirements: [{key: a, values: [N]}]}}}": true,
		"{nodeSelector: {nodeRole: web-N, instanceTypes: mN}}":         false,
		"{roles: {karpenterNodeRole: {policy: pN}}}":                   false,
		"{database: {instanceFamily: rN}, userData: echo N}":           false,
		"{karpenter: {nodePools: {gpu: {arch: aN}}}}":                  true,
		"{pools: [{name: gpuN, instanceTypes: [g5.xlarge]}]}":          true,
		"{tags: {karpenter: {subnetTag: a}}, days: N}":                 false,
		"{replicas: N}": false,
		"{nodeSelector: {karpenter.sh/capacity-type: spot}, tag: N}":               false,
		"{dashboards: {karpenter: {gnetId: 2039N}}}":                               false,
		"{annotations: {alb.ingress.kubernetes.io/subnets: subnet-N}, dynamic: N}": false,
	} {
		for name, host := range hosts {
			t.Run(name+" "+values, func(t *testing.T) {
				enterChange(t, host(strings.ReplaceAll(values, "N", "5")), host(strings.ReplaceAll(values, "N", "6")))
				planned := ask(t, "plan", "--base", "HEAD", "--format=json")
				if got := planned.verdicts(t); strings.HasSuffix(got, "not-read") != isReported || !isReported && !strings.HasSuffix(got, "a=kept") {
					t.Errorf("got %s\n%s", got, planned.Findings)
				}
			})
		}
	}
}

func TestARemoteTellsAnotherRepositoryWithTheSameLayout(t *testing.T) {
	for url, want := range map[string]string{otherURL: "prod@1.8.8 a=replaced", "https://git.example.com/fork/fleet.git": "prod@1.8.8 invalid-yaml"} {
		before := plainNodes().with(checkout{
			"apps/private.yaml": application("private", toProd, "repoURL: '"+url+"', path: ., directory: {recurse: true}"),
			"web/Chart.yaml":    "apiVersion: v2\nname: web\nversion: 1.0.0\n", "web/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}\n",
		})
		enterChange(t, before, before.with(checkout{"nodes/all.yaml": nodesWithRole("b")}))
		runProgram(t, "", "git", "remote", "add", "origin", "git@git.example.com:fleet.git")
		if got := ask(t, "plan", "--base", "HEAD", "--format=json").verdicts(t); got != want {
			t.Errorf("%s gives %s, want %s", url, got, want)
		}
	}
}

func TestValuesWhoseChartIsNowhere(t *testing.T) {
	const values = "karpenter-crds: {amiSelectorName: old}\n"
	stale := application("resources", toProd, fromHere("gone", "helm: {valueFiles: [/prod.yaml]}"))
	isReportedFor(t, plainNodes(), true, map[string]checkout{
		"no app names them":       {"prod.yaml": values},
		"its app's path is stale": {"prod.yaml": values, "apps/resources.yaml": strings.Replace(stale, ownRepository+", ", "", 1)},
	})
	isReportedFor(t, plainNodes(), false, map[string]checkout{
		"a list of permissions": {"agent.yaml": "verbs: [old]\nresources: [{group: karpenter.sh, version: v1, kind: NodePool}]\n"},
	})
}

func TestAKubernetesUpgradeReportsWhatWasNotRead(t *testing.T) {
	plane := func(version string) string {
		return "resource \"aws_eks_cluster\" \"c\" {\n  version = \"" + version + "\"\n}\n"
	}
	before := checkout{
		"apps/controller.yaml": plainNodes()["apps/controller.yaml"], "tf/main.tf": plane("1.33"),
		"apps/nodes.yaml": application("karpenter-nodes", toProd, "repoURL: '"+otherURL+"', path: pools"),
	}
	planEach(t, map[string]change{
		"an upgrade":   {before, checkout{"tf/main.tf": plane("1.34")}, "prod@1.8.8 not-read"},
		"another edit": {before, checkout{"tf/other.tf": "locals { a = 1 }\n"}, "prod@1.8.8"},
	})
}
