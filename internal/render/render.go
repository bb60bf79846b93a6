// Package render is the pipeline that every host runs:
//
//	options -> release -> guards -> migrate -> workloads -> validate -> judge -> annotate -> CRDs
//
// It is a pure function of its Request, and never learns which host called it. Each step adds its
// findings and the run goes on, so that one run reports everything.
package render

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/migrate/workload"
	"github.com/karpenter-render/karpenter-render/internal/placeholder"
	"github.com/karpenter-render/karpenter-render/internal/release"
)

// A run is one render in progress.
type run struct {
	Request
	options      config.Options
	placeholders placeholder.Matcher
	controllers  []controller
	target       release.Release
	// standIn is the built-in release, if its CRDs validate in place of the target's.
	standIn  release.Release
	findings finding.List
}

// Run renders. A problem in the input is a finding; an error means that the run itself broke.
// The result has its findings either way.
func Run(request Request) (Result, error) {
	r := &run{Request: request, findings: slices.Clone(request.Known)}
	objects, err := r.render()
	result := Result{Release: r.target, Options: r.options, Findings: r.judged()}
	if err == nil && !result.Findings.Failed() {
		result.Objects = objects
	}
	return result, err
}

func (r *run) render() ([]*manifest.Object, error) {
	r.readOptions()
	r.checkReadable()
	r.controllers = findControllers(r.Objects)
	if r.target = r.chooseRelease(); r.target.IsZero() {
		return nil, nil
	}
	r.guard()
	r.reportPlaceholders()

	objects := r.Objects
	if !r.InPlace {
		objects = slices.DeleteFunc(slices.Clone(objects), config.IsObject)
	}
	outcome := migrate.Apply(objects, r.target, r.options)
	r.findings.Add(outcome.Findings...)
	objects = r.migrateWorkloads(outcome.Objects)

	crds, err := r.loadCRDs(len(outcome.Checkable) > 0)
	if err != nil {
		return nil, err
	}
	if err := r.validate(outcome.Checkable, crds); err != nil {
		return nil, fmt.Errorf("validating for %s: %w", r.target, err)
	}
	r.checkWhole(objects)

	var placed placement
	if r.emitsCRDs() {
		placed, objects = r.planCRDs(crds, objects)
	}
	if r.options.Annotate {
		objects = r.annotate(objects, &placed)
	}
	return placed.before(objects)
}

func (r *run) readOptions() {
	fromInput, findings := config.FromInput(r.Objects)
	options, more := config.Resolve(r.Defaults, fromInput, r.Overrides)
	r.findings.Add(slices.Concat(findings, more)...)
	options.RewritesSource = r.RewritesSource
	r.options, r.placeholders = options, placeholder.Matcher{Extra: options.Placeholders}
}

// migrateWorkloads applies the workload rules to everything that mentions Karpenter and is not its own.
func (r *run) migrateWorkloads(objects []*manifest.Object) []*manifest.Object {
	migrated, dropped := slices.Clone(objects), r.droppedProvisioners()
	for i, o := range objects {
		if o.Root != nil && !migrate.IsKarpenter(o) && !IsCRD(o) {
			var findings finding.List
			migrated[i], findings = workload.Migrate(o, r.target, r.options, dropped...)
			r.findings.Add(findings...)
		}
	}
	return migrated
}

// judged returns the findings as the host, strict and allow weigh them.
func (r *run) judged() finding.List {
	judged := slices.Clone(r.findings)
	for i, f := range judged {
		entry, _ := f.Code.Entry()
		switch allowed := r.options.Allows(f.Code); {
		case f.Severity == finding.Error && allowed && entry.Allowed != "":
			f.Severity, f.Message = finding.Warning, f.Message+" It is allowed, so "+entry.Allowed
		case f.Severity != finding.Warning || allowed || f.Code == finding.KubernetesRange:
		case r.Unwatched && entry.Unwatched, r.options.Strict:
			f.Severity = finding.Error
			if entry.Severity != finding.Error {
				f.Fix += fmt.Sprintf(" To accept it, add %s to the option allow.", f.Code)
			}
		}
		judged[i] = f
	}
	return judged.Sorted()
}
