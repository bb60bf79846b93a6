package finding

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Names is a sorted set of cluster names, which JSON gives as a list. It is a string so that a Finding stays comparable.
type Names string

const endOfName = "\x00"

// NamesOf returns the set of some names.
func NamesOf(names ...string) Names {
	var joined strings.Builder
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		joined.WriteString(name + endOfName)
	}
	return Names(joined.String())
}

// All returns the names in order. It is never nil.
func (n Names) All() []string {
	names := strings.Split(string(n), endOfName)
	return names[:len(names)-1]
}

// String gives the first few names, and counts the rest.
func (n Names) String() string {
	const shown = 3
	names := n.All()
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// MarshalJSON writes the names as a list.
func (n Names) MarshalJSON() ([]byte, error) {
	return json.Marshal(n.All())
}

// UnmarshalJSON reads a list of names.
func (n *Names) UnmarshalJSON(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	*n = NamesOf(names...)
	return err
}

// In returns the findings as those of one cluster.
func (l List) In(cluster string) List {
	names, placed := NamesOf(cluster), slices.Clone(l)
	for i := range placed {
		placed[i].Clusters = names
	}
	return placed
}

// On returns the findings as those of a check against one release.
func (l List) On(release string) List {
	marked := slices.Clone(l)
	for i := range marked {
		marked[i].Release = release
	}
	return marked
}

// Gist returns the finding without what varies between the clusters that have the same fault.
func (f Finding) Gist() Finding {
	if f.Release != "" && f.Resource.Kind != "" {
		f.Message, f.Fix = strings.ReplaceAll(f.Message, f.Release, ""), strings.ReplaceAll(f.Fix, f.Release, "")
	}
	f.Clusters, f.Release, f.Basis = "", "", ""
	return f
}

// Merged reports a fault that several clusters share once, with all their names. It is sorted, and never nil.
func (l List) Merged() List {
	var merged List
	for _, same := range l.Sorted().groups(Finding.Gist) {
		f := same[0]
		f.Clusters = same.Clusters()
		var releases []string
		for _, other := range same {
			if other.Message != f.Message && !slices.Contains(releases, other.Release) {
				releases = append(releases, other.Release)
			}
		}
		if len(releases) > 0 {
			f.Message += " The same holds for " + strings.Join(releases, ", ") + "."
		}
		merged.Add(f)
	}
	return merged.Sorted()
}

// Clusters returns those that have any of the findings.
func (l List) Clusters() Names {
	var names []string
	for _, f := range l {
		names = append(names, f.Clusters.All()...)
	}
	return NamesOf(names...)
}

// groups gathers the findings that share a key, in order of first appearance.
func (l List) groups(keyOf func(Finding) Finding) []List {
	var groups []List
	index := map[Finding]int{}
	for _, f := range l {
		key := keyOf(f)
		i, seen := index[key]
		if !seen {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i].Add(f)
	}
	return groups
}

// Repeats are all the places of a notice that stands for several equal ones.
type Repeats struct {
	Count  int      `json:"count"`
	Places []Repeat `json:"places"`
}

// A Repeat is one of those places.
type Repeat struct {
	Resource Resource `json:"resource,omitzero"`
	Position
}

// Folded replaces a flood of equal notices by the first, with the places of all. The list must be sorted.
func (l List) Folded() List {
	// The name of an object is worth more lines than a place alone.
	const floodOfPlaces, floodOfObjects = 3, 10
	folded := List{}
	for _, same := range l.groups(func(f Finding) Finding {
		if f.Severity != Info || f.Repeats != nil {
			return f
		}
		return Finding{Code: f.Code, Impact: f.Impact, Message: f.Message, Fix: f.Fix}
	}) {
		f := same[0]
		namesObjects := slices.ContainsFunc(same, func(other Finding) bool { return other.Resource != f.Resource })
		if len(same) < floodOfPlaces || namesObjects && len(same) < floodOfObjects {
			folded.Add(same...)
			continue
		}
		f.Clusters, f.Repeats = same.Clusters(), &Repeats{Count: len(same)}
		for _, other := range same {
			f.Places = append(f.Places, Repeat{other.Resource, other.Position})
		}
		folded.Add(f)
	}
	return folded.Sorted()
}

// Says returns the message, with the count of a notice that stands for several.
func (f Finding) Says() string {
	if f.Repeats == nil {
		return f.Message
	}
	last := f.Places[len(f.Places)-1]
	return fmt.Sprintf("%s This is the first of %d places, and the last is %s.", f.Message, f.Count,
		cmp.Or(last.Place(), last.Resource.String()))
}
