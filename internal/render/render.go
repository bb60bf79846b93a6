// Package render is the pipeline that every command and integration runs:
//
//	options and version -> safety checks -> convert -> workloads -> validate -> lint -> annotate -> CRDs
//
// It is a pure function of its Request, and never learns who called it. Each step adds its
// findings and the run goes on, so that one run reports everything.
package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/lint"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
	"github.com/karpenter-render/karpenter-render/internal/render/convert/workload"
)

// A run is one render in progress.
type run struct {
	Request
	options      config.Options
	placeholders manifest.Placeholders
	controllers  []cluster.Controller
	target       release.Release
	// standIn is the release whose CRDs validate in place of the target's, if any do.
	standIn     release.Release
	standInCRDs []crd.File
	newKinds    []newKind
	// origins is filled only for a release that is not known.
	origins  map[*manifest.Object]origin
	findings finding.List
	// advice are the lint findings of a run that rewrites the source, which strict does not make errors.
	advice finding.List
	// pruned holds what is left of each object without its unknown fields, if those are allowed.
	pruned map[*manifest.Object]*manifest.Object
}

func newRun(request Request, settings cluster.Settings) *run {
	r := &run{Request: request, options: settings.Options, controllers: settings.Controllers, target: settings.Release}
	r.options.RewritesSource = request.RewritesSource
	r.placeholders = manifest.Placeholders{Extra: r.options.Placeholders}
	return r
}

// Run renders. A problem in the input is a finding; an error means that the run itself broke.
// The result has its findings either way, with strict and allow applied.
func Run(request Request) (Result, error) {
	return RunAt(request, request.Settings())
}

// RunAt is Run for a cluster whose version and options have been chosen.
func RunAt(request Request, settings cluster.Settings) (Result, error) {
	r := newRun(request, settings)
	r.findings.Add(request.Known...)
	for _, f := range settings.Findings {
		// The version may be in what could not be read.
		if f.Code != finding.NoVersion || !request.Known.Failed() {
			r.findings.Add(f)
		}
	}
	objects, err := r.render()
	result := Result{Release: r.target, Options: r.options, Findings: append(r.policy().Apply(r.findings), r.advice...).Sorted()}
	if err == nil && !result.Findings.Failed() {
		result.Objects = objects
	}
	return result, err
}

// Guard runs the safety checks on the move to a release, for a command that needs no output.
// No policy has been applied to the findings.
func Guard(request Request, settings cluster.Settings) finding.List {
	r := newRun(request, settings)
	r.guard()
	return r.findings
}

// Convert converts and validates the objects for a release, for a command that needs no output.
// The objects come back even if a finding is an error. No policy has been applied to the findings.
func Convert(request Request, settings cluster.Settings) ([]*manifest.Object, finding.List, error) {
	r := newRun(request, settings)
	r.options.CRDs = config.CRDsNever
	r.checkReadable()
	objects, _, err := r.convert()
	r.checkDuplicates(objects)
	return objects, r.findings.On(r.target.String()), err
}

func (r *run) policy() finding.Policy {
	policy := r.options.Policy()
	policy.WarningsHidden = r.WarningsHidden
	return policy
}

func (r *run) render() ([]*manifest.Object, error) {
	r.checkReadable()
	if r.target.IsZero() {
		return nil, nil
	}
	r.guard()
	objects, crds, err := r.convert()
	if err != nil {
		return nil, err
	}
	objects = r.output(objects)
	r.checkOutput(objects)
	printed := r.lintAndPrint(objects)

	var placed placement
	if r.emitsCRDs() {
		placed, objects = r.planCRDs(crds, objects)
		r.reportUnclaimedCRDs(objects)
	}
	if r.options.Annotate {
		objects = r.annotate(objects, &placed)
	}
	for i, o := range objects {
		objects[i] = cmp.Or(printed[o], o)
	}
	return placed.before(objects)
}

func (r *run) lint(objects []*manifest.Object) {
	settings := cluster.Settings{Release: r.target, Options: r.options, Controllers: r.controllers}
	found := lint.ForRender(lint.Input{Settings: settings, Objects: objects, Said: r.findings})
	if r.RewritesSource {
		r.advice = found
	} else {
		r.findings.Add(found...)
	}
}

// output leaves out the unknown fields that are allowed, and gives back the objects that are delivered as
// written in place of what the cluster makes of them.
func (r *run) output(objects []*manifest.Object) []*manifest.Object {
	written := map[*manifest.Object]*manifest.Object{}
	for o := range r.AsWritten {
		written[o.Source()] = o
	}
	for i, o := range objects {
		o = cmp.Or(written[o.Source()], o)
		objects[i] = cmp.Or(r.pruned[o], o)
	}
	return objects
}

// convert returns the converted objects, and the CRDs if they were needed.
func (r *run) convert() ([]*manifest.Object, []crd.File, error) {
	r.reportPlaceholders()
	if !r.target.Known() {
		r.origins = findOrigins(r.clusterObjects())
	}
	objects := r.Objects
	if !r.InPlace {
		objects = make([]*manifest.Object, 0, len(r.Objects))
		for _, o := range r.Objects {
			if !config.IsObject(o) && !config.IsClusters(o) {
				objects = append(objects, o)
			}
		}
	}
	outcome := convert.Deliver(objects, r.AsWritten, r.target, r.options)
	r.admitNewKinds(&outcome)
	r.findings.Add(outcome.Findings...)
	objects = r.migrateWorkloads(outcome.Objects)

	crds, err := r.loadCRDs(len(outcome.Checkable)+len(r.newKinds) > 0)
	if err != nil {
		return nil, nil, err
	}
	r.pruned, err = r.validate(append(outcome.Checkable, r.checkableNewKinds(crds)...), crds)
	if err != nil {
		return nil, nil, fmt.Errorf("validating for %s: %w", r.target, err)
	}
	return objects, crds, nil
}

// migrateWorkloads applies the workload rules to everything that mentions Karpenter and is not its own.
func (r *run) migrateWorkloads(objects []*manifest.Object) []*manifest.Object {
	migrated, dropped := slices.Clone(objects), r.droppedProvisioners()
	options := r.options
	// A cluster that serves v1beta1 and not v1 runs a release whose keys are those of the first beta.
	if options.From.IsZero() && r.clusterServes("v1beta1") && !r.clusterServes("v1") {
		options.From, _ = release.Release{}.FirstServing(karpenter.Beta.NodePool().APIVersion, karpenter.NodePool)
	}
	for i, o := range objects {
		if o.Root != nil && !karpenter.IsKarpenter(o) && !r.isCRD(o) {
			var findings finding.List
			own := options
			if r.AsWritten[o] && own.Workloads != config.WorkloadsOff {
				own.Workloads = config.WorkloadsReport
			}
			migrated[i], findings = workload.Migrate(o, r.target, own, dropped...)
			r.findings.Add(findings...)
		}
	}
	return migrated
}
