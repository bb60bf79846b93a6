// Package eval evaluates Terraform, OpenTofu and Terragrunt files with no provider, state, environment or network.
//
// It is lazy: only what a caller asks for is evaluated, so a fault elsewhere does no harm. It walks HCL's syntax
// tree itself, because HCL's own evaluation forgets where a value is written, and makes a whole text unknown
// for one unknown part. Operators, conversions and most functions are go-cty's.
package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// The limits of one root module.
const (
	maxModuleDepth = 32
	maxInstances   = 10_000
	maxText        = 4 << 20
	maxValues      = 500_000
	maxSteps       = 5_000_000
	maxNesting     = 2_000
	// bytesPerStep makes handling text cost about as much as evaluating expressions.
	bytesPerStep = 64
	// stepsPerValue is what it costs to hand a value to one of go-cty's functions, or to take one back.
	stepsPerValue = 12
)

// An Evaluator evaluates one root module with one set of variables.
type Evaluator struct {
	// Mentions returns the text outside Terraform's files that may give a value to a variable of the root module.
	Mentions func(variable string) string
	// Exported returns a digest of what decides an output of the other root modules, which terraform_remote_state may read.
	Exported func(output string) string

	loader *Loader
	// dir is where a relative path starts, and workspace is terraform.workspace.
	dir, workspace string
	// workspaces and lacksWorkspace are what Workspaces returns.
	workspaces     map[string]bool
	lacksWorkspace bool
	// overlay is a folder whose files are copied over those of dir, as a Terragrunt unit's are.
	overlay string
	gaps    map[string]*Gap
	reads   map[string]bool
	// settings holds what Mentions says of the variables that have been used, and have a value in the files.
	settings                  map[string]string
	steps, instances, nesting int
	exceeded                  *finding.Finding
}

// NewEvaluator returns an evaluator for Root, and for the variables that Root takes.
func (l *Loader) NewEvaluator() *Evaluator {
	return &Evaluator{
		loader: l, workspace: DefaultWorkspace, gaps: map[string]*Gap{}, reads: map[string]bool{}, settings: map[string]string{},
		workspaces: map[string]bool{}, Mentions: func(string) string { return "" }, Exported: func(string) string { return "" },
	}
}

// Exceeded returns the limit that was passed, or nil. All values are unknown from then on.
func (e *Evaluator) Exceeded() *finding.Finding { return e.exceeded }

// Reads returns the files that have been read so far.
func (e *Evaluator) Reads() []string { return slices.Sorted(maps.Keys(e.reads)) }

// Settings returns the text that may override the variables which have been used so far.
func (e *Evaluator) Settings() string {
	return strings.Join(slices.Sorted(maps.Values(e.settings)), "")
}

func (e *Evaluator) exceed(at finding.Position, format string, args ...any) {
	if e.exceeded == nil {
		const fix = "Make it smaller, or split the root module."
		e.exceeded = new(finding.LimitExceeded.New(fmt.Sprintf(format, args...), fix).At(at))
	}
}

// spend counts work, and reports whether evaluation may go on.
func (e *Evaluator) spend(steps int, at finding.Position) bool {
	if e.steps += steps; e.steps > maxSteps {
		e.exceed(at, "Evaluating this root module takes more than the limit of 5,000,000 steps.")
	}
	return e.exceeded == nil
}

// fits reports whether a text of some length may be made.
func (e *Evaluator) fits(length int, at finding.Position) bool {
	if length > maxText {
		e.exceed(at, "This text would be larger than the limit of 4 MiB.")
	}
	return e.exceeded == nil
}

func positionOf(r hcl.Range) finding.Position {
	return finding.Position{File: r.Filename, Line: r.Start.Line}
}
