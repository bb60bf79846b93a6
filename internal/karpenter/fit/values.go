package fit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	valuesKind = "Chart"
	valuesAPI  = "helm.sh/v3"
	valuesKey  = "values"
	fileKey    = "isFile"
	partialKey = "isPartial"
)

// followsNodes matches the names of the charts and components that usually run as a DaemonSet.
var followsNodes = regexp.MustCompile(`(?i)daemon|agent|^node$|node-?(exporter|local|problem|termination)|fluent|promtail|filebeat|` +
	`device-plugin|dcgm|^alloy$|^vector$|^cilium$|-cni$|^falco$`)

// Values wraps the values of a chart that cannot be rendered, so that Pods can read the selectors in them.
// Where isPartial, further values go with them, and may add tolerations.
func Values(chart string, values *manifest.Node, isPartial bool) *manifest.Object {
	root := manifest.NewMap(manifest.NewString(valuesAPI).Named("apiVersion"), manifest.NewString(valuesKind).Named("kind"))
	root.Put("metadata.name", manifest.NewString(chart))
	root.Set(partialKey, manifest.NewBool(isPartial))
	if !slices.ContainsFunc(strings.Split(chart, "/"), followsNodes.MatchString) {
		root.Set(valuesKey, values.Clone())
	}
	return manifest.New(root)
}

// ValuesFile is Values for a file that no app reads, such as one that a pipeline gives to helm.
func ValuesFile(name string, values *manifest.Node) *manifest.Object {
	o := Values(name, values, true)
	o.Root.Set(fileKey, manifest.NewBool(true))
	return o
}

func isValuesFile(o *manifest.Object) bool { return IsValues(o) && o.Root.Get(fileKey) != nil }

func arePartialValues(o *manifest.Object) bool {
	return IsValues(o) && o.Root.Get(partialKey).Text() == "true"
}

// IsValues reports whether an object came from Values.
func IsValues(o *manifest.Object) bool { return o.Kind() == valuesKind && o.APIVersion() == valuesAPI }

// placesInValues finds the maps with a nodeSelector or a node affinity as a pod has them, in the components that are not switched off.
func placesInValues(n *manifest.Node, path []string) [][]string {
	isDaemonSet := slices.ContainsFunc(n.Entries(), func(entry *manifest.Node) bool { return strings.EqualFold(entry.Text(), "DaemonSet") })
	if !n.Is(manifest.Map) || n.Get("enabled").Text() == "false" || isDaemonSet || followsNodes.MatchString(n.Key) {
		return nil
	}
	var places [][]string
	// Another kind of nodeSelector has matchLabels, or a list.
	isNested := slices.ContainsFunc(n.Get("nodeSelector").Entries(), func(entry *manifest.Node) bool { return entry.Kind >= manifest.Map })
	if !isNested && len(n.Get("nodeSelector").Entries())+len(n.At(requiredTerms).Items()) > 0 {
		places = append(places, path)
	}
	for _, entry := range n.Entries() {
		places = append(places, placesInValues(entry, append(slices.Clip(path), entry.Key))...)
	}
	return places
}
