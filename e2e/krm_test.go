package e2e_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/generate"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const (
	functionAnnotations = `
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: karpenter-render}"
`
	typedConfig = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata:\n  name: karpenter" +
		functionAnnotations + "spec:\n  version: \"VERSION\"\n  legacy: LEGACY\n  sharedKubelet: split\n"
	configMapConfig = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: karpenter" +
		functionAnnotations + "data:\n  version: \"VERSION\"\n  legacy: LEGACY\n  sharedKubelet: split\n"
	kptfile = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: nodes
  annotations:
    config.kubernetes.io/local-config: "true"
pipeline:
  mutators:
    - exec: karpenter-render
      `
	kustomizeBuild = "kustomize build . --enable-alpha-plugins --enable-exec"
)

// A krmHost is one way to run the function. VERSION in its files and command stands for the target.
type krmHost struct {
	files   harness.Tree
	command string
}

// inPlaceHosts are the hosts that rewrite a folder.
func inPlaceHosts() map[string]krmHost {
	typed, configMap := harness.Tree{"config.yaml": typedConfig}, harness.Tree{"config.yaml": configMapConfig}
	const run, render, eval = "kustomize fn run . --enable-exec", "kpt fn render --allow-exec", "kpt fn eval --exec karpenter-render"
	return map[string]krmHost{
		"fn run typed":         {typed, run},
		"fn run ConfigMap":     {configMap, run},
		"fn run arguments":     {nil, run + " --exec-path karpenter-render -- version=VERSION legacy=LEGACY sharedKubelet=split"},
		"kpt render typed":     {harness.Tree{"config.yaml": typedConfig, "Kptfile": kptfile + "configPath: config.yaml\n"}, render},
		"kpt render ConfigMap": {harness.Tree{"Kptfile": kptfile + "configMap: {version: \"VERSION\", legacy: LEGACY, sharedKubelet: split}\n"}, render},
		"kpt eval typed":       {typed, eval + " --fn-config config.yaml"},
		"kpt eval arguments":   {nil, eval + " -- version=VERSION legacy=LEGACY sharedKubelet=split"},
	}
}

// forVersion fills in the target, and keeps the alpha objects for as long as it has them.
func forVersion(text, version string) string {
	legacy := "drop"
	if strings.HasPrefix(version, "0.32.") {
		legacy = "keep"
	}
	return strings.NewReplacer("VERSION", version, "LEGACY", legacy).Replace(text)
}

// setUp writes the input beside the host's own files, and returns the folder and a function that runs the host there.
func (h krmHost) setUp(t *testing.T, input harness.Tree, version string) (string, func() harness.Result) {
	t.Helper()
	files := maps.Clone(input)
	for name, text := range h.files {
		files[name] = forVersion(text, version)
	}
	dir, words := files.Write(t), strings.Fields(forVersion(h.command, version))
	return dir, func() harness.Result { return harness.Command{Dir: dir}.Run(t, words[0], words[1:]...) }
}

// A krmInput is a stream of manifests and the release to render it for.
type krmInput struct{ text, version string }

func krmInputs(t *testing.T) map[string]krmInput {
	t.Helper()
	harness.CRDSource(t)
	alpha := harness.ReadFile(t, "testdata/rehearsal/fleet.yaml")
	beta, err := generate.Manifests(1000, 80)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]krmInput{
		"both generations": {alpha, "0.32.10"},
		"alpha to newest":  {alpha, "1.15.3"},
		"generated":        {beta, "1.14.1"},
	}
}

func TestInPlaceHostsAgreeWithRender(t *testing.T) {
	t.Parallel()
	for inputName, input := range krmInputs(t) {
		want := harness.Parse(t, harness.Command{Stdin: input.text}.Render(t, "-", "--version", input.version, "--shared-kubelet=split").OK(t))
		for hostName, host := range inPlaceHosts() {
			// The form of the configuration has no bearing on the items, so one input is enough to try every form.
			if inputName != "alpha to newest" && !strings.HasSuffix(hostName, "typed") {
				continue
			}
			t.Run(inputName+"/"+hostName, func(t *testing.T) {
				t.Parallel()
				dir, run := host.setUp(t, harness.Tree{"nodes.yaml": input.text}, input.version)
				original := harness.ReadTree(t, dir)
				run().OK(t)
				first := harness.ReadTree(t, dir)

				var got harness.Objects
				for name, text := range first {
					if _, own := host.files[name]; !own {
						got = append(got, harness.Parse(t, text)...)
					}
				}
				wantSameObjects(t, want, got)
				for name := range host.files {
					wantSameObjects(t, harness.Parse(t, original[name]), harness.Parse(t, first[name]))
				}

				run().OK(t)
				if diff := cmp.Diff(first, harness.ReadTree(t, dir)); diff != "" {
					t.Errorf("a second run changes files (-first +second):\n%.3000s", diff)
				}
			})
		}
	}
}

func TestKustomizeBuildAgreesWithRender(t *testing.T) {
	t.Parallel()
	// kustomize turns YAML 1.1's booleans into strings, which no cluster accepts.
	modernBooleans := strings.NewReplacer(": yes", ": true", ": no\n", ": false\n", ": no,", ": false,", ": no}", ": false}", ": off", ": false")
	for inputName, input := range krmInputs(t) {
		for configName, config := range map[string]string{"typed": typedConfig, "ConfigMap": configMapConfig} {
			t.Run(inputName+"/"+configName, func(t *testing.T) {
				t.Parallel()
				// kustomize changes some folded scalars by itself, so the cluster holds what its plain build gives.
				plain := harness.Tree{"nodes.yaml": modernBooleans.Replace(input.text), "kustomization.yaml": "resources: [nodes.yaml]\n"}
				built := harness.Command{}.Run(t, "kustomize", "build", plain.Write(t)).OK(t)
				want := harness.Parse(t, harness.Command{Stdin: built}.Render(t, "-", "--version", input.version, "--shared-kubelet=split").OK(t))

				plain["kustomization.yaml"] += "transformers: [config.yaml]\n"
				dir, run := krmHost{harness.Tree{"config.yaml": config}, kustomizeBuild}.setUp(t, plain, input.version)
				wantSameObjects(t, want, harness.Parse(t, run().OK(t)))
				wantSameObjects(t, want, harness.Parse(t, harness.Command{}.Render(t, dir).OK(t)))
			})
		}
	}
}

// The hosts' YAML printer adds a line to this scalar each time it passes, and one byte of userData replaces every node.
func TestInPlaceHostsKeepFoldedUserData(t *testing.T) {
	t.Parallel()
	const want = "[settings]\n  motd = 'hi'\n[other]\n"
	for name, host := range inPlaceHosts() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, run := host.setUp(t, harness.Tree{"nodes.yaml": harness.ReadFile(t, "testdata/krm/folded.yaml")}, "1.14.1")
			run().OK(t)
			classes := harness.Parse(t, harness.ReadFile(t, dir, "nodes.yaml"))
			for _, id := range []string{"EC2NodeClass/converted", "EC2NodeClass/current"} {
				if got := harness.Field(classes.Get(t, id), "spec.userData"); got != want {
					t.Errorf("userData of %s = %q, want %q", id, got, want)
				}
			}
		})
	}
}

func TestInPlaceHostsRefusePatchesAndChangeNoFile(t *testing.T) {
	t.Parallel()
	for name, host := range inPlaceHosts() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, run := host.setUp(t, harness.ReadTree(t, "testdata/krm/overlays"), "1.14.1")
			before, result := harness.ReadTree(t, dir), run()
			if said := result.Stdout + result.Stderr; result.Exit == 0 || !strings.Contains(said, "transformers") || !strings.Contains(said, "migrate") {
				t.Errorf("exit %d, want a failure that names transformers and migrate:\n%s", result.Exit, said)
			}
			if diff := cmp.Diff(before, harness.ReadTree(t, dir)); diff != "" {
				t.Errorf("a failed run changes files (-before +after):\n%s", diff)
			}
		})
	}
}

func TestKustomizeBuildFailsOnAnErrorFinding(t *testing.T) {
	t.Parallel()
	_, run := krmHost{harness.Tree{"config.yaml": typedConfig}, kustomizeBuild}.setUp(t, harness.Tree{
		"nodes.yaml":         strings.Replace(harness.ReadFile(t, "testdata/krm/folded.yaml"), "amiFamily: Bottlerocket", "amiFamily: Ubuntu", 1),
		"kustomization.yaml": "resources: [nodes.yaml]\ntransformers: [config.yaml]\n",
	}, "1.14.1")
	// kustomize never shows a function's results, so the finding has to be on stderr.
	if result := run(); result.Exit == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, "amiSelectorTerms") {
		t.Errorf("exit %d, want a failure that asks for amiSelectorTerms:\n%s%s", result.Exit, result.Stdout, result.Stderr)
	}
}

// wantSameObjects compares objects in any order.
func wantSameObjects(t *testing.T, want, got harness.Objects) {
	t.Helper()
	if len(want) == 0 || len(got) != len(want) {
		t.Errorf("got %d objects, want %d", len(got), len(want))
	}
	faults := 0
	for _, object := range want {
		id := harness.ID(object)
		if diff := cmp.Diff(withoutEmptyAnnotations(object), withoutEmptyAnnotations(got.Get(t, id))); diff != "" {
			t.Errorf("%s differs (-want +got):\n%.2000s", id, diff)
			if faults++; faults == 3 {
				t.FailNow()
			}
		}
	}
}

// withoutEmptyAnnotations hides the one thing that every host drops, when it takes its own annotations off.
func withoutEmptyAnnotations(object harness.Object) map[string]any {
	if len(object.GetAnnotations()) == 0 {
		object = object.DeepCopy()
		object.SetAnnotations(nil)
	}
	return object.Object
}
