package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// outcome gives the verdicts, those of the nodes, and the codes of the other findings that are no notices.
func (r result) outcome() string {
	words := []string{r.verdicts()}
	for _, node := range r.Nodes {
		words = append(words, node.Name+"="+spell(node.Verdict))
	}
	for _, f := range r.Findings {
		isUsual := slices.Contains([]finding.Code{finding.PoolReplaced, finding.PoolMayDrift, finding.NoVersion, finding.Placeholder}, f.Code)
		if f.Severity == finding.Error || f.Severity == finding.Warning && !isUsual {
			words = append(words, string(f.Severity)+":"+string(f.Code))
		}
	}
	return strings.Join(words, " ")
}

func eksResource(name, version string) string {
	return fmt.Sprintf("resource \"aws_eks_cluster\" %[1]q {\n  name = %[1]q\n  version = %q\n}\n", name, version)
}

func eksctlFile(name, version string) string {
	return "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: " + name + ", version: " + version + "}\n"
}

func TestWhatAKubernetesUpgradeDoes(t *testing.T) {
	const named = "{name: 'amazon-eks-node-al2023-x86_64-standard-%s-*'}"
	t.Chdir(t.TempDir())
	for _, c := range []struct{ from, to, before, after, want string }{
		{"1.33", "1.34", "{alias: al2023@latest}", "", "web=replaces-nodes"},
		{"1.33", "1.34", "{alias: al2023@v20251007}", "", "web=replaces-nodes"},
		{"1.33", "1.34", "{alias: windows2022@latest}", "", "web=replaces-nodes"},
		{"1.33", "1.34", "{alias: al2023@v20250704}", "", "web=none error:image-unavailable"},
		{"1.33", "1.34", "{alias: bottlerocket@v1.40.0}", "{alias: bottlerocket@v1.41.0}", "web=none? error:image-unavailable"},
		{"1.33", "1.34", "{alias: al2023@v20250704}", "{alias: al2023@v20251007}", "web=replaces-nodes"},
		{"1.34", "1.34", "{alias: al2023@v20250704}", "", "web=none warning:image-unavailable"},
		{"1.32", "1.33", "{alias: al2@latest}", "", "web=none error:al2-ends"},
		{"1.33", "1.34", "{id: ami-1}", "", "web=none"},
		{"1.33", "1.34", fmt.Sprintf(named, "1.33"), "", "web=none"},
		{"1.33", "1.34", fmt.Sprintf(named, "1.33"), fmt.Sprintf(named, "1.34"), "web=replaces-nodes"},
		{"1.33", "1.34", fmt.Sprintf(named, "${VERSION}"), "", "web=none?"},
		{"1.33", "1.35", "{alias: al2023@latest}", "", "web=replaces-nodes warning:kubernetes-skipped"},
		{"1.36", "1.37", "{alias: al2023@v20260610}", "", "web=none? warning:kubernetes-range"},
		{"1.34", "1.34", "{alias: al2023@v20250704}", "{alias: al2023@v20250801}", "web=none? error:image-unavailable"},
		{"1.32", "1.33", "{name: 'amazon-eks-node-1.32-*'}", "{name: 'amazon-eks-node-1.33-*'}", "web=none? warning:image-unavailable"},
		{"1.33.1", "1.33.4", "{alias: al2023@latest}", "", "web=none"},
	} {
		family := "class: "
		if strings.Contains(c.before, "amazon-eks-node-1.") {
			family += "amiFamily: AL2"
		} else if !strings.Contains(c.before, "alias") {
			family += "amiFamily: AL2023"
		}
		if c.after == "" {
			c.after = c.before
		}
		write(t, "old/eks.tf", eksResource("main", c.from))
		write(t, "new/eks.tf", eksResource("main", c.to))
		write(t, "old/nodes.yaml", pair("web", "ami: "+c.before, family))
		write(t, "new/nodes.yaml", pair("web", "ami: "+c.after, family))
		if r := planOf(t, "new", "--base", "old", "--version", "1.14.1"); r.outcome() != c.want {
			t.Errorf("%v: got %s\n%s", c, r.outcome(), r.text)
		}
	}
}

