package cluster

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// What tells the clusters of a repository apart, where no file links one to its control plane.

// home is the folder that stands for the cluster.
func (c *Cluster) home() string {
	if c.Destination.Folder != "" && !c.Destination.IsLoose {
		return c.Destination.Folder
	}
	var files []string
	for _, app := range c.Sources() {
		if slices.ContainsFunc(app.Objects, karpenter.IsNodePool) {
			files = append(files, app.File)
		}
	}
	if len(files) == 0 {
		return path.Dir(c.Apps[0].File)
	}
	return commonFolder(files)
}

// eksNames are what the cluster may be called in EKS.
func (c *Cluster) eksNames() []string {
	if name := c.configuredName(); name != "" {
		return []string{name}
	}
	var names []string
	if c.Destination.IsNamed() {
		names = append(names, c.Destination.Name)
	}
	for _, o := range c.Objects() {
		for _, term := range o.Root.At("spec.securityGroupSelectorTerms").Items() {
			names = append(names, term.Get("tags", "karpenter.sh/discovery").Text())
		}
	}
	return names
}

var eksName = regexp.MustCompile(`^[0-9a-z][0-9A-Za-z_-]*$`)

// configuredName is the name that the controller is given for its cluster, unless that is a placeholder.
func (c *Cluster) configuredName() string {
	for _, in := range c.Installations() {
		if name := in.Values.At("settings.clusterName").Text(); eksName.MatchString(name) {
			return name
		}
	}
	return ""
}

// contradicts reports whether a control plane has another name than the cluster, or is for another environment.
func (c *Cluster) contradicts(p ControlPlane) bool {
	name := c.configuredName()
	return name != "" && p.Name != "" && name != p.Name || c.isInOtherStage(p)
}

func (c *Cluster) isInOtherStage(p ControlPlane) bool {
	own, other := c.stagesBeside(p)
	return len(own) > 0 && len(other) > 0 && !overlap(own, other)
}

// stagesBeside returns the environments that the cluster and a control plane are named for.
func (c *Cluster) stagesBeside(p ControlPlane) (own, other []string) {
	below := func(name string) string { return strings.TrimPrefix(name+"/", p.top) }
	return stagesIn(below(c.Name), below(c.home())), stagesIn(p.Name, p.Address, below(cmp.Or(p.Destination.Folder, p.File)))
}

var exampleFolder = regexp.MustCompile(`(?i)(^|/)(examples?|samples?|fixtures?|testdata)/`)

// isDeployed is false for an example.
func (p ControlPlane) isDeployed() bool {
	return !exampleFolder.MatchString(strings.TrimPrefix(p.Folder+"/", p.top))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

// stagesIn returns the environments that some names or paths mention.
func stagesIn(texts ...string) []string {
	spellings := map[string]string{
		"dev": "dev", "development": "dev", "prod": "prod", "prd": "prod", "production": "prod", "staging": "staging", "stage": "staging",
		"stg": "staging", "test": "test", "qa": "qa", "uat": "uat", "sandbox": "sandbox", "preprod": "preprod",
		"nonprod": "nonprod dev staging test qa uat sandbox preprod",
	}
	joined := strings.NewReplacer("non-prod", "nonprod", "non_prod", "nonprod", "pre-prod", "preprod", "pre_prod", "preprod")
	var stages []string
	for _, word := range wordsOf(joined.Replace(strings.Join(texts, "/"))) {
		stages = append(stages, strings.Fields(spellings[word])...)
	}
	return stages
}

// specificWords leaves out those that any cluster's name may have.
func specificWords(name string) []string {
	common := []string{"eks", "cluster", "clusters", "karpenter", "k8s", "kubernetes", "aws", "terraform", "in", "main", "infra"}
	return slices.DeleteFunc(wordsOf(name), func(word string) bool { return slices.Contains(common, word) })
}

func keep(planes []ControlPlane, matches func(ControlPlane) bool) []ControlPlane {
	return slices.DeleteFunc(slices.Clone(planes), func(p ControlPlane) bool { return !matches(p) })
}

// prefer is keep, unless that leaves none.
func prefer(planes []ControlPlane, matches func(ControlPlane) bool) []ControlPlane {
	if kept := keep(planes, matches); len(kept) > 0 {
		return kept
	}
	return planes
}

func sharedFolders(a, b string) int { return closeness(a+"/-", b+"/-")[0] }

// deepest returns all the candidates that have the greatest depth.
func deepest[T any](candidates []T, depth func(T) int) []T {
	var best []T
	most := 0
	for _, candidate := range candidates {
		switch d := depth(candidate); {
		case d > most:
			best, most = []T{candidate}, d
		case d == most:
			best = append(best, candidate)
		}
	}
	return best
}
