package cli_test

import (
	"strings"
	"testing"
)

// rootWithRole is a module that installs 1.8.8 and applies one NodePool, whose role is an expression.
func rootWithRole(expression string) string {
	text := "variable \"role\" { default = \"node\" }\n" +
		"resource \"helm_release\" \"karpenter\" {\n  chart = \"oci://public.ecr.aws/karpenter/karpenter\"\n  version = \"1.8.8\"\n}\n"
	applying := func(label, body string) string {
		return "resource \"kubectl_manifest\" \"" + label + "\" {\n  yaml_body = <<EOT\n" + body + "EOT\n}\n"
	}
	return text + applying("pool", agreedPool("a")) + applying("class", strings.Replace(agreedClass, "node\n", "${"+expression+"}\n", 1))
}

// fromOldToNew is the change that makes each "old" in some files "new".
func fromOldToNew(before checkout, want string) change {
	edits := checkout{}
	for name, text := range before {
		edits[name] = strings.ReplaceAll(text, "old", "new")
	}
	return change{before, edits, want}
}

func TestPlanFindsEachEnvironmentOfARootModule(t *testing.T) {
	const onlyProd, prod = "dev@1.8.8 a=kept prod@1.8.8 a=replaced", "prod@1.8.8 a=replaced"
	const oldRole, otherRole = `role = "old"`, `role = "other"`
	root := func(expression string) checkout { return checkout{"eks/main.tf": rootWithRole(expression)} }
	plain := root("var.role")
	planEach(t, map[string]change{
		"a workspace in a condition": fromOldToNew(root(`terraform.workspace == "prod" ? "old" : "a"`), "eks@1.8.8 a=kept "+prod),
		"workspaces as keys":         fromOldToNew(root(`{dev = "a", prod = "old"}[terraform.workspace]`), onlyProd),
		"workspaces as files": fromOldToNew(root(`file("roles/${terraform.workspace}.txt")`).
			with(checkout{"eks/roles/dev.txt": "a", "eks/roles/prod.txt": "old"}), onlyProd),
		"a workspace for each file": fromOldToNew(root(`lookup({prod = "old"}, terraform.workspace, var.role)`).
			with(checkout{"eks/dev.tfvars": otherRole, "eks/prod.tfvars": otherRole}), onlyProd),
		"a workspace in lower case": fromOldToNew(root(`{dev = "a", prod = "old"}[lower(terraform.workspace)]`), onlyProd),
		"a formatted workspace": fromOldToNew(root(`file(format("roles/%s.txt", terraform.workspace))`).
			with(checkout{"eks/roles/dev.txt": "a", "eks/roles/prod.txt": "old"}), onlyProd),
		"a file for every workspace": fromOldToNew(root(`{dev = var.role, prod = "old"}[terraform.workspace]`).
			with(checkout{"eks/large.tfvars": otherRole}), "large/dev@1.8.8 a=kept large/prod@1.8.8 a=replaced"),
		"the default workspace's file": fromOldToNew(plain.with(checkout{"eks/default.tfvars": oldRole, "eks/prod.tfvars": otherRole}),
			"default@1.8.8 a=replaced prod@1.8.8 a=kept"),
		"a root that an example calls": fromOldToNew(plain.with(checkout{
			"eks/prod.tfvars": oldRole, "eks/examples/dev/main.tf": `module "eks" { source = "../.." }`,
		}), onlyProd),
		"a name like a layer's": fromOldToNew(plain.with(checkout{"eks/dev.tfvars": otherRole, "eks/shared-tools.tfvars": oldRole}),
			"dev@1.8.8 a=kept shared-tools@1.8.8 a=replaced"),
		"a name like a backend's": fromOldToNew(plain.with(checkout{
			"eks/backend-prod.tfvars": oldRole, "eks/backend.tfvars": otherRole + "\nbucket = \"state\"",
		}), "backend-prod@1.8.8 a=replaced"),
		"a module's first caller": {checkout{"modules/nodes/main.tf": rootWithRole("var.role")},
			checkout{"prod/main.tf": `module "nodes" { source = "../modules/nodes" }`}, "prod@1.8.8 a=kept"},
		"a file with only a stale variable": {plain.with(checkout{"eks/dev.tfvars": otherRole, "eks/prod.tfvars": "gone = 1\n"}),
			checkout{"eks/prod.tfvars": "gone = 1\n" + otherRole}, onlyProd},
		"the first environments": {plain, checkout{"eks/dev.tfvars": `role = "node"`, "eks/prod.tfvars": otherRole}, onlyProd},
	})
}

func TestPlanFollowsWhatARootModuleIsGiven(t *testing.T) {
	const replaced = "prod@1.8.8 a=replaced"
	unit := func(terraform, rest string) checkout {
		return checkout{"mod/main.tf": rootWithRole("var.role"), "prod/terragrunt.hcl": "terraform {\nsource = \"../mod\"\n" + terraform + "\n}\n" + rest}
	}
	generating := func(name, contents string) checkout {
		return unit("", "generate \"a\" {\npath = \""+name+"\"\ncontents = "+contents+"\n}")
	}
	exporting := func(role, other string) string {
		return "resource \"aws_iam_role\" \"node\" {\nname = \"" + role + "\"\ndescription = \"" + other + "\"\n}\n" +
			"output \"role\" { value = aws_iam_role.node.arn }\n"
	}
	reading := checkout{"prod/pools/main.tf": rootWithRole("data.terraform_remote_state.iam.outputs.role") + `data "terraform_remote_state" "iam" {}`}
	planEach(t, map[string]change{
		"-var":           fromOldToNew(unit(`extra_arguments "a" { arguments = ["-var", "role=old"] }`, `inputs = {role = "a"}`), replaced),
		"env_vars":       fromOldToNew(unit(`extra_arguments "a" { env_vars = {TF_VAR_role = "old"} }`, ""), replaced),
		"generated HCL":  fromOldToNew(generating("a.auto.tfvars", `"role = \"old\""`), replaced),
		"generated JSON": fromOldToNew(generating("a.auto.tfvars.json", `jsonencode({role = "old"})`), replaced),
		"remote state":   fromOldToNew(reading.with(checkout{"prod/iam/main.tf": exporting("old", "a")}), "pools@1.8.8 a=may not-read"),
		"other remote state": fromOldToNew(reading.with(checkout{"prod/iam/main.tf": exporting("a", "old"), "dev/iam/main.tf": exporting("old", "a")}),
			"pools@1.8.8 a=kept"),
		"a template that renders itself": {checkout{"eks/main.tf": rootWithRole(`templatefile("role.tpl", {})`), "eks/role.tpl": "a"},
			checkout{"eks/role.tpl": `${templatefile("role.tpl", {})}`}, "eks@1.8.8 limit-exceeded"},
	})
}