// upgrade makes a repository in which VERSION goes from 1.33 to 1.34, and MINOR from 33 to 34.
func upgrade(t *testing.T, files map[string]string) {
	t.Helper()
	git := repository(t)
	for _, minor := range []string{"33", "34"} {
		for file, text := range files {
			write(t, file, strings.NewReplacer("VERSION", "1."+minor, "MINOR", minor).Replace(text))
		}
		if minor == "33" {
			git("add", ".")
			git("commit", "--message", "Start")
		}
	}
}

func TestWhoseControlPlaneChanges(t *testing.T) {
	const replaced, kept = "replaces-nodes", "none"
	nodes, bumped := pair("web"), eksResource("main", "VERSION")
	module := func(source, argument string) string {
		return fmt.Sprintf("module \"eks\" {\n  source = %q\n  %s\n}\n", source, argument)
	}
	applied := "resource \"kubectl_manifest\" \"nodes\" {\n  count = 2\n  yaml_body = split(\"---\", file(\"nodes.yaml\"))[count.index + 1]\n}\n"
	const upstream, variable = "terraform-aws-modules/eks/aws", "variable \"minor\" {}\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a root of its own": {map[string]string{"aws/main.tf": bumped, "k8s/n.yaml": nodes}, "web=" + replaced},
		"module 20":         {map[string]string{"a/m.tf": module(upstream, `cluster_version = "VERSION"`), "n.yaml": nodes}, "web=" + replaced},
		"module 21, with a file of variables": {map[string]string{
			"a/m.tf": variable + module(upstream, "kubernetes_version = var.minor"), "a/terraform.tfvars": `minor = "VERSION"`, "n.yaml": nodes,
		}, "web=" + replaced},
		"a local module": {map[string]string{
			"a/m.tf": module("../modules/c", `minor = "VERSION"`), "n.yaml": nodes,
			"modules/c/m.tf": variable + "resource \"aws_eks_cluster\" \"c\" {\n  version = var.minor\n}\n",
		}, "web=" + replaced},
		"a node group's module": {map[string]string{
			"m.tf": module(upstream+"//modules/eks-managed-node-group", `cluster_version = "VERSION"`), "n.yaml": nodes,
			"c.tf": eksResource("main", "1.34"),
		}, "web=" + kept},
		"switched off": {map[string]string{
			"m.tf": strings.Replace(bumped, "{", "{\n  count = 0", 1) + eksResource("other", "1.33"), "n.yaml": nodes,
		}, "web=" + kept},
		"Terragrunt": {map[string]string{
			"eks/terragrunt.hcl": "terraform {\n  source = \"tfr:///" + upstream + "\"\n}\ninputs = { cluster_version = \"VERSION\" }\n", "n.yaml": nodes,
		}, "web=" + replaced},
		"one environment of a root": {map[string]string{
			"m.tf": variable + module(upstream, "cluster_version = var.minor") + applied, "nodes.yaml": nodes,
			"dev.tfvars": `minor = "VERSION"`, "prod.tfvars": `minor = "1.33"`,
		}, "dev:web=" + replaced + " prod:web=" + kept},
		"one workspace": {map[string]string{
			"a/m.tf": "locals {\n  all = { dev = \"VERSION\", prod = \"1.33\" }\n}\n" +
				module(upstream, "cluster_version = local.all[terraform.workspace]"),
			"k8s/dev/n.yaml": nodes, "k8s/prod/n.yaml": nodes,
		}, "k8s/dev:web=" + replaced + " k8s/prod:web=" + kept},
		"eksctl": {map[string]string{"c.yaml": eksctlFile("one", "VERSION"), "k8s/n.yaml": nodes}, "web=" + replaced},
		"ACK": {map[string]string{"c.yaml": "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: Cluster\nspec: {version: 'VERSION'}\n", "n.yaml": nodes},
			"web=" + replaced},
		"Crossplane": {map[string]string{
			"c.yaml": "apiVersion: eks.aws.upbound.io/v1beta1\nkind: Cluster\nspec: {forProvider: {version: 'VERSION'}}\n", "n.yaml": nodes,
		}, "web=" + replaced},
		"CloudFormation": {map[string]string{
			"c.yaml": "Parameters: {V: {Default: 'VERSION'}}\nResources:\n  C:\n    Type: AWS::EKS::Cluster\n    Properties: {Version: !Ref V}\n", "n.yaml": nodes,
		}, "web=" + replaced},
		"by environment": {map[string]string{
			"aws/dev/m.tf": bumped, "aws/production/m.tf": eksResource("main", "1.33"), "k8s/dev/n.yaml": nodes, "k8s/prod/n.yaml": nodes,
		}, "k8s/dev:web=" + replaced + " k8s/prod:web=" + kept},
		"all but production": {map[string]string{
			"aws/non-prod/m.tf": bumped, "aws/prod/m.tf": eksResource("main", "1.33"), "k8s/dev/n.yaml": nodes, "k8s/prod/n.yaml": nodes,
		}, "k8s/dev:web=" + replaced + " k8s/prod:web=" + kept},
		"an example is nearer": {map[string]string{"aws/m.tf": bumped, "k8s/examples/m.tf": eksResource("other", "1.31"), "k8s/n.yaml": nodes},
			"web=" + replaced},
		"one of two, renamed": {map[string]string{
			"a/m.tf": strings.Replace(bumped, `"main" {`, `"mainMINOR" {`, 1), "b/m.tf": eksResource("other", "1.31"), "k8s/n.yaml": nodes,
		}, "web=none?"},
		"another environment's": {map[string]string{"aws/dev/m.tf": bumped, "k8s/prod/n.yaml": nodes}, "web=" + kept},
		"by the discovery tag": {map[string]string{
			"a.yaml": eksctlFile("red", "VERSION"), "b.yaml": eksctlFile("blue", "1.33"),
			"x/n.yaml": pair("web", "groups: {tags: {karpenter.sh/discovery: red}}"), "y/n.yaml": pair("web", "groups: {tags: {karpenter.sh/discovery: blue}}"),
		}, "x:web=" + replaced + " y:web=" + kept},
		"one of two":     {map[string]string{"a/m.tf": bumped, "b/m.tf": eksResource("other", "1.33"), "k8s/n.yaml": nodes}, "web=none?"},
		"beside another": {map[string]string{"a/m.tf": bumped, "b/m.tf": eksResource("other", "1.33"), "b/n.yaml": nodes}, "web=" + kept},
		"declared": {map[string]string{"m.tf": bumped, "n.yaml": nodes,
			".karpenter-render.yaml": "{apiVersion: karpenter-render.dev/v1, kind: KarpenterClusters, clusters: [{name: ., kubeVersion: '1.33'}]}\n",
		}, "web=" + kept},
	} {
		t.Run(name, func(t *testing.T) {
			upgrade(t, c.files)
			if r := planOf(t, ".", "--base", "main"); r.outcome() != c.want {
				t.Errorf("got %s, want %s\n%s", r.outcome(), c.want, r.text)
			}
		})
	}
}

