package cli_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

const (
	terraformPool = `apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: batch
spec:
  disruption: {expireAfter: Never}
  template:
    spec:
      nodeClassRef: {name: nodes}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
`
	terraformClass = `apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: nodes
spec:
  amiFamily: Bottlerocket
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {role: node}}]
`
)

func heredocOf(text string) string {
	return "<<-EOT\n" + text + "EOT\n"
}

func kubectlManifest(arguments ...string) string {
	return "resource \"kubectl_manifest\" \"nodes\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

// migrateIn runs migrate in a folder of its own, and checks that a failure has changed nothing.
func migrateIn(t *testing.T, before checkout, args ...string) (after checkout, stderr string, exit int) {
	t.Helper()
	work := before.write(t)
	t.Chdir(work)
	_, stderr, exit = withoutInput(t, append([]string{"migrate", "--version=1.14.1", dropAlpha, splitClasses}, args...)...)
	if after = readCheckout(t, work); exit != 0 && !maps.Equal(before, after) {
		t.Errorf("exit %d, with these changes:\n%s", exit, before.diff(after))
	}
	return after, stderr, exit
}

func TestMigrateRefusesWhatTerraformWouldRecreate(t *testing.T) {
	const (
		upgrade   = "upgrade_api_version = true"
		fromFile  = `yaml_body = file("${path.module}/k8s/pool.yaml")`
		each      = "yaml_body = each.value"
		documents = "data \"kubectl_path_documents\" \"all\" {\npattern = \"./k8s/*.yaml\"\n}\n"
		all       = "data.kubectl_path_documents.all"
		fileset   = `for_each = fileset(path.module, "k8s/**/*.yaml")`
		refused   = "error"
	)
	kustomized := func(folder string) string {
		return "data \"kubectl_kustomize_documents\" \"all\" {\ntarget = \"${path.module}/" + folder + "\"\n}\n" +
			kubectlManifest("count = 1", "yaml_body = element(data.kubectl_kustomize_documents.all.documents, count.index)")
	}
	for name, c := range map[string]struct{ terraform, want string }{
		"a file":                 {kubectlManifest(fromFile), refused},
		"a kustomization":        {kustomized("k8s"), refused},
		"a base, perhaps":        {kustomized("overlay"), "warning"},
		"another file":           {kubectlManifest(`yaml_body = file("k8s/other.yaml")`), ""},
		"a file that Helm reads": {"resource \"helm_release\" \"raw\" {\nvalues = [file(\"k8s/pool.yaml\")]\n}\n", ""},
		"apply_only":             {kubectlManifest(fromFile, "apply_only = true", "force_new = true"), ""},
		"apply_only is off":      {kubectlManifest(fromFile, "apply_only = false"), refused},
		"upgrade_api_version":    {kubectlManifest(fromFile, upgrade), ""},
		"force_new":              {kubectlManifest(fromFile, upgrade, "force_new = true"), refused},
		"templatefile":           {kubectlManifest(`yaml_body = templatefile(format("%s/k8s/pool.yaml", path.root), {})`), refused},
		"a path in a local":      {"locals {\ndir = \"${path.module}/k8s\"\n}\n" + kubectlManifest(`yaml_body = file("${local.dir}/pool.yaml")`), refused},
		"an unknown folder":      {kubectlManifest(`yaml_body = file("${var.dir}/pool.yaml")`), refused},
		"an unknown path":        {kubectlManifest(`yaml_body = file(var.manifest)`), "warning"},
		"locals in a circle":     {"locals {\na = \"${local.a}${local.a}\"\n}\n" + kubectlManifest(`yaml_body = file(local.a)`), "warning"},
		"a fileset":              {kubectlManifest(fileset, `yaml_body = file("${path.module}/${each.value}")`), refused},
		"keyed by file name":     {kubectlManifest(fileset, `yaml_body = file(each.key)`, upgrade), ""},
		"keyed by text":          {documents + kubectlManifest("for_each = toset("+all+".documents)", each, upgrade), refused},
		"keyed by a hash":        {documents + kubectlManifest("for_each = {for d in "+all+".documents : md5(d) => d}", each, upgrade), refused},
		"keyed by API path":      {documents + kubectlManifest("for_each = "+all+".manifests", each, upgrade), refused},
		"keyed by position":      {documents + kubectlManifest("for_each = {for i, d in "+all+".documents : i => d}", each, upgrade), ""},
		"keyed by name": {
			documents + kubectlManifest("for_each = {for d in "+all+".documents : yamldecode(d).metadata.name => d}", each, upgrade), "",
		},
		"kubernetes_manifest": {"resource \"kubernetes_manifest\" \"nodes\" {\nmanifest = yamldecode(file(\"k8s/pool.yaml\"))\n}\n", refused},
		"a local module":      {"module \"nodes\" {\nsource = \"./apply\"\ntexts = [file(\"k8s/pool.yaml\")]\n}\n", refused},
		"a remote module":     {"module \"nodes\" {\nsource = \"acme/apply/kubectl\"\ntexts = [file(\"k8s/pool.yaml\")]\n}\n", "warning"},
		"a heredoc in a local": {
			"locals {\nall = {\nweb = " + heredocOf(strings.Replace(terraformPool, "batch", "web", 1)) + "}\n}\n" +
				kubectlManifest("yaml_body = local.all.web"), refused,
		},
		"a heredoc beside the applied one": {
			"locals {\nall = {\nother = \"\"\nweb = " + heredocOf(strings.Replace(terraformPool, "batch", "web", 1)) + "}\n}\n" +
				kubectlManifest("yaml_body = local.all.other"), "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := checkout{
				"main.tf": c.terraform, "k8s/pool.yaml": terraformPool,
				"apply/main.tf": "variable \"texts\" {\ntype = set(string)\n}\n" + kubectlManifest("for_each = var.texts", each, upgrade),
			}
			_, stderr, exit := migrateIn(t, before, ".")
			if (exit == 1) != (c.want == refused) || strings.Contains(stderr, c.want+" terraform-recreates ") != (c.want != "") {
				t.Errorf("exit %d, want %q:\n%s", exit, c.want, stderr)
			}
		})
	}
}

