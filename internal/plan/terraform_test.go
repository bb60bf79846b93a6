package plan_test

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const (
	terraformRoot = `
variable "subnet" {}
resource "aws_iam_role" "node" {
  name = "nodes"
}
resource "aws_security_group" "node" {
  name = "nodes"
}
resource "helm_release" "crds" {
  name    = "crds"
  chart   = "oci://public.ecr.aws/karpenter/karpenter-crd"
  version = "1.14.1"
}
resource "helm_release" "karpenter" {
  chart   = "oci://public.ecr.aws/karpenter/karpenter"
  version = "1.14.1"
}
resource "kubernetes_manifest" "class" {
  manifest = {
    apiVersion = "karpenter.k8s.aws/v1"
    kind       = "EC2NodeClass"
    metadata   = { name = "standard" }
    spec = {
      role                       = aws_iam_role.node.name
      amiSelectorTerms           = [{ alias = "al2023@v20250101" }]
      subnetSelectorTerms        = [{ id = var.subnet }]
      securityGroupSelectorTerms = [{ id = aws_security_group.node.id }]
      kubelet                    = var.subnet.kubelet
      detailedMonitoring         = var.subnet.monitoring
      blockDeviceMappings        = var.subnet.disks
      tags                       = { team = 7 }
      associatePublicIPAddress   = "false"
      metadataOptions            = { httpPutResponseHopLimit = var.subnet.hops }
    }
  }
}
module "pools" {
  source = "../modules/pools"
}
# end
`
	terraformModule = `
variable "weight" { default = 1 }
locals {
  pool = <<-EOT
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      weight: ${var.weight}
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: standard}
          requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
  EOT
}
resource "kubectl_manifest" "pool" {
  # arguments
  yaml_body = local.pool
}
# last
`
)

