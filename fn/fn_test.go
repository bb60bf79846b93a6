package fn_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/karpenter-render/karpenter-render/fn"
)

const provisioner = `apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  provider:
    instanceProfile: nodes
    subnetSelector: {a: b}
    securityGroupSelector: {a: b}
`

// call plays the host with kyaml's own writer and reader.
func call(t *testing.T, file, data string) (fn.Outcome, []*yaml.RNode, *yaml.RNode) {
	t.Helper()
	items, err := (&kio.ByteReader{Reader: strings.NewReader(file), SetAnnotations: map[string]string{kioutil.PathAnnotation: "pools.yaml"}}).Read()
	if err != nil {
		t.Fatal(err)
	}
	var in, out strings.Builder
	writer := kio.ByteWriter{
		Writer: &in, KeepReaderAnnotations: true, WrappingKind: kio.ResourceListKind, WrappingAPIVersion: kio.ResourceListAPIVersion,
		FunctionConfig: yaml.MustParse("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: function-input}\ndata: " + data),
	}
	if err := writer.Write(items); err != nil {
		t.Fatal(err)
	}
	outcome, err := fn.Function{Offline: true, CacheDir: t.TempDir()}.Run(t.Context(), strings.NewReader(in.String()), &out)
	if err != nil {
		t.Fatal(err)
	}
	reader := &kio.ByteReader{Reader: strings.NewReader(out.String()), OmitReaderAnnotations: true}
	if items, err = reader.Read(); err != nil {
		t.Fatalf("%v in:\n%s", err, out.String())
	}
	return outcome, items, reader.Results
}

func TestNewObjectsGetTheirOwnPlace(t *testing.T) {
	_, items, _ := call(t, provisioner, "{version: 1.14.1, legacy: drop}")
	places := map[string]string{}
	for _, item := range items {
		if path, index, _ := kioutil.GetFileAnnotations(item); path != "" {
			places[path+"#"+index] = item.GetKind()
		}
	}
	if len(items) != 7 || len(places) != 2 || places["pools.yaml#0"] != "NodePool" {
		t.Errorf("want five CRDs, the pool in the Provisioner's place and the class beside it; got %d items at %v", len(items), places)
	}
}

func TestFailureHandsTheItemsBack(t *testing.T) {
	outcome, items, results := call(t, provisioner+"    launchTemplate: lt\n", "{version: 1.14.1, legacy: drop}")
	if !outcome.Findings.Failed() || len(items) != 1 || items[0].GetKind() != "Provisioner" {
		t.Fatalf("got %d items and:\n%s", len(items), outcome.Findings)
	}
	for path, want := range map[string]string{"severity": "error", "resourceRef.name": "web", "field.path": "spec.provider.launchTemplate", "file.path": "pools.yaml"} {
		if got, _ := yaml.NewRNode(results.Content()[0]).GetString(path); got != want {
			t.Errorf("the result's %s is %q, want %q", path, got, want)
		}
	}
}

func TestFoldedTextSurvivesTheHost(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  text: "
	for _, block := range []string{">\n    a\n      b\n    c\n", ">-\n    a\n\n      b\n    c\n      d\n", ">+\n    a\n\n", ">\n    a\n\n    b\n"} {
		_, items, _ := call(t, head+block, "{version: 1.14.1, legacy: drop}")
		written, err := kio.StringAll(items)
		if want := yaml.MustParse(head + block).GetDataMap()["text"]; err != nil || yaml.MustParse(written).GetDataMap()["text"] != want {
			t.Errorf("%q was written back as:\n%s", want, written)
		}
	}
}

func TestAMergeKeyInOneItemLeavesTheOthersAlone(t *testing.T) {
	const other = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels: &l\n    k: v\ndata:\n  <<: *l\n---\n"
	_, items, _ := call(t, other+provisioner+"  ttlSecondsAfterEmpty: 30 # why\n", "{version: 1.14.1, legacy: drop, crds: never}")
	if written, err := kio.StringAll(items); err != nil || !strings.Contains(written, "<<: *l") || !strings.Contains(written, "consolidateAfter: 30s # why") {
		t.Errorf("got %v:\n%s", err, written)
	}
}

func TestOtherInputIsNeverASuccess(t *testing.T) {
	for _, in := range []string{"", provisioner, "kind: ResourceList\nitems: 3\n", "kind: ResourceList\nitems: [\n"} {
		var out strings.Builder
		outcome, err := fn.Function{Offline: true}.Run(t.Context(), strings.NewReader(in), &out)
		if err == nil && !outcome.Findings.Failed() || out.Len() > 0 {
			t.Errorf("%q gives %q", in, out.String())
		}
	}
}

func ExampleFunction_Run() {
	in := strings.NewReader(`{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": [],
		"functionConfig": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"version": "1.14.1"}}}`)
	outcome, err := fn.Function{Offline: true}.Run(context.Background(), in, os.Stdout)
	fmt.Println(outcome.Version, outcome.Findings.Failed(), err)
	// Output:
	// apiVersion: config.kubernetes.io/v1
	// kind: ResourceList
	// items: []
	// functionConfig:
	//   apiVersion: v1
	//   kind: ConfigMap
	//   data:
	//     version: 1.14.1
	// 1.14.1 false <nil>
}