func TestTerraformRecreatesStopsOnlyAWrite(t *testing.T) {
	before := checkout{"main.tf": kubectlManifest(`yaml_body = file("k8s/pool.yaml")`), "k8s/pool.yaml": terraformPool}
	if _, stderr, exit := migrateIn(t, before, "k8s"); exit != 1 || !strings.Contains(stderr, "kubectl_manifest.nodes (main.tf:1)") {
		t.Errorf("a resource outside the path: exit %d\n%s", exit, stderr)
	}
	if stdout, stderr, exit := withoutInput(t, "check", "."); exit != 0 || strings.Contains(stdout+stderr, "terraform-recreates") {
		t.Errorf("check: exit %d\n%s%s", exit, stdout, stderr)
	}
	after, stderr, exit := migrateIn(t, before, ".", "--allow=terraform-recreates")
	if exit != 0 || !strings.HasPrefix(after["k8s/pool.yaml"], "apiVersion: karpenter.sh/v1\n") {
		t.Errorf("allowed: exit %d\n%s", exit, stderr)
	}
}

func TestABrokenTerraformFileIsNotTakenToApplyNothing(t *testing.T) {
	before := checkout{"main.tf": "locals {\n  a = \"\n" + kubectlManifest(`yaml_body = file("pool.yaml")`), "pool.yaml": terraformPool}
	if _, stderr, _ := migrateIn(t, before, "."); !strings.Contains(stderr, " main.tf:2: This is not valid HCL") {
		t.Error(stderr)
	}
}

