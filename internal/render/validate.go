package render

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// validate returns the copy that takes the place of each object from which an allowed unknown field was left out.
func (r *run) validate(objects []*manifest.Object, crds []crd.File) (map[*manifest.Object]*manifest.Object, error) {
	if !r.options.Validate || len(crds) == 0 && r.standIn.IsZero() {
		return nil, nil
	}
	type result struct {
		kept     *manifest.Object
		findings finding.List
	}
	check := r.newCheck(crds)
	// An object waits while another compiles a rule that both need. With spare goroutines, its core compiles a different one.
	mapper := iter.Mapper[*manifest.Object, result]{MaxGoroutines: 4 * runtime.GOMAXPROCS(0)}
	results, err := mapper.MapErr(objects, func(o **manifest.Object) (result, error) {
		kept, findings, err := r.withoutUnknown(*o, check)
		return result{kept, findings}, err
	})
	// A kept Provisioner and its NodePool have the same faults, on the same lines.
	type place struct {
		code finding.Code
		finding.Position
	}
	reported, refused := map[place]bool{}, map[finding.Resource][]string{}
	for _, f := range r.findings {
		reported[place{f.Code, f.Position}] = f.Line > 0
		if f.Severity == finding.Error && f.Field != "" {
			refused[f.Resource] = append(refused[f.Resource], f.Field)
		}
	}
	pruned := map[*manifest.Object]*manifest.Object{}
	for i, result := range results {
		pruned[objects[i]] = result.kept
		for _, f := range result.findings {
			isAlpha := f.Resource.Kind == karpenter.Provisioner || f.Resource.Kind == karpenter.AWSNodeTemplate
			// An object that is delivered as written still has the fields that a rule has refused.
			isRefused := r.AsWritten[objects[i]] && slices.ContainsFunc(refused[f.Resource], func(field string) bool {
				return strings.HasPrefix(field+".", f.Field+".") || strings.HasPrefix(field, f.Field+"[")
			})
			if !isRefused && (!isAlpha || !reported[place{f.Code, f.Position}]) {
				r.findings.Add(f)
			}
		}
	}
	return pruned, err
}

// An objectCheck says why the API server or the controller would refuse an object.
type objectCheck func(*manifest.Object) (finding.List, error)

func (r *run) newCheck(crds []crd.File) objectCheck {
	var builtIn *validate.Validator
	if r.target.HasOpenKubelet() {
		builtIn = r.Validators.of(crd.BuiltIn())
	}
	owner := r.target
	if len(crds) == 0 {
		owner, crds = r.standIn, r.standInCRDs
	}
	validator := r.Validators.of(owner, crds)
	return func(o *manifest.Object) (finding.List, error) {
		problems, err := r.Validators.check(validator, o, r.placeholders)
		findings, kubeletErr := r.checkOpenKubelet(o, builtIn)
		r.admitNewKubeletSettings(findings)
		for _, problem := range problems[:min(len(problems), finding.MostForAnObject)] {
			switch {
			case !r.standIn.IsZero() && r.standIn != r.target.Nearest() && !r.holdsForTarget(o, problem):
			case !r.standIn.IsZero() && !r.target.Known():
				findings.Add(r.describeByNearest(o, problem))
			case !r.target.Known() && slices.Equal(problem.Path, []string{"apiVersion"}):
				findings.Add(r.describeMissingCRD(o))
			default:
				findings.Add(r.describe(o, problem))
			}
		}
		return findings, errors.Join(err, kubeletErr)
	}
}

// fieldAt returns a path as the table of fields writes it, and the value there.
func fieldAt(o *manifest.Object, keys []string) (string, *manifest.Node) {
	var path string
	n := o.Root
	for _, key := range keys {
		if n.Is(manifest.List) {
			path += "[]"
		} else {
			path += "." + key
		}
		n = n.Get(key)
	}
	return strings.TrimPrefix(path, "."), n
}

// holdsForTarget reports whether a problem with the stand-in's CRDs is one with the target's too,
// as far as the table of fields tells.
func (r *run) holdsForTarget(o *manifest.Object, problem validate.Problem) bool {
	path, n := fieldAt(o, problem.Path)
	apiVersion, kind := o.APIVersion(), o.Kind()
	switch {
	case !r.standIn.Serves(apiVersion, kind), isInKubelet(problem.Path) && o.Root.At("spec.kubelet").Is(manifest.Map) &&
		r.target.HasOpenKubelet():
		return false
	case problem.Kind == validate.Unknown:
		return !r.target.HasField(apiVersion, kind, path)
	case problem.Kind == validate.Required:
		return r.target.Requires(apiVersion, kind, path) || !r.standIn.Requires(apiVersion, kind, path)
	}
	return !r.target.HasValue(apiVersion, kind, path, n.Text()) || r.standIn.HasValue(apiVersion, kind, path, n.Text())
}

func (r *run) describe(o *manifest.Object, problem validate.Problem) finding.Finding {
	code, fix := finding.InvalidField, "Correct the value."
	message := fmt.Sprintf("Karpenter %s rejects this: %s.", r.target, problem.Message)
	switch problem.Kind {
	case validate.Unknown:
		code, fix = finding.UnknownField, "Delete it, or check its indentation and spelling."
		message = fmt.Sprintf("Karpenter %s never sees the %s. The API server drops it, or refuses the object under strict validation.",
			r.target, problem.Message)
	case validate.Required:
		fix = "Add the field."
	case validate.Invalid:
	}
	if problem.Suggestion != "" {
		fix = fmt.Sprintf("Did you mean %s?", problem.Suggestion)
	}
	return o.FindingAt(code, problem.Path, message, fix)
}
