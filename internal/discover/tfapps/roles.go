package tfapps

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

const (
	documentType = "data.aws_iam_policy_document"
	policyModule = "terraform-aws-modules/iam/aws//modules/iam-policy"
)

// A roleReader finds out which IAM policies a run attaches to which roles.
type roleReader struct {
	*run
	roles []*iam.Role
	// byResource and byName find a role by what creates it, and by its name in AWS.
	byResource map[*eval.Resource]*iam.Role
	byName     map[string]*iam.Role
	// isUsed marks the policies and documents that something else has read, and isOpen those that are being read.
	isUsed, isOpen map[*eval.Resource]bool
	documents      map[*eval.Resource]iam.Policy
}

func (r *run) newRoleReader() *roleReader {
	return &roleReader{
		run: r, byResource: map[*eval.Resource]*iam.Role{}, byName: map[string]*iam.Role{},
		isUsed: map[*eval.Resource]bool{}, isOpen: map[*eval.Resource]bool{}, documents: map[*eval.Resource]iam.Policy{},
	}
}

// readAccess comes after the apps, so that what it evaluates is no input of theirs.
func (r *run) readAccess(root *eval.Instance) {
	isOurs := func(name string) bool { return eval.NamesKarpenter(r.repository.text(name)) }
	if r.isLibrary && len(r.apps) == 0 || !slices.ContainsFunc(r.Reads(), isOurs) {
		return
	}
	var resources, documents []*eval.Resource
	isBroken := false
	root.Walk(func(dir string) bool {
		text := r.repository.moduleText(dir)
		return r.repository.matters[dir] || strings.Contains(text, "aws_iam_") || strings.Contains(text, "terraform-aws-modules/iam")
	}, func(m *eval.Instance) {
		isBroken = isBroken || len(m.Problems) > 0
		resources = append(resources, m.Resources(func(kind string) bool { return kind == "module" || strings.HasPrefix(kind, "aws_iam_") })...)
		documents = append(documents, m.DataSources("aws_iam_policy_document")...)
	})
	isAbsent := func(resource *eval.Resource) bool { return resource.IsOff || resource.Called() != nil }
	resources, documents = slices.DeleteFunc(resources, isAbsent), slices.DeleteFunc(documents, isAbsent)
	reader := r.newRoleReader()
	for _, step := range []func(*eval.Resource){reader.declare, reader.attach} {
		for _, resource := range resources {
			step(resource)
		}
	}
	reader.addLoose(slices.Concat(slices.DeleteFunc(resources, func(resource *eval.Resource) bool { return !isPolicy(resource) }), documents))
	reader.finish(isBroken)
}

// readUnitAccess is for a Terragrunt unit whose module is not in the repository.
func (r *run) readUnitAccess() {
	reader := r.newRoleReader()
	reader.readModule(moduleCall{path.Base(r.dir), r.unit.Source, nil, r.unit.Inputs.Get, r.unit.Inputs.Keys()})
	reader.finish(!r.unit.Inputs.IsMap() || len(r.unit.Problems) > 0)
}

func (r *roleReader) finish(isBroken bool) {
	access := cluster.Access{Destination: r.destination, Place: path.Join(r.destination.Folder, "-")}
	if r.unit != nil {
		access.Place = r.firstFile()
	}
	for _, role := range r.roles {
		for i := range role.Policies {
			role.Policies[i].IsPartial = role.Policies[i].IsPartial || isBroken || r.Exceeded() != nil
		}
		access.Roles = append(access.Roles, *role)
	}
	for _, name := range r.Reads() {
		access.Reads = append(access.Reads, r.repository.path(name))
	}
	if len(access.Roles) > 0 {
		r.repository.Access = append(r.repository.Access, access)
	}
}

func isPolicy(resource *eval.Resource) bool {
	return resource.Type == "aws_iam_policy" || resource.Type == "module" && resource.Source() == policyModule
}