func TestPlanOfAClusterWhoseClassIsInAnotherRoot(t *testing.T) {
	controller, objects, _ := strings.Cut(rootWithRole("var.role"), `resource "kubectl_manifest" "pool"`)
	pool, class, _ := strings.Cut(objects, `resource "kubectl_manifest" "class"`)
	pool, class = `resource "kubectl_manifest" "pool"`+pool, `resource "kubectl_manifest" "class"`+class
	delivering := func(destination string) checkout {
		return checkout{
			"eks/main.tf": controller + class, "eks/dev.tfvars": `role = "a"`, "eks/prod.tfvars": `role = "old"`,
			"nodes/pool.yaml": agreedPool("a"), "apps/nodes.yaml": application("nodes", "name: "+destination, fromHere("nodes")),
		}
	}
	const call = `module "pools" { source = "../modules/pools" }`
	planEach(t, map[string]change{
		"a longer name": fromOldToNew(delivering("production"), "dev@1.8.8 production@1.8.8 a=replaced"),
		"another name":  fromOldToNew(delivering("blue"), "blue@1.8.8 a=may dev@1.8.8 prod@1.8.8"),
		"three roots": fromOldToNew(checkout{
			"controller/main.tf": controller, "classes/main.tf": class + `variable "role" { default = "old" }`, "pools/main.tf": pool,
		}, "classes@1.8.8 pools@1.8.8 a=replaced"),
		"the call is removed": {checkout{"eks/main.tf": controller + class + call, "modules/pools/main.tf": pool},
			checkout{"eks/main.tf": controller + class}, "eks@1.8.8 a=deleted not-read"},
	})
}

func TestPlanOfABlockThatOnlyADefaultSwitchesOff(t *testing.T) {
	block := func(count, name string) string {
		return "variable \"on\" { default = false }\nresource \"kubectl_manifest\" \"b\" {\n  count = " + count + "\n  yaml_body = <<EOT\n" +
			strings.Replace(agreedPool("b"), "amd64", name, 1) + "EOT\n}\n"
	}
	const byDefault, kept = "var.on ? 1 : 0", "prod@1.8.8 a=kept"
	before := checkout{"prod/main.tf": rootWithRole("var.role"), "prod/b.tf": block(byDefault, "amd64")}
	edited := checkout{"prod/b.tf": block(byDefault, "arm64")}
	repeated := strings.Replace(block(byDefault, "${each.value}"), "count = "+byDefault, "for_each = var.on ? local.pools : {}", 1)
	pools := func(arch string) checkout {
		return checkout{"prod/pools.tf": "locals { pools = { b = \"" + arch + "\" } }\n"}
	}
	planEach(t, map[string]change{
		"its for_each":    {before.with(checkout{"prod/b.tf": repeated}).with(pools("amd64")), pools("arm64"), kept + " not-read"},
		"edited":          {before, edited, kept + " not-read"},
		"removed":         {before, checkout{"prod/b.tf": ""}, kept + " not-read"},
		"another edit":    {before, checkout{"prod/other.tf": "locals { a = 1 }\n"}, kept},
		"switched on":     {before, checkout{"prod/b.tf": block("1", "amd64")}, kept + " b=kept"},
		"off in .tfvars":  {before.with(checkout{"prod/terraform.tfvars": "on = false\n"}), edited, kept},
		"off by constant": {before.with(checkout{"prod/b.tf": block("0", "amd64")}), checkout{"prod/b.tf": block("0", "arm64")}, kept},
	})
}

func TestPlanFollowsATemplateIntoKubectl(t *testing.T) {
	planEach(t, map[string]change{"its variable": fromOldToNew(checkout{
		"prod/nodes.yaml.tpl": nodesWithRole("${role}"), "prod/install.sh": "KARPENTER_VERSION=1.8.8\n",
		"prod/main.tf": "locals {\n  nodes = templatefile(\"${path.module}/nodes.yaml.tpl\", { role = \"old\" })\n}\n" +
			"resource \"terraform_data\" \"apply\" {\n  provisioner \"local-exec\" {\n    command = \"echo '${local.nodes}' | kubectl apply -f -\"\n  }\n}\n",
	}, "prod@1.8.8 a=replaced")})
}

func TestANodePoolNamesItsClassByTheResource(t *testing.T) {
	root := strings.Replace(rootWithRole(`"old"`), "name: default}", "name: ${kubectl_manifest.class.name}}", 1)
	planEach(t, map[string]change{"the role": fromOldToNew(checkout{"prod/main.tf": root}, "prod@1.8.8 a=replaced")})
}
