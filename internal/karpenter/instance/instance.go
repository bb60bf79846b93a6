// Package instance knows the labels and sizes of EC2's instance types, and which of them a NodePool can launch.
// AWS adds types between our releases, so a type that the table lacks is unknown, not absent.
package instance

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// types.tsv is written by ./generate. A column is a label without requirement.InstancePrefix, or a resource.
//
//go:embed types.tsv
var typesTSV string

// absent stands for a label that a type lacks. An empty cell is a label with an empty value, as the hypervisor of bare metal.
const absent = "-"

type table struct {
	labels, resources map[string]int
	types             []Type
	// values has the distinct values of each label, which are collected when they are first needed.
	values map[string]func() []string
}

var load = sync.OnceValue(func() *table {
	lines := strings.Split(strings.TrimSuffix(typesTSV, "\n"), "\n")
	t := &table{labels: map[string]int{}, resources: map[string]int{}, types: make([]Type, 0, len(lines))}
	for i, column := range strings.Split(lines[0], "\t") {
		switch resource, isResource := strings.CutPrefix(column, "resource:"); {
		case isResource:
			t.resources[resource] = i
		case strings.Contains(column, "/"):
			t.labels[column] = i
		default:
			t.labels[requirement.InstancePrefix+column] = i
		}
	}
	for _, line := range lines[1:] {
		cells := strings.Split(line, "\t")
		t.types = append(t.types, Type{Name: cells[0], cells: cells})
	}
	t.values = make(map[string]func() []string, len(t.labels))
	for key, column := range t.labels {
		t.values[key] = sync.OnceValue(func() []string { return distinct(slices.Values(t.types), column) })
	}
	return t
})

// A Type is one instance type.
type Type struct {
	Name  string
	cells []string
}

// All yields the known types in the order of their names.
func All() iter.Seq[Type] {
	return slices.Values(load().types)
}

// Describes reports whether the type alone decides a label. The operating system, zone, capacity type and tenancy are not among those.
func Describes(key string) bool {
	_, ok := load().labels[key]
	return ok
}

// Label returns the value that a node of this type has, or false if it lacks the label or the table does not describe it.
func (t Type) Label(key string) (string, bool) {
	column, ok := load().labels[key]
	if !ok || t.cells[column] == absent {
		return "", false
	}
	return t.cells[column], true
}

// CPU is the number of vCPUs.
func (t Type) CPU() int64 { return t.number(load().labels[requirement.CPU]) }

// MemoryMiB is the memory that EC2 states, before any overhead.
func (t Type) MemoryMiB() int64 { return t.number(load().labels[requirement.Memory]) }

// Resource returns how many the type has of pods, or of a device such as nvidia.com/gpu. It returns false for any other resource.
func (t Type) Resource(name string) (int64, bool) {
	column, ok := load().resources[name]
	if !ok {
		return 0, false
	}
	return t.number(column), true
}

func (t Type) number(column int) int64 {
	n, _ := strconv.ParseInt(t.cells[column], 10, 64)
	return n
}

// Values returns the distinct values that types have for a label, in order. That is what minValues counts.
func Values(types iter.Seq[Type], key string) []string {
	column, ok := load().labels[key]
	if !ok {
		return nil
	}
	return distinct(types, column)
}

// KnownValues is Values for all types. The caller must not change the result.
func KnownValues(key string) []string {
	if values, ok := load().values[key]; ok {
		return values()
	}
	return nil
}

func distinct(types iter.Seq[Type], column int) []string {
	seen := map[string]bool{}
	for t := range types {
		seen[t.cells[column]] = true
	}
	delete(seen, absent)
	return slices.Sorted(maps.Keys(seen))
}
