package inline

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// Any text may be in a Terraform file. None may panic, and an unchanged one has to read back.
func FuzzTerraform(f *testing.F) {
	const resource = "resource \"kubectl_manifest\" \"a\" {\n"
	f.Add(resource + "for_each = {for k, v in fileset(path.module, \"*\") : k => v}\nyaml_body = file(format(\"%s/a\", each.value))\n}\n")
	f.Add("locals {\na = [<<-E\n  apiVersion: karpenter.sh/v1\n  b: ${local.a}\n  E\n]\n}\n" + resource + "yaml_body = local.a[0]\n}\n")
	f.Add("module \"m\" {\nsource = \"./\"\nv = var.v\n}\ndata \"local_file\" \"f\" {}\n" + resource + "yaml_body = data.local_file.f.content\n}\n")
	f.Fuzz(func(t *testing.T, text string) {
		HandEdit(terraform.FindAppliers(map[string]string{"main.tf": text}), finding.Position{File: "pool.yaml"})
		if err := NewWriter(nil).ReadBack("main.tf", []byte(text), []byte(text), source.Heredocs("main.tf", []byte(text))); err != nil {
			t.Error(err)
		}
	})
}
