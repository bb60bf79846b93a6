package invariants_test

import (
	"regexp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

var placeholder = regexp.MustCompile(`\$\{[^}]*\}|\$[A-Za-z_]\w*|<<?[A-Z_]+>>?|<path:[^>]*>|@[A-Z]+@`)

// filled returns copies of the objects as they would reach a cluster, with a plausible value for every placeholder.
func filled(objects harness.Objects) harness.Objects {
	copies := make(harness.Objects, len(objects))
	for i, object := range objects {
		copies[i] = object.DeepCopy()
		copies[i].Object = fill("", copies[i].Object).(map[string]any)
	}
	return copies
}

// fill replaces the placeholders in a value that lies under the given key.
func fill(key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		result := map[string]any{}
		for k, v := range value {
			under := k
			if k == "id" {
				// An id's form depends on the list that holds it.
				under = key + ".id"
			}
			result[fill("", k).(string)] = fill(under, v)
		}
		return result
	case []any:
		for i := range value {
			value[i] = fill(key+"[]", value[i])
		}
	case string:
		if whole := wholeValue(key); whole != nil && value != "" && placeholder.FindString(value) == value {
			return whole
		}
		return placeholder.ReplaceAllString(value, "demo")
	}
	return value
}

// wholeValue returns what a placeholder stands for under a key that does not take plain text.
func wholeValue(key string) any {
	return map[string]any{
		"values":     []any{"demo"},
		"tags":       map[string]any{"team": "demo"},
		"volumeSize": "20Gi",
		"cpu":        "100",
		"memory":     "100Gi",
		"maxPods":    int64(58),
		"weight":     int64(10),
		"iops":       int64(3000),

		"subnetSelectorTerms[].id":        "subnet-0abc",
		"securityGroupSelectorTerms[].id": "sg-0abc",
		"amiSelectorTerms[].id":           "ami-0abc",
	}[key]
}
