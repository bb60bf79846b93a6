//go:build unix

package cli_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func runProgram(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testenv.Missing(t, program)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", program, args, err, out)
	}
	return string(out)
}

func TestGitAppliesTheDiffOfAnyFile(t *testing.T) {
	nodes := migrateCase(t, "patches")["base/nodes.yaml"]
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(nodes)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(nodes)
	before := checkout{
		"little/a.yaml": little, "big/a.yaml": big, "two words/a b.yaml": nodes, "größe/a.yaml": nodes,
		"line\n::error::\x1b[0m\"\\/a.yaml": nodes, "sub/a.yaml": nodes,
	}
	want, _ := migrated(t, before)
	for dir, path := range map[string]string{".": ".", "sub": ".."} {
		work := before.write(t)
		runProgram(t, "", "git", "init", "--quiet", work)
		t.Chdir(filepath.Join(work, dir))
		list, _, _ := withoutInput(t, "migrate", path, "--version=1.14.1", dropAlpha, splitClasses, "--check")
		diff, stderr, _ := withoutInput(t, "migrate", path, "--version=1.14.1", dropAlpha, splitClasses, "--diff")
		all := list + diff + stderr
		if strings.Contains(all, "\x1b") || strings.Contains(all, "\n::") || strings.Count(list, "\n") != len(before) {
			t.Errorf("a path is printed raw:\n%q", all)
		}
		if strings.Contains(stderr, "git -C .. apply") != (dir == "sub") {
			t.Errorf("in %s: %s", dir, stderr)
		}
		runProgram(t, diff, "git", "-C", path, "apply")
		got := readCheckout(t, work)
		maps.DeleteFunc(got, func(name, _ string) bool { return strings.HasPrefix(name, ".git/") })
		if !maps.Equal(want, got) {
			t.Errorf("in %s the diff is not what migrate writes:\n%q", dir, want.diff(got))
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestMigrateFailsIfItsOutputIsLost(t *testing.T) {
	work := migrateCase(t, "patches").write(t)
	for _, flag := range []string{"--diff", "--check"} {
		var stderr bytes.Buffer
		args := []string{"migrate", work, "--version=1.14.1", dropAlpha, splitClasses, "--offline", flag}
		if exit := cli.Run(t.Context(), args, cli.Streams{Out: fullDisk{}, Err: &stderr}); exit != 2 {
			t.Errorf("%s: exit %d: %s", flag, exit, &stderr)
		}
	}
}

func TestMigrateQuotesAChartAndItsError(t *testing.T) {
	runProgram(t, "", "helm", "version")
	for _, dir := range []string{"two words;false", "-dash", "line\nbreak's"} {
		t.Chdir(checkout{
			dir + "/Chart.yaml":       "apiVersion: v2\nname: nodes\nversion: 1.0.0\n",
			dir + "/templates/a.yaml": "apiVersion: karpenter.sh/v1beta1\n" + `{{ fail "no\n::warning::\x1b[1m" }}`,
		}.write(t))
		_, stderr, _ := withoutInput(t, "migrate", ".", "--version=1.14.1", dropAlpha, splitClasses)
		if strings.Contains(stderr, "\x1b") || strings.Contains(stderr, "\n::") {
			t.Errorf("raw text:\n%q", stderr)
		}
		_, command, _ := strings.Cut(stderr, "with your values: karpenter-render render ")
		command, _, _ = strings.Cut(command, "\n")
		words := strings.Split(runProgram(t, "", "bash", "-c", `printf '%s\0' `+command), "\x00")
		if filepath.Clean(words[0]) != dir || words[0][0] == '-' || words[1] != "--values" {
			t.Errorf("the shell reads %q as %q", command, words)
		}
	}
}

// stopsHalfway is a context that copies a folder as soon as a file in it has changed. The copy is what a killed run leaves.
type stopsHalfway struct {
	context.Context
	look func()
}

func (s stopsHalfway) Err() error {
	s.look()
	return nil
}

func halfWritten(t *testing.T, before checkout, args ...string) checkout {
	t.Helper()
	work := before.write(t)
	t.Chdir(work)
	var half checkout
	var once sync.Mutex
	ctx := stopsHalfway{context.Background(), func() {
		once.Lock()
		defer once.Unlock()
		now := readCheckout(t, work)
		for name, text := range before {
			if half == nil && now[name] != text {
				half = now
			}
		}
	}}
	if exit := cli.Run(ctx, append(args, "--offline"), cli.Streams{Out: io.Discard, Err: io.Discard}); exit != 0 || half == nil {
		t.Fatalf("exit %d, or nothing was written", exit)
	}
	return half
}

func TestAHalfWrittenTreeIsNeverAllClear(t *testing.T) {
	before := checkout{".gitignore": "karpenter-render*\n"}
	before["pools/a.yaml"], before["templates/a.yaml"], _ = strings.Cut(betaPair("web", "web"), "---\n")
	want, _ := migrated(t, before)
	half := halfWritten(t, before, "migrate", ".", "--version=1.14.1", dropAlpha, splitClasses)
	if strings.Contains(half["pools/a.yaml"]+half["templates/a.yaml"], "maxPods") {
		t.Fatalf("the setting is not in transit:\n%s", before.diff(half))
	}
	work := half.write(t)
	t.Chdir(work)
	for _, args := range []string{"migrate . --check", "migrate . --diff", "migrate pools/a.yaml --check", "check", "check templates"} {
		stdout, stderr, exit := withoutInput(t, append(strings.Fields(args), "--version=1.14.1")...)
		if exit != 1 || !strings.Contains(stdout+stderr, "unfinished-write") {
			t.Errorf("%s: exit %d\n%s%s", args, exit, stdout, stderr)
		}
	}
	for _, args := range []string{"render .", "migrate pools"} {
		stdout, stderr, exit := withoutInput(t, append(strings.Fields(args), "--version=1.14.1")...)
		if exit == 0 || stdout != "" || strings.HasPrefix(args, "render") && !strings.Contains(stderr, journal.Name) {
			t.Errorf("%s: exit %d\n%s%s", args, exit, stdout, stderr)
		}
	}
	if now := readCheckout(t, work); !maps.Equal(half, now) {
		t.Fatalf("something was written:\n%s", half.diff(now))
	}
	t.Chdir("pools")
	if _, stderr, exit := withoutInput(t, "migrate", "..", "--version=1.14.1", dropAlpha, splitClasses); exit != 0 || !maps.Equal(want, readCheckout(t, work)) {
		t.Errorf("exit %d: %s%s", exit, stderr, want.diff(readCheckout(t, work)))
	}
}

func TestAHalfWrittenKustomizationDoesNotRender(t *testing.T) {
	before := checkout{"kustomization.yaml": "resources: [pools/a.yaml, templates/a.yaml]\n"}
	before["pools/a.yaml"], before["templates/a.yaml"], _ = strings.Cut(betaPair("web", "web"), "---\n")
	work := halfWritten(t, before, "migrate", ".", "--version=1.14.1").write(t)
	stdout, stderr, exit := withoutInput(t, "render", work, "--version=1.14.1")
	if exit != 1 || stdout != "" || !strings.Contains(stderr, "error unfinished-write ") {
		t.Errorf("exit %d\n%s%s", exit, stdout, stderr)
	}
}

func TestASecondRenderFinishesAHalfWrittenOutputDir(t *testing.T) {
	before := checkout{"in.yaml": betaPair("web", "web"), "out/ec2nodeclass_web.yaml": "old\n"}
	args := strings.Fields("render in.yaml --version=1.14.1 --crds=never --output-dir=out")
	half := halfWritten(t, before, args...)
	want := readCheckout(t, ".")
	t.Chdir(half.write(t))
	_, stderr, exit := withoutInput(t, args...)
	if got := readCheckout(t, "."); exit != 0 || half["out/"+journal.Name] == "" || !maps.Equal(want, got) {
		t.Errorf("exit %d: %s%s", exit, stderr, want.diff(got))
	}
}

func TestOutputDirIsAllOrNothing(t *testing.T) {
	before := checkout{"in.yaml": betaPair("web", "web"), "out/ec2nodeclass_web.yaml": "old\n", "out/nodepool_web.yaml/file": "in the way\n"}
	work := before.write(t)
	t.Chdir(work)
	args := strings.Fields("render in.yaml --version=1.14.1 --crds=never --output-dir=out")
	if _, stderr, exit := withoutInput(t, args...); exit != 2 || !maps.Equal(before, readCheckout(t, work)) {
		t.Errorf("exit %d: %s%s", exit, stderr, before.diff(readCheckout(t, work)))
	}
	if err := os.RemoveAll("out/nodepool_web.yaml"); err != nil {
		t.Fatal(err)
	}
	_, stderr, exit := withoutInput(t, args...)
	if after := readCheckout(t, "out"); exit != 0 || len(after) != 2 || !strings.Contains(after["ec2nodeclass_web.yaml"], "maxPods: 42") {
		t.Errorf("exit %d: %s%v", exit, stderr, after)
	}
}
