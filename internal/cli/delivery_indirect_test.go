package cli_test

import (
	"strings"
	"testing"
)

const (
	keptInProd, deletedInProd = "prod@1.8.8 a=kept", "prod@1.8.8 a=deleted"
	mayInProd                 = "prod@1.8.8 a=may"
)

func TestAnApplicationThatIsPutAside(t *testing.T) {
	nodes := plainNodes()["apps/nodes.yaml"]
	rooted := plainNodes().with(checkout{"root.yaml": application("root", toItself, fromHere("apps"))})
	middle := application("middle", toItself, fromHere("pools"))
	nested := rooted.with(checkout{"apps/nodes.yaml": "", "apps/middle.yaml": middle, "pools/nodes.yaml": nodes})
	orphaning := nested.with(checkout{"apps/middle.yaml": strings.Replace(middle, "resources-finalizer", "other", 1)})
	planEach(t, map[string]change{
		"in a subfolder": {rooted, checkout{"apps/nodes.yaml": "", "apps/disabled/nodes.yaml": nodes}, deletedInProd},
		"in an archive":  {rooted, checkout{"apps/nodes.yaml": "", "archive/nodes.yaml": nodes}, deletedInProd},
		"out of a kustomization": {
			rooted.with(checkout{"apps/kustomization.yaml": "resources: [controller.yaml, nodes.yaml]\n"}),
			checkout{"apps/nodes.yaml": "", "archive/nodes.yaml": nodes, "apps/kustomization.yaml": "resources: [controller.yaml]\n"}, deletedInProd,
		},
		"with the app that has it":  {nested, checkout{"apps/middle.yaml": ""}, deletedInProd},
		"whose app leaves it":       {orphaning, checkout{"apps/middle.yaml": ""}, keptInProd},
		"only renamed":              {rooted, checkout{"apps/nodes.yaml": "", "apps/pools.yaml": nodes}, keptInProd},
		"under a root made by hand": {rooted, checkout{"root.yaml": ""}, keptInProd},
	})
}

func clusterSecret(name, enabled string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata:\n  name: " + name + "\n  labels: {argocd.argoproj.io/secret-type: cluster, pools: '" + enabled + "'}\n" +
		"stringData: {name: " + name + ", server: 'https://" + name + ".example.com'}\n"
}

func selectedClusters() checkout {
	return plainNodes().with(checkout{"apps/nodes.yaml": applicationSet(
		"{clusters: {selector: {matchLabels: {pools: 'on'}}}}", "nodes-{{name}}", "name: '{{name}}'", fromHere("nodes"))})
}

func TestClusterSecretsThatAnAppBuilds(t *testing.T) {
	fleet := selectedClusters().with(checkout{"apps/fleet.yaml": application("fleet", toItself, fromHere("fleet"))})
	charted := fleet.with(checkout{
		"fleet/Chart.yaml": "apiVersion: v2\nname: fleet\nversion: 1.0.0\n", "fleet/values.yaml": "pools: 'on'\n",
		"fleet/templates/secret.yaml": clusterSecret("prod", "{{ .Values.pools }}"),
	})
	const both = "resources: [prod.yaml, hub.yaml]\n"
	listed := fleet.with(checkout{
		"fleet/kustomization.yaml": both, "fleet/prod.yaml": clusterSecret("prod", "on"), "fleet/hub.yaml": clusterSecret("hub", "off"),
	})
	const patch = "patches: [{target: {name: prod}, patch: '- {op: replace, path: /metadata/labels/pools, value: none}'}]\n"
	planEach(t, map[string]change{
		"a chart's value":     {charted, checkout{"fleet/values.yaml": "pools: 'off'\n"}, deletedInProd},
		"another value":       {charted, checkout{"fleet/values.yaml": "pools: 'on'\nother: 1\n"}, keptInProd},
		"no longer listed":    {listed, checkout{"fleet/kustomization.yaml": "resources: [hub.yaml]\n"}, deletedInProd},
		"a patch of a label":  {listed, checkout{"fleet/kustomization.yaml": both + patch}, deletedInProd},
		"another one is gone": {listed, checkout{"fleet/kustomization.yaml": "resources: [prod.yaml]\n"}, keptInProd},
	})
}

