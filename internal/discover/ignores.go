package discover

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// Ignores are the findings that a repository accepts. The zero value accepts none.
type Ignores struct {
	entries []config.Ignore
	// top and working are the real paths of the folder that the entries' paths start at, and of the working folder.
	top, working string
	// isWhole says that the run reads the whole repository.
	isWhole bool
	// missing holds the entries whose path is not in the repository, and added those that the base lacks.
	missing, added map[config.Ignore]bool
	// now gives the name that a file of the base has now.
	now func(file string) string
}

// Ignores returns the entries of ignore, for a run over some paths.
func (r Result) Ignores(paths []string) Ignores {
	g := Ignores{entries: r.Declared.Ignore, top: disk.Real(r.Top), working: disk.Real("."), missing: map[config.Ignore]bool{}}
	g.isWhole = slices.ContainsFunc(paths, func(p string) bool { return p != source.Stdin && disk.IsBelow(disk.Real(p), g.top) })
	for _, entry := range g.entries {
		fixed := entry.Path
		if strings.ContainsAny(fixed, `*?[{\`) {
			fixed, _ = doublestar.SplitPattern(fixed)
		}
		_, err := os.Lstat(filepath.Join(g.top, fixed))
		g.missing[entry] = err != nil
	}
	return g
}

// Since notes which entries a change adds. The function gives the name that a file of the base has now.
func (g Ignores) Since(base config.Clusters, now func(file string) string) Ignores {
	g.added, g.now = map[config.Ignore]bool{}, now
	for _, entry := range g.entries {
		g.added[entry] = !slices.ContainsFunc(base.Ignore, func(old config.Ignore) bool {
			return old.Code == entry.Code && old.Path == entry.Path && old.Object == entry.Object
		})
	}
	return g
}

// Narrowed is for a run that leaves some clusters out, so that an entry may be for one of those.
func (g Ignores) Narrowed() Ignores {
	g.isWhole = false
	return g
}

// Accepts reports whether an entry matches a finding.
func (g Ignores) Accepts(f finding.Finding) bool {
	return len(g.matching(f)) > 0
}

func (g Ignores) matching(f finding.Finding) []config.Ignore {
	if len(g.entries) == 0 {
		return nil
	}
	var matched []config.Ignore
	file := g.fromTop(f.File)
	for _, entry := range g.entries {
		if entry.Matches(f, file) {
			matched = append(matched, entry)
		}
	}
	return matched
}

func (g Ignores) fromTop(file string) string {
	if file == "" {
		return ""
	}
	if g.now != nil {
		file = g.now(file)
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(g.working, file)
	}
	relative, _ := filepath.Rel(g.top, file) // empty for another drive, which no path matches
	return filepath.ToSlash(relative)
}

// A Sifting is what the entries make of a run's findings.
type Sifting struct {
	Kept finding.List
	// Ignored counts the others, a fault that several clusters share once.
	Ignored int
	// Unused and Added are the findings on the entries themselves, which no entry accepts.
	Unused, Added finding.List
}

// Sift takes out the findings that an entry accepts. An entry counts as unused only if
// isThisCommands holds for its code, which may be empty, or if its path does not exist.
func (g Ignores) Sift(findings finding.List, isThisCommands func(finding.Code) bool) Sifting {
	var s Sifting
	var ignored finding.List
	hidden := map[config.Ignore]finding.List{}
	for _, f := range findings {
		matched := g.matching(f)
		for _, entry := range matched {
			hidden[entry] = append(hidden[entry], f)
		}
		if len(matched) > 0 {
			ignored.Add(f)
		} else {
			s.Kept.Add(f)
		}
	}
	s.Ignored = len(ignored.Merged())
	for _, entry := range g.entries {
		if g.added[entry] {
			s.Added.Add(addedEntry(entry, hidden[entry].Merged()))
		}
		if len(hidden[entry]) == 0 && (g.missing[entry] || g.isWhole && isThisCommands(entry.Code)) {
			s.Unused.Add(g.unusedEntry(entry))
		}
	}
	return s
}

func addedEntry(entry config.Ignore, hidden finding.List) finding.Finding {
	const shown = 3
	var names []string
	for _, f := range hidden[:min(len(hidden), shown)] {
		names = append(names, strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Severity, f.Code, cmp.Or(f.Resource.String(), f.Place()))))
	}
	if len(hidden) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(hidden)-shown))
	}
	return finding.IgnoreAdded.New(
		fmt.Sprintf("This change adds %s to ignore, with the reason %q. Here it hides: %s.", entry, entry.Reason,
			cmp.Or(strings.Join(names, ", "), "nothing")),
		"Check that you accept what it hides, now and in later changes.").At(entry.Position)
}

func (g Ignores) unusedEntry(entry config.Ignore) finding.Finding {
	fix := "Remove the entry, or correct it."
	if g.missing[entry] {
		fix = "Remove the entry, or correct its path, which does not exist. A path starts at the folder of " + path.Base(entry.File) + "."
	} else if entry.Code == "" {
		fix += " If it is meant for plan, give it a code."
	}
	return finding.IgnoreUnused.New(fmt.Sprintf("The entry %s of ignore matches no finding. It would hide the next such fault.", entry),
		fix).At(entry.Position)
}
