package render

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// withoutUnknown validates an object, and leaves out its unknown fields if the user has allowed that. What remains is
// validated again, since the loss of a misspelt field can leave a required one missing.
func (r *run) withoutUnknown(o *manifest.Object, check objectCheck) (*manifest.Object, finding.List, error) {
	var dropped finding.List
	for kept := o; ; {
		findings, err := check(kept)
		unknown := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
			return f.Code != finding.UnknownField || f.Severity != finding.Error
		})
		if err != nil || len(unknown) == 0 || !r.options.Allows(finding.UnknownField) {
			return kept, append(dropped, findings...), err
		}
		if kept == o {
			kept = o.Edit()
			if !r.AsWritten[o] {
				dropped.Add(o.Repeats...) // an object with a repeated key is never rewritten
			}
		}
		if !removeFields(kept, unknown) {
			return kept, append(dropped, asInvalid(findings)...), nil
		}
		dropped.Add(unknown...)
	}
}

// removeFields removes the fields that some findings are about, and reports whether there was any.
func removeFields(o *manifest.Object, findings finding.List) bool {
	wanted := map[string]bool{}
	for _, f := range findings {
		wanted[f.Field] = true
	}
	var paths [][]string
	for path, n := range o.Root.Walk() {
		if len(path) > 0 && o.Root.Get(path[:len(path)-1]...).Is(manifest.Map) && n != nil &&
			wanted[o.FindingAt(finding.UnknownField, path, "", "").Field] {
			paths = append(paths, slices.Clone(path))
		}
	}
	for _, path := range paths {
		o.Root.Get(path[:len(path)-1]...).Remove(path[len(path)-1])
	}
	return len(paths) > 0
}

// asInvalid keeps allow from lifting the error on a field that is still there.
func asInvalid(findings finding.List) finding.List {
	for i, f := range findings {
		if f.Code == finding.UnknownField {
			findings[i].Code = finding.InvalidField
		}
	}
	return findings
}
