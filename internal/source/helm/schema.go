package helm

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// standardDraft matches the metaschemas that are built into Helm.
var standardDraft = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema/?#?$`)

// checkSchema refuses a values schema that makes Helm load another. Helm resolves a relative reference
// from the machine's root, never in the chart, and follows a downloaded schema's references to local files.
func checkSchema(name string, data []byte) error {
	var schema any
	if json.NewDecoder(strings.NewReader(manifest.Decode(data))).Decode(&schema) != nil {
		return nil //nolint:nilerr // Helm cannot read it either, and says so.
	}
	if reference := outsideReference(schema); reference != "" {
		return &Error{Message: fmt.Sprintf("%s refers to %q, which leads outside the repository: "+
			"copy that schema into this one, or set helm.skipSchemaValidation", name, reference)}
	}
	return nil
}

// outsideReference looks everywhere, since a JSON pointer can turn any part of the file into a schema.
func outsideReference(value any) string {
	var children []any
	switch value := value.(type) {
	case []any:
		children = value
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if text, ok := value[key].(string); ok && loadsAnother(key, text) {
				return text
			}
			children = append(children, value[key])
		}
	}
	for _, child := range children {
		if reference := outsideReference(child); reference != "" {
			return reference
		}
	}
	return ""
}

func loadsAnother(keyword, value string) bool {
	isReference := slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef", "$schema"}, keyword)
	return isReference && value != "" && !strings.HasPrefix(value, "#") && !standardDraft.MatchString(value)
}