func TestANewDocumentMovesNumberedInstances(t *testing.T) {
	withKubelet := strings.Replace(terraformPool, "      nodeClassRef", "      kubelet: {maxPods: 20}\n      nodeClassRef", 1)
	before := checkout{
		"all.yaml": terraformClass + "---\n" + withKubelet + "---\n" + strings.Replace(terraformPool, "batch", "web", 1),
		"main.tf": "data \"kubectl_file_documents\" \"all\" {\ncontent = file(\"all.yaml\")\n}\n" +
			kubectlManifest("count = 3", "yaml_body = data.kubectl_file_documents.all.documents[count.index]", "upgrade_api_version = true"),
	}
	if _, stderr, exit := migrateIn(t, before, "."); exit != 1 || !strings.Contains(stderr, "takes by position") {
		t.Errorf("exit %d\n%s", exit, stderr)
	}
}

func TestAdviceToEditByHandWarnsOfTerraform(t *testing.T) {
	_, stderr, _ := migrateIn(t, checkout{
		"pool.yaml.tpl": terraformPool,
		"main.tf": kubectlManifest(`yaml_body = templatefile("pool.yaml.tpl", {})`) +
			"resource \"kubernetes_manifest\" \"web\" {\nmanifest = {\napiVersion = \"karpenter.sh/v1beta1\"\n}\n}\n",
	}, ".")
	for _, address := range []string{"kubectl_manifest.nodes", "kubernetes_manifest.web"} {
		if !strings.Contains(stderr, "Terraform deletes and recreates "+address) {
			t.Errorf("no word of %s:\n%s", address, stderr)
		}
	}
}

func TestTextThatMovesStaysText(t *testing.T) {
	poolWith := func(kubelet string) string {
		return strings.Replace(terraformPool, "      nodeClassRef", "      kubelet:\n        "+kubelet+"\n      nodeClassRef", 1)
	}
	inHeredoc := func(text string) string { return kubectlManifest("apply_only = true", "yaml_body = "+heredocOf(text)) }
	into := func(kubelet string) checkout {
		return checkout{"pool.yaml": poolWith(kubelet), "main.tf": inHeredoc(terraformClass)}
	}
	outOf := func(kubelet string) checkout {
		return checkout{"class.yaml": terraformClass, "main.tf": inHeredoc(poolWith(kubelet))}
	}
	for name, files := range map[string]checkout{
		"a comment":          into("maxPods: 20 # or ${PODS}"),
		"a directive":        into("# %{ if large }\n        maxPods: 20"),
		"an escape":          into("maxPods: 20 # or $${PODS}"),
		"a key":              into(`systemReserved: {"${RESOURCE}": "1"}`),
		"a value":            into(`clusterDNS: ["%{dns}"]`),
		"an escaped comment": outOf("maxPods: 20 # or $${PODS}"),
		"an escaped value":   outOf(`clusterDNS: ["%%{dns}"]`),
		"into a template": {
			"pool.yaml": poolWith("maxPods: 20 # or ${PODS}"), "class.yaml": terraformClass,
			"main.tf": kubectlManifest("apply_only = true", `yaml_body = templatefile("class.yaml", {})`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			if _, stderr, exit := migrateIn(t, files, ".", "--validate=false"); exit != 1 || !strings.Contains(stderr, "error interpolation-moved ") {
				t.Errorf("exit %d\n%s", exit, stderr)
			}
		})
	}
	after, stderr, exit := migrateIn(t, into("maxPods: 20 # 100% of $PODS {at most}"), ".")
	if exit != 0 || !strings.Contains(after["main.tf"], "maxPods: 20 # 100% of $PODS {at most}\n") {
		t.Errorf("plain text: exit %d\n%s%s", exit, stderr, after["main.tf"])
	}
	_, stderr, exit = migrateIn(t, into("clusterDNS:\n          - |\n            EOT"), ".", "--validate=false")
	if exit != 2 || !strings.Contains(stderr, "rewriting main.tf") {
		t.Errorf("a line that ends the heredoc: exit %d\n%s", exit, stderr)
	}
}

