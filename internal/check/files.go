package check

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/scan"
)

// fileFindings are those that no cluster has made: removed names, and files that were not read. Said are the clusters' own.
func (c *checker) fileFindings(said finding.List) finding.List {
	names := slices.DeleteFunc(scan.Unsaid(scan.FindIn(c.found.Installs, c.target), said), func(f finding.Finding) bool {
		return path.Base(f.File) == config.ClustersFile // a reason may well name what it excuses
	})
	c.nameObjects(names)
	c.excuseOtherBranches(names)
	findings := slices.Concat(c.found.Unread, names)
	// With no cluster to hold them, the pins of several files are taken for one's. Those of one file are its branches or environments.
	if pins := c.found.Pins; len(c.found.Clusters) == 0 && len(pins) > 0 && pins[0].File != pins[len(pins)-1].File {
		findings.Add(cluster.Disagreement(pins)...)
	}
	return c.applyPolicies(c.owners.keep(findings))
}

// owners knows which clusters a file is for.
type owners struct {
	// Both hold only the clusters that are checked, and have an entry for the files and folders of the others.
	byFile, byFolder map[string]finding.Names
}

func newOwners(clusters []cluster.Cluster, chosen []bool) owners {
	files, folders := map[string][]string{}, map[string][]string{}
	for i, one := range clusters {
		var name []string
		if chosen[i] {
			name = []string{one.Name}
		}
		for _, app := range one.Sources() {
			for _, file := range append([]string{app.File}, app.Reads...) {
				files[file] = append(files[file], name...)
			}
		}
		for _, pin := range one.Pins {
			files[pin.File] = append(files[pin.File], name...)
		}
		for _, folder := range append(one.Folders(), one.Name) {
			folders[folder] = append(folders[folder], name...)
		}
	}
	return owners{asSets(files), asSets(folders)}
}

func asSets(lists map[string][]string) map[string]finding.Names {
	sets := map[string]finding.Names{}
	for key, names := range lists {
		sets[key] = finding.NamesOf(names...)
	}
	return sets
}

// of returns the checked clusters that read a file, or else whose folder holds it, and whether the file concerns the check.
// One that is no cluster's may bear on any of them.
func (o owners) of(file string) (chosen finding.Names, isChecked bool) {
	if chosen, isOwned := o.byFile[file]; isOwned && file != "" {
		return chosen, chosen != ""
	}
	for folder := path.Dir(file); folder != path.Dir(folder); folder = path.Dir(folder) {
		if chosen, isOwned := o.byFolder[folder]; isOwned {
			return chosen, chosen != ""
		}
	}
	return "", true
}

// keep returns the findings whose files concern the check, each with its file's clusters.
func (o owners) keep(findings finding.List) finding.List {
	var kept finding.List
	for _, f := range findings {
		if chosen, isChecked := o.of(f.File); isChecked {
			f.Clusters = chosen
			kept.Add(f)
		}
	}
	return kept
}

// applyPolicies gives each finding the options of its file.
func (c *checker) applyPolicies(findings finding.List) finding.List {
	byFile := map[string]finding.List{}
	for _, f := range findings {
		byFile[f.File] = append(byFile[f.File], f)
	}
	var applied finding.List
	for file, own := range byFile {
		settings, _ := c.found.SettingsAt(file, nil, c.layers(c.target))
		applied.Add(settings.Options.Policy().Apply(own)...)
	}
	return applied
}

// nameObjects names the object in the finding on its apiVersion, which needs no edit by hand.
func (c *checker) nameObjects(findings finding.List) {
	byHeader := map[finding.Position]finding.Resource{}
	for _, one := range c.found.Clusters {
		for _, o := range one.Objects() {
			header := o.Root.Get("apiVersion")
			if header != nil && header.Line > 0 && (karpenter.IsNodePool(o) || karpenter.IsNodeClass(o)) {
				byHeader[header.Position] = cmp.Or(byHeader[header.Position], objectOf(o).Resource)
			}
		}
	}
	for i, f := range findings {
		if resource, ok := byHeader[f.Position]; ok && f.Code == finding.DeadAPI {
			findings[i].Resource, findings[i].Fix = resource, "Convert the object with the migrate command, or during each render."
		}
	}
}

var otherBranch = regexp.MustCompile(`\{\{-?\s*else\b`)

// excuseOtherBranches makes a notice of an old API version in a template that chooses between versions, and gives no cluster an old one.
func (c *checker) excuseOtherBranches(findings finding.List) {
	isCurrent := map[string]bool{}
	for _, one := range c.found.Clusters {
		for _, o := range one.Objects() {
			if file := o.Origin().File; o.Chart != nil && karpenter.IsKarpenter(o) {
				others, seen := isCurrent[file]
				isCurrent[file] = (others || !seen) && c.target.Serves(o.APIVersion(), o.Kind())
			}
		}
	}
	for i, f := range findings {
		if f.Code != finding.DeadAPI || !isCurrent[f.File] {
			continue
		}
		if file, _ := c.request.Workspace.File(f.File); otherBranch.Match(file.Data) {
			findings[i].Severity = finding.Info
			findings[i].Fix = "With its values, the chart gives only current objects. Delete this branch once no cluster needs it."
		}
	}
}