// isReportedFor plans each change from "old" to "new", and wants not-read only where it is said to matter.
func isReportedFor(t *testing.T, shared checkout, matters bool, cases map[string]checkout) {
	t.Helper()
	for name, files := range cases {
		t.Run(name, func(t *testing.T) {
			c := fromOldToNew(files, "")
			enterChange(t, shared.with(c.before), shared.with(c.edits))
			planned := ask(t, "plan", "--base", "HEAD", "--format=json")
			if got := planned.verdicts(t); strings.Contains(got, "not-read") != matters || !matters && !strings.Contains(got, "a=kept") {
				t.Errorf("got %s\n%s", got, planned.Findings)
			}
		})
	}
}

func TestLabelsThatTerraformGivesAClusterSecret(t *testing.T) {
	const bridge = "module \"argo\" {\n  source = \"gitops-bridge-dev/gitops-bridge/helm\"\n  cluster = { addons = var.addons }\n}\n"
	const secret = "resource \"kubernetes_secret\" \"c\" {\n  metadata {\n    labels = {\n" +
		"      \"argocd.argoproj.io/secret-type\" = \"cluster\"\n      pools = var.wanted\n    }\n  }\n}\n"
	isReportedFor(t, selectedClusters(), true, map[string]checkout{
		"in a map":      {"tf/main.tf": bridge, "tf/env/prod.tfvars": "addons = { mesh = true, pools = \"old\" }\n"},
		"in a variable": {"tf/main.tf": secret, "tf/variables.tf": "variable \"wanted\" {\n  default = \"old\"\n}\n"},
	})
	isReportedFor(t, selectedClusters(), false, map[string]checkout{
		"another label":       {"tf/main.tf": bridge, "tf/prod.tfvars": "addons = { mesh = \"old\", pools = true }\n"},
		"another root module": {"tf/main.tf": bridge, "db/main.tf": "locals { pools = \"old\" }\n"},
	})
}

func TestVariablesThatTerraformGivesFlux(t *testing.T) {
	shared := fluxCluster().with(checkout{
		"nodes/all.yaml": nodesWithRole("${ROLE}"),
		poolFile:         fluxCluster()[poolFile] + "  postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}\n",
	})
	configMap := func(data string) string {
		return "resource \"kubernetes_config_map_v1\" \"vars\" {\n  data = {" + data + "}\n}\n"
	}
	isReportedFor(t, shared, true, map[string]checkout{
		"written out": {"tf/main.tf": configMap(`ZONE = "a", ROLE = "old"`)},
		"from a module's caller": {
			"modules/flux/main.tf": configMap("ROLE = var.role"),
			"prod/main.tf":         "module \"flux\" {\n  source = \"../modules/flux\"\n  role = \"old\"\n}\n",
		},
	})
	isReportedFor(t, shared, false, map[string]checkout{"another variable": {"tf/main.tf": configMap(`ROLE = "a", ZONE = "old"`)}})
}

func TestPlaceholdersThatAScriptFills(t *testing.T) {
	nodes := strings.Replace(nodesWithRole("${ROLE}"), "weight: 5", "limits: {cpu: $CPU}", 1)
	shared := checkout{"nodes/all.yaml": nodes, "install.sh": "KARPENTER_VERSION=1.8.8\n"}
	const apply = "envsubst < nodes/all.yaml | kubectl apply -f -\n"
	isReportedFor(t, shared, true, map[string]checkout{
		"a script":         {"apply.sh": "export ROLE=old\n" + apply},
		"another variable": {"apply.sh": "export ROLE=\"nodes-${TEAM}\"\n" + apply, "prod.env": "TEAM=old\n"},
		"a pipeline":       {".github/workflows/apply.yaml": "env:\n  ROLE: old\n"},
		"a provisioner": {"tf/main.tf": "variable \"role\" { default = \"old\" }\nresource \"terraform_data\" \"n\" {\n" +
			"  provisioner \"local-exec\" {\n    environment = { ROLE = var.role }\n  }\n}\n"},
	})
	isReportedFor(t, shared, false, map[string]checkout{
		"a limit":        {"apply.sh": "export ROLE=node CPU=old\n" + apply},
		"an unused name": {"apply.sh": "export ROLE=node\nexport OTHER=old\n" + apply},
		"a comment":      {"apply.sh": "# ROLE=old\nexport ROLE=node\n" + apply},
	})
}

