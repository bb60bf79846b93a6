package kustomize

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// A tree is files by their paths. A text that begins with "-> " makes a link.
type tree map[string]string

// enter writes the files into a new folder, and makes it the working directory.
func (files tree) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o750))
		if target, link := strings.CutPrefix(text, "-> "); link {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testenv.Missing(t, program)
	}
}

func built(t *testing.T, dir string, options Options) string {
	t.Helper()
	objects, err := Kustomization(dir, options)
	must(t, err)
	text, err := manifest.Print(objects)
	must(t, err)
	return string(text)
}

// byKustomize is what the real program builds.
func byKustomize(t *testing.T, args ...string) string {
	t.Helper()
	need(t, "kustomize")
	text, err := exec.CommandContext(t.Context(), "kustomize", append([]string{"build"}, args...)...).Output()
	must(t, err)
	return string(text)
}

func refused(t *testing.T, dir string, options Options) finding.Finding {
	t.Helper()
	objects, err := Kustomization(dir, options)
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("got %d objects and %v", len(objects), err)
	}
	return failure.Finding
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

// quoted is text as one YAML value.
func quoted(text string) string { return fmt.Sprintf("%q", text) }

func builtin(kind, fields string) string {
	return "apiVersion: builtin\nkind: " + kind + "\nmetadata: {name: x}\n" + fields + "\n"
}

// manyAliases expands to a quarter of a million values: past the limit, and harmless if a guard fails.
func manyAliases() string {
	text := "v0: &v0 [x, x, x, x, x, x, x, x]\n"
	for i := range 5 {
		text += fmt.Sprintf("v%d: &v%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*v%d, ", i), 8))
	}
	return text
}

const chartFile = "apiVersion: v2\nname: web\nversion: 1.0.0\n"

func TestLimitsHoldForAllThatKustomizeParses(t *testing.T) {
	large := configMap("a") + manyAliases()
	const inline, inFile = "kustomization.yaml", "large.txt"
	for name, c := range map[string]struct{ kustomization, file string }{
		"resource":                 {"resources: [large.txt]", inFile},
		"resource and data":        {"resources: [large.txt]\nconfigMapGenerator: [{name: b, files: [large.txt]}]", inFile},
		"patch":                    {"patches: [{path: large.txt}]", inFile},
		"inline patch":             {"patches: [{patch: " + quoted(large) + "}]", inline},
		"alias of itself":          {"patches: [{patch: " + quoted(configMap("a")+"data: &a [*a]\n") + "}]", inline},
		"merge patch":              {"patchesStrategicMerge: [large.txt]", inFile},
		"inline merge patch":       {"patchesStrategicMerge: [" + quoted(large) + "]", inline},
		"inline JSON patch":        {"patchesJson6902: [{target: {name: a}, patch: " + quoted(large) + "}]", inline},
		"replacements":             {"replacements: [{path: large.txt}]", inFile},
		"configurations":           {"configurations: [large.txt]", inFile},
		"crds":                     {"crds: [large.txt]", inFile},
		"openapi":                  {"openapi: {path: large.txt}", inFile},
		"transformer":              {"transformers: [large.txt]", inFile},
		"inline generator":         {"generators: [" + quoted(large) + "]", inline},
		"patch in a transformer":   {"transformers: [" + quoted(builtin("PatchTransformer", "PATCH: "+quoted(large))) + "]", inline},
		"path in a transformer":    {"transformers: [" + quoted(builtin("PatchTransformer", "path: large.txt")) + "]", inFile},
		"padded resource":          {"resources: [padded.txt]", "padded.txt"},
		"long list":                {"resources: [long.txt]", "long.txt"},
		"a type that holds itself": {"crds: [types.yaml]", "types.yaml"},
		"many lines":               {"resources: [lines.txt]", "lines.txt"},
		"device":                   {"configMapGenerator: [{name: b, files: [zero]}]", "zero"},
		"copies": {"resources: [a.yaml]\npatches: [{target: {name: a}, patch: " +
			quoted(strings.Repeat("- {op: copy, from: /list, path: /list/-}\n", 13)) + "}]", inline},
	} {
		t.Run(name, func(t *testing.T) {
			tree{
				"kustomization.yaml": c.kustomization, "large.txt": large, "zero": "-> /dev/zero",
				"a.yaml":     configMap("a") + "list: [" + strings.Repeat("x", 1000) + "]\n",
				"types.yaml": "a.Tree: {Schema: {properties: {kind: {}, apiVersion: {}, metadata: {}, child: {$ref: a.Tree}}}}",
				"lines.txt":  configMap("a") + strings.Repeat("\n", 1_000_000),
				"padded.txt": large + "# " + strings.Repeat("x", 2<<20) + "\n",
				"long.txt":   configMap("a") + "list: [" + strings.Repeat("1,", 500_001) + "]\n",
			}.enter(t)
			if got := refused(t, ".", Options{Offline: true, Unrestricted: true}); got.Code != finding.LimitExceeded || got.File != c.file {
				t.Errorf("got %s", finding.List{got})
			}
		})
	}
}

