// Package iam builds the IAM policies that a release's controller needs, and tells what changes
// between two releases. The permissions follow upstream's reference CloudFormation template.
package iam

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const (
	// MaxSize is IAM's limit on a managed policy, in characters without white space.
	MaxSize       = 6144
	maxNameLength = 128
	transition    = "Transition"
)

// A Document is an IAM policy document.
type Document struct {
	Version   string      `json:"Version"`
	Statement []Statement `json:"Statement"`
}

// A Statement allows actions on resources.
type Statement struct {
	Sid       string    `json:"Sid,omitempty"`
	Effect    string    `json:"Effect"`
	Action    Values    `json:"Action"`
	Resource  Values    `json:"Resource"`
	Condition Condition `json:"Condition,omitempty"`

	part string // the policy that holds it from 1.9
}

// A Condition maps an operator to keys, and each key to the values that satisfy it.
type Condition map[string]map[string]Values

// Values is a list that is written as a bare string when it has one item, as IAM itself writes it.
type Values []string

// MarshalJSON implements json.Marshaler.
func (v Values) MarshalJSON() ([]byte, error) {
	if len(v) == 1 {
		return json.Marshal(v[0])
	}
	return json.Marshal([]string(v))
}

// A Set is the policies to attach to the controller's role.
type Set struct {
	Policies map[string]Document // by name
	Notes    []string            // sentences for the user
}

// Policies returns what the controller of release r needs. If from is set, it adds a transition
// policy with each statement of that release that r's own do not cover.
func Policies(r, from release.Release, cluster Cluster) (Set, error) {
	cluster, err := cluster.complete()
	if err != nil {
		return Set{}, err
	}
	own := statements(r, cluster)
	parts := map[string][]Statement{}
	for _, s := range own {
		if r.Before(splitAt) {
			s.part = ""
		}
		parts[s.part] = append(parts[s.part], s)
	}

	set := Set{Policies: map[string]Document{}}
	if !from.IsZero() {
		set.Notes = Changes(from, r)
		if kept := uncovered(statements(from, cluster), own); len(kept) > 0 {
			parts[transition] = kept
			set.Notes = append(set.Notes, fmt.Sprintf("Added %s, which keeps what only %s grants. Detach it once %s.",
				policyName(transition, cluster), from, transitionEnd(from, r)))
		}
	}
	set.Notes = append(set.Notes, cautions(r, from, cluster)...)

	for _, part := range slices.Sorted(maps.Keys(parts)) {
		if err := set.add(policyName(part, cluster), parts[part]); err != nil {
			return Set{}, err
		}
	}
	return set, nil
}

func policyName(part string, cluster Cluster) string {
	return "KarpenterController" + part + "Policy-" + cluster.Name
}

func transitionEnd(from, to release.Release) string {
	if from.Before("0.32") && to.AtLeast("0.32") {
		return "no Provisioner or Machine is left"
	}
	return to.String() + " runs and you will not go back"
}

func cautions(r, from release.Release, cluster Cluster) []string {
	notes := Limits(r)
	if r.Line() == "0.32" && (from.IsZero() || from.Line() == "0.32") {
		notes = append(notes, "This policy cannot launch or terminate the nodes of Provisioners. While any are left, add --from 0.31.5.")
	}
	if r.AtLeast("0.32") && !from.IsZero() && from.Before("0.32") {
		notes = append(notes, fmt.Sprintf("Keep the instance profile KarpenterNodeInstanceProfile-%s while nodes use it: "+
			"updating to upstream's CloudFormation template for 0.32 deletes it.", cluster.Name))
	}
	if cluster.NoQueue {
		notes = append(notes, "No interruption queue is named, so nothing allows SQS.")
	}
	return notes
}

// add puts statements under a name. What IAM's size limit leaves no room for goes on in name-2, and so on.
func (set *Set) add(name string, all []Statement) error {
	for n, next := 2, name; ; n++ {
		if len(next) > maxNameLength {
			return fmt.Errorf("the policy name %s is longer than IAM's %d characters; the cluster's name is too long for it", next, maxNameLength)
		}
		fit := len(all)
		for fit > 0 && document(all[:fit]).Size() > MaxSize {
			fit--
		}
		if fit == 0 {
			return fmt.Errorf("the statement for %s alone exceeds IAM's limit of %d characters; name fewer node roles, or use a wildcard",
				all[0].Action[0], MaxSize)
		}
		set.Policies[next] = document(all[:fit])
		if all = all[fit:]; len(all) == 0 {
			return nil
		}
		next = fmt.Sprintf("%s-%d", name, n)
		set.Notes = append(set.Notes,
			fmt.Sprintf("%s would exceed IAM's limit of %d characters, so it goes on in %s. Attach both.", name, MaxSize, next))
	}
}

func document(statements []Statement) Document {
	return Document{Version: "2012-10-17", Statement: statements}
}

// Size returns the number of characters that IAM counts against MaxSize.
func (d Document) Size() int {
	compact, _ := json.Marshal(d) // it holds only strings
	return len(compact)
}
