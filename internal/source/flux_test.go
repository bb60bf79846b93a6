package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func readFluxData(t *testing.T, name string) *manifest.Node {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "flux", name))
	if err != nil {
		t.Fatal(err)
	}
	root := manifest.FromText(string(data)).Parsed().Root
	if root.Empty() {
		t.Fatalf("%s is empty", name)
	}
	return root
}

// buildFluxCase returns false if the build or the substitution fails.
func buildFluxCase(t *testing.T, c *manifest.Node) ([]any, bool) {
	t.Chdir(t.TempDir())
	for _, file := range c.Get("files").Entries() {
		if err := os.MkdirAll(filepath.Dir(file.Key), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file.Key, []byte(file.Value), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	edits, err := ReadFluxEdits(c.Get("spec"))
	if err != nil {
		t.Fatal(err)
	}
	spec := Spec{Path: filepath.Clean(c.At("spec.path").Text()), Flux: &Flux{Root: ".", Ignore: c.Get("ignore").Text(), FluxEdits: edits}}
	built, err := Open(t.Context(), []string{"."}, Options{Root: "."}).Build(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	variables := FluxVariables{Values: map[string]string{}}
	for _, entry := range c.At("spec.postBuild.substitute").Entries() {
		variables.Values[entry.Key] = entry.Value
	}
	var objects []any
	for _, o := range built.Objects {
		if len(variables.Values) > 0 {
			substituted, failure := variables.Substitute(o)
			if failure != nil {
				return nil, false
			}
			o = substituted.Object
		}
		objects = append(objects, o.Parsed().Root.Data())
	}
	t.Log(built.Findings)
	return objects, !built.Findings.Failed()
}

func TestFluxBuildsAgreeWithFlux(t *testing.T) {
	recorded := readFluxData(t, "recorded.yaml")
	for _, c := range readFluxData(t, "cases.yaml").Items() {
		t.Run(c.Get("name").Text(), func(t *testing.T) {
			want := recorded.Get(c.Get("name").Text())
			if want == nil {
				t.Fatal("there is no recording: run make oracles")
			}
			got, ok := buildFluxCase(t, c)
			if ok == want.Get("fails").Exists() {
				t.Fatalf("built: %t, unlike Flux", ok)
			}
			objects, _ := want.Get("objects").Data().([]any)
			if diff := cmp.Diff(objects, got); diff != "" {
				t.Errorf("(-Flux +ours):\n%s", diff)
			}
		})
	}
}

func TestUnknownFluxVariablesStayWhole(t *testing.T) {
	variables := FluxVariables{Values: map[string]string{"known": "k"}, IsPartial: true}
	for text, want := range map[string]string{
		"${a}":                   "${a}",
		"x-${a:=20Gi}-${known}":  "x-${a:=20Gi}-k",
		"${a:=${known}}":         "${a:=k}",
		"${a:=${b}}":             "${a:=${b}}",
		"${known:=${b}}":         "k",
		"${a^^} $${known} ${#a}": "${a^^} ${known} ${#a}",
	} {
		o := manifest.Parse("a.yaml", []byte("apiVersion: karpenter.sh/v1\nvalue: "+text+"\n")).Objects[0]
		got, failure := variables.Substitute(o)
		if failure != nil {
			t.Fatalf("%s: %v", text, failure)
		}
		if value := got.Root.Get("value"); value.Text() != want || value.Place() != "a.yaml:2" {
			t.Errorf("%s gives %s at %s, want %s at a.yaml:2", text, value.Text(), value.Place(), want)
		}
	}
}

func TestFluxSubstitutionIsBounded(t *testing.T) {
	variables := FluxVariables{Values: map[string]string{"a": strings.Repeat("x", 1<<20)}}
	o := manifest.Parse("a.yaml", []byte("apiVersion: karpenter.sh/v1\nvalue: "+strings.Repeat("${a}", 1000)+"\n")).Objects[0]
	if _, failure := variables.Substitute(o); failure == nil {
		t.Error("a gigabyte was substituted")
	}
}

func TestPostRenderKeepsEachObjectsPlace(t *testing.T) {
	var objects []*manifest.Object
	for _, name := range []string{"a", "b"} {
		text := "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: " + name + "}\n"
		objects = append(objects, manifest.Parse(name+".yaml", []byte(text)).Objects...)
	}
	patch := FluxPatch{Patch: "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: b}, spec: {weight: 5}}"}
	got, err := PostRender(objects, FluxEdits{Patches: []FluxPatch{patch}})
	if err != nil || len(got) != 2 {
		t.Fatalf("got %d objects and %v", len(got), err)
	}
	if b := got[1]; b.Root.At("spec.weight").Text() != "5" || b.File != "b.yaml" || objects[1].Root.Get("spec") != nil {
		t.Errorf("got %v in %s, from %v", b.Root.Data(), b.File, objects[1].Root.Data())
	}
}

func TestOnlyFluxsSchemasAreLeftOut(t *testing.T) {
	const (
		crd   = "kind: CustomResourceDefinition\n"
		other = "---\nkind: Deployment\nspec:\n  replicas: 1\n"
	)
	got := withoutSchemas([]byte(crd + "spec:\n  group: helm.toolkit.fluxcd.io\n  versions: []\n" + other))
	if string(got) != crd+other {
		t.Errorf("got %q", got)
	}
}
