// Package convert rewrites Karpenter's own objects for a target release.
//
// Each object is copied into an Edit and goes through these stages, in order:
//
//  1. source checks: it is refused unless it is valid under its own API version;
//  2. each boundary between its version and the target, upward or downward;
//  3. target rules: what applies to any object on the target release, converted or not.
//
// A stage runs its rules on each object, and then its join across objects. A rule that fails
// records a finding and leaves the object valid, so that one run reports every problem once.
// An object that comes out as it went in is handed back as the same pointer.
package convert

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A boundary is a release at which manifests change their API version.
type boundary struct {
	at       string
	up, down stage
}

// boundaries are in order of release.
func boundaries() []boundary {
	return []boundary{betaBoundary(), v1Boundary()}
}

// A stage is one pass over the objects.
type stage struct {
	// from is the generation that the rules apply to, and to the one that they produce.
	// A stage without them applies to every object and converts none.
	from, to karpenter.Generation
	prepare  func(*objectSet)
	pool     []rule
	class    []rule
	join     func(*objectSet)
}

// A rule changes one aspect of one object.
type rule func(*Edit)

// A job is what stays the same during a run.
type job struct {
	target       release.Release
	options      config.Options
	placeholders manifest.Placeholders
	schemas      schemas
}

// An Outcome is what a migration gives.
type Outcome struct {
	// Objects are the input in order, each replaced by what was made from it.
	Objects  []*manifest.Object
	Findings finding.List
	// Checkable are the objects that the target's CRDs must accept.
	Checkable []*manifest.Object
}

// Apply converts objects for the target. If a finding is an error, the objects must not be used.
func Apply(objects []*manifest.Object, target release.Release, options config.Options) Outcome {
	s := newObjectSet(&job{target: target, options: options, placeholders: manifest.Placeholders{Extra: options.Placeholders}}, objects)
	s.run(admitStage())
	s.crossBoundaries()
	s.run(targetStage())
	return s.outcome()
}

func (s *objectSet) crossBoundaries() {
	for _, b := range boundaries() {
		if s.target.AtLeast(b.at) {
			s.run(b.up)
		}
	}
	for _, b := range slices.Backward(boundaries()) {
		if s.target.Before(b.at) {
			s.run(b.down)
		}
	}
}

func (s *objectSet) run(st stage) {
	if st.prepare != nil {
		st.prepare(s)
	}
	iter.ForEach(s.edits, func(e **Edit) { st.apply(*e) })
	if st.join != nil {
		st.join(s)
	}
}

func (st stage) apply(e *Edit) {
	if st.from != 0 && (e.generation() != st.from || e.legacy) {
		return
	}
	rules := st.class
	if e.isPool() {
		rules = st.pool
	}
	for _, r := range rules {
		r(e)
	}
	if st.to != 0 {
		e.setGeneration(st.to)
	}
}