func TestInputsOfAModuleThatIsFetched(t *testing.T) {
	call := func(source, argument string) string {
		return "module \"m\" {\n  source = \"git::https://git.example.com/" + source + "?ref=v1\"\n  " + argument + " = \"old\"\n}\n"
	}
	shared := checkout{"modules/cluster/main.tf": rootWithRole("var.role")}
	isReportedFor(t, shared, true, map[string]checkout{
		"from this repository": {"prod/main.tf": call("fleet.git//modules/cluster", "role")},
		"a setting of nodes":   {"prod/main.tf": call("other.git//platform", "karpenter_instance_types")},
	})
	isReportedFor(t, shared, false, map[string]checkout{"unrelated": {"prod/main.tf": call("other.git//database", "engine")}})
}

func TestOutputsOfATerragruntDependency(t *testing.T) {
	units := func(inputs string) checkout {
		return checkout{
			"modules/nodes/main.tf":   rootWithRole("var.role"),
			"modules/eks/main.tf":     "variable \"team\" {}\nvariable \"size\" {}\noutput \"role\" { value = \"nodes-${var.team}\" }\n",
			"prod/eks/terragrunt.hcl": "terraform { source = \"../../modules/eks\" }\ninputs = { " + inputs + " }\n",
			"prod/nodes/terragrunt.hcl": "terraform { source = \"../../modules/nodes\" }\ndependency \"eks\" { config_path = \"../eks\" }\n" +
				"inputs = { role = dependency.eks.outputs.role }\n",
		}
	}
	circular := units(`team = dependency.nodes.outputs.team, size = "old"`)
	circular["prod/eks/terragrunt.hcl"] += "dependency \"nodes\" { config_path = \"../nodes\" }\n"
	circular["modules/nodes/main.tf"] += "output \"team\" { value = var.role }\n"
	planEach(t, map[string]change{
		"an input behind it": fromOldToNew(units(`team = "old", size = 1`), mayInProd+" not-read"),
		"another input":      fromOldToNew(units(`team = "a", size = "old"`), keptInProd),
		"a circle":           fromOldToNew(circular, keptInProd),
	})
}

func TestTerraformEditsWhatAnEC2NodeClassSelects(t *testing.T) {
	const tag = `{ "karpenter.sh/discovery" = "main" }`
	const terms = "[{tags: {karpenter.sh/discovery: main}}]"
	class := "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default}, spec: {role: node, amiFamily: AL2023,\n" +
		"  amiSelectorTerms: [{ssmParameter: /nodes/ami}], subnetSelectorTerms: " + terms + ", securityGroupSelectorTerms: " + terms + "}}\n"
	group := func(name, tags string) string {
		return "resource \"aws_security_group\" \"" + name + "\" {\n  tags = " + tags + "\n}\n"
	}
	network := func(arguments ...string) string {
		return "module \"vpc\" {\n  source = \"terraform-aws-modules/vpc/aws\"\n  " + strings.Join(arguments, " = "+tag+"\n  ") + " = " + tag + "\n}\n"
	}
	parameter := func(name, value string) string {
		return "resource \"aws_ssm_parameter\" \"p\" {\n  name = \"" + name + "\"\n  value = \"" + value + "\"\n}\n"
	}
	before := plainNodes().with(checkout{
		"nodes/all.yaml": documents(agreedPool("a"), class), "aws/nodes.tf": group("nodes", tag), "aws/db.tf": group("db", "{}"),
		"aws/vpc.tf": network("private_subnet_tags"), "aws/ami.tf": parameter("/nodes/ami", "ami-1"), "dev/db.tf": group("db", "{}"),
	})
	planEach(t, map[string]change{
		"a group gains the tag":   {before, checkout{"aws/db.tf": group("db", tag)}, mayInProd},
		"a new group has it":      {before, checkout{"aws/more.tf": group("more", "merge(var.tags, "+tag+")")}, mayInProd},
		"a group is removed":      {before, checkout{"aws/nodes.tf": ""}, mayInProd},
		"other subnets get it":    {before, checkout{"aws/vpc.tf": network("intra_subnet_tags")}, mayInProd},
		"the parameter":           {before, checkout{"aws/ami.tf": parameter("/nodes/ami", "ami-2")}, mayInProd},
		"more subnets get it":     {before, checkout{"aws/vpc.tf": network("private_subnet_tags", "intra_subnet_tags")}, keptInProd},
		"another cluster's value": {before, checkout{"aws/db.tf": group("db", strings.Replace(tag, "main", "other", 1))}, keptInProd},
		"another environment":     {before, checkout{"dev/db.tf": group("db", tag)}, keptInProd},
		"a new root module":       {before, checkout{"second/main.tf": group("nodes", tag)}, keptInProd},
		"moved to another file":   {before, checkout{"aws/nodes.tf": "", "aws/groups.tf": group("nodes", tag)}, keptInProd},
		"another parameter":       {before, checkout{"aws/db.tf": parameter("/db/size", "1")}, keptInProd},
	})
}

