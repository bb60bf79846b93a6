package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// From 1.15 the API server admits any kubelet block, and the controller checks it
// (karpenter-provider-aws v1.15.3, pkg/apis/v1/kubeletconfiguration_validation.go).

const stopsLaunches = "The API server accepts that, but Karpenter will launch no node for the EC2NodeClass."

// checkOpenKubelet checks names and types. The fields that the CRD used to declare keep their rules,
// which typed, a validator for the built-in release, has.
func (r *run) checkOpenKubelet(class *manifest.Object, typed *validate.Validator) (finding.List, error) {
	kubelet := class.Root.At("spec.kubelet")
	if class.Kind() != karpenter.EC2NodeClass || len(kubelet.Entries()) == 0 || !r.target.HasOpenKubelet() {
		return nil, nil
	}
	var findings finding.List
	report := func(code finding.Code, message, fix string, below ...string) {
		findings.Add(class.FindingAt(code, append([]string{"spec", "kubelet"}, below...), message, fix))
	}
	known, plain := release.KubeletFields(), kubelet.Clone()
	for _, field := range kubelet.Entries()[:min(len(kubelet.Entries()), finding.MostForAnObject)] {
		want, exists := known[field.Key]
		switch {
		case r.placeholders.In(field.Key) || r.placeholders.In(field.Value) || !field.Exists() && exists:
		case !exists:
			report(finding.UnknownField, fmt.Sprintf("The kubelet has no setting %q. %s", field.Key, stopsLaunches),
				fmt.Sprintf("Did you mean %s?", config.Nearest(field.Key, slices.Sorted(maps.Keys(known)))), field.Key)
		case field.Key == "registerWithTaints":
			report(finding.InvalidField, "Karpenter sets registerWithTaints itself. "+stopsLaunches, "Put the taints in the NodePool.", field.Key)
		case field.Key == "maxPods" && field.Is(manifest.String):
			findings.Add(r.checkExpression(class, field, field.Key)...)
			plain.Remove(field.Key)
		case !hasJSONType(field, want):
			report(finding.InvalidField, fmt.Sprintf("%s is %s, and must be of type %s. %s", field.Key, field.Kind, want, stopsLaunches),
				"Correct the value.", field.Key)
			plain.Remove(field.Key)
		}
	}
	for _, key := range []string{"kubeReserved", "systemReserved"} {
		for _, amount := range kubelet.Get(key).Entries() {
			if amount.Is(manifest.String) && !r.placeholders.In(amount.Value) && !isQuantity(amount.Value) {
				findings.Add(r.checkExpression(class, amount, key, amount.Key)...)
				plain.Get(key, amount.Key).SetText("0")
			}
		}
	}
	alone := manifest.NewMap(class.Root.Get("apiVersion").Clone(), class.Root.Get("kind").Clone(), manifest.NewMap(plain).Named("spec"))
	problems, err := typed.Check(alone.Fields(), r.placeholders.In)
	for _, p := range problems {
		if isInKubelet(p.Path) && p.Kind != validate.Unknown {
			report(finding.InvalidField,
				fmt.Sprintf("Karpenter %s rejects this: %s. It launches no node for the EC2NodeClass.", r.target, p.Message),
				"Correct the value.", p.Path[2:]...)
		}
	}
	return findings, err
}

func isInKubelet(path []string) bool {
	return len(path) >= 2 && path[0] == "spec" && path[1] == "kubelet"
}

// checkExpression is for text where a number or a quantity belongs, which Karpenter takes for an expression.
func (r *run) checkExpression(class *manifest.Object, value *manifest.Node, path ...string) finding.List {
	for _, c := range r.controllers {
		if strings.Contains(strings.ToLower(c.Variable("AWS_FEATURE_GATES")), "nodeclasscel=true") {
			return nil
		}
	}
	return finding.List{class.FindingAt(finding.KubeletExpression, append([]string{"spec", "kubelet"}, path...),
		fmt.Sprintf("Karpenter reads %q as an expression. Without the feature gate NodeClassCEL it launches no node for the EC2NodeClass.",
			value.Value),
		"Write a number, without quotes, or a quantity. If the gate is on, add kubelet-expression to the option allow.")}
}

func isQuantity(text string) bool {
	const longest = 32 // a huge exponent would take long to expand
	if len(text) > longest || strings.ContainsAny(text, "eE") && len(text) > 8 {
		return false
	}
	_, err := resource.ParseQuantity(text)
	return err == nil
}

func hasJSONType(n *manifest.Node, want string) bool {
	if want == "integer" {
		_, whole := n.Int()
		return whole
	}
	kinds := map[string]manifest.Kind{
		"array": manifest.List, "boolean": manifest.Bool, "number": manifest.Number, "object": manifest.Map, "string": manifest.String,
	}
	return n.Is(kinds[want])
}