func TestWhatTerraformDoes(t *testing.T) {
	moved := func(from, to string) string { return "moved {\n from = " + from + "\n to = " + to + "\n}\n" }
	const (
		kept, deleted, doubted = "web=none", "web=deletes-nodes", "web=none?"
		label, relabelled      = `"kubectl_manifest" "pool"`, `"kubectl_manifest" "main"`
		arguments              = "# arguments"
	)
	for name, c := range map[string]struct {
		// both edits the base and the head, and head then the head.
		both, head       []string
		path, want       string
		recreates, fails bool
	}{
		"a weight":             {head: []string{"default = 1", "default = 2"}, want: kept},
		"the role's name":      {head: []string{"role\" \"node\" {\n  name = \"nodes\"", "role\" \"node\" {\n  name = \"other\""}, want: "web=replaces-nodes"},
		"behind a placeholder": {head: []string{"group\" \"node\" {\n  name = \"nodes\"", "group\" \"node\" {\n  name = \"other\""}, want: doubted},
		"a pipeline's value":   {head: []string{"subnet-1", "subnet-2"}, want: doubted},
		"a pipeline's override": {both: []string{`"subnet" {}`, `"subnet" { default = "subnet-0" }`, "var.subnet.", "data.x.y.", "# end", `data "x" "y" {}`},
			head: []string{"subnet-1", "subnet-2"}, want: doubted},
		"a module outside the path": {path: "infra", head: []string{"amd64", "arm64"}, want: "web=replaces-nodes"},
		"an apiVersion": {both: []string{"karpenter.sh/v1", "karpenter.sh/v1beta1", "1.14.1", "1.0.8", "group: karpenter.k8s.aws, kind: EC2NodeClass, ", "",
			"var.subnet.kubelet", "null"},
			head: []string{"karpenter.sh/v1beta1", "karpenter.sh/v1", "{name: standard", "{group: karpenter.k8s.aws, kind: EC2NodeClass, name: standard"},
			want: deleted, recreates: true},
		"a label and a fault":        {head: []string{label, relabelled, "weight: ", "wieght: "}, recreates: true},
		"broken YAML":                {head: []string{"weight: ", "weight: ["}, fails: true},
		"an unknown count":           {both: []string{arguments, "count = data.x.y.n", "# last", `data "x" "y" { a = 1 }`}, head: []string{"a = 1", "a = 2"}, want: doubted},
		"a file that does not parse": {head: []string{"# end", "locals {"}, want: doubted},
		"a label":                    {head: []string{label, relabelled}, want: deleted, recreates: true},
		"a chain of moves": {head: []string{label, relabelled, "# last", moved("kubectl_manifest.b", "kubectl_manifest.main") +
			moved("kubectl_manifest.pool", "kubectl_manifest.b")}, want: kept},
		"a module's label":    {head: []string{`module "pools"`, `module "nodes"`}, want: deleted, recreates: true},
		"a moved module":      {head: []string{`module "pools"`, `module "nodes"`, "# end", moved("module.pools", "module.nodes")}, want: kept},
		"count on a module":   {head: []string{`module "pools" {`, "module \"pools\" {\ncount = 1"}, want: deleted, recreates: true},
		"count on a resource": {head: []string{arguments, "count = 1"}, want: kept},
		"count to zero":       {head: []string{arguments, "count = 0"}, want: deleted},
		"a key":               {both: []string{arguments, "for_each = { a = 1 }"}, head: []string{"{ a =", "{ b ="}, want: deleted, recreates: true},
		"a moved key": {both: []string{arguments, "for_each = { a = 1 }"},
			head: []string{"{ a =", "{ b =", "# last", moved(`kubectl_manifest.pool["a"]`, `kubectl_manifest.pool["b"]`)}, want: kept},
		"the text as the key": {both: []string{arguments, "for_each = toset([local.pool])"}, head: []string{"default = 1", "default = 2"},
			want: deleted, recreates: true},
		"force_new":           {both: []string{arguments, "force_new = true"}, head: []string{"default = 1", "default = 2"}, want: deleted, recreates: true},
		"apply_only":          {both: []string{arguments, "apply_only = true"}, head: []string{label, relabelled}, want: kept},
		"apply_only too late": {head: []string{arguments, "apply_only = true", label, relabelled}, want: deleted, recreates: true},
		"a removed block": {head: []string{label, relabelled, "# last",
			"removed {\n from = kubectl_manifest.pool\n lifecycle { destroy = false }\n}"}, want: kept},
		"removed under apply_only": {both: []string{arguments, "apply_only = true"}, head: []string{"apply_only = true", "count = 0"}, want: kept},
		"only a removed block": {head: []string{arguments, "count = 0", "# last",
			"removed {\n from = kubectl_manifest.pool\n lifecycle { destroy = false }\n}"}, want: kept},
		"a name that is not known": {head: []string{"{name: web}", "{name: '${timestamp()}'}"}, want: doubted + " ${timestamp()}=none"},
		"no release of the CRDs":   {head: []string{`name    = "crds"`, "count = 0"}, want: deleted, recreates: true},
		"CRDs that Helm keeps": {both: []string{`name    = "crds"`, "values = [\"additionalAnnotations: {helm.sh/resource-policy: keep}\"]\n# crds"},
			head: []string{"# crds", "count = 0"}, want: kept},
		"a trigger": {both: []string{arguments, "lifecycle { replace_triggered_by = [terraform_data.t] }", "# last", `resource "terraform_data" "t" { input = 1 }`},
			head: []string{"input = 1", "input = 2"}, want: doubted},
		"the object's name": {head: []string{"{name: web}", "{name: www}"}, want: deleted + " www=none", recreates: true},
		"the class's label": {head: []string{`manifest" "class"`, `manifest" "main"`}, want: doubted, recreates: true},
		"the CRDs' release": {head: []string{`name    = "crds"`, `name    = "karpenter-crd"`}, want: deleted, recreates: true},
		"a moved file":      {head: []string{"modules/pools", "modules/nodes"}, want: kept},
	} {
		t.Run(name, func(t *testing.T) {
			git := repository(t)
			files := []string{
				"infra/main.tf", terraformRoot, "modules/pools/main.tf", terraformModule, "Makefile", "apply:\n\tterraform apply -var subnet=subnet-1\n",
			}
			for side, edits := range [][]string{c.both, c.head} {
				for i := 0; i < len(files); i += 2 {
					apply(t, map[string]string{files[i]: ""})
					files[i], files[i+1] = strings.NewReplacer(edits...).Replace(files[i]), strings.NewReplacer(edits...).Replace(files[i+1])
					write(t, files[i], files[i+1])
				}
				if side == 0 {
					git("add", ".")
					git("commit", "-m", "base")
				}
			}
			path := cmp.Or(c.path, ".")
			r := planOf(t, path, "--base", "main")
			recreates := slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Code == finding.TerraformRecreates })
			if r.verdicts() != c.want || recreates != c.recreates || r.Findings.Failed() != (c.recreates || c.fails) {
				t.Errorf("plan %s gives %s, want %s with terraform-recreates: %v\n%s", path, r.verdicts(), c.want, c.recreates, r.text)
			}
		})
	}
}

func TestAReleaseThatTerraformReplacesDeletesItsNodePools(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm")
	}
	const release = "resource \"helm_release\" \"pools\" {\n  name = \"old\"\n  chart = \"./chart\"\n}\n"
	kept := strings.Replace(pair("kept"), "metadata: {", "metadata: {annotations: {helm.sh/resource-policy: keep}, ", 2)
	git := repository(t)
	apply(t, map[string]string{
		"main.tf": release, "chart/Chart.yaml": "{apiVersion: v2, name: pools, version: 1.0.0}",
		"chart/templates/web.yaml": pair("web"), "chart/templates/kept.yaml": kept,
	})
	git("add", ".")
	git("commit", "-m", "base")
	write(t, "main.tf", strings.Replace(release, "chart =", "set = [{ name = \"spot\", value = timestamp() }]\nchart =", 1))
	if r := planOf(t, ".", "--base", "main", "--version", "1.14.1"); r.verdicts() != "kept=none? web=none?" {
		t.Errorf("an unknown value that the chart does not print gives %s\n%s", r.verdicts(), r.text)
	}
	write(t, "main.tf", strings.Replace(release, "old", "new", 1))
	if r := planOf(t, ".", "--base", "main", "--version", "1.14.1"); r.verdicts() != "web=deletes-nodes kept=none" {
		t.Errorf("got %s\n%s", r.verdicts(), r.text)
	}
}
