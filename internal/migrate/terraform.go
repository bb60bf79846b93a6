package migrate

import (
	"bytes"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/inline"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// appliers reads the repository's Terraform files as they were found, once.
func (j *job) appliers() *terraform.Appliers {
	if j.applied == nil {
		j.applied = terraform.FindAppliers(j.terraform)
	}
	return j.applied
}

// guardTerraform refuses the changes that Terraform would carry out by deleting an object.
func (j *job) guardTerraform() {
	for _, name := range slices.Sorted(maps.Keys(j.changed)) {
		var findings finding.List
		switch {
		case bytes.Equal(j.files[name], j.changed[name]):
		case terraform.Is(name):
			for _, b := range j.blocks[name] {
				if b.File != nil {
					findings.Add(inline.Recreated(j.appliers(), b.Start, b.File.Objects, j.rendered.Successors(b.File.Objects))...)
				}
			}
		case j.appliers().Applies(name):
			before, after := manifest.ParseAll(name, j.files[name]), manifest.ParseAll(name, j.changed[name])
			findings = inline.Recreated(j.appliers(), finding.Position{File: name}, before.Objects, after.Objects)
		}
		j.report(findings)
	}
	if j.applied != nil {
		j.report(j.applied.Unread())
	}
}

// warnOfHandEdits adds what Terraform will do to each finding that asks for a new apiVersion by
// hand. Those findings have the lines of the new texts.
func (j *job) warnOfHandEdits() {
	var appliers *terraform.Appliers
	for i, f := range j.result.Findings {
		if f.Code != finding.Template && f.Code != finding.DeadAPI || f.Severity == finding.Info {
			continue
		}
		if appliers == nil {
			texts := maps.Clone(j.terraform)
			for name, data := range j.changed {
				if terraform.Is(name) {
					texts[name] = manifest.Decode(data)
				}
			}
			appliers = terraform.FindAppliers(texts)
		}
		j.result.Findings[i].Fix += inline.HandEdit(appliers, f.Position)
	}
}
