package flux

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
)

func prod(apps ...string) files {
	return bootstrapped("prod").with(files{"clusters/prod/apps.yaml": strings.Join(apps, "")})
}

func from(kind, name string) string {
	return fmt.Sprintf("postBuild: {substituteFrom: [{kind: %s, name: %s}]}", kind, name)
}

func TestVariables(t *testing.T) {
	pools := files{"pools/pool.yaml": nodePool("a", "${weight:=1}")}
	vars := func(name, weight string) string {
		return document("v1", "ConfigMap", name, "data: {weight: '"+weight+"'}")
	}
	runCases(t, map[string]testCase{
		"none, so not even the default": {pools.with(prod(kustomization("pools", "pools"))), []string{"prod pools: a=${weight:=1}"}},
		"the last source wins": {
			pools.with(prod(vars("a", "2"), vars("b", "3"),
				kustomization("pools", "pools", "postBuild: {substituteFrom: [{kind: ConfigMap, name: a}, {kind: ConfigMap, name: b}]}"))),
			[]string{"prod pools: a=3"},
		},
		"substitute wins over a Secret": {
			pools.with(prod(document("v1", "Secret", "s", "stringData: {weight: '2'}"),
				kustomization("pools", "pools", "postBuild: {substitute: {weight: '4'}, substituteFrom: [{kind: Secret, name: s}]}"))),
			[]string{"prod pools: a=4"},
		},
		"delivered later, and further down": {
			pools.with(prod(kustomization("pools", "pools", from("ConfigMap", "vars")), kustomization("z", "z", from("Secret", "absent")))).
				with(files{"z/ks.yaml": kustomization("vars", "vars"), "vars/vars.yaml": vars("vars", "6")}),
			[]string{"prod pools: a=6"},
		},
		"in another namespace": {
			pools.with(prod(kustomization("pools", "pools", from("ConfigMap", "vars")), strings.Replace(vars("vars", "6"), "flux-system", "other", 1))),
			[]string{"prod pools: a=${weight:=1}", "prod pools: info not-read"},
		},
		"a Secret that has other keys": {
			pools.with(prod(kustomization("pools", "pools", from("Secret", "s")), document("v1", "Secret", "s", "stringData: {token: karpenter}"))),
			[]string{"prod pools: a=1"},
		},
		"an encrypted ConfigMap": {
			pools.with(prod(kustomization("pools", "pools", from("ConfigMap", "vars")), vars("vars", "ENC[AES256_GCM,data:x]")+"sops: {version: 3.9.0}\n")),
			[]string{"prod pools: a=${weight:=1}", "prod pools: info not-read"},
		},
		"a SealedSecret that has other keys": {
			pools.with(prod(kustomization("pools", "pools", from("Secret", "s")),
				document("bitnami.com/v1alpha1", "SealedSecret", "s", "spec: {encryptedData: {token: x}}"))),
			[]string{"prod pools: a=1"},
		},
		"an ExternalSecret may have any": {
			pools.with(prod(kustomization("pools", "pools", from("Secret", "s")),
				document("external-secrets.io/v1", "ExternalSecret", "e", "spec: {target: {name: s}}"))),
			[]string{"prod pools: a=${weight:=1}", "prod pools: info not-read"},
		},
		"an encrypted NodePool": {
			prod(kustomization("pools", "pools")).with(files{"pools/pool.yaml": nodePool("a", "ENC[AES256_GCM,data:x]") + "sops: {version: 3.9.0}\n"}),
			[]string{"prod pools: a=${encrypted}", "prod pools: info not-read"},
		},
		"unset": {
			prod(kustomization("pools", "pools", "postBuild: {substitute: {a: b}}")).with(files{"pools/pool.yaml": nodePool("a", "1${zeros}")}),
			[]string{"prod pools: a=1", "prod pools: warning placeholder"},
		},
	})
}

func TestAChangedSecretChangesTheBasis(t *testing.T) {
	basis := func(weight, other string) string {
		apps := read(t, prod(
			document("v1", "Secret", "s", "stringData: {size: '"+weight+"', other: "+other+"}"), kustomization("all", "all", from("Secret", "s")),
		).with(files{
			"all/pools.yaml":  kustomization("pools", "pools", "postBuild: {substitute: {weight: '${size}'}}"),
			"pools/pool.yaml": nodePool("a", "${weight}"),
		}))
		if got := summary(t, apps); !slices.Equal(got, []string{"prod pools: a=${size}", "prod pools: info not-read"}) {
			t.Fatalf("got %q", got)
		}
		return appNamed(t, apps, "pools").Unread[0].Basis
	}
	if basis("1", "a") == basis("2", "a") {
		t.Error("the NodePool's value changed, and the basis did not")
	}
	if basis("1", "a") != basis("1", "b") {
		t.Error("the basis changed with a value that no NodePool has")
	}
}

func TestAVariableThatTerraformSetsChangesTheBasis(t *testing.T) {
	basis := func(weight, other string) string {
		apps := read(t, prod(kustomization("pools", "pools", from("ConfigMap", "vars"))).with(files{
			"pools/pool.yaml": nodePool("a", "${weight}"),
			"main.tf": "# karpenter\nlocals {\n  w = " + weight + "\n}\nresource \"kubernetes_config_map\" \"vars\" {\n" +
				"  data = {\n    weight = local.w\n    other = " + other + "\n  }\n}\n",
		}))
		return appNamed(t, apps, "pools").Unread[0].Basis
	}
	if basis("1", "1") == basis("2", "1") || basis("1", "1") != basis("1", "2") {
		t.Error("the basis must follow the variable that the NodePool has, and no other")
	}
}

