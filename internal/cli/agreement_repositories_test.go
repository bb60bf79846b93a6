package cli_test

import "strings"

// An agreement is a repository that is easy to read in more than one way, and what every command has to say of it.
type agreement struct {
	files checkout
	// clusters are sorted by name.
	clusters []wantCluster
	// errors are each a code and a place, sorted.
	errors []string
	// isOutdated says that migrate would rewrite a file.
	isOutdated bool
}

type wantCluster struct {
	name, version string
	// render holds the arguments with which render reads the cluster.
	render string
	// objects are each a kind and a name, sorted. They are not compared where there is an error.
	objects string
}

const (
	agreedClass = `apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: default
spec:
  role: node
  amiSelectorTerms: [{alias: al2023@v20240807}]
  subnetSelectorTerms: [{tags: {team: a}}]
  securityGroupSelectorTerms: [{tags: {team: a}}]
`
	agreedObjects = "EC2NodeClass/default NodePool/a"
)

// agreedPool has 10 lines.
func agreedPool(name string) string {
	return `apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: ` + name + `
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
  weight: 5
`
}

func agreedConfig(version string) string {
	return "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: karpenter}\nspec:\n  version: " + version +
		"\n  crds: never\n"
}

func documents(texts ...string) string {
	return strings.Join(texts, "---\n")
}

