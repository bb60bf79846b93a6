// Package plan works out an upgrade, a rollback or a pull request before it is applied: the
// releases to stop at, the steps at each, and what becomes of every NodePool's nodes.
//
// Read finds the clusters of both sides. For each, Run takes the two releases from its settings, converts
// the manifests once for each commit of the route, and compares the last result with the start: the base,
// a live export, or the same manifests at the release that runs now. Run reads no file and no clock.
package plan

import (
	"cmp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A Plan is the document that `plan --format json` writes.
type Plan struct {
	// From, Version, Route and Alternative are set where all clusters agree on them.
	From        release.Release `json:"from"`
	Version     release.Release `json:"version"`
	Route       []Stop          `json:"route"`
	Alternative string          `json:"alternative,omitempty"`
	// Pools and Nodes are those of all clusters.
	Pools    []Pool       `json:"pools"`
	Nodes    []Node       `json:"nodes"`
	Clusters []Cluster    `json:"clusters"`
	Findings finding.List `json:"findings"`
	// Ignored counts the findings that an entry of ignore accepts.
	Ignored int `json:"ignored"`
	// Base says how --base was read.
	Base string `json:"base,omitempty"`
	// Incomplete says that some manifests could not be read.
	Incomplete bool `json:"incomplete,omitempty"`
}

// A Cluster is the plan of one cluster.
type Cluster struct {
	Name    string          `json:"name"`
	From    release.Release `json:"from"`
	Version release.Release `json:"version"`
	// Assumed says that no version is set, so that From and Version are a guess.
	Assumed bool `json:"assumed,omitempty"`
	// AutoMode says that AWS runs the controller, which has no version.
	AutoMode bool `json:"autoMode,omitempty"`
	// KubeVersion is the Kubernetes version, if it is known. FromKubeVersion is set if it changes.
	FromKubeVersion string `json:"fromKubeVersion,omitempty"`
	KubeVersion     string `json:"kubeVersion,omitempty"`
	// Route is empty when the release does not change.
	Route []Stop `json:"route"`
	// Alternative is another way to reach the release, where the route is long.
	Alternative string `json:"alternative,omitempty"`
	Pools       []Pool `json:"pools"`
	Nodes       []Node `json:"nodes"`

	// Failed says that errors kept the NodePools from being compared.
	Failed bool `json:"-"`
	// Note says why there is no verdict, or that the cluster is new or removed.
	Note string `json:"-"`
}

// A Stop is a release that runs on the way, or at the end.
type Stop struct {
	Version release.Release `json:"version"`
	// Optional marks a stop that is there only to keep a rollback possible.
	Optional bool   `json:"optional"`
	Why      string `json:"why,omitempty"`
	// Options are those of the commit that moves to the release.
	Options map[string]string `json:"options"`
	Steps   []Step            `json:"steps"`
	// IAM says how the controller's policy differs from that of the release before.
	IAM     []string `json:"iam"`
	Hazards []string `json:"hazards"`

	// From is the release that runs before it.
	From release.Release `json:"-"`
}

// A Phase says which controller runs during a step.
type Phase string

// The phases of a stop, in order.
const (
	Before Phase = "before"
	Move   Phase = "move"
	After  Phase = "after"
)

// A Step is one thing to do or to confirm.
type Step struct {
	Phase Phase  `json:"phase"`
	Text  string `json:"text"`
	// Options are to be committed, over those that the manifests already set.
	Options map[string]string `json:"options,omitempty"`
	// Command is for a POSIX shell. A path that holds a control character is written as $'...', which older ones lack.
	Command string `json:"command,omitempty"`
}

// A Verdict says what becomes of nodes, and why.
type Verdict struct {
	Impact finding.Impact `json:"impact"`
	// Uncertain marks nodes that are kept unless something outside the manifests says otherwise.
	Uncertain bool `json:"uncertain"`
	// Refused marks nodes that are kept because the API server refuses the change.
	Refused bool     `json:"refused,omitempty"`
	Reasons []string `json:"reasons"`
}

// A Pool is a NodePool or Provisioner. One that succeeds the other under the same name is the same pool.
type Pool struct {
	Name    string `json:"name"`
	Cluster string `json:"cluster"`
	Verdict
	// Pace is set if the nodes drift, or may because of a change.
	Pace    Pace     `json:"pace,omitzero"`
	Changes []Change `json:"changes"`

	resource finding.Resource
	position finding.Position
	added    bool
	// doubts are the reasons for uncertainty that no node's labels can resolve.
	doubts []string
	// byLabels says that only its requirements replace nodes, so that a node's own labels can say otherwise.
	byLabels bool
	// scaledDown says that replicas is lowered. If some nodes remain, eachNode is the verdict on any single one.
	scaledDown bool
	eachNode   *Pool
}

// A Node is one node of a live export.
type Node struct {
	Name    string `json:"name"`
	Pool    string `json:"pool"`
	Cluster string `json:"cluster"`
	Verdict
	// Reowned marks a node that a Provisioner took over by its label, rather than through a Machine that launched it.
	Reowned bool `json:"reowned"`
}

// An Outcome is a verdict in a word.
type Outcome int

// The outcomes, most severe first.
const (
	Deleted Outcome = iota
	Replaced
	Refused
	Uncertain
	Kept
)

func (o Outcome) String() string {
	return [...]string{"deleted", "replaced", "refused", "may be replaced", "kept"}[o]
}

// Outcome gives the verdict in a word.
func (v Verdict) Outcome() Outcome {
	switch {
	case v.Impact == finding.DeletesNodes:
		return Deleted
	case v.Impact == finding.ReplacesNodes:
		return Replaced
	case v.Refused:
		return Refused
	case v.Uncertain:
		return Uncertain
	}
	return Kept
}

// note adds a reason, and makes the verdict at least as severe as o. The first reason is the one that decides.
func (v *Verdict) note(o Outcome, reason string) {
	switch {
	case slices.Contains(v.Reasons, reason):
	case o < v.Outcome():
		v.Reasons = slices.Insert(v.Reasons, 0, reason)
	default:
		v.Reasons = append(v.Reasons, reason)
	}
	o = min(o, v.Outcome())
	v.Impact = cmp.Or(map[Outcome]finding.Impact{Deleted: finding.DeletesNodes, Replaced: finding.ReplacesNodes}[o], finding.None)
	v.Uncertain, v.Refused = o == Uncertain, o == Refused
}

// doubt is note for an uncertainty that holds for every node of the pool alike.
func (p *Pool) doubt(reason string) {
	p.note(Uncertain, reason)
	p.doubts = append(p.doubts, reason)
}

const nothingDrifts = "No field that triggers drift changes."

// IsUntouched reports whether there is nothing to say of a NodePool but that its nodes are kept.
func (v Verdict) IsUntouched() bool { return slices.Equal(v.Reasons, []string{nothingDrifts}) }

// IsUntouched reports whether the change leaves a cluster's version and its NodePools alone.
func (c Cluster) IsUntouched() bool {
	isTouched := func(pool Pool) bool { return !pool.IsUntouched() }
	isSameVersion := c.From == c.Version && c.FromKubeVersion == ""
	return !c.Failed && isSameVersion && (c.Note == "" || c.Note == holdsNoPool) && !slices.ContainsFunc(c.Pools, isTouched)
}
