package validate

import (
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// ConfigSchema returns the schema of the KarpenterRender object, built from the option table.
func ConfigSchema() (JSONSchema, error) {
	options := new(spec.Schema).Typed("object", "")
	for _, option := range config.Table() {
		options.SetProperty(option.Name, *optionSchema(option).WithDescription(option.Help))
	}
	root := new(spec.Schema).Typed("object", "").WithDescription("The options of a render.").SetProperty("spec", *options)
	return objectSchema(config.APIVersion, config.Kind, *root)
}

// optionSchema admits a quoted boolean or number too, as the option table does.
func optionSchema(option config.Option) *spec.Schema {
	s := spec.StringProperty()
	switch option.Type {
	case config.Bool:
		s.AddType("boolean", "").WithEnum(true, false, "true", "false")
	case config.Int:
		s.AddType("integer", "").WithPattern(`^[0-9]+$`)
	case config.List:
		s.AddType("array", "").Items = &spec.SchemaOrArray{Schema: codeSchema(option)}
	case config.String, config.Version:
	}
	for _, choice := range option.Choices {
		s.Enum = append(s.Enum, choice)
	}
	switch {
	case len(option.Choices) == 0:
	case option.Check("true") == nil:
		s.AddType("boolean", "")
		s.Enum = append(s.Enum, true, false, "true", "false")
	case option.Check("off") == nil: // which YAML 1.1 reads as false
		s.AddType("boolean", "")
		s.Enum = append(s.Enum, false)
	}
	return s
}

func codeSchema(option config.Option) *spec.Schema {
	s := spec.StringProperty()
	for _, entry := range finding.Entries() {
		if option.Check(string(entry.Code)) == nil {
			s.Enum = append(s.Enum, string(entry.Code))
		}
	}
	return s
}