func TestSources(t *testing.T) {
	pools := files{"pools/pool.yaml": nodePool("a", "1")}
	ref := func(kind string) string { return "sourceRef: {kind: " + kind + ", name: other}" }
	other := repository("GitRepository", "other", "url: https://git.example/other")
	runCases(t, map[string]testCase{
		"an artifact of this repository": {pools.with(prod(kustomization("pools", "pools", ref("OCIRepository")))), []string{"prod pools: a=1"}},
		"the top of another repository": {
			pools.with(prod(other, kustomization("web", "./", ref("GitRepository")), kustomization("nodepools", "./", ref("GitRepository")))),
			[]string{"prod nodepools: warning not-read"},
		},
		"a tag that the clone lacks": {
			pools.with(prod(repository("GitRepository", "other", "url: https://git.example/fleet", "ref: {branch: main, tag: v1}"),
				kustomization("pools", "pools", ref("GitRepository")))),
			[]string{"prod pools: warning not-read"},
		},
		"Karpenter's CRDs": {
			prod(repository("GitRepository", "other", "url: https://github.com/aws/karpenter-provider-aws", "ref: {tag: v1.5.0}"),
				kustomization("crds", "pkg/apis/crds", ref("GitRepository"))),
			[]string{"prod crds: pin 1.5.0"},
		},
		"ignore and include": {
			pools.with(files{"pools/old.yaml": nodePool("old", "1")}).with(prod(
				repository("GitRepository", "shared", "url: https://git.example/fleet"),
				repository("GitRepository", "other", "url: https://git.example/other", "ignore: old.yaml",
					"include: [{repository: {name: shared}, fromPath: pools, toPath: vendor}]"),
				kustomization("pools", "vendor", ref("GitRepository"), "suspend: true"))),
			[]string{"prod pools: a=1"},
		},
		"generated artifacts": {
			pools.with(prod(
				document("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "split", `spec:
  sources: [{alias: repo, kind: GitRepository, name: flux-system}]
  artifacts:
    - {name: other, copy: [{from: "@repo/pools/**", to: "@artifact/"}]}
    - {name: mixed, copy: [{from: "@repo/pools/*.yaml", to: "@artifact/"}]}`),
				kustomization("a", "./", ref("ExternalArtifact")), kustomization("b", "./", "sourceRef: {kind: ExternalArtifact, name: mixed}"))),
			[]string{"prod a: a=1", "prod b: warning not-read"},
		},
		"a path that is not known": {
			pools.with(prod(kustomization("all", "all", from("Secret", "absent")))).with(files{"all/ks.yaml": kustomization("pools", "pools/${env}")}),
			[]string{"prod pools: warning not-read"},
		},
	})
}

func TestBrokenKustomizations(t *testing.T) {
	dev := bootstrapped("dev").with(files{"clusters/dev/pool.yaml": nodePool("dev", "1")})
	const broken = "resources: [absent.yaml, other.yaml]"
	runCases(t, map[string]testCase{
		"unrelated": {
			dev.with(prod(kustomization("web", "web"), kustomization("gone", "gone"))).with(files{
				"web/kustomization.yaml": broken, "web/other.yaml": kustomization("db", "db"),
			}),
			[]string{"dev flux-system: dev=1"},
		},
		"with a NodePool": {
			dev.with(prod(kustomization("pools", "pools"))).with(files{"pools/kustomization.yaml": broken, "pools/other.yaml": nodePool("a", "1")}),
			[]string{"dev flux-system: dev=1", "prod pools: error build-failed"},
		},
		"on the way to a NodePool": {
			dev.with(prod(kustomization("all", "all"))).with(files{
				"all/kustomization.yaml": broken, "all/other.yaml": kustomization("pools", "pools"), "pools/pool.yaml": nodePool("a", "1"),
			}),
			[]string{"dev flux-system: dev=1", "prod all: error build-failed"},
		},
		"a shell array": {
			prod(kustomization("pools", "pools", "postBuild: {substitute: {a: b}}")).with(files{"pools/pool.yaml": nodePool("a", "${all[@]}")}),
			[]string{"prod pools: error build-failed"},
		},
	})
}

func TestPositionsAndPruning(t *testing.T) {
	apps := read(t, prod(kustomization("all", "all", "prune: false"), kustomization("pools", "pools", "prune: true", "targetNamespace: nodes",
		"postBuild: {substitute: {weight: '3'}}", "commonMetadata: {labels: {team: a}}")).with(files{
		"pools/pool.yaml": nodePool("a", "${weight}"),
		"all/ks.yaml":     kustomization("inner", "inner", "prune: true"), "inner/pool.yaml": nodePool("b", "1"),
	}))
	pools := appNamed(t, apps, "pools")
	pool := pools.Objects[0]
	got := []string{pools.Place(), pool.Origin().Place(), pool.Root.At("spec.weight").Place(), pool.Root.At("metadata.labels.team").Text()}
	if want := []string{"clusters/prod/apps.yaml:10", "pools/pool.yaml:2", "pools/pool.yaml:7", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if pools.KeepsObjects || !appNamed(t, apps, "all").KeepsObjects || !appNamed(t, apps, "inner").KeepsObjects || !pools.AsWritten {
		t.Error("only an app that does not prune, or that such an app delivers, keeps its objects")
	}
}

func TestTooManyApps(t *testing.T) {
	b, walked := open(t, prod(kustomization("a", "a"), kustomization("b", "b")))
	b.Count(deliver.MaxApps - 2)
	if _, err := Apps(t.Context(), b, walked); err != nil || b.PastLimit() == nil {
		t.Errorf("got %v and %v, want the limit's finding", err, b.PastLimit())
	}
}
