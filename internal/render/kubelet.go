package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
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
	var report kubeletReporter = func(code finding.Code, message, fix string, below ...string) {
		if len(findings) < finding.MostForAnObject {
			findings.Add(class.FindingAt(code, append([]string{"spec", "kubelet"}, below...), message, fix))
		}
	}
	known, plain := r.target.KubeletFields(), kubelet.Clone()
	names := namesBelow("", known)
	for _, field := range kubelet.Entries() {
		exists := slices.Contains(names, field.Key)
		switch {
		case len(findings) >= finding.MostForAnObject:
			return findings, nil
		case r.placeholders.In(field.Key) || !field.Exists() && exists:
		case !exists:
			report.unknown([]string{field.Key}, names)
		case field.Key == "registerWithTaints":
			report(finding.InvalidField, "Karpenter sets registerWithTaints itself. "+stopsLaunches, "Put the taints in the NodePool.", field.Key)
		case r.placeholders.In(field.Value):
		case field.Key == "maxPods" && field.Is(manifest.String):
			findings.Add(r.checkExpression(class, field, field.Key)...)
			plain.Remove(field.Key)
		case !release.IsTypedKubeletField(field.Key) || !hasJSONType(field, known[field.Key]):
			r.checkKubeletValue(field, field.Key, []string{field.Key}, known, report)
			plain.Remove(field.Key)
		}
	}
	for _, key := range []string{"kubeReserved", "systemReserved"} {
		for _, amount := range kubelet.Get(key).Entries() {
			if amount.Is(manifest.String) && !r.placeholders.In(amount.Value) && !convert.IsQuantity(amount.Value) {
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

// checkKubeletValue checks a value that no CRD ever declared, and all below it, against the kubelet's own types.
// The pattern is its path as release.KubeletFields writes it.
func (r *run) checkKubeletValue(n *manifest.Node, pattern string, path []string, known map[string]string, report kubeletReporter) {
	want := known[pattern]
	if !n.Exists() || want == "any" || r.placeholders.In(n.Value) {
		return
	}
	if !hasJSONType(n, want) {
		is := n.Kind.String()
		if want == "duration" && n.Is(manifest.String) {
			is = strconv.Quote(n.Value)
		}
		report(finding.InvalidField, fmt.Sprintf("%s is %s, and must be of type %s. %s", strings.Join(path, "."), is, want, stopsLaunches),
			"Correct the value.", path...)
		return
	}
	for i, item := range n.Items() {
		r.checkKubeletValue(item, pattern+"[]", append(slices.Clip(path), strconv.Itoa(i)), known, report)
	}
	for _, field := range n.Entries() {
		below := append(slices.Clip(path), field.Key)
		switch {
		case known[pattern+".*"] != "":
			r.checkKubeletValue(field, pattern+".*", below, known, report)
		case slices.Contains(namesBelow(pattern+".", known), field.Key):
			r.checkKubeletValue(field, pattern+"."+field.Key, below, known, report)
		case !r.placeholders.In(field.Key):
			report.unknown(below, namesBelow(pattern+".", known))
		}
	}
}

// A kubeletReporter records a finding at a path below spec.kubelet.
type kubeletReporter func(code finding.Code, message, fix string, below ...string)

func (report kubeletReporter) unknown(path, names []string) {
	report(finding.UnknownField, fmt.Sprintf("The kubelet has no setting %q. %s", strings.Join(path, "."), stopsLaunches),
		fmt.Sprintf("Did you mean %s?", config.Nearest(path[len(path)-1], names)), path...)
}

// namesBelow returns the sorted names of the fields that follow a prefix directly.
func namesBelow(prefix string, known map[string]string) []string {
	var names []string
	for path := range known {
		if name, ok := strings.CutPrefix(path, prefix); ok && !strings.ContainsAny(name, ".[") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func hasJSONType(n *manifest.Node, want string) bool {
	switch want {
	case "integer":
		_, whole := n.Int()
		return whole
	case "duration":
		_, err := time.ParseDuration(n.Value)
		return n.Is(manifest.String) && err == nil
	}
	kinds := map[string]manifest.Kind{
		"array": manifest.List, "boolean": manifest.Bool, "number": manifest.Number, "object": manifest.Map, "string": manifest.String,
	}
	return n.Is(kinds[want])
}