func (r *roleReader) newRole(isDeclared bool, names ...string) *iam.Role {
	role := &iam.Role{IsDeclared: isDeclared}
	for _, name := range names {
		if name != "" {
			role.Names, r.byName[name] = append(role.Names, r.Show(name)), role
		}
	}
	r.roles = append(r.roles, role)
	return role
}

func (r *roleReader) declare(resource *eval.Resource) {
	switch {
	case resource.Type == "module" && !isPolicy(resource):
		call := moduleCall{resource.Address(), resource.Argument("source"), resource.Argument("version"), resource.Argument, resource.Arguments()}
		r.byResource[resource] = r.readModule(call)
	case resource.Type == "aws_iam_role":
		role := r.newRole(true, resource.Address(), resource.Argument("name").Text(), resource.Argument("name_prefix").Text())
		r.byResource[resource], role.IsForNodes = role, r.trustsOnlyEC2(resource.Argument("assume_role_policy"))
		for _, block := range itemsOf(resource.Argument("inline_policy")) {
			p := r.newPolicy(resource)
			p.IsPartial = !block.IsMap()
			r.addDocument(&p, block.Get("policy"))
			role.Policies = append(role.Policies, p)
		}
		role.Policies = append(role.Policies, r.managed(resource.Argument("managed_policy_arns"))...)
	}
}

func (r *roleReader) trustsOnlyEC2(trust *eval.Value) bool {
	text := trust.Text()
	if document := r.Referent(trust); document != nil && document.Type == documentType {
		for _, n := range document.All().Node().Walk() {
			text += " " + n.Value
		}
	}
	return strings.Contains(text, "ec2.") && !strings.Contains(text, "pods.eks") && !strings.Contains(text, "WebIdentity")
}

func (r *roleReader) attach(resource *eval.Resource) {
	var policies []iam.Policy
	switch resource.Type {
	case "aws_iam_role_policy":
		policies = []iam.Policy{r.policyOf(resource)}
	case "aws_iam_role_policy_attachment", "aws_iam_policy_attachment", "aws_iam_role_policy_attachments_exclusive":
		policies = append(r.managed(resource.Argument("policy_arn")), r.managed(resource.Argument("policy_arns"))...)
	default:
		return
	}
	for _, argument := range []string{"role", "role_name", "roles"} {
		for _, name := range itemsOf(resource.Argument(argument)) {
			for _, role := range r.rolesNamed(name, resource) {
				role.Policies = append(role.Policies, policies...)
			}
		}
	}
}

// rolesNamed returns the roles that a name may mean. A role from outside the run is named after its attachment too.
func (r *roleReader) rolesNamed(name *eval.Value, attachment *eval.Resource) []*iam.Role {
	if role := r.byName[name.Text()]; role != nil {
		return []*iam.Role{role}
	}
	var roles []*iam.Role
	shown := r.Show(name.Text())
	for _, resource := range r.Referents(name) {
		role := r.byResource[resource]
		if resource.Type == "data.aws_iam_role" {
			role = r.byName[resource.Argument("name").Text()]
		}
		if role != nil && resource.Type == "module" && !isControllerOutput(resource.Source(), shown) {
			return nil
		}
		if role != nil {
			roles = append(roles, role)
		}
	}
	if len(roles) == 0 {
		role := r.newRole(false, name.Text())
		role.Names, roles = append(role.Names, r.Show(attachment.Address())), []*iam.Role{role}
	}
	return roles
}

// addLoose takes each policy and document that nothing attaches for a role of its own.
func (r *roleReader) addLoose(resources []*eval.Resource) {
	policies := map[*eval.Resource]iam.Policy{}
	for _, resource := range resources {
		if !r.isUsed[resource] {
			policies[resource] = r.policyOf(resource)
		}
	}
	for _, resource := range resources {
		if !r.isUsed[resource] {
			r.newRole(false).Policies = []iam.Policy{policies[resource]}
		}
	}
}

// itemsOf returns the items of a list or a map, or else the value itself.
func itemsOf(v *eval.Value) []*eval.Value {
	if v.IsNull() || v.IsList() || v.IsMap() {
		return v.Items()
	}
	return []*eval.Value{v}
}
