package finding

import (
	"cmp"
	"slices"
	"sync"
)

// A Code is the stable, kebab-case name of a kind of finding.
type Code string

// An Entry says what a code means. It feeds `explain` and the reference in the docs.
type Entry struct {
	Code     Code
	Severity Severity
	// Impact is None when left empty.
	Impact Impact
	// ErrorIfHidden marks a warning that is an error under integrations that show nobody a warning.
	ErrorIfHidden bool
	// Safeguard marks a code that, as an error, leaves the conversion complete: it only waits for the
	// user to accept what the output does to a live cluster.
	Safeguard bool
	// IsLint marks a code that is one step less severe in a render than in check and plan.
	IsLint bool
	// Allowed says what a render does once the user allows this error.
	// An error without it cannot be allowed.
	Allowed string
	// Summary is one line, and Detail gives the cause and the fix.
	Summary, Detail string
}

// Entries returns every code's entry, sorted by code.
func Entries() []Entry {
	return slices.Clone(entries())
}

var entries = sync.OnceValue(func() []Entry {
	all := slices.Concat(
		argoCDCodes(),
		inputCodes(),
		planCodes(),
		reviewCodes(),
		accessCodes(),
		nameCodes(),
		releaseCodes(),
		objectCodes(),
		lintCodes(),
		kubernetesCodes(),
		workloadCodes(),
		overlayCodes(),
		alphaCodes(),
		v1Codes(),
	)
	slices.SortFunc(all, func(a, b Entry) int { return cmp.Compare(a.Code, b.Code) })
	return all
})

// Entry looks the code up.
func (c Code) Entry() (Entry, bool) {
	all := entries()
	i, ok := slices.BinarySearchFunc(all, c, func(e Entry, c Code) int { return cmp.Compare(e.Code, c) })
	if !ok {
		return Entry{}, false
	}
	entry := all[i]
	entry.Impact = cmp.Or(entry.Impact, None)
	return entry, true
}

// New returns a finding with the code's severity and impact.
func (c Code) New(message, fix string) Finding {
	entry, _ := c.Entry()
	return Finding{Code: c, Severity: entry.Severity, Impact: entry.Impact, Message: message, Fix: fix}
}

// IsSafeguard reports whether the code's entry is marked Safeguard.
func (c Code) IsSafeguard() bool {
	entry, _ := c.Entry()
	return entry.Safeguard
}

// Explanation gives the entry's detail, and its severity and impact, as paragraphs.
func (e Entry) Explanation() string {
	text := e.Detail + "\n\nSeverity: " + string(e.Severity) + ". Impact: " + string(cmp.Or(e.Impact, None)) + "."
	if e.ErrorIfHidden {
		text += " Argo CD and Helm do not show warnings, so there it is an error unless it is allowed."
	}
	if e.IsLint {
		text += " That is in check and plan. In a render an error is a warning, and a warning is an info."
	}
	if e.Allowed != "" {
		text += " It can be allowed: " + e.Allowed
	}
	return text
}
