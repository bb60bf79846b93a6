package validate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
)

// draft4 is the dialect from which the schemas of CRDs descend, so their keywords keep their meaning.
const draft4 = "http://json-schema.org/draft-04/schema#"

// A JSONSchema is one file for kubeconform and editors.
type JSONSchema struct {
	Path string // see SchemaPath
	Data []byte
}

// SchemaPath returns where a kind's schema lies in a folder of them: karpenter.sh/nodepool_v1.json.
func SchemaPath(apiVersion, kind string) string {
	group, version, _ := strings.Cut(apiVersion, "/")
	return group + "/" + strings.ToLower(kind) + "_" + version + ".json"
}

// JSONSchemas returns a strict schema for each version that the CRDs serve.
func JSONSchemas(files []crd.File) ([]JSONSchema, error) {
	var schemas []JSONSchema
	for _, f := range files {
		definition, err := parse(f)
		if err != nil {
			return nil, err
		}
		for _, version := range definition.Spec.Versions {
			if !version.Served {
				continue
			}
			kind, err := newKindSchema(definition, version)
			if err != nil {
				return nil, err
			}
			var root spec.Schema
			if err := validation.ConvertJSONSchemaProps(kind.root.props, &root); err != nil {
				return nil, fmt.Errorf("convert the schema of %s: %w", f.Name, err)
			}
			if err := closeKubelet(f, &root); err != nil {
				return nil, err
			}
			schema, err := objectSchema(definition.Spec.Group+"/"+version.Name, definition.Spec.Names.Kind, root)
			if err != nil {
				return nil, err
			}
			schemas = append(schemas, schema)
		}
	}
	return schemas, nil
}

// objectSchema makes the OpenAPI schema of a Kubernetes object strict, and adds the fields that all objects have.
func objectSchema(apiVersion, kind string, root spec.Schema) (JSONSchema, error) {
	root.SetProperty("apiVersion", *spec.StringProperty().WithEnum(apiVersion))
	root.SetProperty("kind", *spec.StringProperty().WithEnum(kind))
	root.SetProperty("metadata", metadataSchema())
	root.AddRequired("apiVersion", "kind")
	root = strict(root)
	root.Schema, root.Title = draft4, kind

	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		return JSONSchema{}, fmt.Errorf("write the schema of %s: %w", kind, err)
	}
	return JSONSchema{SchemaPath(apiVersion, kind), append(data, '\n')}, nil
}

func metadataSchema() spec.Schema {
	metadata := spec.Schema{}
	metadata.Typed("object", "")
	for name := range (metav1.ObjectMeta{}).SwaggerDoc() {
		if name != "" { // that entry describes the type itself
			metadata.SetProperty(name, spec.Schema{})
		}
	}
	for _, name := range []string{"name", "namespace"} {
		metadata.SetProperty(name, *spec.StringProperty())
	}
	for _, name := range []string{"labels", "annotations"} {
		metadata.SetProperty(name, *spec.MapProperty(spec.StringProperty()))
	}
	return metadata
}

// strict refuses unknown fields. It also accepts what the API server corrects before it validates:
// a null, which it drops, and a missing field that has a default.
func strict(s spec.Schema) spec.Schema {
	var required []string
	for _, name := range s.Required {
		if s.Properties[name].Default == nil {
			required = append(required, name)
		}
	}
	s.Required = required
	for name, property := range s.Properties {
		property = strict(property)
		if !slices.Contains(s.Required, name) {
			property = orNull(property)
		}
		s.Properties[name] = property
	}
	open, _ := s.Extensions.GetBool("x-kubernetes-preserve-unknown-fields")
	switch {
	case s.Items != nil && s.Items.Schema != nil:
		s.Items.Schema = new(strict(*s.Items.Schema))
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		s.AdditionalProperties.Schema = new(orNull(strict(*s.AdditionalProperties.Schema)))
	case s.AdditionalProperties == nil && s.Type.Contains("object") && !open:
		s.AdditionalProperties = &spec.SchemaOrBool{Allows: false}
	}
	if intOrString, _ := s.Extensions.GetBool("x-kubernetes-int-or-string"); intOrString {
		s.AnyOf = nil // the list of types says the same, and can take null
	}
	s.Extensions = nil
	return s
}

func orNull(s spec.Schema) spec.Schema {
	if len(s.Type) > 0 {
		s.Type = append(slices.Clone(s.Type), "null")
	}
	if len(s.Enum) > 0 {
		s.Enum = append(slices.Clone(s.Enum), nil)
	}
	return s
}
