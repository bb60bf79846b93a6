package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The file in which a repository declares its clusters and the findings that it accepts, and the kind of its object.
const (
	ClustersFile = ".karpenter-render.yaml"
	ClustersKind = "KarpenterClusters"
)

// Clusters is what a ClustersFile declares. Its paths have slashes, and start at the file's folder.
type Clusters struct {
	Clusters []Cluster
	Ignore   []Ignore
}

// A Cluster is one entry of clusters.
type Cluster struct {
	Name string
	// Version is a release or a constraint, and is written at VersionAt. It and KubeVersion may be empty.
	Version, KubeVersion     string
	VersionAt, KubeVersionAt finding.Position
	Sources                  []Source
	finding.Position
}

// Names reports whether the entry is for a cluster. One that is named after its folder has a longer name in the base of a change.
func (c Cluster) Names(cluster string) bool {
	return cluster == c.Name || cluster == path.Join(path.Dir(c.File), c.Name)
}

// A Source is a file or folder that a cluster receives, and the values files that go with it.
type Source struct {
	Path   string
	Values []string
	finding.Position
}

// IsClusters reports whether an object is a KarpenterClusters. Like a KarpenterRender, it is never part of a render's output.
func IsClusters(o *manifest.Object) bool {
	return o.Kind() == ClustersKind
}

// ReadClusters reads a ClustersFile. An entry with a fault is left out, so that a misspelt key never widens what it matches.
func ReadClusters(file, text string) (Clusters, finding.List) {
	r := &clustersReader{}
	var declared Clusters
	var first *manifest.Object
	for _, o := range manifest.ParseText(text, finding.Position{File: file, Line: 1}).Objects {
		switch o.Parsed(); {
		case o.Problem != nil:
			r.findings.Add(*o.Problem)
		case o.Root.Empty(), o.Kind() == Kind:
		case first != nil:
			r.invalid(o.Root, "The file has a second "+ClustersKind+" document.", "Join its lists with those at "+first.Place()+".")
		default:
			first = o
			r.findings.Add(o.Repeats...)
			declared = r.document(o)
		}
	}
	return declared, r.findings
}

type clustersReader struct {
	findings finding.List
}

func (r *clustersReader) invalid(n *manifest.Node, message, fix string) {
	r.findings.Add(finding.InvalidOption.New(message, fix).At(n.Position))
}

func (r *clustersReader) document(o *manifest.Object) Clusters {
	if o.APIVersion() != APIVersion || !IsClusters(o) {
		r.findings.Add(finding.InvalidOption.New(
			fmt.Sprintf("The file has apiVersion %q and kind %q, so nothing in it is used.", o.APIVersion(), o.Kind()),
			"Use apiVersion "+APIVersion+" with kind "+ClustersKind+".").At(o.Position))
		return Clusters{}
	}
	r.keys(o.Root, ClustersKind, "apiVersion", "kind", "metadata", "clusters", "ignore")
	var declared Clusters
	named := map[string]finding.Position{}
	for _, n := range r.list(o.Root.Get("clusters")) {
		faults := len(r.findings)
		c := r.cluster(n)
		if earlier, taken := named[c.Name]; taken {
			r.invalid(n, fmt.Sprintf("The cluster %q is already declared at %s.", c.Name, earlier.Place()),
				"Give each cluster its own name, or list all its sources in one entry.")
		} else if c.Name != "" {
			named[c.Name] = c.Position
		}
		if len(r.findings) == faults {
			declared.Clusters = append(declared.Clusters, c)
		}
	}
	for _, n := range r.list(o.Root.Get("ignore")) {
		faults := len(r.findings)
		if entry := r.ignore(n); len(r.findings) == faults {
			declared.Ignore = append(declared.Ignore, entry)
		}
	}
	return declared
}

