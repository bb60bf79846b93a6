package crd

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestDecodedIsOnlyForTheSameBytes(t *testing.T) {
	_, files := BuiltIn()
	decoded := 0
	for _, f := range files {
		if Decoded(File{f.Name, slices.Concat(f.Data, []byte("\n"))}) != nil {
			t.Errorf("another %s is taken for the built-in one", f.Name)
		}
		got := Decoded(f)
		if got == nil {
			continue
		}
		decoded++
		var want apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(f.Data, &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Errorf("%s differs from its text:\n%s", f.Name, diff)
		}
	}
	if decoded == 0 {
		t.Error("no built-in CRD is decoded")
	}
}
