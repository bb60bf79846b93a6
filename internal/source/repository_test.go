package source

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func poolNamed(name string) string { return strings.Replace(pool, "web", name, 1) }

func git(t *testing.T, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	if out, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func places(findings finding.List) (all []string) {
	for _, f := range findings {
		all = append(all, string(f.Code)+" "+f.File)
	}
	return all
}

func TestEveryCommandSkipsWhatGitIgnoresAndDoesNotTrack(t *testing.T) {
	for name, index := range map[string][]string{"version 2": {"--index-version=2"}, "version 4": {"--index-version=4"}} {
		t.Run(name, func(t *testing.T) {
			enter(t, map[string]string{
				".gitignore": "out/\nvendor/\nlogs/\n*.gen.yaml\n", "a.yaml": poolNamed("a"), "logs/run.txt": "karpenter",
				"out/stale.yaml": poolNamed("stale"), "new.gen.yaml": poolNamed("new"), "old.gen.yaml": poolNamed("old"),
				"vendor/deep/kept.yaml": poolNamed("kept"), "vendor/deep/loose.yaml": poolNamed("loose"),
			})
			git(t, "init", "-q")
			git(t, "add", "-f", "old.gen.yaml", "vendor/deep/kept.yaml")
			git(t, append([]string{"update-index"}, index...)...)
			wantWalked(t, Options{}, []string{"."}, "a.yaml", "old.gen.yaml", "vendor/deep/kept.yaml")
			objects, findings := read(t, Options{}, ".")
			want := []string{"a old kept", "git-ignored new.gen.yaml", "git-ignored out/stale.yaml", "git-ignored vendor/deep/loose.yaml"}
			if diff := cmp.Diff(want, append([]string{summary(objects)}, places(findings)...)); diff != "" {
				t.Error(diff)
			}
			objects, findings = read(t, Options{}, ".", "out", "new.gen.yaml", "vendor/deep/loose.yaml")
			if got := summary(objects); got != "a old kept stale new loose" || len(findings) > 0 {
				t.Errorf("naming them gives %q and:\n%s", got, findings)
			}
			if objects, _ := read(t, Options{Committed: true}, "."); len(objects) != 6 {
				t.Errorf("an export of a commit gives %q", summary(objects))
			}
		})
	}
}

// A committed file that is skipped would have its objects pruned.
func TestACommittedFileIsReadWhateverTheIndexIsLike(t *testing.T) {
	for name, commands := range map[string][]string{
		"SHA-256":           {"init -q --object-format=sha256", "add -f a.yaml"},
		"split":             {"init -q", "add -f a.yaml", "update-index --split-index"},
		"no checksum":       {"init -q", "-c index.skipHash=true add -f a.yaml"},
		"in another folder": {"init -q --separate-git-dir=.store", "add -f a.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, map[string]string{".gitignore": "*.yaml\n", "a.yaml": pool})
			for _, command := range commands {
				git(t, strings.Fields(command)...)
			}
			if objects, findings := read(t, Options{}, "."); summary(objects) != "web" {
				t.Errorf("got %q and:\n%s", summary(objects), findings)
			}
		})
	}
}

func TestAFluxKustomizationIsAPlainManifest(t *testing.T) {
	enter(t, map[string]string{
		"flux/kustomization.yaml": fluxKustomization, "flux/pool.yaml": pool,
		"typo/kustomization.yaml": "apiVersion: kustomize.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n",
	})
	for path, want := range map[string]string{"flux": "karpenter web", "flux/kustomization.yaml": "karpenter"} {
		if objects, findings := read(t, Options{}, path); summary(objects) != want || len(findings) > 0 {
			t.Errorf("%s: got %q, want %q\n%s", path, summary(objects), want, findings)
		}
	}
	if _, findings := read(t, Options{}, "typo"); !findings.Failed() {
		t.Error("a kustomization with a wrong apiVersion was not refused")
	}
}

func TestTheWalkFollowsOrReportsEachLinkThatARenderFollows(t *testing.T) {
	enter(t, map[string]string{
		"repo/.git/HEAD": "", "repo/shared/a.yaml": poolNamed("a"), "repo/b.yaml": poolNamed("b"), "far/c.yaml": poolNamed("c"),
		"repo/app/a": "-> ../shared", "repo/app/again": "-> ../shared", "repo/app/b.yaml": "-> ../b.yaml", "repo/app/c": "-> ../../far",
		"repo/app/loop": "-> .", "repo/app/notes": "-> ../../far/c.yaml",
	})
	t.Chdir("repo")
	if objects, _ := read(t, Options{}, "app"); summary(objects) != "a b c" {
		t.Errorf("the render has %q", summary(objects))
	}
	files, findings, err := Open(t.Context(), []string{"app"}, Options{}).Files()
	if err != nil {
		t.Fatal(err)
	}
	got := places(findings)
	for _, f := range files {
		got = append(got, f.Path)
	}
	if diff := cmp.Diff([]string{"unreadable-document app/c", "b.yaml", "shared/a.yaml"}, got); diff != "" {
		t.Error(diff)
	}
	wantWalked(t, Options{}, []string{"app", "../far"}, "../far/c.yaml", "b.yaml", "shared/a.yaml")
}