func (r *clustersReader) cluster(n *manifest.Node) Cluster {
	c := Cluster{Position: n.Position}
	if !r.keys(n, "A cluster", "name", "version", "kubeVersion", "sources") {
		return c
	}
	c.Name = r.required(n, "name", "A cluster has no name.", "Add name, which reports and --cluster then use.")
	c.Version, c.VersionAt = r.version(n.Get("version"), constraint())
	c.KubeVersion, c.KubeVersionAt = r.version(n.Get("kubeVersion"), kubernetes())
	if n.Get("sources").Empty() && !n.Get("version").Exists() && !n.Get("kubeVersion").Exists() {
		r.invalid(n, fmt.Sprintf("The cluster %q has no sources and no version.", c.Name),
			"List its files and folders under sources, each as path: FOLDER, or give a version to the cluster that is found by that name.")
	}
	for _, item := range r.list(n.Get("sources")) {
		if !r.keys(item, "A source", "path", "values") {
			continue
		}
		s := Source{Position: item.Position}
		if r.required(item, "path", "A source has no path.", "Add path, from the folder of this file.") != "" {
			s.Path = r.path(item.Get("path"))
		}
		for _, values := range r.list(item.Get("values")) {
			s.Values = append(s.Values, r.path(values))
		}
		c.Sources = append(c.Sources, s)
	}
	return c
}

// keys reports the keys of a map that are not known. It is false if the node is no map.
func (r *clustersReader) keys(n *manifest.Node, what string, known ...string) bool {
	if n.Kind != manifest.Map {
		r.invalid(n, fmt.Sprintf("%s is %s, not a map.", what, n.Kind), "Write it with the keys "+strings.Join(known, ", ")+".")
		return false
	}
	for _, entry := range n.Entries() {
		if !slices.Contains(known, entry.Key) {
			r.findings.Add(finding.UnknownOption.New(fmt.Sprintf("%s has no key %q.", what, entry.Key),
				fmt.Sprintf("Did you mean %s?", Nearest(entry.Key, known))).At(entry.Position))
		}
	}
	return true
}

func (r *clustersReader) list(n *manifest.Node) []*manifest.Node {
	if n.Exists() && n.Kind != manifest.List {
		r.invalid(n, fmt.Sprintf("%s is %s, not a list.", n.Key, n.Kind), "Start each item with a dash.")
	}
	return n.Items()
}

// text reads a single value, which may be absent.
func (r *clustersReader) text(n *manifest.Node) string {
	if !n.Exists() {
		return ""
	}
	if n.Kind == manifest.Map || n.Kind == manifest.List {
		r.invalid(n, fmt.Sprintf("Here %s is given in place of a single value.", n.Kind), "Give a single value.")
		return ""
	}
	return strings.TrimSpace(n.Spelt())
}

func (r *clustersReader) required(n *manifest.Node, key, message, fix string) string {
	faults := len(r.findings)
	value := r.text(n.Get(key))
	if value == "" && len(r.findings) == faults {
		r.invalid(n, message, fix)
	}
	return value
}

func (r *clustersReader) version(n *manifest.Node, f form[string]) (string, finding.Position) {
	value := r.text(n)
	if value == "" {
		return "", finding.Position{}
	}
	if n.Kind == manifest.Number {
		r.invalid(n, fmt.Sprintf("%s is the number %s. YAML reads 1.10 as 1.1, so a version must be a string.", n.Key, value),
			"Put the version in quotes.")
	} else if _, err := f.parse(value); err != nil {
		r.invalid(n, fmt.Sprintf("%s cannot be %q: %v.", n.Key, value, err), "Correct the value.")
	}
	return value, n.Position
}

// path reads a path or a glob of paths, and cleans it.
func (r *clustersReader) path(n *manifest.Node) string {
	faults := len(r.findings)
	written := r.text(n)
	cleaned := path.Clean(written)
	// Windows also takes backslashes and drive letters.
	asOnWindows := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	switch {
	case len(r.findings) > faults:
	case written == "":
		r.invalid(n, "A path is empty.", "Give a path from the folder of this file.")
	case leaves(cleaned), leaves(asOnWindows), strings.HasPrefix(asOnWindows[1:], ":/"):
		r.invalid(n, fmt.Sprintf("The path %q leaves the repository, so it is not read.", written),
			"Give a path from the folder of this file, and within it.")
	}
	return cleaned
}

func leaves(cleaned string) bool {
	return path.IsAbs(cleaned) || cleaned == ".." || strings.HasPrefix(cleaned, "../")
}
