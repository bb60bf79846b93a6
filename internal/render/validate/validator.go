// Package validate admits objects as the API server does on a strict create, with the server's own
// libraries and a release's own CRDs, and exports those CRDs as JSON Schemas.
//
// The server runs each library over the whole object and stops between stages. Here they run on one
// value at a time. That gives each problem an exact path, finds all problems in one run, lets a
// placeholder be skipped, and compiles only the rules that an object reaches.
package validate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
)

// A Kind is a class of problem.
type Kind int

// The kinds of problem.
const (
	Unknown  Kind = iota + 1 // the schema has no such field
	Required                 // the field is missing
	Invalid                  // the value is refused
)

// A Problem is one reason for which the API server would refuse an object.
type Problem struct {
	// Path holds map keys, and list indexes as digits. It ends at the field that is unknown or
	// missing, or at the narrowest value that is at fault.
	Path    []string
	Kind    Kind
	Message string
	// Suggestion is the known field name or enum value nearest to the one given, if any is near.
	Suggestion string
}

// A Validator checks objects against one release's CRDs. It is safe for concurrent use.
type Validator struct {
	files   []crd.File
	schemas sync.Map // typeMeta -> func() (*kindSchema, error)
}

type typeMeta struct {
	apiVersion, kind string
}

// New returns a Validator that reads a CRD only when the first object of its kind comes.
func New(files []crd.File) *Validator { return &Validator{files: files} }

// Check returns every reason for which a strict create of the object would fail, in order of path.
// It prunes and defaults the object on the way. A key or string for which isPlaceholder is true
// may become anything, so it is exempt, as is a rule whose outcome depends on it.
func (v *Validator) Check(object map[string]any, isPlaceholder func(string) bool) ([]Problem, error) {
	t := typeOf(object)
	schema, err := v.schema(t)
	if err != nil {
		return nil, err
	}
	if schema == nil {
		return []Problem{{Path: []string{"apiVersion"}, Kind: Invalid, Message: t.notServed()}}, nil
	}
	if isPlaceholder == nil {
		isPlaceholder = func(string) bool { return false }
	}
	c := &check{isPlaceholder: isPlaceholder}
	c.metadata(object["metadata"], schema.namespaced)
	c.prune(schema.root, object)
	schema.applyDefaults(object)
	if schema.hasStatus {
		delete(object, "status") // a create ignores it, once it is known to have no unknown field
	}
	c.value(schema.root, object)

	slices.SortStableFunc(c.problems, func(a, b Problem) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(c.problems, func(a, b Problem) bool {
		return a.Message == b.Message && slices.Equal(a.Path, b.Path)
	}), c.err
}

// Default drops unknown fields and nulls and fills in defaults, giving the object as the API server would store it.
func (v *Validator) Default(object map[string]any) error {
	t := typeOf(object)
	schema, err := v.schema(t)
	if err != nil {
		return err
	}
	if schema == nil {
		return fmt.Errorf("apply defaults: %s", t.notServed())
	}
	pruning.Prune(object, schema.root.structural, true)
	schema.applyDefaults(object)
	return nil
}

func (s *kindSchema) applyDefaults(object map[string]any) {
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.root.structural)
	defaulting.Default(object, s.root.structural)
}

func typeOf(object map[string]any) typeMeta {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return typeMeta{apiVersion, kind}
}

func (t typeMeta) notServed() string {
	return fmt.Sprintf("this release does not serve kind %q at %q", t.kind, t.apiVersion)
}

// schema returns nil for a kind or version that the CRDs do not serve.
func (v *Validator) schema(t typeMeta) (*kindSchema, error) {
	once, ok := v.schemas.Load(t)
	if !ok {
		once, _ = v.schemas.LoadOrStore(t, sync.OnceValues(func() (*kindSchema, error) { return v.read(t) }))
	}
	return once.(func() (*kindSchema, error))()
}

func (v *Validator) read(t typeMeta) (*kindSchema, error) {
	group, version, _ := strings.Cut(t.apiVersion, "/")
	// Parsing is slow, so a file that names the kind in upstream's layout goes before those that only mention it.
	var candidates []crd.File
	for _, f := range v.files {
		switch {
		case !strings.HasSuffix(f.Name, "."+group):
		case bytes.Contains(f.Data, []byte(" kind: "+t.kind+"\n")):
			candidates = slices.Insert(candidates, 0, f)
		case bytes.Contains(f.Data, []byte(t.kind)):
			candidates = append(candidates, f)
		}
	}
	for _, f := range candidates {
		definition, err := parse(f)
		if err != nil {
			return nil, err
		}
		for _, served := range definition.Spec.Versions {
			if definition.Spec.Group == group && definition.Spec.Names.Kind == t.kind && served.Name == version && served.Served {
				return newKindSchema(definition, served)
			}
		}
	}
	return nil, nil
}

func parse(f crd.File) (*apiextensionsv1.CustomResourceDefinition, error) {
	if definition := crd.Decoded(f); definition != nil {
		return definition, nil
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(f.Data, &definition); err != nil {
		return nil, fmt.Errorf("read CRD %s: %w", f.Name, err)
	}
	for _, version := range definition.Spec.Versions {
		if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			return nil, fmt.Errorf("read CRD %s: version %s has no schema", f.Name, version.Name)
		}
	}
	return &definition, nil
}
