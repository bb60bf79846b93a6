package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
		Type  string `json:"type"`
	} `json:"user"`
}

// A gitHub is the part of the API that holds the comments of pull request 7. It takes only the token "secret".
type gitHub struct {
	url      string
	comments []comment
	readOnly bool
}

func (g *gitHub) add(login, kind, body string) {
	c := comment{ID: 4_000_000_001 + len(g.comments), Body: body}
	c.User.Login, c.User.Type = login, kind
	g.comments = append(g.comments, c)
}

func startGitHub(t *testing.T) *gitHub {
	g, routes := &gitHub{}, http.NewServeMux()
	body := func(r *http.Request) string {
		var sent comment
		if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
			t.Error(err)
		}
		return sent.Body
	}
	routes.HandleFunc("GET /repos/example/platform/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		_ = json.NewEncoder(w).Encode(append([]comment{}, g.comments[min(len(g.comments), (page-1)*size):min(len(g.comments), page*size)]...))
	})
	routes.HandleFunc("POST /repos/example/platform/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		g.add("github-actions[bot]", "Bot", body(r))
	})
	routes.HandleFunc("PATCH /repos/example/platform/issues/comments/{id}", func(_ http.ResponseWriter, r *http.Request) {
		g.comments[slices.IndexFunc(g.comments, func(c comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })].Body = body(r)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" || r.URL.Path == "/user" || g.readOnly && r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

const commitAll = `git add . && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q --allow-empty -m change`

// pullRequest returns a repository with an example in it, whose last commit is what a script does.
func pullRequest(t *testing.T, example, script string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(harness.Root("examples", example))); err != nil {
		t.Fatal(err)
	}
	harness.Command{Dir: dir}.Run(t, "sh", "-ec", "git init -q && "+commitAll+"\n"+script+"\n"+commitAll).OK(t)
	return dir
}

// review runs the action's last step in a checkout as GitHub would, and returns the run's summary too.
func (g *gitHub) review(t *testing.T, checkout string, inputs map[string]string) (harness.Result, string) {
	t.Helper()
	for _, program := range []string{"curl", "jq", "helm"} {
		harness.Program(t, program)
	}
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(harness.ReadFile(t, harness.Root("action.yml"))), &action); err != nil {
		t.Fatal(err)
	}
	base := strings.TrimSpace(harness.Command{Dir: checkout}.Run(t, "git", "rev-parse", "HEAD~1").OK(t))
	runner := harness.Tree{"summary": "", "event.json": `{"pull_request": {"number": 7, "base": {"sha": "` + base + `"}}}`}.Write(t)
	env := []string{
		"GITHUB_ACTION_PATH=" + harness.Root(), "GITHUB_API_URL=" + g.url, "GITHUB_REPOSITORY=example/platform", "GITHUB_JOB=review",
		"RUNNER_TEMP=" + runner, "GITHUB_EVENT_PATH=" + filepath.Join(runner, "event.json"), "GITHUB_STEP_SUMMARY=" + filepath.Join(runner, "summary"),
		"KARPENTER_RENDER_OFFLINE=true", "no_proxy=127.0.0.1",
	}
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	for name, expression := range step.Env {
		input := regexp.MustCompile(`inputs\.([\w-]+)`).FindStringSubmatch(expression)[1]
		value, isGiven := inputs[input]
		if !isGiven {
			value = map[string]string{"token": "secret", "binary": harness.Binary()}[input]
		}
		if value == "" {
			value = action.Inputs[input].Default
		}
		env = append(env, name+"="+value)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the script %s holds an expression, whose value would become shell code", step.Run)
		}
	}
	result := harness.Command{Dir: checkout, Env: env}.Run(t, "bash", "-eo", "pipefail", "-c", step.Run)
	return result, harness.ReadFile(t, runner, "summary")
}

const newAMI = `sed -i 's/^amiAlias: .*/amiAlias: al2023@v20251007/' clusters/production/nodepools.yaml`

func TestTheActionKeepsOneComment(t *testing.T) {
	t.Parallel()
	g := startGitHub(t)
	g.add("someone", "User", "<!-- karpenter-render plan review -->\nForged")
	for i := range 120 {
		g.add("github-actions[bot]", "Bot", fmt.Sprint("Coverage ", i))
	}
	others := slices.Clone(g.comments)
	wantComment := func(step, text string) {
		t.Helper()
		if len(g.comments) != len(others)+1 || !slices.Equal(g.comments[:len(others)], others) || !strings.Contains(g.comments[len(others)].Body, text) {
			t.Fatalf("after %s, there are %d comments, and the last is:\n%s", step, len(g.comments), g.comments[len(g.comments)-1].Body)
		}
	}

	unrelated := pullRequest(t, "fleet", "echo text >notes.md")
	if result, _ := g.review(t, unrelated, nil); result.Exit != 0 || len(g.comments) != len(others) {
		t.Fatalf("a change that has nothing to do with Karpenter: exit %d, %d comments\n%s", result.Exit, len(g.comments), result.Stderr)
	}

	result, summary := g.review(t, pullRequest(t, "fleet", newAMI), nil)
	result.OK(t)
	wantComment("a new AMI", "**replaced**")
	wantComment("a new AMI", summary)

	result, _ = g.review(t, pullRequest(t, "fleet", `sed -i 's/operator: In/operator: Inn/' charts/nodepools/templates/nodepool.yaml`), nil)
	if result.Exit != 1 || !strings.Contains(result.Stdout, "::error file=charts/nodepools/templates/nodepool.yaml") {
		t.Errorf("an invalid NodePool: exit %d\n%s", result.Exit, result.Stdout)
	}
	wantComment("an invalid NodePool", "invalid-field")

	g.review(t, unrelated, nil)
	wantComment("taking the change back", "no change")

	if result, _ = g.review(t, unrelated, map[string]string{"base": "gone"}); result.Exit != 2 {
		t.Errorf("a base that is not there: exit %d", result.Exit)
	}
	wantComment("a run that broke", "There is no Karpenter plan")
}

