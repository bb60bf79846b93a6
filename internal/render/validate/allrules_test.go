package validate

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
)

// Rules that cannot be joined still give the right answer, so only this test would notice.
func TestEveryBuiltInNodeJoinsItsRules(t *testing.T) {
	joined := 0
	var visit func(n *node, path string)
	visit = func(n *node, path string) {
		if len(n.rulesOnCreate()) > 0 {
			if joined++; n.joinedProgram() == nil {
				t.Errorf("the rules of %s do not compile as one program", path)
			}
		}
		for name, field := range n.fields {
			visit(field, path+"."+name)
		}
		if n.each != nil {
			visit(n.each, path+"[]")
		}
	}
	_, files := crd.BuiltIn()
	for _, f := range files {
		definition, err := parse(f)
		if err != nil {
			t.Fatal(err)
		}
		kind, err := newKindSchema(definition, definition.Spec.Versions[0])
		if err != nil {
			t.Fatal(err)
		}
		visit(kind.root, f.Name)
	}
	if joined == 0 {
		t.Error("no node has rules")
	}
}

func TestJoinedRulesAdmitOnlyWhatEachDoes(t *testing.T) {
	for name, c := range map[string]struct {
		rules []string
		want  bool
	}{
		"all hold":                      {[]string{"self > 1", "self < 3"}, true},
		"the last fails":                {[]string{"self > 1", "self > 2"}, false},
		"an alternative stays in place": {[]string{"self > 2", "self < 0 || self == 2"}, false},
		"a comment hides no rule":       {[]string{"self > 1 // why", "self > 2"}, false},
		"a comment is allowed":          {[]string{"self > 1 // why", "self < 3"}, true},
		"one cannot be evaluated":       {[]string{"self / 0 == 1", "self == 2"}, false},
		"one does not compile":          {[]string{"self.missing", "self == 2"}, false},
		"one is for updates":            {[]string{"self != oldSelf"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			number := apiextensionsv1.JSONSchemaProps{Type: "integer"}
			for _, rule := range c.rules {
				number.XValidations = append(number.XValidations, apiextensionsv1.ValidationRule{Rule: rule})
			}
			root := &apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"n": number}}
			kind, err := newKindSchema(&apiextensionsv1.CustomResourceDefinition{},
				apiextensionsv1.CustomResourceDefinitionVersion{Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: root}})
			if err != nil {
				t.Fatal(err)
			}
			if got := kind.root.fields["n"].allRules()(int64(2)); got != c.want {
				t.Errorf("2 is admitted: %t, want %t", got, c.want)
			}
		})
	}
}
