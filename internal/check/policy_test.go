package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const (
	// olderActions are all that a controller always needs, but for ec2:DescribeInstanceStatus.
	olderActions = `["ec2:Create*", "ec2:Delete*", "EC2:runinstances", "ec2:Terminate?nstances", "ec2:DescribeInstances", "ec2:DescribeImages",
"ec2:DescribeInstanceType*", "ec2:DescribeL*", "ec2:DescribeS*", "eks:*", "iam:*", "pricing:*", "ssm:*", "sqs:*"]`
	olderJSON = `{"Statement": {"Effect": "Allow", "Resource": "*", "Action": ` + olderActions + `}}`
	newerJSON = `{"Statement": [{"Effect": "Allow", "Resource": "*", "Action": "ec2:DescribeInstanceStatus"}]}`
	status    = "lacks ec2:DescribeInstanceStatus,"

	controller = `resource "helm_release" "k" {
name = "karpenter"
repository = "oci://public.ecr.aws/karpenter"
chart = "karpenter"
version = "1.13.0"
}
`
	document = `data "aws_iam_policy_document" "karpenter" {
statement {
resources = ["*"]
actions = ` + olderActions + `
}
}
`
	ownRole = document + `resource "aws_iam_role" "a" { name = "a" }
resource "aws_iam_role" "b" { name = "b" }
resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.karpenter.json }
resource "aws_iam_role_policy_attachment" "a" {
role = aws_iam_role.a.name
policy_arn = aws_iam_policy.a.arn
}
`
)

func module(version string, inputs ...string) string {
	return "module \"m\" {\nsource = \"terraform-aws-modules/eks/aws//modules/karpenter\"\nversion = \"" + version + "\"\n" + strings.Join(inputs, "\n") + "\n}\n"
}

func addOns(version, karpenter string) string {
	return "module \"m\" {\nsource = \"aws-ia/eks-blueprints-addons/aws\"\nversion = \"" + version + "\"\nenable_karpenter = true\nkarpenter = {\nchart_version = \"1.13.0\"\n" + karpenter + "\n}\n}\n"
}

func irsaModule(input string) string {
	return "module \"m\" {\nsource = \"terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks\"\nversion = \"~> 5.30\"\n" +
		"attach_karpenter_controller_policy = true\n" + input + "\n}\n"
}

func dynamic(content string) string {
	return strings.Replace(document, "statement {", "dynamic \"statement\" {\nfor_each = data.a.b.all\ncontent {\n"+content+"\n}\n}\nstatement {", 1)
}

func inline(role, policy string) string {
	return "resource \"aws_iam_role_policy\" \"more\" {\nrole = " + role + "\npolicy = " + policy + "\n}\n"
}

func class(fields string) string {
	return "-- class.yaml\n{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: a}, spec: {" + fields + "}}\n"
}

