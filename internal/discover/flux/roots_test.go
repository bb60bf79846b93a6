package flux

import "testing"

func TestRoots(t *testing.T) {
	pools := files{"pools/pool.yaml": nodePool("a", "${weight:=1}")}
	weighted := func(name, weight string) string {
		return kustomization(name, "./pools", "postBuild: {substitute: {weight: '"+weight+"'}}")
	}
	runCases(t, map[string]testCase{
		"bootstrapped": {
			pools.with(bootstrapped("prod")).with(bootstrapped("dev")).with(files{
				"clusters/prod/pools.yaml": weighted("pools", "9"), "clusters/dev/pools.yaml": weighted("pools", "2"),
				"clusters/dev/own.yaml": nodePool("own", "3"),
			}),
			[]string{"prod pools: a=9", "dev pools: a=2", "dev flux-system: own=3"},
		},
		"the root patches its own Kustomization": {
			bootstrapped("prod").with(files{
				"clusters/prod/pool.yaml": nodePool("a", "${weight}"),
				"clusters/prod/vars.yaml": document("v1", "ConfigMap", "vars", "data: {weight: '4'}"),
				"clusters/prod/flux-system/kustomization.yaml": `resources: [gotk-sync.yaml]
patches:
  - target: {kind: Kustomization}
    patch: '[{"op": "add", "path": "/spec/postBuild", "value": {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}}]'`,
			}),
			[]string{"prod flux-system: a=4"},
		},
		"bootstrapped by Terraform": {
			pools.with(files{
				"clusters/prod/pools.yaml":              kustomization("pools", "pools", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"),
				"clusters/prod/vars/kustomization.yaml": "configMapGenerator: [{name: vars, literals: [weight=5], options: {disableNameSuffixHash: true}}]",
				"clusters/dev/more/pools.yaml":          weighted("pools", "2"),
				"clusters/dev/other.yaml":               kustomization("other", "other"),
			}),
			[]string{"prod pools: a=5", "dev pools: a=2"},
		},
		"a file for each cluster": {
			pools.with(files{"clusters/prod.yaml": weighted("prod", "9"), "clusters/dev.yaml": weighted("dev", "2")}),
			[]string{"prod prod: a=9", "dev dev: a=2"},
		},
		"a shared base is no root": {
			pools.with(files{
				"base/kustomization.yaml": "resources: [pools.yaml]", "base/pools.yaml": weighted("pools", "${size}"),
				"envs/prod/all.yaml": kustomization("all", "base", "postBuild: {substitute: {size: '7'}}"),
			}),
			[]string{"prod pools: a=7"},
		},
		"overlays of a base of Kustomizations": {
			pools.with(files{
				"base/kustomization.yaml": "resources: [pools.yaml]", "base/pools.yaml": weighted("pools", "2"),
				"dev/kustomization.yaml": "resources: [../base]",
				"prod/kustomization.yaml": `resources: [../base]
patches: [{target: {name: pools}, patch: '[{"op": "replace", "path": "/spec/postBuild/substitute/weight", "value": "9"}]'}]`,
			}),
			[]string{"prod pools: a=9", "dev pools: a=2"},
		},
		"a path from a variable": {
			pools.with(files{
				"apps/prod/pools.yaml": weighted("pools", "9"),
				"base/apps.yaml":       kustomization("apps", "./apps/${env}"),
				"envs/prod/all.yaml":   kustomization("all", "base", "postBuild: {substitute: {env: prod}}"),
			}),
			[]string{"prod pools: a=9"},
		},
		"flux-operator": {
			pools.with(files{
				"bootstrap/instance.yaml": document("fluxcd.controlplane.io/v1", "FluxInstance", "flux",
					"spec: {sync: {kind: GitRepository, url: 'https://git.example/fleet', ref: refs/heads/main, path: clusters/prod}}"),
				"clusters/prod/pools.yaml": weighted("pools", "9"),
				"clusters/prod/set.yaml":   document("fluxcd.controlplane.io/v1", "ResourceSet", "set", "spec: {resources: [{kind: NodePool}]}"),
			}),
			[]string{"prod pools: a=9", "prod flux-system: warning not-read"},
		},
		"another cluster": {
			pools.with(bootstrapped("hub")).with(files{
				"clusters/hub/pools.yaml": weighted("pools", "9") + kustomization("edge", "edge", "kubeConfig: {secretRef: {name: edge-1}}"),
				"edge/pools.yaml":         weighted("pools", "2"),
			}),
			[]string{"hub pools: a=9", "edge-1 pools: a=2"},
		},
		"a Kustomization that does not parse": {
			pools.with(files{"clusters/prod/a.yaml": kustomization("a", "./pools", "x: ["), "clusters/dev/b.yaml": kustomization("b", "web", "x: [")}),
			[]string{"prod clusters/prod/a.yaml: error invalid-yaml"},
		},
		"variables that do not parse": {
			pools.with(files{
				"clusters/prod/pools.yaml": kustomization("pools", "pools", from("ConfigMap", "vars")),
				"clusters/prod/vars.yaml":  document("v1", "ConfigMap", "vars", "data: ["),
			}),
			[]string{"prod pools: error invalid-yaml"},
		},
		"a cycle": {
			files{"a/ks.yaml": kustomization("b", "b"), "b/ks.yaml": kustomization("a", "a"), "b/pool.yaml": nodePool("a", "1")},
			[]string{"a b: a=1"},
		},
		"a Kustomization beside its objects": {
			files{"pools/ks.yaml": weighted("pools", "3")}.with(pools),
			[]string{"pools pools: a=3"},
		},
	})
}
