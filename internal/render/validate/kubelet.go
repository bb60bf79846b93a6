package validate

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// closeKubelet gives an open kubelet block the names and types that the controller demands, so that a JSON Schema passes no
// misspelt setting. The fields that the CRD used to declare keep their schemas, but may hold expressions.
func closeKubelet(f crd.File, root *spec.Schema) error {
	kubelet, exists := root.Properties["spec"].Properties["kubelet"]
	if !exists || len(kubelet.Properties) > 0 {
		return nil
	}
	fields := releaseOf(f).KubeletFields()
	typed, err := typedKubelet(f.Name)
	if err != nil || len(fields) == 0 {
		return err
	}
	closed := kubeletObject("", fields)
	closed.Description = kubelet.Description
	delete(closed.Properties, "registerWithTaints")
	for name, property := range typed {
		switch name {
		case "maxPods":
			property.Type, property.Format = spec.StringOrArray{"integer", "string"}, ""
		case "kubeReserved", "systemReserved":
			property.AdditionalProperties.Schema = spec.StringProperty()
		}
		closed.SetProperty(name, property)
	}
	root.Properties["spec"].Properties["kubelet"] = closed
	return nil
}

// releaseOf returns the newest release that ships a CRD file, or else the newest of all.
func releaseOf(f crd.File) release.Release {
	digest := fmt.Sprintf("%x", sha256.Sum256(f.Data))
	for _, r := range slices.Backward(release.All()) {
		if slices.ContainsFunc(r.CRDs(), func(c release.CRD) bool { return c.Digest == digest }) {
			return r
		}
	}
	return release.Newest()
}

// typedKubelet returns the kubelet's fields in the built-in CRD of a name.
func typedKubelet(name string) (map[string]spec.Schema, error) {
	_, files := crd.BuiltIn()
	i := slices.IndexFunc(files, func(f crd.File) bool { return f.Name == name })
	if i < 0 {
		return nil, nil
	}
	definition, err := parse(files[i])
	if err != nil {
		return nil, err
	}
	kind, err := newKindSchema(definition, definition.Spec.Versions[0])
	if err != nil {
		return nil, err
	}
	var root spec.Schema
	err = validation.ConvertJSONSchemaProps(kind.root.props, &root)
	return root.Properties["spec"].Properties["kubelet"].Properties, err
}

func kubeletObject(prefix string, fields map[string]string) spec.Schema {
	object := spec.Schema{}
	object.Typed("object", "")
	for path := range fields {
		switch name, below := strings.CutPrefix(path, prefix); {
		case !below || strings.ContainsAny(name, ".["):
		case name == "*":
			object.AdditionalProperties = &spec.SchemaOrBool{Allows: true, Schema: new(kubeletValue(path, fields))}
		default:
			object.SetProperty(name, kubeletValue(path, fields))
		}
	}
	return object
}

func kubeletValue(path string, fields map[string]string) spec.Schema {
	value := spec.Schema{}
	switch fields[path] {
	case "any":
	case "object":
		return kubeletObject(path+".", fields)
	case "array":
		return *spec.ArrayProperty(new(kubeletValue(path+"[]", fields)))
	case "duration":
		value.Typed("string", "")
	default:
		value.Typed(fields[path], "")
	}
	return value
}
