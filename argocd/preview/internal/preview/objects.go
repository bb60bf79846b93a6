package preview

import (
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const warningsAnnotation = "karpenter-render.dev/warnings"

// objects are keyed as Argo CD tells them apart, so a new API version is a
// change and a new kind is a removal and an addition.
type objects map[identity]object

type identity struct {
	group, kind, namespace, name string
}

func (id identity) String() string { return path.Join(id.kind, id.namespace, id.name) }

type object struct {
	yaml     string
	warnings []string
}

func parseObjects(manifests []string) (objects, error) {
	parsed := objects{}
	for _, manifest := range manifests {
		var u unstructured.Unstructured
		if err := u.UnmarshalJSON([]byte(manifest)); err != nil {
			return nil, fmt.Errorf("reading the server's answer: %w", err)
		}
		warnings := takeWarnings(&u)
		text, err := yaml.Marshal(u.Object)
		if err != nil {
			return nil, fmt.Errorf("printing %s %s: %w", u.GetKind(), u.GetName(), err)
		}
		id := identity{u.GroupVersionKind().Group, u.GetKind(), u.GetNamespace(), u.GetName()}
		parsed[id] = object{yaml: string(text), warnings: warnings}
	}
	return parsed, nil
}

// takeWarnings moves the warnings out of the diff, to be listed below it.
func takeWarnings(u *unstructured.Unstructured) []string {
	annotations := u.GetAnnotations()
	text, found := annotations[warningsAnnotation]
	if !found {
		return nil
	}
	delete(annotations, warningsAnnotation)
	if len(annotations) == 0 {
		annotations = nil
	}
	u.SetAnnotations(annotations)
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
