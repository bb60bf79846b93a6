package appset

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A recording is what Argo CD's own code made of one spec under `make oracles`.
type recording struct {
	Name         string
	Spec         json.RawMessage
	Refused      bool
	Applications []json.RawMessage
}

func readData(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func recordings(t *testing.T, file string) []recording {
	t.Helper()
	var all []recording
	for text := range strings.Lines(string(readData(t, file))) {
		var r recording
		must(t, json.Unmarshal([]byte(text), &r))
		all = append(all, r)
	}
	if len(all) == 0 {
		t.Fatalf("%s is empty", file)
	}
	return all
}

func TestEveryCaseIsRecorded(t *testing.T) {
	var cases map[string]any
	must(t, yaml.Unmarshal(readData(t, "cases.yaml"), &cases))
	maps.DeleteFunc(cases, func(name string, _ any) bool { return strings.HasPrefix(name, ".") })
	recorded := map[string]any{}
	for _, r := range recordings(t, "recorded.jsonl") {
		var spec any
		must(t, json.Unmarshal(r.Spec, &spec))
		recorded[r.Name] = spec
	}
	want(t, recorded, cases)
}

func TestExpandAgreesWithArgoCD(t *testing.T) {
	repository := &memory{}
	must(t, yaml.Unmarshal(readData(t, "files.yaml"), &repository.files))
	clusters, _ := Clusters(manifest.Parse("secrets.yaml", readData(t, "secrets.yaml")).Objects)
	for _, r := range slices.Concat(recordings(t, "recorded.jsonl"), recordings(t, "recorded-generated.jsonl")) {
		t.Run(r.Name, func(t *testing.T) {
			set := manifest.FromText(`{"metadata": {"namespace": "argocd"}, "spec": ` + string(r.Spec) + "}").Parsed()
			before := set.Root.Clone()
			e := Expand(set, Environment{Repository: repository, Clusters: clusters, ClustersKnown: true})
			want(t, set.Root.Equal(before), true)

			recorded := map[string]any{}
			for _, text := range r.Applications {
				app := manifest.FromText(string(text)).Parsed()
				recorded[app.Name()] = content(app.Root)
			}
			// The controller looks for repeated names after the step that was recorded.
			refused := r.Refused || len(recorded) < len(r.Applications)
			if len(e.Gaps) > 0 != refused || slices.ContainsFunc(e.Gaps, func(gap Gap) bool { return !gap.IsBroken }) {
				t.Fatalf("the gaps are %+v, and Argo CD's refusal is %v, for %s", e.Gaps, refused, r.Spec)
			}
			if r.Refused {
				return
			}
			got := map[string]any{}
			for _, app := range e.Applications {
				got[app.Name()] = content(app.Root)
			}
			want(t, got, recorded)
		})
	}
}

// Nothing has validated an ApplicationSet in a pull request, so any field may have any type.
func TestAWrongTypeIsNoCrash(t *testing.T) {
	repository := &memory{}
	must(t, yaml.Unmarshal(readData(t, "files.yaml"), &repository.files))
	for i, r := range recordings(t, "recorded.jsonl") {
		set := manifest.FromText(`{"spec": ` + string(r.Spec) + "}").Parsed()
		for _, n := range set.Root.Walk() {
			written := *n
			i++
			*n = []manifest.Node{{}, *manifest.NewInt(1), *manifest.NewString("{{"), *manifest.NewMap(), *manifest.NewStrings("a")}[i%5]
			n.Key = written.Key
			for _, gap := range Expand(set, Environment{Repository: repository}).Gaps {
				if gap.Cause == "" || gap.IsLimit {
					t.Errorf("%s with another %s gives %+v", r.Name, n.Key, gap)
				}
			}
			want(t, Sketch(set).Kind(), "Application")
			*n = written
		}
	}
}

// content drops the empty fields, which Argo CD's types add or omit.
func content(app *manifest.Node) any {
	var prune func(n *manifest.Node)
	prune = func(n *manifest.Node) {
		if n.Key == "valuesObject" {
			return
		}
		for _, child := range n.Children {
			prune(child)
		}
		n.RemoveFunc(isZero)
	}
	app.Remove("apiVersion")
	app.Remove("kind")
	prune(app)
	return app.Data()
}
