package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/scan"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
)

// A Step is a command that is worth running next.
type Step struct {
	Command string `json:"command"`
	Why     string `json:"why"`
}

func step(why, command string, paths []string, flags ...string) Step {
	words := []string{"karpenter-render", command}
	for _, p := range paths {
		if strings.HasPrefix(p, "-") {
			p = "./" + p
		}
		words = append(words, p)
	}
	return Step{Command: shellword.Join(append(words, flags...)), Why: why}
}

// steps leads from the release that runs now, which is the oldest pin unless the user named it.
func (r Report) steps(paths []string, from release.Release, convertible bool) []Step {
	if pinned := pinnedReleases(r.Pins); from.IsZero() && len(pinned) > 0 {
		from = pinned[0]
	}
	steps := []Step{}
	if r.Findings.Failed() {
		steps = append(steps, step("Mend the errors first: they stop a migration.", "explain", nil, string(r.Findings[0].Code)))
	}
	next, why := r.Version, "See the edits that can be made for you."
	if !from.IsZero() && from != r.Version {
		steps = append(steps, step("See the route, and what it does to nodes.", "plan", paths, "--from", from.String(), "--version", r.Version.String()))
		if stops := release.Stops(from, r.Version); len(stops) > 0 {
			next, why = stops[0], fmt.Sprintf("See the edits for %s, the first mandatory stop.", stops[0])
		}
	}
	isOld := func(o Object) bool { return r.Version.Storage(o.Kind) != o.APIVersion }
	switch {
	case convertible || slices.ContainsFunc(r.Objects, isOld):
		steps = append(steps, step(why, "migrate", paths, "--version", next.String(), "--diff"))
	case len(steps) > 0:
	case r.Findings.Count(finding.Warning) > 0:
		steps = append(steps, step("What is left has to be edited by hand.", "explain", nil, string(r.Findings[0].Code)))
	case len(r.Objects) > 0:
		steps = append(steps, step("Nothing has to change. This prints the manifests with their CRDs.", "render",
			[]string{renderable(r.Objects[0].File)}, "--version", r.Version.String()))
	}
	return steps
}

// canRewrite reports whether migrate would edit a workload or a chart value that the findings name.
func (r Report) canRewrite(texts map[string]string) bool {
	has := func(code finding.Code) bool {
		return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Code == code })
	}
	if has(finding.WorkloadOutdated) {
		return true
	}
	if !has(finding.DeadValue) {
		return false
	}
	renamed, _ := scan.RenameValues(texts, r.Version) // its findings only list the renames
	return len(renamed) > 0
}

// renderable gives the folder of a manifest, unless that is the whole repository.
func renderable(file string) string {
	if dir := path.Dir(file); dir != "." {
		return dir
	}
	return file
}
