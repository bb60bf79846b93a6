package validate_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// A reference runs the libraries over a whole object, in the API server's order, and says whether it is admitted.
type reference func(object map[string]any) bool

func references(t *testing.T, files []crd.File) map[[2]any]reference {
	all := map[[2]any]reference{}
	for _, f := range files {
		var d apiextensionsv1.CustomResourceDefinition
		must(t, kubeyaml.Unmarshal(f.Data, &d))
		for _, v := range d.Spec.Versions {
			var props apiextensions.JSONSchemaProps
			must(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(v.Schema.OpenAPIV3Schema, &props, nil))
			s, err := schema.NewStructural(&props)
			must(t, err)
			openAPI, _, err := validation.NewSchemaValidator(&props)
			must(t, err)
			rules := cel.NewValidator(s, true, celconfig.PerCallLimit)
			all[[2]any{d.Spec.Group + "/" + v.Name, d.Spec.Names.Kind}] = func(object map[string]any) bool {
				unknown := pruning.PruneWithOptions(object, s, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
				defaulting.PruneNonNullableNullsWithoutDefaults(object, s)
				defaulting.Default(object, s)
				delete(object, "status")
				if len(unknown)+len(validation.ValidateCustomResource(nil, object, openAPI))+len(listtype.ValidateListSetsAndMaps(nil, s, object)) > 0 {
					return false
				}
				errs, _ := rules.Validate(t.Context(), nil, s, object, nil, celconfig.RuntimeCELCostBudget)
				return len(errs) == 0
			}
		}
	}
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachSlot calls visit with every value under a map or list, and a function that replaces it.
func eachSlot(value any, visit func(old any, set func(any))) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			visit(value[key], func(v any) { value[key] = v })
			eachSlot(value[key], visit)
		}
	case []any:
		for i := range value {
			visit(value[i], func(v any) { value[i] = v })
			eachSlot(value[i], visit)
		}
	}
}

func agree(t *testing.T, v *validate.Validator, admits reference, object map[string]any) (admitted bool) {
	t.Helper()
	problems, err := v.Check(runtime.DeepCopyJSON(object), nil)
	must(t, err)
	admitted = admits(runtime.DeepCopyJSON(object))
	if admitted != (len(problems) == 0) || slices.ContainsFunc(problems, func(p validate.Problem) bool { return p.Message == "" }) {
		t.Errorf("the libraries admit it: %t, but the problems are %+v\n%v", admitted, problems, object)
	}
	return admitted
}

func TestAgreesWithTheLibrariesOnEveryMutation(t *testing.T) {
	files := load(t, "", "1.14.1")
	v, all := validate.New(files), references(t, files)
	verdicts := map[bool]int{}
	for _, text := range []string{pool, class} {
		object := decode(t, text)
		admits := all[[2]any{object["apiVersion"], object["kind"]}]
		eachSlot(object["spec"], func(old any, set func(any)) {
			defer set(old)
			for _, value := range []any{
				nil, "", "x", "-1", "Exists", "karpenter.sh/nodepool", int64(-1), int64(1), int64(1) << 40, 1.5, 2.0, true,
				[]any{}, []any{nil}, []any{old, old}, map[string]any{}, map[string]any{"": ""}, map[string]any{"name": "x"},
			} {
				set(value)
				verdicts[agree(t, v, admits, object)]++
			}
		})
	}
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Errorf("the mutations are one-sided: %v", verdicts)
	}
}

func TestAnyValueMayBeAPlaceholder(t *testing.T) {
	v := validate.New(load(t, "", "1.14.1"))
	for _, text := range []string{pool, class} {
		object := decode(t, text)
		eachSlot(object["spec"], func(old any, set func(any)) {
			defer set(old)
			set("${X}")
			if problems, err := v.Check(runtime.DeepCopyJSON(object), isPlaceholder); len(problems) > 0 || err != nil {
				t.Errorf("in place of %v: %+v, %v", old, problems, err)
			}
		})
	}
}

func TestAgreesWithTheLibrariesOnTheCorpus(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Corpus(t), "*", "*.y*ml"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatal("no corpus files")
	}
	var objects []map[string]any
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		for _, document := range regexp.MustCompile(`(?m)^---`).Split(string(data), -1) {
			var object map[string]any
			if kubeyaml.Unmarshal([]byte(document), &object) == nil && object != nil {
				object["metadata"] = map[string]any{"name": "x"} // the reference does not look at it
				objects = append(objects, object)
			}
		}
	}
	for _, version := range []string{"0.19.0", "0.32.10", "0.37.8", "1.0.14", "1.14.1"} {
		files := load(t, testenv.CRDSource(t), version)
		v, all := validate.New(files), references(t, files)
		var admitted int
		for _, object := range objects {
			if admits := all[[2]any{object["apiVersion"], object["kind"]}]; admits != nil && agree(t, v, admits, object) {
				admitted++
			}
		}
		if admitted == 0 {
			t.Errorf("%s admitted nothing", version)
		}
	}
}
