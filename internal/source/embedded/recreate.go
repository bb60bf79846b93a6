package embedded

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Applies reports whether Terraform applies a file.
func (a *Appliers) Applies(name string) bool {
	return len(a.of(finding.Position{File: name})) > 0
}

// Recreated refuses an edit of a file, or of the heredoc that starts at a line, if Terraform would
// carry it out by deleting an object, or would leave a new object out.
func (a *Appliers) Recreated(at finding.Position, before, after []*manifest.Object) finding.List {
	var findings finding.List
	before, after = documents(before), documents(after)
	successors := map[finding.Resource]*manifest.Object{}
	for _, o := range after {
		successors[identity(o)] = o
	}
	for _, u := range a.of(at) {
		if !u.split && !u.unsure && !IsTerraform(at.File) && len(before) == 1 && len(after) > 1 {
			findings.Add(u.skips(before[0], len(after)))
		}
		if u.isOn("apply_only") {
			continue
		}
		for i, old := range before {
			e := edit{use: u, old: old, now: successors[identity(old)]}
			// Instances that are numbered across several files move when any file's count changes.
			e.moved = (u.key == byPosition || i == 0 && !u.split) && (i >= len(after) || after[i] != e.now) ||
				u.key == byPosition && u.pooled && i == len(before)-1 && len(before) != len(after)
			if cause := e.cause(); cause != "" && old.Kind() != "" {
				findings.Add(a.refusal(e, cause))
			}
		}
	}
	return findings
}

// HandEdit returns a sentence for the advice to change the apiVersion at a line by hand, if Terraform would then delete the object.
func (a *Appliers) HandEdit(at finding.Position) string {
	for _, u := range a.of(at) {
		if !u.unsure && !u.isOn("apply_only") && !u.updatesVersion() {
			return fmt.Sprintf(" When the apiVersion changes, Terraform deletes and recreates %s, and a deleted NodePool loses its nodes: "+
				"first read karpenter-render explain %s.", u.address, finding.TerraformRecreates)
		}
	}
	return ""
}

func documents(objects []*manifest.Object) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), (*manifest.Object).Blank)
}

// identity is what makes an object the same one in the cluster.
func identity(o *manifest.Object) finding.Resource {
	r := o.Parsed().Resource()
	r.APIVersion = o.Group()
	return r
}

func (u use) isKubectl() bool {
	return u.resource != nil && u.resource.Labels[0] == "kubectl_manifest"
}

// isOn reports whether an argument of a kubectl_manifest is certain to be true.
func (u use) isOn(name string) bool {
	if !u.isKubectl() {
		return false
	}
	value, _ := constant(argument(u.resource, name))
	return value == "true"
}

func (u use) mayForceNew() bool {
	if !u.isKubectl() || argument(u.resource, "force_new") == nil {
		return false
	}
	value, _ := constant(argument(u.resource, "force_new"))
	return value != "false"
}

// canUpdateVersion reports whether the instance would outlive a new apiVersion, given upgrade_api_version.
func (u use) canUpdateVersion() bool {
	return u.isKubectl() && u.key < byAPIPath && !u.mayForceNew()
}

func (u use) updatesVersion() bool {
	return u.canUpdateVersion() && u.isOn("upgrade_api_version")
}

func (u use) skips(old *manifest.Object, count int) finding.Finding {
	return old.Finding(finding.TerraformSkips, "",
		fmt.Sprintf("This file will hold %d objects, and %s (%s) takes only one. Terraform will not create the others.",
			count, u.address, u.at.Place()),
		fmt.Sprintf("Add %s to the option allow, and then move each further object to a file with a resource of its own.",
			finding.TerraformSkips))
}

// An edit is what becomes of one object that a resource applies.
type edit struct {
	use
	// now is nil if no object of the same kind and name is left.
	old, now *manifest.Object
	// moved says that the resource goes by the order of the documents, and that this changes.
	moved bool
}

// cause says why Terraform would delete the object, and is empty if it would not.
func (e edit) cause() string {
	switch {
	case e.now == nil:
		return "no object of that kind and name is left here"
	case e.old.APIVersion() != e.now.APIVersion() && !e.updatesVersion():
		return fmt.Sprintf("its apiVersion changes from %q to %q", e.old.APIVersion(), e.now.APIVersion())
	case e.moved:
		return "the documents, which the resource takes by position, change in number or order"
	case e.key == byText && textOf(e.old) != textOf(e.now):
		return "its text, which is the key of the for_each, changes"
	case e.mayForceNew() && textOf(e.old) != textOf(e.now):
		return "it is edited while force_new is set"
	}
	return ""
}

func (a *Appliers) refusal(e edit, cause string) finding.Finding {
	kind := e.old.Kind()
	effect, impact := "delete the "+kind+" and create it again", finding.None
	if e.now == nil {
		effect = "delete the " + kind
	}
	switch kind {
	case "NodePool", "Provisioner":
		effect, impact = effect+", which deletes all of its nodes", finding.DeletesNodes
	case "CustomResourceDefinition":
		effect, impact = effect+", which deletes every object of its kind", finding.DeletesNodes
	case "EC2NodeClass":
		effect += "; the deletion waits until no node uses it, and no new node is launched from it meanwhile"
	}
	message := fmt.Sprintf("%s (%s) applies this %s, and %s. Terraform will %s.", e.address, e.at.Place(), kind, cause, effect)
	if e.unsure {
		message = fmt.Sprintf("%s (%s) may apply this %s, and %s. If a kubectl_manifest or kubernetes_manifest does, Terraform will %s.",
			e.address, e.at.Place(), kind, cause, effect)
	}
	f := e.old.Finding(finding.TerraformRecreates, "", message, a.fix(e))
	if f.Impact = impact; e.unsure {
		f.Severity = finding.Warning
	}
	return f
}

func (a *Appliers) fix(e edit) string {
	if e.unsure {
		return "Run terraform plan before you apply, and make sure that it destroys nothing."
	}
	allow := "add " + string(finding.TerraformRecreates) + " to the option allow, and before the next apply " + a.stateChange(e) + "."
	if !e.isKubectl() {
		return "To keep the object, " + allow
	}
	fix := "Set apply_only = true on the resource, apply that, and migrate again."
	if e.now != nil && !e.moved && e.canUpdateVersion() {
		fix += " With the provider alekc/kubectl 2.2 or later, upgrade_api_version = true does too."
	}
	return fix + " Or " + allow
}

// stateChange gives commands only where the resource's address and the object's name are certain.
func (a *Appliers) stateChange(e edit) string {
	if e.now == nil {
		return "remove the resource from Terraform's state with terraform state rm, which leaves the object in the cluster"
	}
	dir := dirOf(e.resource)
	if len(a.modules.callers[dir]) > 0 || argument(e.resource, "for_each") != nil || argument(e.resource, "count") != nil || e.moved ||
		strings.ContainsAny(e.now.Name(), "${") || e.now.Namespace() != "" {
		return "remove the resource's instances from Terraform's state with terraform state rm, and add them again with terraform import"
	}
	id := fmt.Sprintf("apiVersion=%s,kind=%s,name=%s", e.now.APIVersion(), e.now.Kind(), e.now.Name())
	if e.isKubectl() {
		id = e.now.APIVersion() + "//" + e.now.Kind() + "//" + e.now.Name()
	}
	terraform := "terraform"
	if dir != "." {
		terraform += " " + shellescape.Quote("-chdir="+dir)
	}
	address := shellescape.Quote(e.address)
	return fmt.Sprintf("run `%s state rm %s` and `%s import %s %s`", terraform, address, terraform, address, shellescape.Quote(id))
}
