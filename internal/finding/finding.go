// Package finding describes problems in manifests as data: what is wrong, where, what applying
// the render does to the cluster, and how to fix it. Every code has an entry in this package.
package finding

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says whether a finding stops the run.
type Severity string

// The severities, most severe first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Impact is what applying the render causes. A standing risk has None.
type Impact string

// The impacts, mildest first.
const (
	None          Impact = "none"
	RestartsPods  Impact = "restarts-pods"
	ReplacesNodes Impact = "replaces-nodes"
	DeletesNodes  Impact = "deletes-nodes"
)

// Resource names a Kubernetes object.
type Resource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace,omitempty"`
}

func (r Resource) String() string {
	if r.Name == "" {
		return r.Kind
	}
	return r.Kind + "/" + r.Name
}

// Position is a place in a file. Either part may be unknown.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Place gives the position as file:line.
func (p Position) Place() string {
	if p.File == "" || p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Finding is one problem or notice.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Impact   Impact   `json:"impact"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	Resource Resource `json:"resource,omitzero"`
	Field    string   `json:"field,omitempty"`
	// Subject is the removed name or dotted path that the finding is about, if any. It tells that two
	// findings on one line say the same, whatever their wording.
	Subject string `json:"-"`
	// Basis is a digest of all that a place which was not read depends on. If both sides of a change
	// have the same, the change has not touched that place. Without one, that is not known.
	Basis string `json:"-"`
	// Release is the one that the object was checked against. Clusters on different releases can share a fault.
	Release string `json:"-"`
	Position
	// Clusters are those that have the fault, as far as check or plan can tell.
	Clusters Names `json:"clusters"`
	// Repeats is nil unless the finding stands for several equal notices.
	*Repeats
}

// About returns the finding with a subject.
func (f Finding) About(subject string) Finding {
	f.Subject = subject
	return f
}

// At returns the finding placed in a file.
func (f Finding) At(p Position) Finding {
	f.Position = p
	return f
}

// As returns the finding with another severity than its code's usual one.
func (f Finding) As(s Severity) Finding {
	f.Severity = s
	return f
}

// MostForAnObject bounds the findings that one check gives for one object. Placing each takes a
// search of the object, and nobody reads more.
const MostForAnObject = 100

// A List collects the findings of a run.
type List []Finding

// Add appends findings.
func (l *List) Add(findings ...Finding) {
	*l = append(*l, findings...)
}

// Count returns the number of findings of one severity.
func (l List) Count(s Severity) int {
	n := 0
	for _, f := range l {
		if f.Severity == s {
			n++
		}
	}
	return n
}

// Failed reports whether any finding is an error.
func (l List) Failed() bool {
	return l.Count(Error) > 0
}

// Sorted returns the findings without repeats, most severe first and then by place. It is never nil.
func (l List) Sorted() List {
	rank := func(f Finding) int { return slices.Index([]Severity{Error, Warning, Info}, f.Severity) }
	sorted := append(List{}, l...)
	slices.SortFunc(sorted, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(rank(a), rank(b)),
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Resource.Kind, b.Resource.Kind),
			cmp.Compare(a.Resource.Name, b.Resource.Name),
			cmp.Compare(a.Resource.Namespace, b.Resource.Namespace),
			cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Field, b.Field),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Fix, b.Fix),
			cmp.Compare(a.Clusters, b.Clusters),
		)
	})
	return slices.CompactFunc(sorted, func(a, b Finding) bool {
		a.Release = b.Release
		return a == b
	})
}

// A Report is the document that --report writes.
type Report struct {
	Version  string `json:"version"`
	Findings List   `json:"findings"`
	// Error says why the run broke, if it did. Findings is then incomplete.
	Error string `json:"error,omitempty"`
}

// NewReport returns a report with the findings in their stable order.
func NewReport(version string, findings List) Report {
	return Report{Version: version, Findings: findings.Sorted()}
}
