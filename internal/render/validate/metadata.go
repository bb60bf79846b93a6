package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// metadata checks an object's own metadata, of which a CRD's schema says nothing.
func (c *check) metadata(value any, namespaced bool) {
	c.enter("metadata")
	defer c.leave()
	fields, ok := c.asMap(value)
	if !ok {
		return
	}
	for key, value := range fields {
		c.enter(key)
		switch {
		case value == nil, c.hidden(value), c.isPlaceholder(key):
		case key == "labels":
			c.pairs(value, func(pair map[string]string) field.ErrorList { return metavalidation.ValidateLabels(pair, nil) })
		case key == "annotations":
			c.annotations(value)
		case key == "name":
			c.name(value, apivalidation.NameIsDNSSubdomain)
		case key == "namespace" && namespaced:
			c.name(value, apivalidation.ValidateNamespaceName)
		default:
			c.otherMetadata(key, value)
		}
		c.leave()
	}
	unset := func(key string) bool { return fields[key] == nil || fields[key] == "" }
	if unset("name") && unset("generateName") {
		c.report(Required, `required field "name" is missing`, "", "name")
	}
}

// asMap takes null for an empty map. It is not ok for a placeholder, or for another type, which it reports.
func (c *check) asMap(value any) (map[string]any, bool) {
	entries, ok := value.(map[string]any)
	if !ok && value != nil && !c.hidden(value) {
		c.report(Invalid, wrongType("a map", value), "")
	}
	return entries, ok || value == nil
}

func (c *check) name(value any, valid apivalidation.ValidateNameFunc) {
	name, ok := value.(string)
	if !ok {
		c.report(Invalid, wrongType("a string", value), "")
	}
	if name == "" {
		return
	}
	for _, fault := range valid(name, false) {
		c.report(Invalid, fmt.Sprintf("%s is not a valid name: %s", describe(name), brief(fault)), "")
	}
}

func (c *check) annotations(value any) {
	all := c.pairs(value, func(pair map[string]string) field.ErrorList {
		for key := range pair {
			pair[key] = "" // any value will do, and the size is that of all together
		}
		return apivalidation.ValidateAnnotations(pair, nil)
	})
	if err := apivalidation.ValidateAnnotationsSize(all); err != nil {
		c.report(Invalid, err.Error(), "")
	}
}

// pairs checks labels or annotations one at a time, so that a problem has its key, and returns them.
func (c *check) pairs(value any, valid func(map[string]string) field.ErrorList) map[string]string {
	entries, _ := c.asMap(value)
	all := map[string]string{}
	for key, value := range entries {
		text, ok := value.(string)
		if !ok && value != nil {
			c.report(Invalid, wrongType("a string", value), "", key)
		}
		all[key] = text
		for _, err := range valid(map[string]string{c.orStandIn(key): c.orStandIn(text)}) {
			c.report(Invalid, fmt.Sprintf("%s is not valid here: %s", describe(err.BadValue), brief(err.Detail)), "", key)
		}
	}
	return all
}

func (c *check) orStandIn(text string) string {
	if c.isPlaceholder(text) {
		return "x"
	}
	return text
}

// otherMetadata checks a field that manifests seldom have, by decoding it as the API server does.
func (c *check) otherMetadata(key string, value any) {
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(
		map[string]any{"metadata": map[string]any{key: value}}, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	switch {
	case slices.Contains(unknown, "metadata."+key):
		known := slices.Collect(maps.Keys(metav1.ObjectMeta{}.SwaggerDoc()))
		c.report(Unknown, fmt.Sprintf("unknown field %q", key), nearest(key, known))
	case c.holdsPlaceholder(value):
	case len(unknown) > 0:
		c.report(Invalid, fmt.Sprintf("unknown field %q", unknown[0]), "")
	case err != nil:
		c.report(Invalid, "cannot be "+describe(value), "")
	default:
		// The server drops the namespace of a cluster-scoped object, and sets the other two itself.
		meta.Name, meta.Namespace, meta.Generation, meta.ManagedFields = "x", "", 1, nil
		for _, err := range apivalidation.ValidateObjectMeta(meta, false, apivalidation.NameIsDNSSubdomain, nil) {
			c.report(Invalid, brief(err.ErrorBody()), "")
		}
	}
}

func (c *check) holdsPlaceholder(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, c.holdsPlaceholder)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), c.holdsPlaceholder)
	}
	return c.hidden(value)
}

// brief drops the examples and the regular expression that end Kubernetes' messages about names.
func brief(message string) string {
	message, _, _ = strings.Cut(message, " (e.g. ")
	return message
}
