package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestOnlyANewPolicyGapWarns(t *testing.T) {
	const root = `module "m" {
  source  = "terraform-aws-modules/eks/aws//modules/karpenter"
  version = %q
}
resource "helm_release" "k" {
  name       = "karpenter"
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  version    = %q
}
`
	for change, want := range map[string]finding.Severity{
		"21.18.0 1.11.3 21.18.0 1.12.1": finding.Warning,
		"21.19.0 1.12.1 21.18.0 1.12.1": finding.Warning,
		"21.18.0 1.12.0 21.18.0 1.12.1": finding.Info,
		"21.18.0 1.11.3 21.19.0 1.12.1": "",
	} {
		t.Chdir(t.TempDir())
		versions := strings.Fields(change)
		write(t, "base/main.tf", fmt.Sprintf(root, versions[0], versions[1]))
		write(t, "head/main.tf", fmt.Sprintf(root, versions[2], versions[3]))
		var got finding.Severity
		planned := planOf(t, "head", "--base", "base", "--crd-source=")
		for _, f := range planned.Findings {
			if f.Code == finding.IAMMissing && strings.Contains(f.Message, "ec2:DescribeInstanceStatus") {
				got += f.Severity
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q\n%s", change, got, want, planned.Findings)
		}
	}
}
