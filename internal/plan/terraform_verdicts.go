package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// finding reports a NodePool or an EC2NodeClass that Terraform deletes, though the change does not simply remove it.
func (c terraformChange) finding(i id, isDelivered bool) (f finding.Finding, isDeleted bool) {
	isPool := i.kind == karpenter.NodePool || i.kind == karpenter.Provisioner
	r := c.recreates(i, isDelivered)
	if r.cause == "" && isPool {
		r = c.uninstallsCRDs()
	}
	message := fmt.Sprintf("Terraform deletes %s, because %s. All of its nodes are deleted at once.", i, r.cause)
	f = finding.TerraformRecreates.New(message, r.fix)
	if !isPool {
		f.Impact, f.Message = finding.None, fmt.Sprintf("Terraform deletes %s and creates it again, because %s. "+
			"The deletion waits until no node uses it, and no node can be launched from it meanwhile.", i, r.cause)
	}
	if f.Resource = (finding.Resource{Kind: i.kind, Name: i.name}); c.base.byObject[i].object != nil {
		f.Resource = c.base.byObject[i].object.Resource()
	}
	return f.At(r.at), r.cause != ""
}

// warnOfRecreations is for a plan that has no verdicts. Terraform deletes an object before the API server can refuse its successor.
func (p *planner) warnOfRecreations() {
	c := terraformChangeOf(p.pair)
	for _, o := range objectSetOf(p.pair.base.Objects()).sorted() {
		if f, isDeleted := c.finding(idOf(o), p.written[idOf(o)] != nil); isDeleted {
			p.findings.Add(f)
		}
	}
}

// checkTerraform adds what Terraform does to a NodePool and its EC2NodeClass, whatever their fields say.
func (d *diff) checkTerraform(pool *Pool, i id) {
	before, after := d.start.objects[i], d.end[i]
	if before == nil {
		return
	}
	if f, isDeleted := d.terraform.finding(i, after != nil); isDeleted {
		pool.note(Deleted, f.Message)
		d.planner.findings.Add(f)
	}
	if after == nil {
		return
	}
	class := classOf(after)
	if f, isDeleted := d.terraform.finding(class, true); isDeleted && d.end[class] != nil {
		pool.doubt(f.Message)
		d.planner.findings.Add(f)
	}
	d.checkHidden(pool, i)
	d.checkHidden(pool, class)
}

// checkHidden keeps a NodePool from being called kept when a placeholder stays, and what decides its value changes.
func (d *diff) checkHidden(pool *Pool, i id) {
	old, now := d.terraform.base.byObject[i], d.terraform.head.byObject[i]
	if old.object == nil || now.object == nil {
		return
	}
	if old.app.Terraform.Settings != now.app.Terraform.Settings {
		const reason = "The change edits a -var or TF_VAR_ in a script or pipeline, for a variable of this root module. Its value is not read."
		pool.doubt(reason)
		d.planner.findings.Add(finding.NotRead.New(reason, "Set the variable in a .tfvars file instead.").At(now.app.Position))
	}
	if old.app.Terraform.Unread != now.app.Terraform.Unread {
		pool.doubt(fmt.Sprintf("The change edits something that %s depends on, and that could not be evaluated.", now.app.Name))
	}
	if old.app.Terraform.Rivals != now.app.Terraform.Rivals {
		pool.doubt(fmt.Sprintf("The change edits %s for one of several environments, and it is not known which this cluster is.", i))
	}
	placeholders := slices.Sorted(maps.Keys(now.app.Terraform.Hidden))
	for keys, n := range now.object.Root.Walk() {
		field := strings.Join(keys, ".")
		if !mayReplaceNodes(field) {
			continue
		}
		for _, placeholder := range placeholders {
			hidden := now.app.Terraform.Hidden[placeholder]
			before, wasThere := old.app.Terraform.Hidden[placeholder]
			if !wasThere || before == hidden || !strings.Contains(n.Key+" "+n.Value, placeholder) {
				continue
			}
			reason := fmt.Sprintf("%s has %s in %s. Its value is not in the repository, and the change edits what decides it.",
				i, placeholder, field)
			pool.doubt(reason)
			d.planner.findings.Add(finding.NotRead.New(reason, "Run terraform plan, and see whether it changes that field.").At(n.Position))
		}
	}
}

// mayReplaceNodes is false for metadata other than the name, and for the fields of a NodePool that never replace a node.
func mayReplaceNodes(field string) bool {
	isIn := func(prefix string) bool { return strings.HasPrefix(field, prefix) }
	return field == "metadata.name" || isIn("spec") && !slices.ContainsFunc([]string{"spec.limits", "spec.weight", "spec.disruption"}, isIn)
}
