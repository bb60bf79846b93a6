package finding

import (
	"fmt"
	"slices"
)

// A Policy is what the user and the integration make of findings. Each finding passes through
// one policy, once, where a command ends.
type Policy struct {
	// Strict makes every warning that is not allowed an error.
	Strict bool
	// WarningsHidden says that the integration shows nobody a warning, which makes some of them errors.
	WarningsHidden bool
	// Allow lists the codes that the user has accepted.
	Allow []Code
}

// Apply returns the findings with their final severities, sorted and without repeats.
func (p Policy) Apply(findings List) List {
	applied := make(List, len(findings))
	for i, f := range findings {
		entry, _ := f.Code.Entry()
		switch p.severity(f) {
		case f.Severity:
		case Warning:
			f.Severity, f.Message = Warning, f.Message+" It is allowed, so "+entry.Allowed
		default:
			f.Severity = Error
			if entry.Severity != Error || entry.Allowed != "" {
				f.Fix += fmt.Sprintf(" To accept it, add %s to the option allow.", f.Code)
			}
		}
		applied[i] = f
	}
	return applied.Sorted()
}

// Refuses reports whether a finding is an error once the policy is applied.
func (p Policy) Refuses(f Finding) bool {
	return p.severity(f) == Error
}

func (p Policy) severity(f Finding) Severity {
	entry, _ := f.Code.Entry()
	allowed := slices.Contains(p.Allow, f.Code)
	switch {
	case f.Severity == Error && allowed && entry.Allowed != "":
		return Warning
	case f.Severity != Warning || allowed || f.Code == KubernetesRange:
		return f.Severity
	case p.Strict, p.WarningsHidden && entry.ErrorIfHidden:
		return Error
	}
	return Warning
}
