package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func plantTree(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
			t.Fatal(err)
		}
	}
}

func wantWalked(t *testing.T, w Options, paths []string, want ...string) {
	t.Helper()
	files, findings, err := Open(t.Context(), paths, w).Files()
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	var got []string
	for _, file := range files {
		got = append(got, file.Path)
		if saved, _ := os.ReadFile(file.Path); string(saved) != string(file.Data) {
			t.Errorf("%s does not have its saved bytes", file.Path)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("walking %v (-want +got):\n%s", paths, diff)
	}
}

func TestWalkHonoursIgnoreRules(t *testing.T) {
	const k = "karpenter"
	plantTree(t, map[string]string{
		".git/info/exclude": "private.yaml\n", ".git/config": k, "private.yaml": k,
		".gitignore": "# built\r\n*.bak\r\n/out/\r\n!keep.bak\r\napps/**/gen\r\n",
		"a.yaml":     k, "a.bak": k, "keep.bak": k, "out/a.yaml": k,
		"apps/out/a.yaml": k, "apps/x/gen/a.yaml": k, "apps/b.bak": k,
		"only/.gitignore": "*\n!*/\n!*.yaml\n", "only/deep/a.yaml": k, "only/deep/a.txt": k,
		"module/.git": "gitdir: elsewhere", "module/c.bak": k,
	})
	wantWalked(t, Options{}, []string{"."}, "a.yaml", "apps/out/a.yaml", "keep.bak", "module/c.bak", "only/deep/a.yaml")
	wantWalked(t, Options{}, []string{"apps", "./apps/out"}, "apps/out/a.yaml")
	wantWalked(t, Options{}, []string{"out", "a.bak"}, "a.bak", "out/a.yaml")
}

func TestWalkKeepsTextThatMatters(t *testing.T) {
	plantTree(t, map[string]string{
		"tree/binary": "karpenter\x00", "tree/other.yaml": "kind: Service", "tree/empty": "",
		"tree/wide.yaml":    "\xff\xfek\x00a\x00r\x00p\x00e\x00n\x00t\x00e\x00r\x00",
		"tree/long.txt":     strings.Repeat("x", window-4) + "karpenter",
		"outside/pool.yaml": "karpenter",
		"tree/notes":        "resources: []",
	})
	for link, target := range map[string]string{"out": "outside", "tree/twin": "wide.yaml", "tree/loop": "."} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	var looked atomic.Int32
	wantWalked(t, Options{Progress: func() { looked.Add(1) }}, []string{"tree"}, "tree/long.txt", "tree/wide.yaml")
	if looked.Load() != 6 {
		t.Errorf("progress counted %d files, want 6", looked.Load())
	}
	wantWalked(t, Options{}, []string{"out"}, "outside/pool.yaml")
	byName := Options{Keep: func(path string, _ []byte) bool { return filepath.Base(path) == "notes" }}
	wantWalked(t, byName, []string{"."}, "tree/notes")
}

func TestWalkRefusesAMissingPath(t *testing.T) {
	plantTree(t, nil)
	if _, _, err := Open(t.Context(), []string{"absent"}, Options{}).Files(); err == nil || !strings.Contains(err.Error(), "reading absent") {
		t.Errorf("got %v, want an error that names the path", err)
	}
}

func TestWalkPassesOverBinariesWithAManifestsName(t *testing.T) {
	plantTree(t, map[string]string{
		"karpenter/secrets.yaml": "\x00GITCRYPT\x00\x8f\x12", "karpenter/._pool.yaml": "\x00\x05\x16\x07\x00\x02", "karpenter/pool.yaml": "a: 1",
	})
	wantWalked(t, Options{Keep: func(string, []byte) bool { return true }}, []string{"."}, "karpenter/pool.yaml")
}

// Permissions do not stop root, so this gives the error of opening the file.
func TestAnUnreadableFileIsAnErrorIfItMayHoldManifests(t *testing.T) {
	for e, want := range map[entry]finding.Severity{
		{path: "pool.YML"}: finding.Error, {path: "main.tf"}: finding.Error, {path: "Kustomization"}: finding.Error,
		{path: "pool.saved", named: true}: finding.Error, {path: "server.key"}: finding.Warning,
	} {
		got := e.unread(&fs.PathError{Op: "open", Path: e.path, Err: fs.ErrPermission})
		if got.Severity != want || got.File != e.path || !strings.Contains(got.Message, "permission denied") {
			t.Errorf("%s: got %v, want severity %s", e.path, got, want)
		}
	}
}

func TestTheAliasesOfHeredocsAndTemplatesCountTogether(t *testing.T) {
	// Each document is within the limits, with 50,000 values from aliases.
	document := "  apiVersion: karpenter.sh/v1\n  name: ${var.name}\n  a: &a [" + strings.Repeat("1, ", 1000) + "]\n  b: [" +
		strings.Repeat("*a, ", 50) + "]\n  # " + strings.Repeat("x", 5000) + "\n"
	for _, c := range []struct{ file, before, each, after string }{
		{"main.tf", "all = [", "<<-E\n" + document + "  E\n,", "]\n"},
		{"main.tf", "all = [", "<<-E\n  %{ if a }\n" + document + "  %{ endif }\n  E\n,", "]\n"},
		{"main.tf", "all = [", "<<-E\n" + document + "  {{ end }}\n  E\n,", "]\n"},
		{"pools.yaml", "", document + "  {{ end }}\n---\n", ""},
	} {
		for count, isRefused := range map[int]bool{2: false, 21: true} {
			plantTree(t, map[string]string{c.file: c.before + strings.Repeat(c.each, count) + c.after})
			files, findings, err := Open(t.Context(), []string{"."}, Options{}).Files()
			refused := len(files) == 0 && len(findings) == 1 && findings[0].Code == finding.LimitExceeded
			if err != nil || refused != isRefused {
				t.Errorf("%d in %s give %d files, %v and:\n%s", count, c.file, len(files), err, findings)
			}
		}
	}
}