func TestANodePoolThatItsToolCreatesAgain(t *testing.T) {
	annotated := func(annotations, weight string) string {
		pool := strings.NewReplacer("name: a\n", "name: a\n  annotations: {"+annotations+"}\n", "weight: 5", "weight: "+weight).Replace(agreedPool("a"))
		return documents(pool, agreedClass)
	}
	synced := func(annotations, weight, want string) change {
		return change{plainNodes().with(checkout{"nodes/all.yaml": annotated(annotations, "5")}), checkout{"nodes/all.yaml": annotated(annotations, weight)}, want}
	}
	installed := func(annotations, want string) change {
		const template = "chart/templates/all.yaml"
		before := fluxCluster().with(checkout{
			"chart/Chart.yaml": poolsChart()["chart/Chart.yaml"], template: annotated(annotations, "5"), "nodes/all.yaml": "",
			poolFile: fluxRelease("nodes", "chart: {spec: {chart: ./chart, sourceRef: {"+fromBootstrap+"}}}"),
		})
		return change{before, checkout{template: annotated(annotations, "6")}, "prod@1.8.6 a=" + want}
	}
	const forced = "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"
	planEach(t, map[string]change{
		"Force and Replace":         synced(forced, "6", mayInProd),
		"and no edit":               synced(forced, "5", keptInProd),
		"only Replace":              synced("argocd.argoproj.io/sync-options: Replace=true", "6", keptInProd),
		"a hook under Argo CD":      synced("helm.sh/hook: post-install", "6", mayInProd),
		"a hook of an upgrade":      installed("helm.sh/hook: 'post-install,post-upgrade'", "may"),
		"no hook of a Helm upgrade": installed("helm.sh/resource-policy: keep", "kept"),
	})
}

func TestHCLThatWouldOverflowTheParser(t *testing.T) {
	for _, opening := range []string{"(", "!"} {
		text := "# karpenter.sh/discovery, karpenter.sh/provisioner-name\nlocals { a = " + strings.Repeat(opening, 900_000) + " }\n"
		enterChange(t, plainNodes(), plainNodes().with(checkout{"main.tf": text}))
		if planned := ask(t, "plan", "--base", "HEAD", "--format=json"); !strings.Contains(planned.stdout, "2,000 levels") {
			t.Errorf("%s gives %s", opening, planned.Findings)
		}
	}
}

func TestAFileThatMovesOutOfItsRootModule(t *testing.T) {
	second := "resource \"kubectl_manifest\" \"b\" {\n  yaml_body = <<EOT\n" + agreedPool("b") + "EOT\n}\n"
	before := checkout{"prod/main.tf": rootWithRole("var.role"), "prod/b.tf": second}
	enterChange(t, before, before.with(checkout{"prod/b.tf": "", "prod/disabled/b.tf": second}))
	got := ask(t, "plan", "--base", "HEAD", "--format=json").verdicts(t)
	if !strings.Contains(got, "prod@1.8.8 b=deleted a=kept") || strings.Contains(got, "a=deleted") {
		t.Errorf("got %s", got)
	}
}
