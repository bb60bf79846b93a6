package cli_test

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// These accept what the tests' files would do to a live cluster.
const (
	dropAlpha    = "--legacy=drop"
	splitClasses = "--shared-kubelet=split"
)

// A checkout is the text of a folder's files, by path.
type checkout map[string]string

func readCheckout(t *testing.T, dir string) checkout {
	t.Helper()
	files := checkout{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (c checkout) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range c {
		name = filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (c checkout) diff(after checkout) string {
	all := maps.Clone(c)
	maps.Copy(all, after)
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		text.WriteString(udiff.Unified(name, name, c[name], after[name]))
	}
	return text.String()
}

func migrateCase(t *testing.T, name string) checkout {
	return readCheckout(t, filepath.Join("testdata", "migrate", name, "input"))
}

func specsOf(objects []*manifest.Object) map[string]any {
	specs := map[string]any{}
	for _, o := range objects {
		if karpenter.IsKarpenter(o) {
			specs[o.APIVersion()+" "+o.Resource().String()] = o.Root.Get("spec").Data()
		}
	}
	return specs
}

// buildsTheSame checks that each kustomization that could be rendered now builds to the same specs.
// It returns how many there were.
func buildsTheSame(t *testing.T, before checkout, migrated string, flags []string) int {
	t.Helper()
	old, compared := before.write(t), 0
	for name, text := range before {
		if !kustomize.IsKustomization(name) || strings.Contains(text, "kind: Component") {
			continue
		}
		dir := path.Dir(name)
		rendered, _, exit := withoutInput(t, append([]string{"render", filepath.Join(old, dir), "--crds=never", "--validate=false"}, flags...)...)
		if exit != 0 {
			continue
		}
		built, err := kustomize.Kustomization(filepath.Join(migrated, dir), kustomize.Options{Unrestricted: true, Offline: true})
		if err != nil {
			t.Fatalf("%s: %v", dir, err)
		}
		if diff := gocmp.Diff(specsOf(manifest.Parse("", []byte(rendered)).Objects), specsOf(built)); diff != "" {
			t.Errorf("%s does not build to what it rendered to:\n%s", dir, diff)
		}
		compared++
	}
	return compared
}

var (
	yamlComment = regexp.MustCompile(`(?:^|\s)(#.*\S)`)
	yamlKey     = regexp.MustCompile(`^[\s-]*([\w./-]+):`)
)

// A comment is a YAML comment, and the key on its line or on the next line that has one.
type comment struct{ text, key string }

func commentsIn(text string) []comment {
	var comments []comment
	keyed := 0
	for line := range strings.Lines(text) {
		if match := yamlComment.FindStringSubmatch(line); match != nil {
			comments = append(comments, comment{text: match[1]})
		}
		if match := yamlKey.FindStringSubmatch(line); match != nil {
			for ; keyed < len(comments); keyed++ {
				comments[keyed].key = strings.Replace(match[1], "kubeletConfiguration", "kubelet", 1)
			}
		}
	}
	return comments
}

// lostComments returns those that are neither in their own file, nor newly on the same field in another.
func lostComments(before, after checkout) []string {
	gained := map[comment]bool{}
	for name, text := range after {
		for _, c := range commentsIn(text) {
			if strings.Count(text, c.text) > strings.Count(before[name], c.text) {
				gained[c] = true
			}
		}
	}
	var lost []string
	for name, text := range before {
		for _, c := range commentsIn(text) {
			if !strings.Contains(after[name], c.text) && !gained[c] {
				lost = append(lost, name+": "+c.text)
			}
		}
	}
	return lost
}

func keepsComments(t *testing.T, before, after checkout) {
	t.Helper()
	for _, lost := range lostComments(before, after) {
		t.Errorf("this comment is lost, or is on another field of another file: %s", lost)
	}
}

func TestACommentMayOnlyMoveWithItsField(t *testing.T) {
	before := checkout{"pool.yaml": "maxPods: 20 # small\n", "class.yaml": "role: nodes\n"}
	for class, want := range map[string]int{"maxPods: 20 # small\n": 0, "role: nodes # small\n": 1, "maxPods: 20\n": 1} {
		if lost := lostComments(before, checkout{"pool.yaml": "", "class.yaml": class}); len(lost) != want {
			t.Errorf("with %q these are lost: %q, want %d", class, lost, want)
		}
	}
}

// Each folder of testdata/migrate is a case: the arguments, the input, and the golden findings and changes.
func TestMigrateCases(t *testing.T) {
	cases, err := filepath.Glob(filepath.Join("testdata", "migrate", "*"))
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, dir := range cases {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			dir, _ = filepath.Abs(dir)
			args := strings.Fields(readCheckout(t, dir)["args"])
			before := readCheckout(t, filepath.Join(dir, "input"))
			work := before.write(t)
			t.Chdir(work)

			_, stderr, exit := withoutInput(t, append([]string{"migrate"}, args...)...)
			after := readCheckout(t, work)
			resolved, _ := filepath.EvalSymlinks(work)
			testenv.Golden(t, filepath.Join(dir, "findings.txt"), []byte(strings.ReplaceAll(stderr, resolved, ".")))
			if failed := strings.HasPrefix(stderr, "error "); failed || exit != 0 {
				if !failed || exit != 1 || !maps.Equal(before, after) {
					t.Errorf("exit %d, with these changes:\n%s", exit, before.diff(after))
				}
				return
			}
			testenv.Golden(t, filepath.Join(dir, "want.diff"), []byte(before.diff(after)))
			keepsComments(t, before, after)
			kustomized := slices.ContainsFunc(slices.Collect(maps.Keys(before)), kustomize.IsKustomization)
			if buildsTheSame(t, before, work, args[:len(args)-1]) == 0 && kustomized {
				t.Error("no kustomization was compared")
			}
			if stdout, stderr, exit := withoutInput(t, append([]string{"migrate", "--check"}, args...)...); exit != 0 {
				t.Errorf("a second run changes files again:\n%s%s", stdout, stderr)
			}
		})
	}
}

