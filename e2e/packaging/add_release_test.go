package packaging_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// The stand-in for make adds a release whose report would run a command, if the workflow let it.
const (
	standInMake = "#!/bin/sh\nprintf '9.9.0\\tnodepools\\n' >>tables/releases.tsv\necho '+ $(touch ran) @someone'\n"
	standInPR   = "#!/bin/sh\nif [ \"$2\" = list ]; then echo \"$OPEN\"; else echo \"$6\"; cat \"$8\"; fi\n"
)

func TestAddReleaseWorkflow(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the workflow runs on Linux")
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(harness.ReadFile(t, harness.Root(".github", "workflows", "add-release.yaml"))), &workflow); err != nil {
		t.Fatal(err)
	}
	for open, want := range map[string]string{"0": "Add Karpenter 9.9.0\n    + $(touch ran) @someone\n", "1": ""} {
		runner := harness.Tree{"make": standInMake, "gh": standInPR}.Write(t)
		checkout := harness.Command{Dir: harness.Tree{"tables/releases.tsv": ""}.Write(t), Env: []string{
			"PATH=" + runner + ":" + os.Getenv("PATH"), "RUNNER_TEMP=" + runner, "GITHUB_OUTPUT=" + runner + "/output", "OPEN=" + open,
		}}
		shell := func(script string) string { return checkout.Run(t, "bash", "-eo", "pipefail", "-c", script).OK(t) }
		shell(`chmod +x "$RUNNER_TEMP"/*; git init -q --bare "$RUNNER_TEMP/origin"; git init -q; git remote add origin "$RUNNER_TEMP/origin"
			git config commit.gpgsign false; git add .; git -c user.name=test -c user.email=test@example.com commit -qm start`)

		var got string
		for _, job := range []string{"generate", "propose"} {
			shell("git reset -q --hard")
			for _, step := range workflow.Jobs[job].Steps {
				if strings.Contains(step.Run, "${{") {
					t.Errorf("a script of %s holds an expression, whose value would become shell code", job)
				}
				if step.Run != "" {
					got = shell(step.Run)
				}
			}
		}
		expectContains(t, harness.ReadFile(t, runner, "output"), "changed=true")
		if pushed := shell("git ls-remote origin add-release") != ""; got != want || pushed != (want != "") {
			t.Errorf("with %s open: pushed is %t, and the pull request is %q, want %q", open, pushed, got, want)
		}
		if _, err := os.Stat(filepath.Join(checkout.Dir, "ran")); err == nil {
			t.Error("the report was run as shell code")
		}
	}
}