func TestADocumentOnItsMarkerLineStaysValid(t *testing.T) {
	const class = "--- {apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, metadata: {name: nodes}, spec: {amiFamily: Bottlerocket, " +
		"role: nodes, subnetSelectorTerms: [{id: subnet-0a}], securityGroupSelectorTerms: [{id: sg-0a}]}}\n"
	for name, text := range map[string]string{
		"class.yaml": class,
		"main.tf":    "locals {\nclass = " + heredocOf(class) + "}\n",
		"map.yaml":   "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: nodes}\ndata:\n  class: |\n    " + class,
	} {
		after, stderr, exit := migrateIn(t, checkout{name: text}, ".")
		if exit != 0 || strings.Contains(after[name], "v1beta1") || strings.Contains(after[name], "--- apiVersion") {
			t.Errorf("%s: exit %d\n%s%s", name, exit, stderr, after[name])
		}
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	current := strings.Replace(terraformPool, "v1beta1", "v1", 1)
	for name, c := range map[string]struct{ file, text, want string }{
		"a pin": {
			"pin.yaml", "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: pin}\nspec:\n  version: >=1.2\n",
			"invalid-yaml pin.yaml:5",
		},
		"a heredoc":    {"main.tf", "locals {\npool = " + heredocOf(current+"\tweight: 1\n") + "}\n", "invalid-yaml main.tf:14"},
		"a directive":  {"main.tf", "locals {\npool = " + heredocOf(current+"%{ if var.on }\n\n%{ endif }\n") + "}\n", "info template main.tf:3"},
		"an open text": {"main.tf", "locals {\npool = <<EOT\n" + current + "}\n", "unreadable-document main.tf:"},
		"a template":   {"pool.yaml.tpl", current, "info template pool.yaml.tpl:1"},
		"a workload": {
			"app.yaml", "apiVersion: v1\nkind: Pod\nspec:\n\tnodeSelector: {karpenter.sh/nodepool: batch}\n", "unreadable-document app.yaml:4",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(checkout{c.file: c.text, "class.yaml": terraformClass}.write(t))
			args := []string{"migrate", ".", "--diff"}
			if c.file != "pin.yaml" {
				args = append(args, "--version=1.14.1")
			}
			if _, stderr, _ := withoutInput(t, args...); !strings.Contains(stderr, c.want) || strings.Contains(stderr, "no-version") {
				t.Errorf("migrate lacks %q:\n%s", c.want, stderr)
			}
			code := fmt.Sprintf("%q", strings.Fields(strings.Replace(c.want, "info template", "not-read", 1))[0])
			if stdout, _, _ := withoutInput(t, "check", ".", "--format=json"); !strings.Contains(stdout, code) {
				t.Errorf("check lacks %s:\n%s", code, stdout)
			}
		})
	}
}

func TestAFileThatOnlyAKustomizationNamesIsNotPassedOver(t *testing.T) {
	for want, create := range map[string]func() error{
		"error unreadable-document more.yaml": func() error { return os.Symlink("gone.yaml", "more.yaml") },
		"error limit-exceeded more.yaml":      func() error { return cmp.Or(os.WriteFile("more.yaml", nil, 0o600), os.Truncate("more.yaml", 1<<30)) },
	} {
		t.Chdir(checkout{"kustomization.yaml": "resources: [pool.yaml, more.yaml]\n", "pool.yaml": terraformPool, ".gitignore": "more.yaml\n"}.write(t))
		if err := create(); err != nil {
			t.Fatal(err)
		}
		if _, stderr, exit := withoutInput(t, "migrate", ".", "--version=1.14.1", dropAlpha, splitClasses); exit != 1 || !strings.Contains(stderr, want) {
			t.Errorf("exit %d, want %q:\n%s", exit, want, stderr)
		}
		if stdout, stderr, exit := withoutInput(t, "check", "."); exit != 1 || !strings.Contains(stdout, "more.yaml") {
			t.Errorf("check: exit %d\n%s%s", exit, stdout, stderr)
		}
	}
}