func TestARenamedObjectIsPlacedInItsOwnFile(t *testing.T) {
	const rename = "patches:\n- target: {name: a}\n  patch: '- {op: replace, path: /metadata, value: {name: prod-2}}'\n"
	weight := func(name string) string {
		return strings.Replace(poolNamed(name), "weight: 1\n  limits: {cpu: 1}", "weight: 2", 1)
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  map[string]string
	}{
		"a name inside the prefix": {
			map[string]string{"kustomization.yaml": "namePrefix: prod-\nresources: [p.yaml]\n", "p.yaml": poolNamed("prod") + "---\n" + poolNamed("a")},
			map[string]string{"prod-prod": "p.yaml:6", "prod-a": "p.yaml:14"},
		},
		"another's name": {
			map[string]string{"kustomization.yaml": "namePrefix: x-\nresources: [p.yaml]\n", "p.yaml": poolNamed("x-a") + "---\n" + poolNamed("a")},
			map[string]string{"x-x-a": "p.yaml:6", "x-a": "p.yaml:14"},
		},
		"one name in two bases, and a patch": {
			map[string]string{
				"kustomization.yaml":   "resources: [a, b]\n",
				"a/kustomization.yaml": "nameSuffix: -a\nresources: [p.yaml]\npatches: [{path: w.yaml}]\n", "a/p.yaml": pool, "a/w.yaml": weight("web"),
				"b/kustomization.yaml": "nameSuffix: -b\nresources: [p.yaml]\n", "b/p.yaml": pool,
			},
			map[string]string{"web-a": "a/w.yaml:6", "web-b": "b/p.yaml:6"},
		},
		"renamed by a patch": {
			map[string]string{"kustomization.yaml": "resources: [p.yaml]\n" + rename, "p.yaml": poolNamed("prod") + "---\n" + poolNamed("a")},
			map[string]string{"prod": "p.yaml:6", "prod-2": "p.yaml:14"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.files)
			objects, findings := read(t, Options{}, ".")
			got := map[string]string{}
			for _, o := range objects {
				got[o.Name()] = o.Root.At("spec.weight").Place()
				if len(o.Root.Entries()) != 4 {
					t.Errorf("%s has gained a field", o.Name())
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff, findings)
			}
		})
	}
}

func TestWithBuildsChangedFilesWithoutWritingThem(t *testing.T) {
	enter(t, map[string]string{"kustomization.yaml": "resources: [old.yaml]\n", "old.yaml": poolNamed("old")})
	before := Open(t.Context(), []string{"."}, Options{})
	after := before.With(map[string][]byte{
		"kustomization.yaml": []byte("resources: [new.yaml]\n"), "new.yaml": []byte(poolNamed("new")), "old.yaml": nil,
	})
	for want, w := range map[string]*Workspace{"old": before, "new": after} {
		built, err := w.Build(t.Context(), Spec{Path: "."})
		files, _, _ := w.Files()
		if err != nil || summary(built.Objects) != want || len(files) != 2 || !w.Kustomized(want+".yaml") {
			t.Errorf("got %q in %d files, want %q: %v\n%s", summary(built.Objects), len(files), want, err, built.Findings)
		}
	}
}

func TestARenderSaysWhatGitIgnores(t *testing.T) {
	golden, err := filepath.Abs("testdata/ignored/findings.txt")
	if err != nil {
		t.Fatal(err)
	}
	enter(t, map[string]string{".gitignore": "out/\n", "out/kustomization.yaml": "resources: [pool.yaml]\n", "out/pool.yaml": pool})
	_, findings := read(t, Options{}, ".")
	testenv.Golden(t, golden, []byte(findings.String()))
}

func TestARefHasItsCommittedFilesThatGitIgnores(t *testing.T) {
	enter(t, map[string]string{".gitignore": "*.yaml\n", "a.yaml": pool})
	git(t, "init", "-q")
	git(t, "add", "-f", ".")
	git(t, "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgSign=false", "commit", "-qm", "Add a NodePool")
	base, err := Open(t.Context(), []string{"."}, Options{}).AtRef(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	if objects, findings, err := base.Workspace.Objects(t.Context()); summary(objects) != "web" {
		t.Errorf("got %q and %v:\n%s", summary(objects), err, findings)
	}
}

func TestAnIgnoredNodePoolIsAnErrorUnlessAnotherFileDefinesIt(t *testing.T) {
	for stale, want := range map[string]finding.Severity{"a": finding.Info, "b": finding.Error} {
		enter(t, map[string]string{".gitignore": "out/\n", "a.yaml": poolNamed("a"), "out/all.yaml": poolNamed(stale)})
		git(t, "init", "-q")
		if _, findings := read(t, Options{}, "."); len(findings) != 1 || findings[0].Severity != want {
			t.Errorf("with %s in the ignored folder, want one %s:\n%s", stale, want, findings)
		}
	}
}
