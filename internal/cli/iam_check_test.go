package cli_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestIAMCheck(t *testing.T) {
	allow := func(actions string) string {
		return `{"Statement": [{"Effect": "Allow", "Resource": "*", "Action": [` + actions + `]}]}`
	}
	most := allow(`"ec2:*", "eks:*", "iam:*Profile", "iam:PassRole", "pricing:*", "ssm:*"`)
	t.Chdir(checkout{"list.json": allow(`"iam:List*"`)}.write(t))
	for name, c := range map[string]struct {
		policy, args string
		exit         int
		want         string
	}{
		"enough":           {most, "--version=1.6.3", 0, "allows every action"},
		"behind":           {most, "--version=1.7.1", 1, "lacks iam:ListInstanceProfiles,"},
		"two policies":     {most, "--version=1.7.1 --check=list.json", 0, "allows every action"},
		"with a queue":     {most, "--version=1.6.3 --queue=a", 1, "lacks sqs:"},
		"from the AWS CLI": {`{"PolicyVersion": {"Document": ` + most + `}}`, "--version=1.7.1", 1, "lacks iam:ListInstanceProfiles,"},
		"from the API":     {fmt.Sprintf(`{"PolicyDocument": %q}`, url.QueryEscape(most)), "--version=1.6.3", 0, "allows every action"},
		"a trust policy":   {`{"Statement": {"Principal": "*", "Action": "sts:AssumeRole"}}`, "--version=1.6.3", 2, "no permissions policy"},
		"a template":       {allow(`"${actions}"`), "--version=1.6.3", 2, "cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			args := append([]string{"--offline", "iam", "--check=-"}, strings.Fields(c.args)...)
			exit := cli.Run(t.Context(), args, cli.Streams{In: strings.NewReader(c.policy), Out: &out, Err: &out})
			if exit != c.exit || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), c.want) {
				t.Errorf("got exit %d, want %d and %q:\n%s", exit, c.exit, c.want, &out)
			}
		})
	}
}

func TestIAMInAChange(t *testing.T) {
	root := func(controller, module, inputs string) checkout {
		return checkout{"main.tf": fmt.Sprintf(`resource "helm_release" "k" {
name = "karpenter"
repository = "oci://public.ecr.aws/karpenter"
chart = "karpenter"
version = %q
}
module "m" {
source = "terraform-aws-modules/eks/aws//modules/karpenter"
version = %q
%s
}`, controller, module, inputs), "class.yaml": agreedClass}
	}
	withIRSA := root("1.6.3", "20.37.2", "enable_v1_permissions = true\nenable_irsa = true")
	for name, c := range map[string]struct {
		before, after checkout
		command, want string
	}{
		"the controller moves": {root("1.6.3", "21.1.0", ""), root("1.7.1", "21.1.0", ""), "plan --base=HEAD", "warning"},
		"an older gap":         {root("1.7.1", "21.1.0", ""), root("1.7.2", "21.1.0", ""), "plan --base=HEAD", "info"},
		"the newest release":   {withIRSA, withIRSA, "check", "info"},
		"IRSA goes":            {withIRSA, root("1.6.3", "21.19.0", ""), "plan --base=HEAD", "warning"},
		"Pod Identity comes":   {withIRSA, root("1.6.3", "21.19.0", "create_pod_identity_association = true"), "plan --base=HEAD", "info"},
		"a trust policy comes": {withIRSA, root("1.6.3", "21.19.0", "iam_role_source_assume_policy_documents = [a.b.json]"), "plan --base=HEAD", ""},
	} {
		t.Run(name, func(t *testing.T) {
			enterChange(t, c.before, c.after)
			got := ""
			for _, f := range ask(t, append(strings.Fields(c.command), "--format=json")...).Findings {
				if f.Code == finding.IAMMissing {
					got += fmt.Sprint(f.Severity)
				}
			}
			wantSame(t, "the grade", c.want, got)
		})
	}
}
