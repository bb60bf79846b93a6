package appset

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	inClusterName   = "in-cluster"
	inClusterServer = "https://kubernetes.default.svc"
)

// A clusterIndex lets a matrix select one of many clusters without a pass over them all.
type clusterIndex struct {
	// sorted has one cluster of each name.
	sorted       []Cluster
	byLabel      map[[2]string][]int
	hasInCluster bool
}

func newClusterIndex(clusters []Cluster) *clusterIndex {
	index := &clusterIndex{byLabel: map[[2]string][]int{}}
	byName := map[string]Cluster{}
	for _, c := range clusters {
		byName[c.Name] = c
		index.hasInCluster = index.hasInCluster || strings.TrimRight(c.Server, "/") == inClusterServer
	}
	for i, name := range slices.Sorted(maps.Keys(byName)) {
		c := byName[name]
		labels := map[string]string{secretTypeLabel: secretTypeCluster}
		maps.Copy(labels, c.Labels)
		c.Labels = labels
		for key, value := range labels {
			index.byLabel[[2]string{key, value}] = append(index.byLabel[[2]string{key, value}], i)
		}
		index.sorted = append(index.sorted, c)
	}
	return index
}

func (index *clusterIndex) matching(s selector, b *budget) []Cluster {
	candidates := index.byLabel[[2]string{secretTypeLabel, secretTypeCluster}]
	for _, r := range s {
		if r.negated || len(r.values) != 1 {
			continue
		}
		if having := index.byLabel[[2]string{r.key, r.values[0]}]; len(having) < len(candidates) {
			candidates = having
		}
	}
	var matched []Cluster
	for _, i := range candidates {
		if s.matches(index.sorted[i].Labels, b) {
			matched = append(matched, index.sorted[i])
		}
	}
	return matched
}

func (x *expander) clusterSets(generator *manifest.Node) []parameters {
	s, ok := x.readSelector(generator.Get("selector"), true)
	if !ok {
		return nil
	}
	failures := x.failures
	if !x.env.ClustersKnown {
		x.report(Gap{Position: x.position(generator), Cause: "its clusters generator needs Argo CD's cluster Secrets", NeedsClusters: true})
	}
	if x.clusters == nil {
		x.clusters = newClusterIndex(x.env.Clusters)
	}
	var sets []parameters
	add := func(p parameters) {
		if p, ok := x.withValues(p, generator); ok {
			sets = x.keep(sets, p)
		}
	}
	if len(s) == 0 && !x.clusters.hasInCluster {
		add(Cluster{Name: inClusterName, Server: inClusterServer}.parameters())
	}
	for _, c := range x.clusters.matching(s, x.budget) {
		p := c.parameters()
		x.addMetadata(p, c)
		add(p)
	}
	if generator.Get("flatList").Text() != "true" {
		return sets
	}
	// The one set would be wrong if it lacked a cluster.
	if x.failures > failures {
		return nil
	}
	var all []map[string]any
	for _, p := range sets {
		all = append(all, p.data)
	}
	return []parameters{{data: map[string]any{"clusters": all}}}
}

func (c Cluster) parameters() parameters {
	return parameters{
		data:    map[string]any{"name": c.Name, "nameNormalized": normalize(c.Name), "server": c.Server, "project": c.Project},
		origins: []origin{c.written},
		subject: "the cluster " + strconv.Quote(c.Name),
	}
}

func (x *expander) addMetadata(p parameters, c Cluster) {
	metadata := map[string]any{}
	for name, fields := range map[string]map[string]string{"labels": c.Labels, "annotations": c.Annotations} {
		if !x.renderer.goTemplate {
			for key, value := range fields {
				p.data["metadata."+name+"."+key] = value
			}
		} else if len(fields) > 0 {
			metadata[name] = maps.Clone(fields)
		}
	}
	if x.renderer.goTemplate {
		p.data["metadata"] = metadata
	}
}