func TestAliasesAreCountedOverTheWholeBuild(t *testing.T) {
	// Each file is within the limits, with 50,000 values from aliases.
	text := "list: &a [" + strings.Repeat("1, ", 1000) + "]\nlists: [" + strings.Repeat("*a, ", 50) + "]\n# " +
		strings.Repeat("x", 5000) + "\n"
	files := tree{"kustomization.yaml": "resources:\n"}
	for i := range 21 {
		name := fmt.Sprintf("f%d", i)
		files[name] = configMap(name) + text
		files["kustomization.yaml"] += "- " + name + "\n"
	}
	files.enter(t)
	if got := refused(t, ".", Options{Offline: true}); got.Code != finding.LimitExceeded || got.File != "f19" {
		t.Errorf("got %s", finding.List{got})
	}
}

func TestLayersThatIncludeEachOtherTwiceAreCounted(t *testing.T) {
	files := tree{"20/kustomization.yaml": "resources: []"}
	for i := range 20 {
		files[fmt.Sprintf("%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../%d, ../%d]", i+1, i+1)
	}
	files.enter(t)
	if got := refused(t, "0", Options{Offline: true}); got.Code != finding.LimitExceeded {
		t.Errorf("got %s", finding.List{got})
	}
	if got := built(t, "17", Options{Offline: true}); got != "" {
		t.Errorf("got %s", got)
	}
}

func utf16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	must(t, err)
	return encoded
}

func TestAGeneratorsDataIsNotYAML(t *testing.T) {
	const files = "files: [large.yaml, key=wide.yaml, joined.yaml]"
	tree{
		"kustomization.yaml": "configMapGenerator: [{name: a, " + files + "}]\nsecretGenerator: [{name: b, " + files + "}]\ngenerators: [c.yaml]",
		"c.yaml":             builtin("ConfigMapGenerator", "files: [other.yaml]"),
		"large.yaml":         manyAliases(), "other.yaml": manyAliases(),
		"wide.yaml": utf16(t, configMap("a")), "joined.yaml": configMap("a") + configMap("b"),
	}.enter(t)
	if diff := cmp.Diff(byKustomize(t, "."), built(t, ".", Options{Offline: true})); diff != "" {
		t.Error(diff)
	}
}