func TestAnExportSettlesAMIs(t *testing.T) {
	const status = "}, status: {amis: [{id: ami-1, name: amazon-eks-node-al2023-x86_64-standard-1.34-v20251007}]}}\n"
	claim := func(name, image string) string {
		return "---\n{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: " + name +
			", labels: {karpenter.sh/nodepool: web, kubernetes.io/arch: amd64}}, status: {imageID: " + image + "}}\n"
	}
	t.Chdir(t.TempDir())
	for _, c := range []struct{ terms, claims, flag, want string }{
		{"{alias: al2023@v20251007}", claim("a", "ami-1"), "", "web=none a=none"},
		{"{alias: al2023@v20251007}", "", "", "web=none"},
		{"{alias: al2023@v20251007}", claim("a", "ami-1") + claim("b", "ami-0"), "", "web=none? b=none? a=none"},
		{"{alias: al2023@v20251007}", claim("a", "ami-1"), "--kube-version=1.35", "web=none? a=none? error:image-unavailable"},
		{"{alias: al2023@latest}", claim("a", "ami-1"), "--kube-version=1.35", "web=replaces-nodes a=replaces-nodes"},
		{"{alias: al2023@v20250915}", claim("a", "ami-1"), "", "web=replaces-nodes a=replaces-nodes"},
		{"{alias: al2023@v20250704}", claim("a", "ami-1"), "", "web=none? a=none? error:image-unavailable"},
		{"{alias: al2023@latest}", claim("a", "ami-1"), "--kube-version=1.33", "web=none a=none"},
		{"{id: ami-1}", claim("a", "ami-1") + claim("b", "ami-0"), "", "web=none? b=replaces-nodes a=none"},
		{"{id: ami-1}, {id: ami-2}", claim("a", "ami-1"), "", "web=none? a=none?"},
		{"{tags: {a: b}}", claim("a", "ami-1"), "", "web=none? a=none?"},
	} {
		write(t, "live.yaml", strings.TrimSuffix(pair("web"), "}}\n")+status+c.claims)
		write(t, "head.yaml", pair("web", "ami: "+c.terms, "class: amiFamily: AL2023"))
		r := planOf(t, strings.Fields("head.yaml --live live.yaml --from 1.14.1 --version 1.14.1 "+c.flag)...)
		if r.outcome() != c.want {
			t.Errorf("%s %s: got %s, want %s\n%s", c.terms, c.flag, r.outcome(), c.want, r.text)
		}
	}
}

