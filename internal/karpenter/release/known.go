package release

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

//go:embed releases.tsv
var releasesTable string

// A CRD describes one CustomResourceDefinition that a release ships.
type CRD struct {
	Name       string // such as nodepools.karpenter.sh
	File       string // such as karpenter.sh_nodepools.yaml
	Group      string
	Kind       string
	Digest     string   // the file's SHA-256, in hexadecimal
	Storage    string   // such as v1
	Served     []string // such as v1 and v1beta1
	Conversion bool     // whether it has a conversion webhook
}

type index struct {
	releases []Release
	crds     map[Release][]CRD
	names    map[string]bool
}

var known = sync.OnceValue(func() index {
	c := index{crds: map[Release][]CRD{}, names: map[string]bool{}}
	for row := range rows(releasesTable) {
		r := bound(row[0])
		if c.crds[r] == nil {
			c.releases = append(c.releases, r)
		}
		plural, group, _ := strings.Cut(row[1], ".")
		c.names[row[1]] = true
		c.crds[r] = append(c.crds[r], CRD{
			Name: row[1], File: group + "_" + plural + ".yaml", Group: group, Kind: row[2],
			Served: strings.Split(row[3], ","), Storage: row[4], Conversion: row[5] == "Webhook", Digest: row[6],
		})
	}
	return c
})

// rows yields the cells of each line of a generated table that is not a comment.
func rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			if line[0] != '#' && !yield(strings.Split(strings.TrimRight(line, "\r\n"), "\t")) {
				return
			}
		}
	}
}

// IsCRDName reports whether any release ships a CRD of this name.
func IsCRDName(name string) bool { return known().names[name] }

// CRDs returns the CRDs that r ships, in order of file name.
func (r Release) CRDs() []CRD { return slices.Clone(r.crds()) }

func (r Release) crds() []CRD { return known().crds[r.Nearest()] }

// Serves reports whether r's CRDs serve the kind at apiVersion.
func (r Release) Serves(apiVersion, kind string) bool {
	group, version, _ := strings.Cut(apiVersion, "/")
	return slices.ContainsFunc(r.crds(), func(c CRD) bool {
		return c.Group == group && c.Kind == kind && slices.Contains(c.Served, version)
	})
}

// Storage returns the apiVersion at which r stores the kind, or "" if r does not ship it.
func (r Release) Storage(kind string) string {
	for _, c := range r.crds() {
		if c.Kind == kind {
			return c.Group + "/" + c.Storage
		}
	}
	return ""
}

// FirstServing returns the first release after r that serves the kind at apiVersion.
func (r Release) FirstServing(apiVersion, kind string) (first Release, ok bool) {
	return r.firstLater(func(later Release) bool { return later.Serves(apiVersion, kind) })
}

func (r Release) firstLater(has func(Release) bool) (Release, bool) {
	for _, later := range known().releases {
		if later.Compare(r) > 0 && has(later) {
			return later, true
		}
	}
	return Release{}, false
}
