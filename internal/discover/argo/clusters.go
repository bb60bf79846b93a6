package argo

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/appset"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func newReader(b *deliver.Builder, clusters []appset.Cluster, unreadable int, isComplete bool) *reader {
	r := &reader{Builder: b, clusters: clusters, byAddress: map[string]string{}}
	r.clustersKnown = isComplete || len(clusters) > 0 && unreadable == 0
	for _, c := range clusters {
		r.byAddress[address(c.Server)] = c.Name
	}
	return r
}

func builtClusters(apps []*cluster.App) (clusters []appset.Cluster, unreadable int) {
	var objects []*manifest.Object
	for _, app := range apps {
		objects = append(objects, app.Objects...)
	}
	return appset.Clusters(objects)
}

// withClusters puts each built cluster in the place of a written one of its name, and reports whether that changes anything.
func withClusters(written, built []appset.Cluster) (all []appset.Cluster, differs bool) {
	all, index := slices.Clone(written), map[string]int{}
	for i, c := range written {
		index[c.Name] = i
	}
	for _, c := range built {
		switch i, isKnown := index[c.Name]; {
		case !isKnown:
			index[c.Name], all, differs = len(all), append(all, c), true
		case all[i].Server != c.Server || !maps.Equal(all[i].Labels, c.Labels) || !maps.Equal(all[i].Annotations, c.Annotations):
			all[i], differs = c, true
		}
	}
	return all, differs
}

var (
	makesSecret = regexp.MustCompile(`argocd\.argoproj\.io/secret-type|gitops-bridge|"argocd_cluster"`)
	metadataUse = regexp.MustCompile(`metadata\.(?:labels|annotations)(?:\.| +")([\w./-]+)`)
)

// inTerraform digests what Terraform may give those labels and annotations of cluster Secrets that an ApplicationSet reads.
func (r *reader) inTerraform(set declared) string {
	var names []string
	for keys, n := range set.Root.Get("spec").Walk() {
		switch {
		case slices.Contains(keys, "matchLabels"):
			names = append(names, n.Key)
		case slices.Contains(keys, "matchExpressions") && n.Key == "key":
			names = append(names, n.Value)
		}
		for _, match := range metadataUse.FindAllStringSubmatch(n.Value, -1) {
			names = append(names, match[1])
		}
	}
	tree := r.Here(set.from)
	return deliver.DigestOf(r.Deciding(tree, r.TerraformWith(tree, makesSecret), names...))
}

const inClusterAddress = "kubernetes.default.svc"

func address(server string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(strings.TrimRight(server, "/"), "https://"), ":443"), ".cluster.local")
}

// destinationOf names the cluster of an Application. Only a cluster's Secret links its server to its name.
func (r *reader) destinationOf(d declared) cluster.Destination {
	name, server := d.Root.At("spec.destination.name").Text(), address(d.Root.At("spec.destination.server").Text())
	own := r.byAddress[inClusterAddress]
	isOwn := name == cluster.InCluster || server == inClusterAddress || name == "" && server == "" || name != "" && name == own
	switch {
	case isOwn && (own == "" || own == cluster.InCluster || d.host.Name != cluster.InCluster):
		return d.host
	case isOwn:
		return cluster.Destination{Name: own}
	case name != "":
		return cluster.Destination{Name: name}
	case r.byAddress[server] != "":
		return cluster.Destination{Name: r.byAddress[server]}
	}
	return cluster.Destination{Name: deliver.ShowURL("https://" + server)}
}
