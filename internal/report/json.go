package report

import (
	"encoding/json"
	"io"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// JSON writes the whole result of a check or a plan.
func JSON[T check.Report | plan.Plan](w io.Writer, result T) error {
	return newEncoder(w).Encode(result)
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}
