package render

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/release"
)

// chooseRelease settles the target from the pin and the controller. It is zero if they give none.
func (r *run) chooseRelease() release.Release {
	pin := r.options.Version
	running := r.controllerReleases()
	var target release.Release
	switch {
	case pin != "" && release.IsExact(pin):
		target = r.resolvePin()
	case len(running) > 0 && pin == "":
		target = running[0].release
	case len(running) > 0 && running[0].release.Satisfies(pin):
		target = running[0].release
		r.findings.Add(r.options.Finding(finding.VersionChosen, "version", fmt.Sprintf("%s stands for %s, the controller in the input.", pin, target), "Nothing to do."))
	case pin != "":
		if target = r.resolvePin(); !target.IsZero() && len(running) == 0 {
			r.findings.Add(r.options.Finding(finding.VersionFloats, "version", fmt.Sprintf("%s stands for %s, the newest known release that matches.", pin, target),
				"Pin the exact release of your controller."))
		}
	case !r.findings.Failed(): // or the pin may be in what could not be read
		r.findings.Add(r.options.Finding(finding.NoVersion, "version", "No release is pinned, and the input holds no controller whose image names one.",
			fmt.Sprintf("Set the option version, as in --version %s.", release.Newest())))
	}
	for _, c := range running {
		if !target.IsZero() && c.release != target {
			r.findings.Add(c.FindingAt(finding.ControllerMismatch, c.imagePath, fmt.Sprintf("The controller is %s, and the render is for %s.", c.release, target),
				fmt.Sprintf("Set the option version to %s, or change the controller's image.", c.release)))
		}
	}
	return target
}

func (r *run) resolvePin() release.Release {
	target, err := release.Resolve(r.options.Version)
	if err != nil {
		r.findings.Add(r.options.Finding(finding.UnknownRelease, "version", fmt.Sprintf("The pin names no release: %v.", err), "Pin one that karpenter-render releases lists."))
	}
	return target
}

type runningController struct {
	controller
	release release.Release
}

// controllerReleases are newest first, so that input order changes nothing.
func (r *run) controllerReleases() []runningController {
	var running []runningController
	for _, c := range r.controllers {
		if c.version() == "" {
			continue
		}
		parsed, err := release.Parse(c.version())
		if err != nil {
			r.findings.Add(c.FindingAt(finding.UnknownRelease, c.imagePath, fmt.Sprintf("The controller's image names no release: %v.", err),
				"Use the image of one that karpenter-render releases lists."))
			continue
		}
		if labelled, err := release.Parse(c.chartVersion()); err == nil && labelled.Known() && labelled != parsed {
			r.findings.Add(c.FindingAt(finding.DigestOverridesTag, c.imagePath,
				fmt.Sprintf("The controller's image has the tag %s and a digest, and its chart is %s. The digest decides which image runs, "+
					"and the chart's own digest is that of %s.", parsed, labelled, labelled),
				fmt.Sprintf("Upgrade the chart instead of its tag. If you set the digest of %s too, add %s to the option allow.", parsed, finding.DigestOverridesTag)))
		}
		running = append(running, runningController{c, parsed})
	}
	slices.SortStableFunc(running, func(a, b runningController) int { return b.release.Compare(a.release) })
	return running
}
