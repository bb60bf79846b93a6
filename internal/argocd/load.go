package argocd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// An App is one call of the plugin.
type App struct {
	// Dir is the app's folder, in which Argo CD starts the plugin.
	Dir     string
	Env     Environment
	Offline bool
}

// Input is what an app hands to the render.
type Input struct {
	// Objects is nil if a finding is an error.
	Objects []*manifest.Object
	// Defaults are the host's, and Options the app's own.
	Defaults, Options config.Layer
	// Namespace is where objects without one will go.
	Namespace string
	Findings  finding.List
}

type loader struct {
	App
	*Parameters
	host     host
	checkout checkout
	objects  []*manifest.Object
	findings finding.List
}

// Load reads the app's parameters and its source.
func (a App) Load(ctx context.Context) (Input, error) {
	l := &loader{App: a}
	l.Parameters, l.findings = Decode(a.Env(parametersVariable))
	if !l.findings.Failed() {
		if err := l.load(ctx); err != nil {
			return Input{}, err
		}
	}
	if l.findings.Failed() {
		// No render follows to check its own options, and one run reports every problem.
		_, more := config.Resolve(l.Options)
		return Input{Findings: append(l.findings, more...)}, nil
	}
	return Input{Objects: l.objects, Defaults: l.defaults(), Options: l.Options, Namespace: a.Env.namespace(), Findings: l.findings}, nil
}

// defaults takes helm.skipCrds to mean that another app owns the CRDs, unless the chart has
// Karpenter's among its templates, which Helm does not skip.
func (l *loader) defaults() config.Layer {
	isCRD := func(o *manifest.Object) bool {
		return o.Kind() == "CustomResourceDefinition" && release.IsCRDName(o.Name())
	}
	if l.helm.direct.SkipCRDs && !slices.ContainsFunc(l.objects, isCRD) {
		return Defaults().With("crds", config.CRDsNever)
	}
	return Defaults()
}

func (l *loader) load(ctx context.Context) (err error) {
	if l.checkout, err = locate(l.Dir, l.Env("ARGOCD_APP_SOURCE_PATH")); err != nil {
		return err
	}
	if l.host, err = l.Env.host(); err != nil {
		return err
	}
	options := source.Options{Root: l.checkout.root}
	spec := source.Spec{Path: l.Dir}
	switch kind := cmp.Or(l.source, detect(l.Dir)); {
	case kind == helmSource && !helm.Is(l.Dir):
		l.refuseSource("Chart.yaml")
	case kind == helmSource:
		spec.Helm = new(l.chartOptions())
	case kind == kustomizeSource && detect(l.Dir) != kustomizeSource:
		l.refuseSource("kustomization")
	case kind == kustomizeSource:
		flags, err := parseBuildOptions(l.Env(buildOptionsVariable))
		if err != nil {
			return fmt.Errorf("reading %s: %w", buildOptionsVariable, err)
		}
		options.Build = kustomize.Options{Helm: flags.helm, Unrestricted: flags.unrestricted, Offline: l.Offline}
		spec.Kustomize = l.kustomizeSpec(flags)
	default:
		spec.Directory = new(l.directory)
		spec.Directory.NoSkipMarker = l.host.before31
	}
	if l.findings.Failed() {
		return nil
	}
	built, err := source.Open(ctx, []string{l.Dir}, options).Build(ctx, spec)
	if spec.Helm != nil && built.Obstacle != nil && built.Obstacle.Need == kustomize.NeedsHelm {
		return errors.New("rendering a chart needs Helm 3 or 4 on PATH") // the sidecar is at fault, and not the app
	}
	l.objects = built.Objects
	l.findings.Add(built.Findings...)
	if err == nil && spec.Helm != nil && l.host.valueFiles == eitherRule && !l.findings.Failed() {
		return l.compareValueFileRules(ctx, spec, options)
	}
	return err
}

func (l *loader) refuseSource(lacking string) {
	l.findings.Add(finding.InvalidOption.New(
		fmt.Sprintf("The app has %s parameters, but its folder has no %s.", l.source, lacking),
		"Correct the app's path, or remove those parameters."))
}

// detect tells the kind of source as Argo CD does, for which a kustomization wins over a chart.
func detect(dir string) string {
	switch {
	case kustomize.File(filesys.MakeFsOnDisk(), dir) != "":
		return kustomizeSource
	case helm.Is(dir):
		return helmSource
	}
	return directorySource
}