func TestAutoModeNeedsNoVersion(t *testing.T) {
	pool := func(fields string) string {
		return "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: web}, spec: {template: {spec: {\n" +
			"  nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: own}, " + fields + "}}}}\n"
	}
	class := func(role string) string {
		return "apiVersion: eks.amazonaws.com/v1\nkind: NodeClass\nmetadata: {name: own}\nspec: {role: " + role + "}\n"
	}
	for _, c := range []struct{ fields, class, want string }{
		{"", class("a"), "web=none"},
		{"", class("b"), "web=none?"},
		{"", "", "web=none?"},
		{"expireAfter: 336h", class("a"), "web=none"},
		{"expireAfter: 400h", class("a"), "web=replaces-nodes"},
		{"expireAfter: 500h", class("a"), "web=refused error:auto-mode-limit"},
		{"taints: [{key: a, effect: NoShedule}]", class("a"), "web=replaces-nodes warning:auto-mode-limit"},
		{"terminationGracePeriod: 24h", class("a"), "web=none?"},
		{"requirements: [{key: eks.amazonaws.com/instance-category, operator: In, values: [m]}]", class("a"), "web=none?"},
		{"requirements: [{key: kubernetes.io/os, operator: In, values: [linux]}]", class("a"), "web=none"},
	} {
		t.Chdir(t.TempDir())
		write(t, "old/pool.yaml", pool(""))
		write(t, "old/class.yaml", class("a"))
		write(t, "new/pool.yaml", pool(c.fields))
		write(t, "new/class.yaml", c.class)
		if r := planOf(t, "new", "--base", "old"); r.outcome() != c.want || !r.Version.IsZero() || !strings.HasPrefix(r.text, "EKS Auto Mode") {
			t.Errorf("%v: got %s\n%s", c, r.outcome(), r.text)
		}
	}
}