func TestUTF16BuildsAsTheCleanFiles(t *testing.T) {
	files := tree{
		"kustomization.yaml": "resources: [maps.txt]\npatches: [{path: patch.yaml}]\ngenerators: [more.yaml]\ncrds: [types.yaml]\n",
		"more.yaml":          builtin("ConfigMapGenerator", "literals: [a=b]") + "---\n" + builtin("SecretGenerator", "literals: [a=b]"),
		"types.yaml":         "a.Tree: {Schema: {properties: {kind: {}, apiVersion: {}, metadata: {}, leaf: {$ref: a.Leaf}}}}\na.Leaf: {}\n",
		"maps.txt":           configMap("a") + "---\n" + configMap("b"),
		"patch.yaml":         configMap("a") + "data: {k: é}\n---\n" + configMap("b") + "data: {k: two}\n",
	}
	files.enter(t)
	want := byKustomize(t, ".")
	for name, text := range files {
		files[name] = utf16(t, text)
	}
	files.enter(t)
	if diff := cmp.Diff(want, built(t, ".", Options{Offline: true})); diff != "" {
		t.Error(diff)
	}
}

func TestWhatKustomizeWouldDropIsRefused(t *testing.T) {
	object := func(name string) string {
		return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + name + `"}}` + "\n"
	}
	list := func(name string) string { return "apiVersion: v1\nitems:\n- " + object(name) + "kind: List\n" }
	const resource, operation = "resources: [in.yaml]", "- {op: add, path: /data, value: {}}\n"
	for name, c := range map[string]struct {
		kustomization, text string
		line                int
	}{
		"Lists":        {resource, list("a") + list("b"), 6},
		"objects":      {resource, configMap("c") + "---\n" + configMap("a") + configMap("b"), 11},
		"JSON objects": {resource, object("a") + object("b"), 1},
		"after an end": {resource, configMap("a") + "...\n" + configMap("b"), 1},
		"CR line ends": {resource, strings.ReplaceAll(configMap("a")+"---\n"+configMap("b"), "\n", "\r"), 1},
		"patches":      {"resources: [a.yaml]\npatches: [{path: in.yaml}]", configMap("a") + configMap("a"), 6},
		"JSON patches": {"resources: [a.yaml]\npatches: [{path: in.yaml, target: {name: a}}]", operation + "---\n" + operation, 3},
		"UTF-16, also data": {resource + "\nsecretGenerator: [{name: s, files: [in.yaml]}]",
			utf16(t, configMap("a")+"---\n"+configMap("b")), 1},
	} {
		t.Run(name, func(t *testing.T) {
			tree{"kustomization.yaml": c.kustomization, "in.yaml": c.text, "a.yaml": configMap("a")}.enter(t)
			if got := refused(t, ".", Options{Offline: true}); got.Position != (finding.Position{File: "in.yaml", Line: c.line}) {
				t.Errorf("got %s", finding.List{got})
			}
		})
	}
}

func TestOrdinarySeparatorsPass(t *testing.T) {
	tree{
		"kustomization.yaml": "---\nresources: [in.yaml]\n...\n",
		"in.yaml":            "\ufeff---\n" + configMap("a") + "...\n--- # b\n---\n# nothing\n---\n" + configMap("b") + "---\n---\n" + configMap("c") + "---",
	}.enter(t)
	if diff := cmp.Diff(byKustomize(t, "."), built(t, ".", Options{Offline: true})); diff != "" {
		t.Error(diff)
	}
}

func TestOfflineRefusesEveryDownload(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) }))
	defer server.Close()
	for _, kustomization := range []string{
		"patches: [{path: URL}]", "patchesStrategicMerge: [URL]", "crds: [URL]", "openapi: {path: URL}", "replacements: [{path: URL}]",
		"configMapGenerator: [{name: a, files: [key=URL]}]", "helmCharts: [{name: web, repo: URL}]", "helmCharts: [{name: web, valuesFile: URL}]",
	} {
		tree{"kustomization.yaml": strings.ReplaceAll(kustomization, "URL", server.URL+"/a")}.enter(t)
		if got := refused(t, ".", Options{Offline: true, Helm: true}); !strings.Contains(got.Message, "this run is offline") {
			t.Errorf("%s: got %s", kustomization, finding.List{got})
		}
	}
}