func agreements() map[string]agreement {
	nodes := documents(agreedPool("a"), agreedClass)
	const (
		mirroredController = `apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter, namespace: kube-system}
spec:
  template:
    spec:
      containers:
        - name: controller
          image: registry.example/mirror/karpenter:1.2.3
          env: [{name: KARPENTER_SERVICE, value: karpenter}]
`
		helmRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter, namespace: kube-system}
spec:
  chart: {spec: {chart: karpenter, version: 1.2.3}}
`
		fluxKustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: karpenter}
spec:
  path: ./nodes
  patches:
    - target: {kind: NodePool}
      patch: |
        - {op: add, path: /spec/disruption/consolidationPolicy, value: WhenUnderutilized}
`
		betaPoolWithKubelet = `apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: a}
spec:
  template:
    spec:
      nodeClassRef: {name: default}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
      kubelet: {maxPods: 50}
`
	)
	classWithKubelet := agreedClass + "  kubelet: {maxPods: 50}\n"
	return map[string]agreement{
		"a kustomization that does not build": {
			files:    checkout{"kustomization.yaml": "resources: [k.yaml, p.yaml, missing.yaml]\n", "k.yaml": agreedConfig("1.2.3"), "p.yaml": nodes},
			clusters: []wantCluster{{name: ".", render: "."}},
			errors:   []string{"build-failed kustomization.yaml"},
		},
		"a field that is newer than the cluster's own version": {
			files:    checkout{"k.yaml": agreedConfig("1.2.3"), "p.yaml": nodes + "  capacityReservationSelectorTerms: [{id: cr-123}]\n"},
			clusters: []wantCluster{{name: ".", version: "1.2.3", render: "."}},
			errors:   []string{"too-new p.yaml:21"},
		},
		"a folder with a subfolder of its own name": {
			files: checkout{
				"karpenter/k.yaml": agreedConfig("1.2.3"), "karpenter/c.yaml": agreedClass, "karpenter/karpenter/p.yaml": agreedPool("a"),
			},
			clusters: []wantCluster{{"karpenter", "1.2.3", "karpenter", agreedObjects}},
		},
		"a base with two overlays": {
			files: checkout{
				"base/kustomization.yaml": "resources: [p.yaml]\n", "base/p.yaml": nodes,
				"dev/kustomization.yaml": "resources: [../base, k.yaml]\n", "dev/k.yaml": agreedConfig("1.4.0"),
				"prod/kustomization.yaml": "resources: [../base, k.yaml]\n", "prod/k.yaml": agreedConfig("1.2.3"),
			},
			clusters: []wantCluster{{"dev", "1.4.0", "dev", agreedObjects}, {"prod", "1.2.3", "prod", agreedObjects}},
		},
		"a base with a field that only one overlay's version has": {
			files: checkout{
				"base/kustomization.yaml": "resources: [p.yaml]\n", "base/p.yaml": nodes + "  capacityReservationSelectorTerms: [{id: cr-123}]\n",
				"dev/kustomization.yaml": "resources: [../base, k.yaml]\n", "dev/k.yaml": agreedConfig("1.4.0"),
				"prod/kustomization.yaml": "resources: [../base, k.yaml]\n", "prod/k.yaml": agreedConfig("1.2.3"),
			},
			clusters: []wantCluster{{"dev", "1.4.0", "dev", agreedObjects}, {name: "prod", version: "1.2.3", render: "prod"}},
			errors:   []string{"too-new base/p.yaml:21"},
		},
		"a patch in a Flux Kustomization": {
			files:    checkout{"flux.yaml": fluxKustomization, "nodes/k.yaml": agreedConfig("1.2.3"), "nodes/p.yaml": nodes},
			clusters: []wantCluster{{"nodes", "1.2.3", "nodes", agreedObjects}},
		},
		"a controller from a mirror": {
			files:    checkout{"controller.yaml": mirroredController, "p.yaml": nodes},
			clusters: []wantCluster{{".", "1.2.3", ".", agreedObjects}},
		},
		"a controller in a HelmRelease": {
			files:    checkout{"controller.yaml": helmRelease, "p.yaml": nodes},
			clusters: []wantCluster{{".", "1.2.3", ".", agreedObjects}},
		},
		"two EC2NodeClasses of one name, of which one is nearer": {
			files: checkout{
				"k.yaml": agreedConfig("1.2.3"), "pools/prod/p.yaml": betaPoolWithKubelet,
				"classes/prod/c.yaml": classWithKubelet, "classes/dev/c.yaml": agreedClass,
			},
			clusters: []wantCluster{
				{"classes/dev", "1.2.3", "k.yaml classes/dev", "EC2NodeClass/default"},
				{"pools/prod", "1.2.3", "k.yaml pools/prod classes/prod", agreedObjects},
			},
			isOutdated: true,
		},
		"a prefix that is the name of another NodePool": {
			files: checkout{
				"kustomization.yaml": "resources: [k.yaml, p.yaml]\nnamePrefix: prod-\n", "k.yaml": agreedConfig("1.2.3"),
				"p.yaml": documents(agreedPool("prod"), strings.Replace(agreedPool("a"), "weight: 5", "weight: 500", 1)),
			},
			clusters: []wantCluster{{name: ".", version: "1.2.3", render: "."}},
			errors:   []string{"invalid-field p.yaml:21"},
		},
		"a folder that git ignores": {
			files: checkout{
				".git/HEAD": "ref: refs/heads/main\n", ".gitignore": "out/\n", "k.yaml": agreedConfig("1.2.3"), "p.yaml": nodes,
				"out/stale.yaml": strings.Replace(agreedClass, "role: node", "role: [stale]", 1),
			},
			clusters: []wantCluster{{".", "1.2.3", ".", agreedObjects}},
		},
		"a Flux Kustomization under kustomize's file name": {
			files: checkout{
				"flux/kustomization.yaml": strings.Split(fluxKustomization, "  patches:")[0], "k.yaml": agreedConfig("1.2.3"), "p.yaml": nodes,
			},
			clusters: []wantCluster{{".", "1.2.3", ".", agreedObjects}},
		},
		"Terraform": {
			files: checkout{"main.tf": "resource \"helm_release\" \"karpenter\" {\n  chart   = \"karpenter\"\n  version = \"1.2.3\"\n}\n" +
				kubectlManifest("yaml_body = "+heredocOf(agreedPool("a"))) +
				strings.Replace(kubectlManifest("yaml_body = "+heredocOf(agreedClass)), `" {`, `_class" {`, 1)},
			clusters: []wantCluster{{name: ".", version: "1.2.3", objects: agreedObjects}},
		},
	}
}