func TestMigratedOverlaysKeepTheirOwnValues(t *testing.T) {
	for version, api := range map[string]string{"1.14.1": "v1", "0.32.10": "v1beta1"} {
		work := migrateCase(t, "patches").write(t)
		if _, stderr, exit := withoutInput(t, "migrate", work, "--version", version, dropAlpha); exit != 0 {
			t.Fatal(stderr)
		}
		for _, c := range []struct{ overlay, kind, field, want string }{
			{"live", "EC2NodeClass", "spec.subnetSelectorTerms", `[{"tags":{"tier":"live"}}]`},
			{"live", "NodePool", "spec.disruption.consolidationPolicy", `"WhenEmpty"`},
			{"live", "NodePool", "spec.disruption.consolidateAfter", `"300s"`},
			{"trial", "NodePool", "spec.template.spec.requirements.0.values", `["eu-north-1a","eu-north-1b"]`},
			{"trial", "EC2NodeClass", "spec.subnetSelectorTerms", `[{"tags":{"tier":"sandbox"}}]`},
		} {
			built, err := kustomize.Kustomization(filepath.Join(work, c.overlay), kustomize.Options{Offline: true})
			if err != nil {
				t.Fatal(err)
			}
			o := built[slices.IndexFunc(built, func(o *manifest.Object) bool { return o.Kind() == c.kind })]
			if got, _ := o.Root.At(c.field).MarshalJSON(); string(got) != c.want || o.Version() != api {
				t.Errorf("%s: %s of %s %s is %s, want %s", version, c.field, c.overlay, o.APIVersion(), got, c.want)
			}
		}
	}
}

func TestMigrateThroughEveryRequiredVersion(t *testing.T) {
	for _, name := range []string{"patches", "three-deep", "inline-provider", "replacements"} {
		before := migrateCase(t, name)
		work := before.write(t)
		for _, step := range []string{
			"--version=0.32.10", "--version=0.37.8 " + dropAlpha, "--version=1.0.14", "--version=1.14.1 --from=1.0.14 " + splitClasses,
		} {
			if _, stderr, exit := withoutInput(t, append([]string{"migrate", work, "--validate=false"}, strings.Fields(step)...)...); exit != 0 {
				t.Fatalf("%s with %s: %s", name, step, stderr)
			}
		}
		if buildsTheSame(t, before, work, []string{"--version", "1.14.1", splitClasses}) == 0 {
			t.Errorf("%s: no kustomization was compared", name)
		}
		after := readCheckout(t, work)
		keepsComments(t, before, after)
		for file, text := range after {
			if regexp.MustCompile(`Provisioner|AWSNodeTemplate|v1beta1`).MatchString(text) {
				t.Errorf("%s: %s still has the old API:\n%s", name, file, text)
			}
		}
	}
}

func TestMigrateCorpus(t *testing.T) {
	crds, migrated := testenv.CRDSource(t), 0
	corpus := readCheckout(t, testenv.Corpus(t))
	for name, text := range corpus {
		before := checkout{path.Base(name): text}
		work := before.write(t)
		args := []string{"migrate", work, "--version=1.14.1", dropAlpha, splitClasses, "--role=nodes", "--validate=false", "--crd-source", crds}
		_, stderr, exit := withoutInput(t, args...)
		after := readCheckout(t, work)
		if exit != 0 {
			if exit != 1 || !maps.Equal(before, after) {
				t.Errorf("%s: exit %d: %s", name, exit, stderr)
			}
			continue
		}
		if !maps.Equal(before, after) {
			migrated++
		}
		keepsComments(t, before, after)
		if stdout, stderr, exit := withoutInput(t, append(args, "--diff")...); exit != 0 || stdout != "" {
			t.Errorf("%s: a second run changes files again:\n%s%s", name, stdout, stderr)
		}
	}
	if migrated == 0 || migrated < len(corpus)/3 {
		t.Errorf("only %d of %d files were migrated", migrated, len(corpus))
	}
}
