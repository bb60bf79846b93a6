package harness

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// An Object is a Kubernetes object of any kind.
type Object = *unstructured.Unstructured

// Objects is a list of objects in the order of their stream.
type Objects []Object

// Parse reads a YAML stream with Kubernetes' own reader, as kubectl does.
func Parse(t testing.TB, stream string) Objects {
	t.Helper()
	objects, err := TryParse(stream)
	if err != nil {
		t.Fatalf("Kubernetes cannot read the stream: %v\n%.2000s", err, stream)
	}
	return objects
}

// TryParse is [Parse] for a stream that may be broken.
func TryParse(stream string) (Objects, error) {
	var objects Objects
	reader := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(stream)))
	for {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		object := &unstructured.Unstructured{}
		if err == nil {
			err = utilyaml.Unmarshal(document, &object.Object)
		}
		switch {
		case err != nil:
			return nil, err
		case object.IsList():
			list, err := object.ToList()
			if err != nil {
				return nil, err
			}
			for i := range list.Items {
				objects = append(objects, &list.Items[i])
			}
		case len(object.Object) > 0:
			objects = append(objects, object)
		}
	}
}

// ID names an object within a cluster, such as NodePool/web.
func ID(object Object) string {
	return object.GetKind() + "/" + object.GetName()
}

// Field returns the value at a dotted path of map keys, or nil.
func Field(object Object, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
	return value
}

// Where returns the objects for which keep is true.
func (objects Objects) Where(keep func(Object) bool) Objects {
	kept := Objects{}
	for _, o := range objects {
		if keep(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

// OfKind returns the objects of the given kinds.
func (objects Objects) OfKind(kinds ...string) Objects {
	return objects.Where(func(o Object) bool { return slices.Contains(kinds, o.GetKind()) })
}

// Get returns the one object with that [ID].
func (objects Objects) Get(t testing.TB, id string) Object {
	t.Helper()
	found := objects.Where(func(o Object) bool { return ID(o) == id })
	if len(found) != 1 {
		t.Fatalf("found %d of %s, want 1", len(found), id)
	}
	return found[0]
}

// YAML writes the objects as a stream.
func (objects Objects) YAML(t testing.TB) string {
	t.Helper()
	documents := make([]string, len(objects))
	for i, object := range objects {
		data, err := yaml.Marshal(object.Object)
		if err != nil {
			t.Fatal(err)
		}
		documents[i] = string(data)
	}
	return strings.Join(documents, "---\n")
}
