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

func TestARenderOfAClusterLeavesOutAnAllowedField(t *testing.T) {
	repository := fluxCluster().with(checkout{"nodes/all.yaml": nodesWithRole("node\n  colour: red")})
	enterChange(t, repository, repository)
	got := ask(t, "render", "--cluster", "prod", "--allow", "unknown-field")
	if got.exit != 0 || !strings.Contains(got.stdout, "role: node") || strings.Contains(got.stdout, "colour") {
		t.Errorf("exit %d\n%s%s", got.exit, got.stdout, got.stderr)
	}
}
