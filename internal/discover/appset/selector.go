package appset

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A requirement is one condition of a label selector.
type requirement struct {
	key string
	// values is empty where only the key's presence counts.
	values  []string
	negated bool
}

// A selector is Kubernetes' label selector, except that one over parameters may hold any text as a value.
type selector []requirement

func (s selector) matches(labels map[string]string, b *budget) bool {
	for _, r := range s {
		b.spend(1 + len(r.values))
		value, found := labels[r.key]
		if found = found && (len(r.values) == 0 || slices.Contains(r.values, value)); found == r.negated {
			return false
		}
	}
	return b.exceeded == nil
}

func (x *expander) readSelector(n *manifest.Node, ofLabels bool) (selector, bool) {
	var s selector
	failures := x.failures
	add := func(at *manifest.Node, r requirement, values ...*manifest.Node) {
		if len(validation.IsQualifiedName(r.key)) > 0 {
			x.broken(at, "the selector's key %q is not a valid label key", r.key)
		}
		for _, value := range values {
			if !value.Is(manifest.String) {
				x.broken(value, "the selector's value for %q is %s, not a string", r.key, value.Kind)
			} else if ofLabels && len(validation.IsValidLabelValue(value.Value)) > 0 {
				x.broken(value, "the selector's value %q is not a valid label value", value.Value)
			}
			r.values = append(r.values, value.Value)
		}
		s = append(s, r)
	}
	for _, label := range n.Get("matchLabels").Entries() {
		if ofLabels && label.Key == secretTypeLabel {
			// Argo CD sets this label in the selector, over any value that it has.
			s = append(s, requirement{key: secretTypeLabel})
		} else if label.Exists() {
			add(label, requirement{key: label.Key}, label)
		}
	}
	for _, expression := range n.Get("matchExpressions").Items() {
		operator, values := expression.Get("operator").Text(), expression.Get("values").Items()
		switch takesValues := operator == "In" || operator == "NotIn"; {
		case !takesValues && operator != "Exists" && operator != "DoesNotExist":
			x.broken(expression, "the selector's operator %q is not In, NotIn, Exists or DoesNotExist", operator)
		case takesValues && len(values) == 0:
			x.broken(expression, "the selector's operator %s needs values", operator)
		case !takesValues && len(values) > 0:
			x.broken(expression, "the selector's operator %s takes no values", operator)
		}
		negated := operator == "NotIn" || operator == "DoesNotExist"
		add(expression, requirement{key: expression.Get("key").Text(), negated: negated}, values...)
	}
	return s, x.failures == failures
}

// filter keeps the sets that the selector beside a generator matches.
func (x *expander) filter(written *manifest.Node, sets []parameters) []parameters {
	s, ok := x.readSelector(written, false)
	if !ok {
		return nil
	}
	if len(s) == 0 {
		return sets
	}
	return slices.DeleteFunc(sets, func(p parameters) bool { return !s.matches(flatten(p.data, x.budget), x.budget) })
}
