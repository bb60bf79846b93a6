package requirement

import (
	"strings"
	"testing"
)

// parse reads requirements on one key, such as "Gt 2; NotIn 4 5".
func parse(text string) Requirement {
	s := Set{}
	for part := range strings.SplitSeq(text, ";") {
		words := strings.Fields(part)
		s.Add(New("k", words[0], words[1:]...))
	}
	return s["k"]
}

func TestIntersection(t *testing.T) {
	for _, c := range []struct {
		given, want           string
		absent, contradictory bool
	}{
		{"In b a; In c b", "k In [b]", false, false},
		{"In a b; NotIn a", "k In [b]", false, false},
		{"NotIn a; NotIn b", "k NotIn [a, b]", true, false},
		{"Gt 2; Lt 9", "k >= 3 <= 8", false, false},
		{"Gte 2; Lte 2", "k >= 2 <= 2", false, false},
		{"Gt 2; In 2 3 large", "k In [3]", false, false},
		{"Gt 2; NotIn 1", "k >= 3", false, false},
		{"Gt 2; NotIn 4", "k NotIn [4] >= 3", true, false},
		{"Gt 2; Lt 3", "k DoesNotExist", true, true},
		{"In a; In b", "k DoesNotExist", true, true},
		{"Exists; DoesNotExist", "k DoesNotExist", true, true},
		{"NotIn a; DoesNotExist", "k DoesNotExist", true, false},
		{"Gt 9223372036854775807", "k DoesNotExist", true, true},
	} {
		r := parse(c.given)
		if r.String() != c.want || r.AllowsAbsent() != c.absent || r.IsContradictory() != c.contradictory {
			t.Errorf("%s: got %s, absent %t, contradictory %t", c.given, r, r.AllowsAbsent(), r.IsContradictory())
		}
	}
}

func TestSubsetAndOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b            string
		subset, overlap bool
	}{
		{"In a", "In a b", true, true},
		{"In a b", "NotIn b", false, true},
		{"In a", "In b", false, false},
		{"Gt 4", "Gte 5", true, true},
		{"Gt 3", "Gte 5", false, true},
		{"Gt 3; Lt 6", "In 4 5", true, true},
		{"Gt 3", "In 4 5", false, true},
		{"Gt 3", "NotIn 2", true, true},
		{"NotIn a b", "NotIn a", true, true},
		{"NotIn a", "Exists", true, true},
		{"Exists", "Gt 1", false, true},
		{"DoesNotExist", "NotIn a", true, true},
		{"DoesNotExist", "Exists", true, false},
	} {
		a, b := parse(c.a), parse(c.b)
		if a.ValuesSubsetOf(b) != c.subset || a.Overlaps(b) != c.overlap {
			t.Errorf("%s and %s: subset %t, overlap %t", c.a, c.b, a.ValuesSubsetOf(b), a.Overlaps(b))
		}
	}
}

func TestOlderKeysAreNormalized(t *testing.T) {
	s := NewSet(New("beta.kubernetes.io/arch", In, "amd64", "arm64"), New(Arch, NotIn, "arm64"))
	if len(s) != 1 || !s.Allows(Arch, "amd64") || s.Allows("beta.kubernetes.io/arch", "arm64") {
		t.Errorf("got %v", s)
	}
}
