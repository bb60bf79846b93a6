package render

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// ErrNoCRDs means that CRDs were needed and could not be loaded. A finding gives the cause.
var ErrNoCRDs = errors.New("could not load the CRDs of the target Karpenter version")

func (r *run) emitsCRDs() bool {
	if r.options.CRDs != config.CRDsAuto {
		return r.options.CRDs == config.CRDsAlways
	}
	return len(r.controllers) > 0 || slices.ContainsFunc(r.Objects, func(o *manifest.Object) bool {
		return karpenter.IsOwnCRD(o) || !r.ManyApps && karpenter.UsesAWS(o)
	})
}

// loadCRDs fetches them only if they are needed. Validation can do without, but not with wrong ones.
func (r *run) loadCRDs(anythingToValidate bool) ([]crd.File, error) {
	emit := r.emitsCRDs()
	if !emit && (!r.options.Validate || !anythingToValidate) {
		return nil, nil
	}
	files, err := r.ownCRDs(emit)
	switch {
	case err == nil:
		return files, nil
	case emit || errors.Is(err, crd.ErrDigest):
		fix := "Supply the CRDs as described."
		if !r.OnlyCRDs {
			fix += " To render without them, set crds: never and validate: false."
		}
		r.flag(finding.CRDsUnavailable, "crds", sentence(err), fix)
		return nil, ErrNoCRDs
	}
	if !r.target.Known() {
		if r.useNearest() {
			r.flag(finding.NotValidated, "validate",
				fmt.Sprintf("The objects are validated against %s, the nearest known release, and not against the CRDs of %s. %s", r.target.Nearest(),
					r.target, sentence(err)),
				"For an exact result, supply the CRDs as the message says.")
			return nil, nil
		}
	} else if r.useBuiltIn() {
		r.findings.Add(r.options.Finding(finding.NotValidated, "validate",
			fmt.Sprintf("The output is validated against the CRDs of %s and the fields that %s adds, and not against its own CRDs. %s", r.standIn,
				r.target, sentence(err)),
			"For an exact result, supply the CRDs as the message says.").As(finding.Info))
		return nil, nil
	}
	r.flag(finding.NotValidated, "validate", "The output is not validated. "+sentence(err),
		"Supply the CRDs as the message says, or set validate: false.")
	return nil, nil
}

func (r *run) ownCRDs(emit bool) ([]crd.File, error) {
	if !r.target.Known() && r.options.CRDDigest == "" {
		return r.unpinnedCRDs(emit)
	}
	return r.CRDs(r.target, r.options.CRDDigest)
}

// useNearest has the nearest known release stand in for the target, if that can be done.
func (r *run) useNearest() bool {
	files, err := r.CRDs(r.target.Nearest(), "")
	if err != nil {
		return r.useBuiltIn()
	}
	r.standIn, r.standInCRDs = r.target.Nearest(), files
	return true
}

// useBuiltIn has the built-in release stand in for a later one.
func (r *run) useBuiltIn() bool {
	if builtIn, files := crd.BuiltIn(); r.target.Compare(builtIn) > 0 {
		r.standIn, r.standInCRDs = builtIn, files
	}
	return !r.standIn.IsZero()
}

func sentence(err error) string {
	text := strings.Join(strings.Fields(err.Error()), " ")
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}

// A placement is the CRDs that are to be emitted.
type placement struct {
	files      []crd.File
	adaptation crd.Adaptation
	// replaced are the input's CRDs of the same names.
	replaced map[string]*manifest.Object
}

// planCRDs takes the replaced CRDs out of the objects, and protects those that the target does not ship.
func (r *run) planCRDs(files []crd.File, objects []*manifest.Object) (placement, []*manifest.Object) {
	p := placement{files: files, adaptation: r.locateWebhook(), replaced: map[string]*manifest.Object{}}
	p.adaptation.Wave = r.firstWave(objects) - 1
	rest := make([]*manifest.Object, 0, len(objects))
	for _, o := range objects {
		switch {
		case isDefinition(o) && slices.ContainsFunc(files, func(f crd.File) bool { return f.Name == o.Name() }):
			p.replaced[o.Name()] = cmp.Or(p.replaced[o.Name()], o)
		case !r.isCRD(o):
			rest = append(rest, o)
		default:
			what := fmt.Sprintf("Karpenter %s does not ship this CRD.", r.target)
			fix := "Once it has no objects, remove it from git and delete it by hand."
			if !release.IsCRDName(o.Name()) {
				what = fmt.Sprintf("This CRD is not among those that were found for Karpenter %s.", r.target)
				fix = "If that release ships it, keep this copy up to date."
			}
			r.findings.Add(o.Finding(finding.CRDKept, "",
				what+" It is kept and protected from pruning, because deleting it would delete its objects.", fix))
			kept := o.Edit()
			convert.Protect(kept)
			if kept.Root.Equal(o.Root) {
				kept = o
			}
			rest = append(rest, kept)
		}
	}
	return p, rest
}

// firstWave is the earliest Argo CD sync wave of anything that needs the CRDs.
func (r *run) firstWave(objects []*manifest.Object) int {
	var waves []int
	for _, o := range objects {
		isController := slices.ContainsFunc(r.controllers, func(c cluster.Controller) bool { return c.Source() == o.Source() })
		isNew := slices.ContainsFunc(r.newKinds, func(k newKind) bool { return k.object == o })
		if o.Root != nil && !o.Fragment && (isController || isNew || r.target.Serves(o.APIVersion(), o.Kind())) {
			// Argo CD too reads anything but a number as 0.
			wave, _ := strconv.ParseInt(o.Annotation("argocd.argoproj.io/sync-wave").Text(), 10, 32)
			waves = append(waves, int(wave))
		}
	}
	if len(waves) == 0 {
		return 0
	}
	return slices.Min(waves)
}

// before returns the CRDs followed by the objects. A CRD keeps the labels and annotations of the
// one that it replaces, which say who owns it and which file it is in.
func (p placement) before(objects []*manifest.Object) ([]*manifest.Object, error) {
	var crds []*manifest.Object
	for _, file := range p.files {
		a, old := p.adaptation, p.replaced[file.Name]
		if old != nil {
			a.Labels, a.Annotations = stringMap(old.Root.At("metadata.labels")), stringMap(old.Root.At("metadata.annotations"))
			delete(a.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
			maps.Copy(a.Annotations, p.adaptation.Annotations)
		}
		text, err := crd.Adapt(file, a)
		if err != nil {
			return nil, fmt.Errorf("adapting the CRD %s: %w", file.Name, err)
		}
		if old != nil {
			crds = append(crds, old.Replace(string(text)))
		} else {
			crds = append(crds, manifest.FromText(string(text)))
		}
	}
	return append(crds, objects...), nil
}

func stringMap(n *manifest.Node) map[string]string {
	values := map[string]string{}
	for _, entry := range n.Entries() {
		values[entry.Key] = entry.Value
	}
	return values
}
