package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestEveryCommandRefusesAnInlinePatchPastALimit(t *testing.T) {
	const header = "apiVersion: karpenter.sh/v1beta1\nkind: NodePool\nmetadata: {name: web}\n"
	t.Chdir(t.TempDir())
	t.Setenv("ARGOCD_APP_PARAMETERS", `[{"name": "version", "string": "1.14.1"}]`)
	for name, text := range map[string]string{
		"pool.yaml":          header + "spec: {template: {spec: {nodeClassRef: {name: web}, requirements: []}}}\n",
		"kustomization.yaml": "resources: [pool.yaml]\npatches:\n- patch: |\n    " + strings.ReplaceAll(header, "\n", "\n    ") + "spec: &a [*a]\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const pin = " . --version 1.14.1"
	for _, command := range []string{"render" + pin, "check" + pin, "migrate" + pin, "plan --base ." + pin, "argocd generate"} {
		stdout, stderr, exit := withoutInput(t, strings.Fields(command)...)
		if exit != 1 || !strings.Contains(stdout+stderr, "error limit-exceeded kustomization.yaml") {
			t.Errorf("%s: exit %d:\n%s%s", command, exit, stdout, stderr)
		}
	}
}
