package fit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// MayHoldPods reports whether a document is worth parsing for Pods.
func MayHoldPods(text string) bool {
	has := func(word string) bool { return strings.Contains(text, word) }
	return (has("containers") || has("nodeSelector") || has("monitoring.coreos.com/")) && !has("kind: CustomResourceDefinition")
}

var (
	// launchesNothing matches the kinds whose pods follow the nodes, and those that only describe or patch other objects.
	launchesNothing = regexp.MustCompile(`Daemon|Broadcast|Policy|Constraint|^(Assign|Application|ApplicationSet|Composition|PodTemplate)$`)
	otherTools      = regexp.MustCompile(`fluxcd\.|kustomize\.|kyverno\.|gatekeeper\.|^helm\.|^karpenter\.|^kro\.`)
	// operators matches the groups whose objects have a pod's selectors outside a whole pod template. In others these may choose
	// the nodes that a setting applies to.
	operators = regexp.MustCompile(`(^|\.)(argoproj\.io|cnpg\.io|strimzi\.io|kserve\.io|elastic\.co|summerwind\.dev|rabbitmq\.com|` +
		`victoriametrics\.com|opentelemetry\.io|percona\.com|sparkoperator\.k8s\.io)$`)
)

// Pods returns the pod templates of a parsed object for which Karpenter launches nodes.
// Those of a custom resource are known by their shape.
func Pods(o *manifest.Object, placeholders manifest.Placeholders) []Pod {
	var pods []Pod
	add := func(path ...string) {
		if o.Root.Get(path...).Is(manifest.Map) {
			pods = append(pods, readPod(o, path, placeholders))
		}
	}
	switch kind := o.Kind(); {
	case o.APIVersion() == "" || kind == "" || o.Fragment:
	case IsValues(o):
		for _, path := range placesInValues(o.Root.Get(valuesKey), []string{valuesKey}) {
			add(path...)
		}
	case kind == "List" || kind == "PodList":
		for _, item := range o.Root.Get("items").Items() {
			one := manifest.New(item)
			one.Position = item.Position
			pods = append(pods, Pods(one, placeholders)...)
		}
	case launchesNothing.MatchString(kind) || otherTools.MatchString(o.Group()):
	case kind == "Pod" && o.Group() == "":
		if asksForNode(o) {
			add("spec")
		}
	case o.Group() == "monitoring.coreos.com" && slices.Contains([]string{"Prometheus", "Alertmanager", "ThanosRuler"}, kind):
		add("spec")
	default:
		for path, n := range o.Root.Get("spec").Walk() {
			isTemplate := n.Key == "spec" && len(path) > 1 && strings.HasSuffix(strings.ToLower(path[len(path)-2]), "template")
			if isTemplate && n.Get("containers").Is(manifest.List) && n.Get("nodeName").Text() == "" {
				add(slices.Concat([]string{"spec"}, path)...)
			}
		}
		if len(pods) == 0 && operators.MatchString(o.Group()) && !followsNodes.MatchString(kind) {
			for _, path := range placesInValues(o.Root.Get("spec"), []string{"spec"}) {
				add(path...)
			}
		}
	}
	return pods
}

// asksForNode is false for a pod that has ended, that comes with its node, or that names one.
func asksForNode(pod *manifest.Object) bool {
	phase := pod.Root.At("status.phase").Text()
	owner := pod.Root.At("metadata.ownerReferences.0.kind").Text()
	isLive := phase != "" || owner != "" || pod.Root.At("metadata.uid").Exists()
	return phase != "Succeeded" && phase != "Failed" && owner != "DaemonSet" && owner != "Node" &&
		(isLive || pod.Root.At("spec.nodeName").Text() == "")
}
