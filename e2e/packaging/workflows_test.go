package packaging_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func exampleWorkflow() string { return harness.Root("examples", "ci", "karpenter.yaml") }

func TestActionlint(t *testing.T) {
	workflows := append(harness.Glob(t, harness.Root(".github", "workflows", "*")), exampleWorkflow())
	if result := (harness.Command{Dir: harness.Root()}).Run(t, "actionlint", workflows...); result.Exit != 0 {
		t.Errorf("%s%s", result.Stdout, result.Stderr)
	}
}

// standInGH serves the archives in $DIST and the listing in $COMMENTS, and prints what it is asked to post.
const standInGH = `#!/bin/sh
case "$1 $2" in
"release download") cp "$DIST/$7" "$DIST/$9" . ;;
"api --paginate") printf %s "$COMMENTS" ;;
*) echo "$4 $5"; cat "${7#body=@}" ;;
esac
`

// runWorkflow runs the example's scripts in a checkout as GitHub would, and returns each one's result by its step's name.
func runWorkflow(t *testing.T, checkout, comments string, env ...string) map[string]harness.Result {
	t.Helper()
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct {
			Steps []struct {
				Name, Run string
				Env       map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(harness.ReadFile(t, exampleWorkflow())), &workflow); err != nil {
		t.Fatal(err)
	}
	runner := harness.Tree{"gh": standInGH, "path": ""}.Write(t)
	if err := os.Chmod(filepath.Join(runner, "gh"), 0o755); err != nil {
		t.Fatal(err)
	}
	results := map[string]harness.Result{}
	for _, step := range workflow.Jobs["review"].Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the script of %s holds an expression, whose value would become shell code", step.Name)
		}
		added := strings.ReplaceAll(harness.ReadFile(t, runner, "path"), "\n", ":")
		command := harness.Command{Dir: checkout, Env: []string{
			"PATH=" + added + runner + ":" + os.Getenv("PATH"), "RUNNER_TEMP=" + runner, "GITHUB_REPOSITORY=example/platform",
			"GITHUB_PATH=" + runner + "/path", "GITHUB_STEP_SUMMARY=" + runner + "/summary",
		}}
		variables := maps.Clone(workflow.Env)
		maps.Copy(variables, step.Env)
		for name, value := range variables {
			command.Env = append(command.Env, name+"="+value)
		}
		command.Env = append(command.Env, env...)
		command.Env = append(command.Env, "COMMENTS="+listComments(t, step.Env["LISTING"], comments))
		if step.Run != "" {
			results[step.Name] = command.Run(t, "bash", "-eo", "pipefail", "-c", step.Run)
		}
	}
	return results
}

// listComments does what gh api --template does with a response.
func listComments(t *testing.T, listing, comments string) string {
	t.Helper()
	var response []map[string]any
	var out strings.Builder
	if err := json.Unmarshal([]byte(comments), &response); err != nil {
		t.Fatal(err)
	}
	if err := template.Must(template.New("listing").Parse(listing+"\n")).Execute(&out, response); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const pinned = `apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec:
  version: "0.37.8"
  legacy: drop
`

// pullRequest returns a checkout in which one text of the alpha example has changed since the commit HEAD~1.
func pullRequest(t *testing.T, before, after string) string {
	t.Helper()
	dir := harness.Tree{"karpenter/pools.yaml": alphaPools(t), "karpenter/pin.yaml": pinned}.Write(t)
	harness.Command{Dir: dir, Stdin: strings.Replace(alphaPools(t), before, after, 1)}.Run(t, "sh", "-ec", `
		commit() { git add . && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm change; }
		git init -q && commit && cat >karpenter/pools.yaml && commit`).OK(t)
	return dir
}

func testExampleWorkflow(t *testing.T, dist string) {
	if runtime.GOOS+runtime.GOARCH != "linuxamd64" {
		t.Skip("the example installs the archive for linux/amd64")
	}
	github := []string{"DIST=" + dist, "RENDER_TAG=" + snapshotTag, "BASE=HEAD~1", "PULL_REQUEST=7"}
	const others = `{"id": 1, "user": {"login": "github-actions[bot]"}, "body": "Coverage"},
		{"id": 2, "user": {"login": "someone"}, "body": "<!-- karpenter-render plan -->"}`
	const ours = `{"id": 3, "user": {"login": "github-actions[bot]"}, "body": "<!-- karpenter-render plan -->\nOld"}`

	first := runWorkflow(t, pullRequest(t, "maxPods: 58", "maxPods: 29"), "["+others+"]", github...)
	for _, result := range first {
		result.OK(t)
	}
	for _, want := range []string{"POST repos/example/platform/issues/7/comments\n<!-- karpenter-render plan -->\n", "web", "maxPods"} {
		expectContains(t, first["Comment"].Stdout, want)
	}
	if old := first["Check"].Stdout; strings.Contains(old, "dead-api-version") {
		t.Errorf("check repeats what the base has:\n%s", old)
	}

	broken := runWorkflow(t, pullRequest(t, "operator: In", "operator: Inn"), "["+others+","+ours+"]", github...)
	if broken["Check"].Exit != 1 || broken["Plan"].Exit != 1 {
		t.Errorf("check exited %d and plan %d on an invalid pool, want 1", broken["Check"].Exit, broken["Plan"].Exit)
	}
	expectContains(t, broken["Check"].Stdout, "::error file=karpenter/pools.yaml")
	expectContains(t, broken["Comment"].OK(t), "PATCH repos/example/platform/issues/comments/3\n")
}
