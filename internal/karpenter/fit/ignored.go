package fit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// isNeverSet reports whether an expression lists only values that Karpenter gives to no node.
func (e expression) isNeverSet() bool {
	values := requirement.FixedValues(e.key)
	return e.operator == requirement.In && !e.isHidden && values != nil && !slices.ContainsFunc(values, e.requirement().Has)
}

// whyIgnored gives the reason for which the provisioner passes a pod over, and the field. One bad term is enough, whatever the others say.
func (p Pod) whyIgnored(r release.Release) (cause string, path []string) {
	if p.hasFields {
		return "Karpenter ignores a pod with matchFields", strings.Split(requiredTerms, ".")
	}
	first := requirement.Set{}
	for _, e := range slices.Concat(p.selector, p.terms[0]) {
		if !e.isHidden {
			first.Add(e.requirement())
		}
	}
	if owner, ok := first[requirement.NodePool]; ok && owner.Operator() == requirement.DoesNotExist {
		return "Karpenter ignores a pod that allows no value of " + requirement.NodePool, nil
	}
	for _, e := range p.expressions() {
		switch {
		case isRestricted(requirement.Normalize(e.key), r):
			return "Karpenter ignores a pod that selects on " + e.key, e.path
		case !e.isHidden && !e.isValid(r):
			return fmt.Sprintf("Karpenter ignores a pod that asks for %s %s [%s]", e.key, e.operator, strings.Join(e.values, ", ")), e.path
		}
	}
	return "", nil
}

func (e expression) isValid(r release.Release) bool {
	isBad := func(value string) bool { return len(validation.IsValidLabelValue(value)) > 0 }
	if len(validation.IsQualifiedName(e.key)) > 0 || slices.ContainsFunc(e.values, isBad) {
		return false
	}
	switch e.operator {
	case requirement.In:
		isChecked := e.key == requirement.CapacityType && r.AtLeast(release.KnownLabelValues) || e.key == requirement.Tenancy
		return len(e.values) > 0 && (!isChecked || !e.isNeverSet())
	case requirement.Gt, requirement.Lt, requirement.Gte, requirement.Lte:
		n, err := strconv.Atoi(strings.Join(e.values, " "))
		return err == nil && n >= 0
	}
	return slices.Contains([]string{requirement.NotIn, requirement.Exists, requirement.DoesNotExist}, e.operator)
}

// isRestricted is Karpenter's IsRestrictedLabel.
func isRestricted(key string, r release.Release) bool {
	domain, _, hasDomain := strings.Cut(key, "/")
	isIn := func(parents ...string) bool {
		return hasDomain && slices.ContainsFunc(parents, func(parent string) bool { return strings.HasSuffix("."+domain, "."+parent) })
	}
	switch first, isLater := release.FirstWithLabel(key); {
	case isLater:
		return r.Before(first)
	case isIn(karpenter.AWSGroup):
		return !instance.Describes(key)
	case requirement.IsWellKnown(key):
		return false
	case key == "kubernetes.io/hostname", isIn(karpenter.CoreGroup):
		return true
	}
	return r.Before(release.KubernetesLabels) && isIn("kubernetes.io", "k8s.io") &&
		!isIn("node.kubernetes.io", "node-restriction.kubernetes.io", "kops.k8s.io")
}