// A repository is the rest of main.tf, and then further files, each after a line "-- NAME".
func TestIAMPolicies(t *testing.T) {
	more := "jsonencode(" + newerJSON + ")"
	oneLine := strings.ReplaceAll(olderJSON, "\n", " ")
	isolated := strings.Replace(controller, "}", `values = ["settings: {isolatedVPC: true}"]`+"\n}", 1)
	const count = "\ncount = data.a.b.on ? 1 : 0\n"
	undecided := strings.NewReplacer(`"karpenter" {`, `"karpenter" {`+count, "{ policy = data.aws_iam_policy_document.karpenter.json }",
		"{"+count+"policy = data.aws_iam_policy_document.karpenter[0].json\n}", "role = ", count+"role = ", "a.arn", "a[0].arn").Replace(ownRole)
	for name, c := range map[string]struct{ repository, version, want string }{
		"module behind":          {controller + module("21.18.0"), "", "to 21.19.0"},
		"module current":         {controller + module("21.19.0"), "", ""},
		"past the table":         {controller + module("22.1.0", "enable_spot_termination = false"), "", ""},
		"open constraint":        {controller + module("~> 21.0"), "", ""},
		"closed constraint":      {controller + module("~> 21.1.0"), "1.7.1", "to 21.2.0"},
		"beta policy":            {controller + module("~> 20.8"), "1.6.0", "Set enable_v1_permissions = true"},
		"v1 policy":              {controller + module("20.24.0", "enable_v1_permissions = true"), "1.6.0", ""},
		"v1 policy, beta":        {controller + module("21.0.0"), "0.37.0", "demands the request tag eks:eks-cluster-name"},
		"profile switch":         {controller + module("19.21.0") + class("role: a"), "1.6.0", "Set enable_karpenter_instance_profile_creation"},
		"no role in class":       {controller + module("19.21.0") + class("instanceProfile: a"), "1.6.0", ""},
		"feature in use":         {controller + module("21.3.1") + class("placementGroupSelector: {name: a}"), "1.11.3", "to 21.18.0"},
		"module without role":    {controller + module("20.0.0", "create_iam_role = false"), "", ""},
		"module's statements":    {controller + module("21.2.0", `iam_policy_statements = [{actions = ["ec2:Describe*"]}]`), "", ""},
		"unknown policy":         {controller + module("21.2.0", `iam_role_policies = {a = "arn:aws:iam::111122223333:policy/a"}`), "", ""},
		"added to module":        {controller + module("21.2.0") + inline("module.m.iam_role_name", more), "", ""},
		"added to its node role": {controller + module("21.2.0") + inline("module.m.node_iam_role_name", more), "", status},
		"add-ons":                {addOns("1.24.3", ""), "", "add a statement to karpenter.policy_statements"},
		"add-ons behind":         {addOns("1.22.0", ""), "1.8.6", "to 1.23.0"},
		"add-ons extended":       {addOns("1.24.3", "source_policy_documents = ["+more+"]"), "", ""},
		"add-ons, open":          {addOns("~> 1.20", ""), "", ""},
		"document":               {controller + document, "", status},
		"older release":          {controller + document, "1.11.3", ""},
		"policies add up":        {controller + ownRole + inline("aws_iam_role.a.id", more), "", ""},
		"another role's":         {controller + ownRole + inline("aws_iam_role.b.id", more), "", status},
		"unreadable part":        {controller + ownRole + inline("aws_iam_role.a.id", "data.http.a.body"), "", ""},
		"NotAction":              {controller + ownRole + inline(`"a"`, `jsonencode({Statement = {Effect = "Allow", NotAction = "s3:*"}})`), "", ""},
		"Deny": {
			controller + ownRole + inline(`"a"`, `jsonencode({Statement = {Effect = "Deny", Action = "iam:Pass*", Resource = "*"}})`), "", "denies iam:PassRole",
		},
		"heredoc":          {controller + inline(`"karpenter"`, "<<EOT\n"+olderJSON+"\nEOT"), "", status},
		"node role":        {controller + inline(`"karpenter-node"`, "<<EOT\n"+olderJSON+"\nEOT"), "", ""},
		"other controller": {controller + inline(`"spot"`, "<<EOT\n"+olderJSON+"\nEOT"), "", ""},
		"file()":           {controller + inline(`"karpenter"`, `file("p.json")`) + "-- p.json\n" + olderJSON, "", status},
		"loose JSON":       {controller + "-- iam/karpenter.json\n" + olderJSON, "", status},
		"split JSON":       {controller + "-- iam/karpenter-a.json\n" + olderJSON + "\n-- iam/karpenter-b.json\n" + newerJSON, "", ""},
		"CloudFormation": {
			controller + "-- stack.yaml\nResources:\n  KarpenterPolicy:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      PolicyDocument: !Sub |\n        " + oneLine, "", status,
		},
		"eksctl": {
			controller + "-- c.yaml\napiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\niam: {serviceAccounts: [{metadata: {name: karpenter}, attachPolicy: " + oneLine + "}]}", "", status,
		},
		"ACK": {
			controller + "-- p.yaml\napiVersion: iam.services.k8s.aws/v1alpha1\nkind: Policy\nmetadata: {name: karpenter}\nspec: {policyDocument: '" + oneLine + "'}", "", status,
		},
		"another root":               {"-- apps/main.tf\n" + controller + "-- iam/main.tf\n" + module("21.2.0"), "", status},
		"roots that differ":          {"-- apps/main.tf\n" + controller + "-- a/main.tf\n" + module("21.2.0") + "-- b/main.tf\n" + module("21.19.0"), "", ""},
		"another stage":              {"-- prod/main.tf\n" + controller + "-- dev/main.tf\n" + module("21.2.0"), "", ""},
		"IRSA module":                {controller + irsaModule(""), "1.8.6", "No version up to 5.60.0 grants iam:ListInstanceProfiles"},
		"IRSA module, older release": {controller + irsaModule(""), "1.6.0", ""},
		"IRSA module, more policies": {controller + irsaModule(`role_policy_arns = {a = var.arn}`), "1.8.6", ""},
		"Terragrunt": {
			controller + "-- iam/terragrunt.hcl\nterraform { source = \"tfr:///terraform-aws-modules/eks/aws//modules/karpenter?version=21.2.0\" }", "", status,
		},
		"Crossplane": {
			controller + "-- p.yaml\napiVersion: iam.aws.upbound.io/v1beta1\nkind: Policy\nmetadata: {name: karpenter}\nspec: {forProvider: {policy: '" + oneLine + "'}}", "", status,
		},
		"role module": {
			controller + document + "module \"r\" {\nsource = \"terraform-aws-modules/eks-pod-identity/aws\"\nsource_policy_documents = [data.aws_iam_policy_document.karpenter.json]\n}", "", status,
		},
		"isolated VPC":              {isolated + module("21.1.0"), "1.8.3", ""},
		"isolated VPC, earlier":     {isolated + module("21.1.0"), "1.8.2", "lacks iam:ListInstanceProfiles"},
		"module that may be off":    {controller + module("21.2.0", "create = data.a.b.on"), "", status},
		"counts that are not known": {controller + undecided, "", status},
		"dynamic statement":         {controller + dynamic(`actions = ["kms:Decrypt"]`), "", status},
		"dynamic grant":             {controller + dynamic(`actions = ["ec2:*"]`), "", ""},
		"dynamic actions":           {controller + dynamic(`actions = statement.value.actions`), "", ""},
		"dynamic effect":            {controller + dynamic("effect = statement.value.effect\nactions = [\"a:b\"]"), "", ""},
		"only the module":           {module("21.2.0"), "1.13.0", status},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for part := range strings.SplitSeq(".git/HEAD\n\n-- main.tf\n"+c.repository, "\n-- ") {
				file, text, _ := strings.Cut(part, "\n")
				if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(file, []byte(text+"\n"), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			got := ""
			for _, f := range run(t, config.Layer{}.With("version", c.version), ".").Findings {
				if f.Code == finding.IAMMissing && f.Severity == finding.Warning {
					got += f.Message + " " + f.Fix
				}
			}
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
