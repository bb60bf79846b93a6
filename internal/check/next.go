package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/release"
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
	return Step{Command: shellescape.QuoteCommand(append(words, flags...)), Why: why}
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
	case convertible || slices.ContainsFunc(r.Objects, isOld) || slices.ContainsFunc(r.Findings, isRewritable):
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

func isRewritable(f finding.Finding) bool {
	return f.Code == finding.WorkloadOutdated || f.Code == finding.DeadValue && strings.HasPrefix(f.Fix, "Use settings.")
}

// renderable gives the folder of a manifest, unless that is the whole repository.
func renderable(file string) string {
	if dir := path.Dir(file); dir != "." {
		return dir
	}
	return file
}
