package lint

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// inBrief joins the first few of some values.
func inBrief(values []string) string {
	const most = 6
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(values[:most], ", "), len(values)-most)
	}
	return strings.Join(values, ", ")
}

// similar returns the name that was probably meant, or "" if none is close.
func similar(typed string, names []string) string {
	const longest = 64
	if len(names) == 0 || len(typed) > longest {
		return ""
	}
	nearest := config.Nearest(typed, names)
	if levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(nearest)) > max(1, len(typed)/4) {
		return ""
	}
	return nearest
}

// didYouMean is the fix for a misspelt name, or else the other one.
func didYouMean(typed string, names []string, otherwise string) string {
	if name := similar(typed, names); name != "" {
		return "Did you mean " + name + "?"
	}
	return otherwise
}

// The binary units, in bytes.
const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// quantity reads an amount such as 100Mi. It refuses a huge exponent, which would take long to expand.
func quantity(n *manifest.Node) (float64, bool) {
	const longest = 32
	text := n.Text()
	if len(text) > longest || strings.ContainsAny(text, "eE") && len(text) > 8 {
		return 0, false
	}
	q, err := resource.ParseQuantity(text)
	return q.AsApproximateFloat64(), err == nil
}
