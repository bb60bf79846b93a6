package cli_test

import (
	"fmt"
	"strings"
	"testing"
)

func fluxObject(group, kind, name string, spec ...string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: flux-system}\nspec:\n  %s\n",
		group, kind, name, strings.Join(spec, "\n  "))
}

func fluxSource(kind, name string, spec ...string) string {
	return fluxObject("source.toolkit.fluxcd.io/v1", kind, name, spec...)
}

func fluxKustomization(name, path, sourceRef string) string {
	return fluxObject("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "prune: true", "path: "+path, "sourceRef: {"+sourceRef+"}")
}

func fluxRelease(name string, spec ...string) string {
	return fluxObject("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec...)
}

func fluxChart(chart string, spec ...string) string {
	from := "chart: {spec: {chart: " + chart + ", version: 1.8.6, sourceRef: {kind: HelmRepository, name: aws}}}"
	return fluxRelease(chart, append(spec, from)...)
}

const (
	fromBootstrap            = "kind: GitRepository, name: flux-system"
	controllerFile, poolFile = "clusters/prod/controller.yaml", "clusters/prod/nodes.yaml"
)

// fluxCluster is prod at 1.8.6, which gets the folder nodes.
func fluxCluster() checkout {
	return checkout{
		"clusters/prod/flux-system/gotk-sync.yaml": fluxKustomization("flux-system", "./clusters/prod", fromBootstrap),
		controllerFile: fluxChart("karpenter"),
		poolFile:       fluxKustomization("nodes", "./nodes", fromBootstrap), "nodes/all.yaml": nodesWithRole("node"),
	}
}

func fluxChange(file, before, after, want string) change {
	return change{fluxCluster().with(checkout{file: before}), checkout{file: after}, want}
}

func TestPlanFollowsTheControllerThatFluxInstalls(t *testing.T) {
	const kept, upgraded, unknown = "prod@1.8.6 a=kept", "prod@1.8.6>1.8.8 a=kept", "prod@1.8.6 a=may not-read"
	pinned := func(tag, digest string) string {
		return fluxRelease("karpenter", "chartRef: {kind: OCIRepository, name: chart}") +
			fluxSource("OCIRepository", "chart", "url: oci://127.0.0.1/karpenter", "ref: {tag: "+tag+", digest: 'sha256:"+digest+"'}")
	}
	rendered := func(edits string) string { return fluxChart("karpenter", "postRenderers: [{kustomize: {"+edits+"}}]") }
	image := func(field string) string {
		return rendered("images: [{name: public.ecr.aws/karpenter/controller, " + field + "}]")
	}
	patched := func(field, value string) string {
		return rendered("patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/template/spec/containers/0/" +
			field + ", value: " + value + "}'}]")
	}
	plain := fluxChart("karpenter")
	withCRDs := func(spec ...string) string { return plain + fluxChart("karpenter-crd", spec...) }
	const keep = "values: {additionalAnnotations: {helm.sh/resource-policy: keep}}"
	planEach(t, map[string]change{
		"tag and digest":     fluxChange(controllerFile, pinned("1.8.6", "aa"), pinned("1.8.8", "bb"), upgraded),
		"only the digest":    fluxChange(controllerFile, pinned("1.8.6", "aa"), pinned("1.8.6", "bb"), unknown),
		"only the tag":       fluxChange(controllerFile, pinned("1.8.6", "aa"), pinned("1.8.8", "aa"), "prod@1.8.6>1.8.8 a=may not-read"),
		"an image's tag":     fluxChange(controllerFile, plain, image("newTag: 1.8.8"), upgraded),
		"an image's digest":  fluxChange(controllerFile, image("digest: 'sha256:aa'"), image("digest: 'sha256:bb'"), unknown),
		"a mirror":           fluxChange(controllerFile, plain, image("newName: 127.0.0.1/controller"), kept),
		"a patched image":    fluxChange(controllerFile, plain, patched("image", `"127.0.0.1/karpenter/controller:1.8.8"`), upgraded),
		"a patched variable": fluxChange(controllerFile, patched("env/0/value", "a"), patched("env/0/value", "b"), unknown),
		"another patch":      fluxChange(controllerFile, patched("name", "a"), patched("name", "b"), kept),
		"another namespace":  fluxChange(controllerFile, plain, fluxChart("karpenter", "targetNamespace: b"), kept),
		"the CRDs move":      fluxChange(controllerFile, withCRDs(), withCRDs("targetNamespace: b"), "prod@1.8.6 a=deleted"),
		"the CRDs go":        fluxChange(controllerFile, withCRDs(), plain, "prod@1.8.6 a=may"),
		"kept CRDs go":       fluxChange(controllerFile, withCRDs(keep), plain, kept),
	})
}

func TestPlanSeesFluxInstallAReleaseAgain(t *testing.T) {
	const kept, deleted = "prod@1.8.6 a=kept", "prod@1.8.6 a=deleted"
	release := func(spec ...string) checkout {
		return checkout{"nodes/all.yaml": fluxRelease("pools", append(spec, "chart: {spec: {chart: ./chart, sourceRef: {"+fromBootstrap+"}}}")...)}
	}
	before := fluxCluster().with(release()).with(checkout{
		"chart/Chart.yaml": "apiVersion: v2\nname: pools\nversion: 1.0.0\n", "chart/templates/all.yaml": nodesWithRole("node"),
	})
	renamed := checkout{"chart/Chart.yaml": "apiVersion: v2\nname: other\nversion: 1.0.1\n"}
	planEach(t, map[string]change{
		"its name":            {before, release("releaseName: other"), deleted},
		"its storage":         {before, release("storageNamespace: other"), deleted},
		"its chart's name":    {before, renamed, deleted},
		"a rename in place":   {before, renamed.with(release("upgrade: {chartNameChangeStrategy: InPlaceUpdate}")), kept},
		"the defaults, spelt": {before, release("releaseName: pools", "targetNamespace: flux-system"), kept},
	})
}

func TestPlanDoubtsWhatFluxTakesFromElsewhere(t *testing.T) {
	artifact := func(tag string) string {
		return fluxSource("OCIRepository", "a", "url: oci://127.0.0.1/fleet", "ref: {tag: "+tag+"}") +
			fluxKustomization("nodes", "./nodes", "kind: OCIRepository, name: a")
	}
	other := func(path, tag string) string {
		return fluxSource("GitRepository", "a", "url: https://127.0.0.1/other", "ref: {tag: "+tag+"}") +
			fluxKustomization("platform", path, "kind: GitRepository, name: a")
	}
	set := func(input string) string {
		return fluxObject("fluxcd.controlplane.io/v1", "ResourceSet", "platform", "inputs: [{a: "+input+"}]",
			"resources: [{kind: Kustomization, spec: {path: './nodes/<< inputs.a >>'}}]")
	}
	elsewhere := func(path string) change {
		before := fluxCluster().with(checkout{poolFile: other(path, "v1")})
		delete(before, "nodes/all.yaml")
		return change{before, checkout{poolFile: other(path, "v2")}, "prod@1.8.6 not-read"}
	}
	planEach(t, map[string]change{
		"an artifact's tag":             fluxChange(poolFile, artifact("v1"), artifact("v2"), "prod@1.8.6 a=may not-read"),
		"the same artifact":             fluxChange(poolFile, artifact("v1"), "# note\n"+artifact("v1"), "prod@1.8.6 a=kept"),
		"a ResourceSet's input":         fluxChange(poolFile, set("a"), set("b"), "prod@1.8.6 a=kept not-read"),
		"a path named for nodes":        elsewhere("./compute"),
		"the only place for a NodePool": elsewhere("./platform"),
		"an unrelated repository":       fluxChange("clusters/prod/more.yaml", other("./web", "v1"), other("./web", "v2"), "prod@1.8.6 a=kept"),
	})
}

func TestPlanDoubtsAnAppThatLeavesItsFluxKustomization(t *testing.T) {
	child := fluxCluster()[poolFile]
	parent := func(name string) string { return fluxKustomization(name, "./layer", fromBootstrap) }
	keeping := func(text string) string { return strings.Replace(text, "prune: true", "prune: false", 1) }
	layered := func(parent, child string) checkout { return checkout{poolFile: parent, "layer/nodes.yaml": child} }
	planEach(t, map[string]change{
		"a new layer":          {fluxCluster(), layered(parent("a"), child), "prod@1.8.6 a=may"},
		"a renamed layer":      {fluxCluster().with(layered(parent("a"), child)), layered(parent("b"), child), "prod@1.8.6 a=may"},
		"the layer keeps it":   {fluxCluster().with(layered(keeping(parent("a")), child)), layered(parent("b"), child), "prod@1.8.6 a=kept"},
		"it keeps its objects": {fluxCluster().with(checkout{poolFile: keeping(child)}), layered(parent("a"), child), "prod@1.8.6 a=kept"},
	})
}

func TestPlanDoubtsFluxVariablesFromAnotherPlace(t *testing.T) {
	from := func(name string) checkout {
		return checkout{poolFile: fluxCluster()[poolFile] + "  postBuild: {substituteFrom: [{kind: ConfigMap, name: " + name + "}]}\n"}
	}
	original := func(role string) checkout {
		return checkout{"clusters/prod/values.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: other}\ndata: {role: " + role + "}\n"}
	}
	before := fluxCluster().with(from("a")).with(checkout{"nodes/all.yaml": nodesWithRole("${role}")})
	planEach(t, map[string]change{
		"another ConfigMap":      {before, from("b"), "prod@1.8.6 a=may not-read"},
		"the original of a copy": {before.with(original("a")), original("b"), "prod@1.8.6 a=may not-read"},
	})
}

func TestABuildThatFailsInTheBaseTooIsOld(t *testing.T) {
	repository := fluxCluster().with(checkout{"nodes/kustomization.yaml": "resources: [all.yaml, gone.yaml]\n"})
	enterChange(t, repository, repository)
	if whole, added := ask(t, "check"), ask(t, "check", "--base", "HEAD"); whole.exit != 1 || added.exit != 0 {
		t.Errorf("exits %d and %d\n%s", whole.exit, added.exit, added.stdout)
	}
}

func TestAnApplicationThatNoLongerParsesDeletesNothing(t *testing.T) {
	const app = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: nodes\nspec:\n  destination: {name: prod}\n" +
		"  source:\n    " + ownRepository + "\n    path: nodes\n"
	before := plainNodes().with(checkout{"apps/nodes.yaml": app})
	enterChange(t, before, before.with(checkout{"apps/nodes.yaml": strings.Replace(app, "  name: nodes", "\tname: nodes", 1)}))
	for _, args := range []string{"check", "plan --base HEAD"} {
		if got := ask(t, strings.Fields(args)...); !strings.Contains(got.problems(), "build-failed") || strings.Contains(got.stdout, "deletes-nodes") {
			t.Errorf("%s: exit %d\n%s%s", args, got.exit, got.stdout, got.stderr)
		}
	}
}

func TestAChartsDefaultsMayLeaveANameBlank(t *testing.T) {
	repository := checkout{
		"chart/Chart.yaml":         "apiVersion: v2\nname: pools\nversion: 1.0.0\n",
		"chart/templates/all.yaml": strings.Replace(agreedClass, "name: default", "name: '{{ .Values.name }}'", 1),
	}
	enterChange(t, repository, repository)
	if got := ask(t, "check"); got.exit != 0 || !strings.Contains(got.stdout, "has no name") {
		t.Errorf("exit %d\n%s%s", got.exit, got.stdout, got.stderr)
	}
}

func TestARenderOfAClusterLeavesOutAnAllowedField(t *testing.T) {
	repository := fluxCluster().with(checkout{"nodes/all.yaml": nodesWithRole("node\n  colour: red")})
	enterChange(t, repository, repository)
	got := ask(t, "render", "--cluster", "prod", "--allow", "unknown-field")
	if got.exit != 0 || !strings.Contains(got.stdout, "role: node") || strings.Contains(got.stdout, "colour") {
		t.Errorf("exit %d\n%s%s", got.exit, got.stdout, got.stderr)
	}
}
