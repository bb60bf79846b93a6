package release

import (
	"cmp"
	"iter"
	"slices"
	"sync"
)

// A Subject is the sort of thing that a change is about. Subjects can be joined with |.
type Subject uint32

// The subjects.
const (
	APIVersion Subject = 1 << iota
	Kind               // also a resource's name, or a status condition
	Field              // Old and New are dotted paths. A row covers the fields below it
	Enum               // Old and New are values of the field at Path
	Required           // the map at Path must have the key New
	Default            // the key New of the map at Path has another default
	Meaning            // the field at Path is still valid, and means something else
	Label              // of a node
	OptOut             // an annotation that blocks disruption
	Taint
	Annotation // or an EC2 tag, written by the controller
	Metric
	ChartValue
	Setting // the settings ConfigMap, or one of its keys
	Env
	Gate
	Behaviour

	// WorkloadKey is a key that pods rely on.
	WorkloadKey = Label | OptOut | Taint
	// ControllerSetting is any way to configure the controller but its chart.
	ControllerSetting = Setting | Env | Gate
)

// DriftGate is how the table names the feature gate Drift.
const DriftGate = "FEATURE_GATES=Drift"

// A Frequency says how often the kinds of other projects have the same field path.
type Frequency int

// The frequencies.
const (
	Never Frequency = iota
	Rarely
	Often
)

// A Change is one thing that a release removed, renamed, added or does differently.
type Change struct {
	// At is the first release with the change. Until, if set, is the first in which it is undone.
	At, Until string
	What      Subject
	// Kind is the kind that has the field, under its newest name. NewKind is set if the field moved to another.
	Kind, NewKind string
	Path          string
	// Old is the removed name, and New its replacement, which may have a row of its own.
	Old, New string
	// Default is what applies if New is not set.
	Default string
	// Note describes a Behaviour or a Meaning. Otherwise it says what to do, where "Use New." would not be enough.
	Note string
	// Unless has the paths that, if one is set too, keep the old Meaning.
	Unless    []string
	Elsewhere Frequency
	Concerns  Feature
}

// AllChanges yields the table's rows about some subjects, in the table's order.
func AllChanges(what Subject) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, c := range changes {
			if c.What&what != 0 && !yield(c) {
				return
			}
		}
	}
}

// Has reports whether a change is in effect in r.
func (r Release) Has(c Change) bool {
	return r.AtLeast(c.At) && (c.Until == "" || r.Before(c.Until))
}

var changesByOld = sync.OnceValue(func() map[string][]Change {
	index := map[string][]Change{}
	for _, c := range changes {
		if c.Old != "" {
			index[c.Old] = append(index[c.Old], c)
		}
	}
	return index
})

// Removed returns the change that took a name from r. It follows later renames, so that New is the
// name that r uses. An empty kind matches any.
func (r Release) Removed(what Subject, kind, name string) (Change, bool) {
	rows := changesByOld()[name]
	i := slices.IndexFunc(rows, func(c Change) bool { return c.What&what != 0 && (kind == "" || c.Kind == kind) && r.Has(c) })
	if i < 0 {
		return Change{}, false
	}
	c := rows[i]
	if later, ok := r.Removed(what, cmp.Or(c.NewKind, c.Kind), c.New); ok {
		c.New, c.NewKind, c.Note = later.New, cmp.Or(later.NewKind, c.NewKind), cmp.Or(later.Note, c.Note)
	}
	return c, true
}

// Replacement names what to use in place of Old, or is empty.
func (c Change) Replacement() string {
	if c.NewKind != "" {
		return c.New + " of the " + c.NewKind
	}
	return c.New
}

// Message says what became of a removed name, and what happens where it is still used.
func (c Change) Message() string {
	message := c.Old + " was removed in Karpenter " + c.At
	if c.New != "" {
		message += " and replaced by " + c.Replacement()
	}
	return message + ". " + c.effect()
}

func (c Change) effect() string {
	switch c.What {
	case Enum:
		return "The API server refuses an object that has it."
	case Label:
		return "No new node has this label."
	case OptOut:
		return "It no longer blocks disruption."
	case Taint, Annotation:
		return "Karpenter no longer sets it."
	case Metric:
		return "Queries for it return no data."
	case ChartValue:
		return "The chart ignores it."
	case Setting, Env, Gate:
		return "The controller ignores it."
	}
	return "Anything that refers to it fails or has no effect."
}

// Fix says what to write in place of a removed name.
func (c Change) Fix() string {
	switch {
	case c.Note != "":
		return c.Note
	case c.New != "":
		return "Use " + c.Replacement() + "."
	}
	return "It has no replacement: remove what relies on it."
}
