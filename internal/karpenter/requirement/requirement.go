// Package requirement holds node selector requirements as sets of label values, with the semantics of Karpenter's pkg/scheduling.
package requirement

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The operators of a requirement.
const (
	In           = "In"
	NotIn        = "NotIn"
	Exists       = "Exists"
	DoesNotExist = "DoesNotExist"
	Gt           = "Gt"
	Gte          = "Gte"
	Lt           = "Lt"
	Lte          = "Lte"
)

// A Requirement is the values that one label may have.
type Requirement struct {
	Key string
	// MinValues is how many distinct values the instance types of a launch must have, or 0.
	MinValues int

	// values is sorted. With complement they are the values that are excluded.
	values     []string
	complement bool
	// With bounded, a value must be an integer from least to most.
	bounded     bool
	least, most int
	// wantsLabel records that an operator other than NotIn and DoesNotExist went into the requirement.
	wantsLabel bool
}

// New returns a requirement on the normalized key. A bound that is not one integer, which the CRD refuses, allows no value.
func New(key, operator string, values ...string) Requirement {
	r := Requirement{Key: Normalize(key), least: math.MinInt, most: math.MaxInt, wantsLabel: operator != NotIn && operator != DoesNotExist}
	switch operator {
	case In, NotIn:
		r.values, r.complement = sortedSet(values), operator == NotIn
	case Exists:
		r.complement = true
	case Gt, Gte, Lt, Lte:
		r.bound(operator, values)
	}
	return r
}

func (r *Requirement) bound(operator string, values []string) {
	if len(values) != 1 {
		return
	}
	n, err := strconv.Atoi(values[0])
	if err != nil || operator == Gt && n == math.MaxInt || operator == Lt && n == math.MinInt {
		return
	}
	r.complement, r.bounded = true, true
	switch operator {
	case Gt:
		r.least = n + 1
	case Gte:
		r.least = n
	case Lt:
		r.most = n - 1
	case Lte:
		r.most = n
	}
}

func sortedSet(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// Has reports whether the label may have this value.
func (r Requirement) Has(value string) bool {
	if _, listed := slices.BinarySearch(r.values, value); listed == r.complement {
		return false
	}
	if !r.bounded {
		return true
	}
	n, err := strconv.Atoi(value)
	return err == nil && r.least <= n && n <= r.most
}

// Operator is In, NotIn, Exists or DoesNotExist. As in Karpenter, a range is Exists, and one that allows no value is DoesNotExist.
func (r Requirement) Operator() string {
	switch {
	case r.complement && len(r.values) > 0:
		return NotIn
	case r.complement:
		return Exists
	case len(r.values) > 0:
		return In
	}
	return DoesNotExist
}

// AllowsAbsent reports whether a node without the label meets the requirement.
func (r Requirement) AllowsAbsent() bool {
	return r.complement == (len(r.values) > 0)
}

// Values returns the allowed values in order, or false if they are not a finite list.
func (r Requirement) Values() ([]string, bool) {
	if r.complement {
		return nil, false
	}
	return slices.Clone(r.values), true
}

// Named returns the values that the requirement lists, whether it allows or excludes them.
func (r Requirement) Named() []string {
	return slices.Clone(r.values)
}

// Bounds returns the inclusive range of a requirement that is not a finite list, or false if it has none.
func (r Requirement) Bounds() (least, most int, ok bool) {
	return r.least, r.most, r.bounded
}

// IsContradictory reports whether the label is asked for and no value is left. Karpenter then reads the requirement as DoesNotExist.
func (r Requirement) IsContradictory() bool {
	return r.wantsLabel && r.Operator() == DoesNotExist
}

// Intersect returns what both requirements allow.
func (r Requirement) Intersect(other Requirement) Requirement {
	both := New(r.Key, DoesNotExist)
	both.MinValues, both.wantsLabel = max(r.MinValues, other.MinValues), r.wantsLabel || other.wantsLabel
	least, most := max(r.least, other.least), min(r.most, other.most)
	switch {
	case !r.complement:
		both.values = slices.DeleteFunc(slices.Clone(r.values), func(value string) bool { return !other.Has(value) })
	case !other.complement:
		both.values = slices.DeleteFunc(slices.Clone(other.values), func(value string) bool { return !r.Has(value) })
	case least <= most:
		both.complement, both.bounded, both.least, both.most = true, r.bounded || other.bounded, least, most
		inRange := both
		both.values = slices.DeleteFunc(sortedSet(slices.Concat(r.values, other.values)), func(value string) bool { return !inRange.Has(value) })
	}
	return both
}

// Overlaps reports whether some node could meet both requirements.
func (r Requirement) Overlaps(other Requirement) bool {
	return r.Intersect(other).Operator() != DoesNotExist || r.AllowsAbsent() && other.AllowsAbsent()
}

// ValuesSubsetOf reports whether every value that r allows is one that other allows.
func (r Requirement) ValuesSubsetOf(other Requirement) bool {
	switch {
	case !r.complement:
		return !slices.ContainsFunc(r.values, func(value string) bool { return !other.Has(value) })
	case !other.complement:
		return r.isListedIn(other)
	case other.bounded && (!r.bounded || r.least < other.least || r.most > other.most):
		return false
	}
	return !slices.ContainsFunc(other.values, r.Has)
}

// isListedIn reports whether a list names every integer of a range. The loop ends at the first that it lacks.
func (r Requirement) isListedIn(list Requirement) bool {
	if !r.bounded {
		return false
	}
	for n := r.least; ; n++ {
		if value := strconv.Itoa(n); r.Has(value) && !list.Has(value) {
			return false
		}
		if n == r.most {
			return true
		}
	}
}

// String gives the requirement as in `kubernetes.io/arch In [amd64, arm64]`.
func (r Requirement) String() string {
	parts := []string{r.Key}
	if len(r.values) > 0 {
		parts = append(parts, r.Operator(), "["+strings.Join(r.values, ", ")+"]")
	} else if !r.bounded {
		parts = append(parts, r.Operator())
	}
	if r.least != math.MinInt {
		parts = append(parts, fmt.Sprintf(">= %d", r.least))
	}
	if r.most != math.MaxInt {
		parts = append(parts, fmt.Sprintf("<= %d", r.most))
	}
	return strings.Join(parts, " ")
}

// FixedValues returns all that a label can be, or nothing if there is no such list.
func FixedValues(key string) []string {
	switch Normalize(key) {
	case CapacityType:
		return []string{"on-demand", "spot", "reserved"}
	case Arch:
		return []string{"amd64", "arm64"}
	case OS:
		return []string{"linux", "windows"}
	case Tenancy:
		return []string{"default", "dedicated"}
	case ReservationPrefix + "type":
		return []string{"default", "capacity-block"}
	case ReservationPrefix + "interruptible":
		return []string{"true", "false"}
	}
	return nil
}