func TestTheActionsInputs(t *testing.T) {
	t.Parallel()
	g, checkout := startGitHub(t), pullRequest(t, "fleet", newAMI)
	g.readOnly = true
	result, summary := g.review(t, checkout, nil)
	if result.Exit != 0 || !strings.Contains(result.Stdout, "::warning::") || !strings.Contains(summary, "**replaced**") {
		t.Errorf("on a fork: exit %d\n%s%s", result.Exit, result.Stdout, summary)
	}
	g.readOnly = false
	if result, _ = g.review(t, checkout, map[string]string{"strict": "true", "comment": "false"}); result.Exit != 1 || len(g.comments) > 0 {
		t.Errorf("strict, with no comment: exit %d, %d comments", result.Exit, len(g.comments))
	}
	if result, summary = g.review(t, checkout, map[string]string{"strict": "true", "args": "--cluster\ndev\n"}); result.Exit != 0 || strings.Contains(summary, "replaced") {
		t.Errorf("another cluster: exit %d\n%s", result.Exit, summary)
	}
}

func TestReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	readme := harness.ReadFile(t, harness.Root("README.md"))
	diffs := regexp.MustCompile("(?s)```diff\n(.*?)```").FindAllStringSubmatch(readme, -1)
	if len(diffs) != 2 {
		t.Fatalf("the README has %d diffs, want the render's and the pull request's", len(diffs))
	}
	// wantExcerpt finds a side of a diff in a text, line by line and in order.
	wantExcerpt := func(diff, marks, text string) {
		t.Helper()
		lines := strings.Split(text, "\n")
		for line := range strings.Lines(diff) {
			if strings.Contains(marks, line[:1]) {
				i := slices.Index(lines, strings.TrimSuffix(line[1:], "\n"))
				if i < 0 {
					t.Fatalf("%q is not in:\n%s", line, text)
				}
				lines = lines[i+1:]
			}
		}
	}
	rendered := harness.Command{Dir: harness.Root()}.Product(t, "render", "examples/alpha", "--version", "1.14.1", "--crds", "never").OK(t)
	wantExcerpt(diffs[0][1], "- ", harness.ReadFile(t, harness.Root("examples", "alpha", "pools.yaml")))
	wantExcerpt(diffs[0][1], "+ ", rendered)

	const values = "clusters/production/nodepools.yaml"
	g, checkout := startGitHub(t), pullRequest(t, "fleet", newAMI)
	wantExcerpt(diffs[1][1], "- ", harness.ReadFile(t, harness.Root("examples", "fleet", values)))
	wantExcerpt(diffs[1][1], "+ ", harness.ReadFile(t, checkout, values))
	_, summary := g.review(t, checkout, map[string]string{"base": "HEAD~1"})
	var quoted strings.Builder
	for line := range strings.Lines(summary) {
		quoted.WriteString(strings.Replace("> "+line, "> \n", ">\n", 1))
	}
	if !strings.Contains(readme, quoted.String()) {
		t.Errorf("the README lacks the comment:\n%s", quoted.String())
	}
}

func TestEveryRepositoryExampleIsClean(t *testing.T) {
	t.Parallel()
	harness.Program(t, "helm")
	for example, clusters := range map[string]string{"fleet": "3 clusters", "flux": "2 clusters", "terraform": "2 clusters"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			if err := os.CopyFS(filepath.Join(root, "examples", example), os.DirFS(harness.Root("examples", example))); err != nil {
				t.Fatal(err)
			}
			shell := harness.Command{Dir: root, Env: []string{"PATH=" + filepath.Dir(harness.Binary()) + string(filepath.ListSeparator) + os.Getenv("PATH")}}
			headline, _, _ := strings.Cut(shell.Product(t, "check", "--strict").OK(t), "\n")
			if !strings.HasSuffix(headline, " in "+clusters) {
				t.Errorf("check says %q, want %s", headline, clusters)
			}
			page := harness.ReadFile(t, harness.Root("examples", example, "README.md"))
			script := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(page)[1]
			if out := shell.Run(t, "bash", "-ec", "git init -q && "+commitAll+"\n"+script).OK(t); !strings.Contains(out, "nodes are replaced in") {
				t.Errorf("its README's change replaces no node:\n%s", out)
			}
		})
	}
}
