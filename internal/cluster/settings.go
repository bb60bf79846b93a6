package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Layers are the options from outside the input. A KarpenterRender object wins over Defaults,
// which are the integration's, and Overrides win over it.
type Layers struct {
	Defaults, Overrides config.Layer
}

// Settings are a cluster's Karpenter version and options.
type Settings struct {
	// Release is zero if nothing sets it. Findings then say so.
	Release release.Release
	Options config.Options
	// Controllers are the controller's Deployments in the input.
	Controllers []Controller
	// Findings are about the options and the version. No policy has been applied to them.
	Findings finding.List
}

// Settings chooses the cluster's version and reads its options.
func (c Cluster) Settings(layers Layers) Settings {
	if c.KubeVersion.Value != "" {
		layers.Defaults = append(slices.Clip(layers.Defaults), c.KubeVersion)
	}
	return Resolve(c.Objects(), c.Pins, layers)
}

// Resolve reads the options of some objects, and takes their version from the first of these:
//
//  1. the option version, in a flag or a KarpenterRender object;
//  2. the image of the controller's Deployment;
//  3. the controller's chart in a Flux or Argo CD object;
//  4. the other pins, which are places elsewhere in the repository.
func Resolve(objects []*manifest.Object, others []Pin, layers Layers) Settings {
	fromInput, findings := config.FromInput(objects)
	options, more := config.Resolve(layers.Defaults, fromInput, layers.Overrides)
	s := Settings{Options: options, Controllers: FindControllers(objects), Findings: append(findings, more...)}
	running := s.runningReleases()
	pins := chartPins(objects)
	if len(pins) == 0 || slices.ContainsFunc(others, func(pin Pin) bool { return pin.Source == config.ClustersKind }) {
		pins = decisive(controllerPins(others))
	}

	switch version := options.Version; {
	case version != "" && release.IsExact(version):
		s.Release = s.resolveOption()
	case len(running) > 0 && version == "":
		s.Release = running[0].release
	case len(running) > 0 && running[0].release.Satisfies(version):
		s.Release = running[0].release
		s.flag(finding.VersionChosen, fmt.Sprintf("%s stands for %s, the controller in the input.", version, s.Release), "Nothing to do.")
	case version != "":
		if s.Release = s.resolveOption(); !s.Release.IsZero() && len(running) == 0 {
			s.flag(finding.VersionFloats, fmt.Sprintf("%s stands for %s, the newest known release that matches.", version, s.Release),
				"Set the exact version of your controller.")
		}
	case len(pins) > 0:
		s.choosePinned(pins)
	case !s.Findings.Failed() && !slices.ContainsFunc(objects, mayHoldVersion):
		s.flag(finding.NoVersion, "No Karpenter version is set, and the input holds no controller whose image or chart names one.", setVersion())
	}

	for _, c := range running {
		if !s.Release.IsZero() && c.release != s.Release {
			s.Findings.Add(c.FindingAt(finding.ControllerMismatch, c.imagePath,
				fmt.Sprintf("The controller is %s, and the render is for %s. It would get CRDs and objects that it may not read.", c.release,
					s.Release),
				fmt.Sprintf("Set the option version to %s, or change the controller's image.", c.release)))
		}
	}
	return s
}

// mayHoldVersion finds a broken document that may be the KarpenterRender object, and has its own error.
func mayHoldVersion(o *manifest.Object) bool {
	if o.Problem == nil {
		return false
	}
	text, _ := o.YAML() // an object that was read has its own text
	return o.Binary() || strings.Contains(text, config.Group+"/v")
}

func setVersion() string {
	return fmt.Sprintf("Set the option version, as in --version %s.", release.Newest())
}

func (s *Settings) flag(code finding.Code, message, fix string) {
	s.Findings.Add(s.Options.Finding(code, "version", message, fix))
}

func (s *Settings) resolveOption() release.Release {
	r, err := release.Resolve(s.Options.Version)
	if err != nil {
		s.flag(finding.UnknownRelease, fmt.Sprintf("The version names no release: %v.", err), "Set one that karpenter-render releases lists.")
	}
	return r
}

// choosePinned takes the release on which the pins agree, and says where it is from.
func (s *Settings) choosePinned(pins []Pin) {
	agreed, ok := Agreed(pins)
	exact := slices.IndexFunc(pins, func(pin Pin) bool { return release.IsExact(pin.Version) })
	report := func(code finding.Code, pin Pin, message, fix string) {
		f := code.New(message, fix).At(pin.Position)
		f.Field = "version"
		s.Findings.Add(f)
	}
	switch s.Release = agreed; {
	case !ok:
		var places []string
		for _, pin := range pins {
			places = append(places, pin.Version+" at "+pin.Place())
		}
		report(finding.NoVersion, pins[0], "No known Karpenter release meets all of these: "+strings.Join(places, ", ")+".", setVersion())
	case exact >= 0:
		report(finding.VersionChosen, pins[exact], fmt.Sprintf("The Karpenter version, %s, is taken from here.", agreed), "Nothing to do.")
	default:
		report(finding.VersionFloats, pins[0], fmt.Sprintf("%s stands for %s, the newest known release that matches.", pins[0].Version, agreed),
			"Set the option version to the exact version of your controller.")
	}
}

type runningController struct {
	Controller
	release release.Release
}

// runningReleases are newest first, so that input order changes nothing.
func (s *Settings) runningReleases() []runningController {
	var running []runningController
	for _, c := range s.Controllers {
		if c.Container.Version() == "" {
			continue
		}
		tagged, err := release.Parse(c.Container.Version())
		if err != nil {
			s.Findings.Add(c.FindingAt(finding.UnknownRelease, c.imagePath, fmt.Sprintf("The controller's image names no release: %v.", err),
				"Use the image of one that karpenter-render releases lists."))
			continue
		}
		if labelled, err := release.Parse(c.chartVersion()); err == nil && labelled.Known() && labelled != tagged {
			s.Findings.Add(c.FindingAt(finding.DigestOverridesTag, c.imagePath,
				fmt.Sprintf("The controller's image has the tag %s and a digest, and its chart is %s. The digest decides which image runs, "+
					"and the chart's own digest is that of %s.", tagged, labelled, labelled),
				fmt.Sprintf("Upgrade the chart instead of its tag. If you set the digest of %s too, add %s to the option allow.", tagged,
					finding.DigestOverridesTag)))
		}
		running = append(running, runningController{c, tagged})
	}
	slices.SortStableFunc(running, func(a, b runningController) int { return b.release.Compare(a.release) })
	return running
}

// MoveFrom notes the release that runs now, for a command that was asked for a later one, unless the option from says.
// It does so only from 1.0, where the defaults that a conversion has to keep depend on it.
func (s *Settings) MoveFrom(running release.Release) {
	if s.Options.From.IsZero() && !running.IsZero() && running.AtLeast(release.V1API) && running.Compare(s.Release) < 0 {
		s.Options.From = running
	}
}
