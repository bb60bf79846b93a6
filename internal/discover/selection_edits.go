package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// A selected place is one side's, in a module that both sides have.
type selected struct {
	terraform.Selected
	file string
}

// SelectionEdits returns the edits in Terraform after which an unchanged EC2NodeClass may select something else.
// A node drifts if its security groups differ from those selected, if its subnet is no longer among them, or if its AMI is not.
func SelectionEdits(base *source.Base, now *source.Workspace) []cluster.SelectionEdit {
	var before, after []selected
	for _, f := range slices.Concat(base.Edited(now, terraform.IsModuleFile), base.Added(now, terraform.IsModuleFile)) {
		for _, one := range terraform.SelectedIn(f.Path, f.Before) {
			before = append(before, selected{one, f.Path})
		}
		for _, one := range terraform.SelectedIn(f.Path, f.After) {
			// A new folder is another cluster's, or a module that these blocks move to.
			if !f.IsInNewFolder {
				after = append(after, selected{one, f.Path})
			}
		}
	}
	var edits []cluster.SelectionEdit
	for _, s := range without(after, before, selected.key) {
		if s.Kind != terraform.Subnet {
			edits = append(edits, s.edit("gives a security group"))
		}
	}
	for _, s := range without(before, after, selected.key) {
		if s.Kind != terraform.Parameter && exists(path.Dir(s.file)) {
			edits = append(edits, s.edit("takes from a "+s.Kind))
		}
	}
	slices.SortFunc(edits, func(a, b cluster.SelectionEdit) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return edits
}

// key is the same for the places of one form in one module.
func (s selected) key() [3]string { return [3]string{path.Dir(s.file), s.Kind, s.Form} }

func (s selected) edit(verb string) cluster.SelectionEdit {
	edit := cluster.SelectionEdit{
		Position: finding.Position{File: s.file, Line: s.Line}, Concerns: s.isSelectedBy,
		Text: fmt.Sprintf("The change %s the tag %s", verb, terraform.DiscoveryTag),
	}
	if s.Kind == terraform.Parameter {
		edit.Text = "The change sets the SSM parameter " + s.Name
	}
	return edit
}

func (s selected) isSelectedBy(class *manifest.Object) bool {
	field := map[string]string{
		terraform.SecurityGroup: "securityGroupSelectorTerms", terraform.Subnet: "subnetSelectorTerms", terraform.Parameter: "amiSelectorTerms",
	}[s.Kind]
	return field != "" && slices.ContainsFunc(class.Root.Get("spec", field).Items(), func(term *manifest.Node) bool {
		if s.Kind == terraform.Parameter {
			return s.Name != "" && term.Get("ssmParameter").Text() == s.Name
		}
		value := term.Get("tags", terraform.DiscoveryTag).Text()
		return value != "" && (s.Name == "" || value == s.Name || value == "*" || manifest.Placeholders{}.Hides(value))
	})
}
