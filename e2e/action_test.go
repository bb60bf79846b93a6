package e2e_test

import (
	"encoding/json"
	"errors"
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

// pullRequest returns a repository with examples/fleet in it, whose last commit is what a script does.
func pullRequest(t *testing.T, script string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(harness.Root("examples", "fleet"))); err != nil {
		t.Fatal(err)
	}
	harness.Command{Dir: dir}.Run(t, "sh", "-ec", "git init -q && "+commitAll+"\n"+script+"\n"+commitAll).OK(t)
	return dir
}

// review runs the action on a pull request that is the checkout's last commit.
func (g *gitHub) review(t *testing.T, checkout string, inputs map[string]string) (harness.Result, string) {
	t.Helper()
	return g.run(t, checkout, eventOf(t, checkout, "HEAD~1", "HEAD"), inputs)
}

// eventOf describes a pull request into the branch develop.
func eventOf(t *testing.T, repository, base, head string) string {
	t.Helper()
	commits := strings.Fields(harness.Command{Dir: repository}.Run(t, "git", "rev-parse", base, head).OK(t))
	return fmt.Sprintf(`{"pull_request": {"number": 7, "base": {"ref": "develop", "sha": %q}, "head": {"sha": %q}}}`, commits[0], commits[1])
}

// run runs the action's scripts in a checkout as GitHub would, and returns the run's summary too.
func (g *gitHub) run(t *testing.T, checkout, event string, inputs map[string]string) (harness.Result, string) {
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
	runner := harness.Tree{"summary": "", "event.json": event}.Write(t)
	env := []string{
		"GITHUB_ACTION_PATH=" + harness.Root(), "GITHUB_API_URL=" + g.url, "GITHUB_REPOSITORY=example/platform", "GITHUB_JOB=review",
		"RUNNER_TEMP=" + runner, "GITHUB_EVENT_PATH=" + filepath.Join(runner, "event.json"), "GITHUB_STEP_SUMMARY=" + filepath.Join(runner, "summary"),
		"KARPENTER_RENDER_OFFLINE=true", "no_proxy=127.0.0.1",
	}
	if binary, isGiven := inputs["binary"]; isGiven && binary == "" {
		build := action.Runs.Steps[len(action.Runs.Steps)-2]
		harness.Command{Dir: checkout, Env: append(slices.Clone(env), "CGO_ENABLED="+build.Env["CGO_ENABLED"])}.Run(t, "bash", "-ec", build.Run).OK(t)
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
	// A comment belongs to the job's folder, so all the pull requests are checked out in one.
	workspace := filepath.Join(t.TempDir(), "platform")
	checkout := func(script string) string {
		t.Helper()
		if err := errors.Join(os.RemoveAll(workspace), os.Rename(pullRequest(t, script), workspace)); err != nil {
			t.Fatal(err)
		}
		return workspace
	}
	g.review(t, checkout(newAMI), nil)
	marker, _, _ := strings.Cut(g.comments[0].Body, "\n")
	g.comments = nil
	g.add("someone", "User", marker+"\nForged")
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

	const unrelated = "echo text >notes.md"
	if result, _ := g.review(t, checkout(unrelated), nil); result.Exit != 0 || len(g.comments) != len(others) {
		t.Fatalf("a change that has nothing to do with Karpenter: exit %d, %d comments\n%s", result.Exit, len(g.comments), result.Stderr)
	}

	result, summary := g.review(t, checkout(newAMI), nil)
	result.OK(t)
	wantComment("a new AMI", "**replaced**")
	wantComment("a new AMI", summary)

	result, _ = g.review(t, checkout(`sed -i 's/operator: In/operator: Inn/' charts/nodepools/templates/nodepool.yaml`), nil)
	if result.Exit != 1 || !strings.Contains(result.Stdout, "::error file=charts/nodepools/templates/nodepool.yaml") {
		t.Errorf("an invalid NodePool: exit %d\n%s", result.Exit, result.Stdout)
	}
	wantComment("an invalid NodePool", "invalid-field")

	g.review(t, checkout(unrelated), nil)
	wantComment("taking the change back", "no change")

	if result, _ = g.review(t, workspace, map[string]string{"base": "gone"}); result.Exit != 2 {
		t.Errorf("a base that is not there: exit %d", result.Exit)
	}
	wantComment("a run that broke", "There is no Karpenter plan")

	if g.review(t, checkout(newAMI), map[string]string{"args": "--cluster=production"}); len(g.comments) != len(others)+2 {
		t.Error("another job of a matrix has no comment of its own")
	}
}

// Each checkout is of a pull request that changes production's AMI. Its base branch has moved twice since, and the apps track it.
func TestTheActionFindsTheBase(t *testing.T) {
	t.Parallel()
	origin := pullRequest(t, `git checkout -q -b develop && sed -Ei 's/(evision: )(HEAD|main)/\1develop/' applicationset.yaml`)
	harness.Command{Dir: origin}.Run(t, "sh", "-ec", strings.Join([]string{
		`grep -q develop applicationset.yaml; git config user.name test && git config user.email test@example.com`,
		`git checkout -q -b change`, newAMI, commitAll,
		`git checkout -q develop && echo 'amiAlias: al2023@v20251007' >clusters/dev/nodepools.yaml`, commitAll,
		`git checkout -q -b merged && git -c commit.gpgsign=false merge -q --no-edit change`,
		`git checkout -q develop`, commitAll, `git checkout -q -b default change~1`,
	}, "\n")).OK(t)
	event := eventOf(t, origin, "develop~1", "change")
	start := harness.Command{Dir: origin}.Run(t, "git", "rev-parse", "develop~1").OK(t)
	const planned = "replaced in 1 NodePool and kept in 2"
	for name, c := range map[string]struct{ clone, base, want string }{
		"the merge":                       {"--branch=merged", "", planned},
		"the merge, shallow":              {"--branch=merged --depth=1", "", planned},
		"a branch by name, shallow":       {"--branch=merged --depth=1", "origin/develop", planned},
		"a commit":                        {"--branch=merged", strings.TrimSpace(start), planned},
		"the head":                        {"--branch=change", "", planned},
		"the head, shallow":               {"--branch=change --depth=1", "", "fetch-depth: 0"},
		"the base, as for a target event": {"--branch=develop", "", "does not hold the pull request"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clone := harness.Command{Dir: t.TempDir(), Env: []string{"ORIGIN=file://" + origin}}
			clone.Run(t, "sh", "-ec", `git clone -q `+c.clone+` "$ORIGIN" . && git checkout -q --detach`).OK(t)
			refs := clone.Run(t, "git", "show-ref").OK(t)
			result, summary := startGitHub(t).run(t, clone.Dir, event, map[string]string{"base": c.base})
			if !strings.Contains(summary, c.want) || (result.Exit == 0) != (c.want == planned) {
				t.Errorf("exit %d, want %q:\n%s%s", result.Exit, c.want, summary, result.Stderr)
			}
			if after := clone.Run(t, "git", "show-ref").OK(t); after != refs {
				t.Errorf("the refs have changed:\n%s", after)
			}
		})
	}
}

func TestTheActionsInputs(t *testing.T) {
	t.Parallel()
	g, checkout := startGitHub(t), pullRequest(t, newAMI)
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
