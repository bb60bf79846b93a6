package inline

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// Recreated refuses an edit of a file, or of the heredoc that starts at a line, if Terraform would
// carry it out by deleting an object, or would leave a new object out.
func Recreated(a *terraform.Appliers, at finding.Position, before, after []*manifest.Object) finding.List {
	var findings finding.List
	before, after = documents(before), documents(after)
	successors := map[finding.Resource]*manifest.Object{}
	for _, o := range after {
		successors[identity(o)] = o
	}
	for _, u := range a.Of(at) {
		if !u.Split && !u.Unsure && !terraform.Is(at.File) && len(before) == 1 && len(after) > 1 {
			findings.Add(skips(u, before[0], len(after)))
		}
		if u.IsOn("apply_only") {
			continue
		}
		for i, old := range before {
			e := edit{Use: u, old: old, now: successors[identity(old)]}
			// Instances that are numbered across several files move when any file's count changes.
			e.moved = (u.Key == terraform.ByPosition || i == 0 && !u.Split) && (i >= len(after) || after[i] != e.now) ||
				u.Key == terraform.ByPosition && u.Pooled && i == len(before)-1 && len(before) != len(after)
			if cause := e.cause(); cause != "" && old.Kind() != "" {
				findings.Add(e.refusal(cause))
			}
		}
	}
	return findings
}

// HandEdit returns a sentence for the advice to change the apiVersion at a line by hand, if Terraform would then delete the object.
func HandEdit(a *terraform.Appliers, at finding.Position) string {
	for _, u := range a.Of(at) {
		if !u.Unsure && !u.IsOn("apply_only") && !u.UpdatesVersion() {
			return fmt.Sprintf(" When the apiVersion changes, Terraform deletes and recreates %s, and a deleted NodePool loses its nodes: "+
				"first read karpenter-render explain %s.", u.Address, finding.TerraformRecreates)
		}
	}
	return ""
}

func documents(objects []*manifest.Object) []*manifest.Object {
	var kept []*manifest.Object
	for _, o := range objects {
		if !o.Blank() {
			kept = append(kept, o)
		}
	}
	return kept
}

// identity is what makes an object the same one in the cluster.
func identity(o *manifest.Object) finding.Resource {
	r := o.Parsed().Resource()
	r.APIVersion = o.Group()
	return r
}

func skips(u terraform.Use, old *manifest.Object, count int) finding.Finding {
	return old.Finding(finding.TerraformSkips, "",
		fmt.Sprintf("This file will hold %d objects, and %s (%s) takes only one. Terraform will not create the others.",
			count, u.Address, u.At.Place()),
		fmt.Sprintf("Add %s to the option allow, and then move each further object to a file with a resource of its own.",
			finding.TerraformSkips))
}

// An edit is what becomes of one object that a resource applies.
type edit struct {
	terraform.Use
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
	case e.old.APIVersion() != e.now.APIVersion() && !e.UpdatesVersion():
		return fmt.Sprintf("its apiVersion changes from %q to %q", e.old.APIVersion(), e.now.APIVersion())
	case e.moved:
		return "the documents, which the resource takes by position, change in number or order"
	case e.Key == terraform.ByText && textOf(e.old) != textOf(e.now):
		return "its text, which is the key of the for_each, changes"
	case e.MayForceNew() && textOf(e.old) != textOf(e.now):
		return "it is edited while force_new is set"
	}
	return ""
}

func (e edit) refusal(cause string) finding.Finding {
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
	message := fmt.Sprintf("%s (%s) applies this %s, and %s. Terraform will %s.", e.Address, e.At.Place(), kind, cause, effect)
	if e.Unsure {
		message = fmt.Sprintf("%s (%s) may apply this %s, and %s. If a kubectl_manifest or kubernetes_manifest does, Terraform will %s.",
			e.Address, e.At.Place(), kind, cause, effect)
	}
	f := e.old.Finding(finding.TerraformRecreates, "", message, e.fix())
	if f.Impact = impact; e.Unsure {
		f.Severity = finding.Warning
	}
	return f
}

func (e edit) fix() string {
	if e.Unsure {
		return "Run terraform plan before you apply, and make sure that it destroys nothing."
	}
	allow := "add " + string(finding.TerraformRecreates) + " to the option allow, and before the next apply " + e.stateChange() + "."
	if !e.IsKubectl() {
		return "To keep the object, " + allow
	}
	fix := "Set apply_only = true on the resource, apply that, and migrate again."
	if e.now != nil && !e.moved && e.CanUpdateVersion() {
		fix += " With the provider alekc/kubectl 2.2 or later, upgrade_api_version = true does too."
	}
	return fix + " Or " + allow
}

// stateChange gives commands only where the resource's address and the object's name are certain.
func (e edit) stateChange() string {
	if e.now == nil {
		return "remove the resource from Terraform's state with terraform state rm, which leaves the object in the cluster"
	}
	if e.HasInstances || e.moved || strings.ContainsAny(e.now.Name(), "${") || e.now.Namespace() != "" {
		return "remove the resource's instances from Terraform's state with terraform state rm, and add them again with terraform import"
	}
	id := fmt.Sprintf("apiVersion=%s,kind=%s,name=%s", e.now.APIVersion(), e.now.Kind(), e.now.Name())
	if e.IsKubectl() {
		id = e.now.APIVersion() + "//" + e.now.Kind() + "//" + e.now.Name()
	}
	command := "terraform"
	if e.Dir() != "." {
		command += " " + shellescape.Quote("-chdir="+e.Dir())
	}
	address := shellescape.Quote(e.Address)
	return fmt.Sprintf("run `%s state rm %s` and `%s import %s %s`", command, address, command, address, shellescape.Quote(id))
}
