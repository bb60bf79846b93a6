package tfapps

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

func (r *roleReader) newPolicy(resource *eval.Resource) iam.Policy {
	return iam.Policy{
		Name: r.Show(resource.Address()), Position: resource.At,
		Aliases: []string{r.Show(resource.Argument("name").Text()), r.Show(resource.Argument("name_prefix").Text())},
	}
}

// policyOf reads a policy resource or an aws_iam_policy_document.
func (r *roleReader) policyOf(resource *eval.Resource) iam.Policy {
	const mostNested = 8
	p := r.newPolicy(resource)
	if r.isOpen[resource] || len(r.isOpen) > mostNested {
		p.IsPartial = true
		return p
	}
	r.isOpen[resource] = true
	defer delete(r.isOpen, resource)
	if resource.Type != documentType {
		r.addDocument(&p, resource.Argument("policy"))
		return p
	}
	addStatements(&p, resource.Argument("statement"))
	for _, name := range []string{"source_policy_documents", "source_json", "override_policy_documents", "override_json"} {
		r.addDocuments(&p, name, resource.Argument(name))
	}
	return p
}

func addStatements(p *iam.Policy, statements *eval.Value) {
	for _, statement := range itemsOf(statements) {
		switch content := statement.Content(); {
		case content == nil:
			p.AddStatements(statement.Node())
		case content.Get("effect").Text() != "Deny": // it may not be there
			p.AddStatements(content.Node())
		}
	}
}

func (r *roleReader) addDocuments(p *iam.Policy, argument string, documents *eval.Value) {
	for _, document := range itemsOf(documents) {
		if strings.Contains(argument, "override") {
			p.DropDenials()
		}
		r.addDocument(p, document)
	}
}

// addDocument reads JSON, or the reference to an aws_iam_policy_document.
func (r *roleReader) addDocument(p *iam.Policy, v *eval.Value) {
	if v.Empty() {
		return
	}
	if document := r.Referent(v); document != nil && document.Type == documentType {
		r.isUsed[document] = true
		read, isRead := r.documents[document]
		if !isRead {
			read = r.policyOf(document)
			r.documents[document] = read
		}
		p.Add(read)
		p.Aliases = append(p.Aliases, read.Name)
		return
	}
	found := false
	for _, o := range r.Documents(v) {
		found = o.Root.Get("Statement") != nil && p.AddDocuments(o.Root) || found
	}
	if !found || len(v.Guesses()) > 0 {
		p.IsPartial = true
		r.useUp(p, v)
	}
}

// useUp gives a policy that cannot be read the names of those that it is made from, which are then not taken for whole ones.
func (r *roleReader) useUp(p *iam.Policy, v *eval.Value) {
	for _, resource := range r.Referents(v) {
		if resource.Type == documentType || isPolicy(resource) {
			r.isUsed[resource], p.Aliases = true, append(p.Aliases, r.Show(resource.Address()))
		}
	}
}

// managed returns the policies of some ARNs. One that the run does not create, such as one of AWS, may allow anything.
func (r *roleReader) managed(arns *eval.Value) []iam.Policy {
	var policies []iam.Policy
	for _, arn := range itemsOf(arns) {
		if resource := r.Referent(arn); resource != nil && isPolicy(resource) {
			r.isUsed[resource], policies = true, append(policies, r.policyOf(resource))
		} else if !arn.Empty() && !unrelatedPolicy.MatchString(arn.Text()) {
			p := iam.Policy{Name: r.Show(arn.Text()), Position: arn.Place(), IsPartial: true}
			r.useUp(&p, arn)
			policies = append(policies, p)
		}
	}
	return policies
}

// unrelatedPolicy matches the policies of AWS that allow nothing which the controller calls.
var unrelatedPolicy = regexp.MustCompile(`:aws:policy/AmazonEC2ContainerRegistry\w+$`)

// A moduleCall is a module block or a Terragrunt unit.
type moduleCall struct {
	name            string
	source, version *eval.Value
	argument        func(name string) *eval.Value
	arguments       []string
}

func isOff(switches ...*eval.Value) bool {
	return slices.ContainsFunc(switches, func(v *eval.Value) bool { return v.Text() == "false" })
}

func switchOf(v *eval.Value, unset iam.Use) iam.Use {
	switch {
	case v.IsNull():
		return unset
	case v.IsTrue():
		return iam.Used
	case isOff(v):
		return iam.Unused
	}
	return iam.Unknown
}

// readModule returns the role that a module outside the repository creates, or nil.
func (r *roleReader) readModule(call moduleCall) *iam.Role {
	given := call.argument
	switch source := eval.ShortSource(call.source.Text()); source {
	case iam.KarpenterModule:
		p := r.modulePolicy(call, iam.Module{
			Source: source, V1: switchOf(given("enable_v1_permissions"), iam.Unused), Queue: switchOf(given("enable_spot_termination"), iam.Used),
			Profiles: switchOf(given("enable_karpenter_instance_profile_creation"), iam.Unused),
			IRSA:     switchOf(given("enable_irsa"), iam.Unused), PodIdentity: switchOf(given("create_pod_identity_association"), iam.Unused),
			HasOwnTrust: !given("iam_role_source_assume_policy_documents").Empty() || !given("iam_role_override_assume_policy_documents").Empty(),
		})
		// Before 20, the inputs named iam_role are the node role's.
		creates, name := given("create_iam_role"), given("iam_role_name")
		if p.Module.HasOldInputs() {
			creates, name = given("create_irsa"), given("irsa_name")
		}
		if isOff(given("create"), creates) {
			return nil
		}
		p.IsPartial = p.IsPartial || creates.IsUnknown()
		addStatements(&p, given("iam_policy_statements"))
		role := r.newRole(true, call.name, name.Text())
		role.Policies = slices.Concat([]iam.Policy{p}, r.managed(given("iam_role_policies")), r.managed(given("policies")))
		return role
	case iam.AddOnsModule:
		return r.readAddOnRole(call)
	}
	return r.readOtherModule(call)
}

func (r *roleReader) modulePolicy(call moduleCall, m iam.Module) iam.Policy {
	at := call.source.Place()
	if call.version != nil {
		m.Constraint, at = call.version.Text(), call.version.Place()
	} else if _, query, ok := strings.Cut(call.source.Text(), "?"); ok {
		values, _ := url.ParseQuery(query) // then no version is known
		m.Constraint = cmp.Or(values.Get("ref"), values.Get("version"), query)
	}
	p := m.Policy()
	p.Name, p.Position = r.Show(call.name), at
	return p
}

func (r *roleReader) readAddOnRole(call moduleCall) *iam.Role {
	enabled, given := call.argument("enable_karpenter"), call.argument("karpenter")
	if enabled.IsNull() || isOff(enabled, given.Get("create_role")) {
		return nil
	}
	role := r.newRole(true, call.name+".karpenter", given.Get("role_name").Text())
	role.Policies = r.managed(given.Get("role_policies"))
	p := r.modulePolicy(call, iam.Module{
		Source: iam.AddOnsModule, Profiles: switchOf(call.argument("karpenter_enable_instance_profile_creation"), iam.Used),
		Queue: switchOf(call.argument("karpenter_enable_spot_termination"), iam.Used),
	})
	p.IsPartial = p.IsPartial || given.IsUnknown() || given.Get("create_role").IsUnknown()
	addStatements(&p, given.Get("policy_statements"))
	for _, name := range []string{"source_policy_documents", "override_policy_documents"} {
		r.addDocuments(&p, name, given.Get(name))
	}
	role.Policies = append(role.Policies, p)
	return role
}

var (
	// roleModule matches the modules that attach only what their inputs say.
	roleModule = regexp.MustCompile(`^(terraform-aws-modules/(iam|eks-pod-identity)|cloudposse/(eks-)?iam-role|` +
		`aws-ia/eks-blueprints-addon)/aws`)
	arnsInput  = regexp.MustCompile(`^(\w*policy_arns?|(role_)?policies)$`)
	jsonInput  = regexp.MustCompile(`policy_documents?$`)
	rulesInput = regexp.MustCompile(`^(\w*policy_statements|(inline_policy_)?permissions)$`)
	nodeOutput = regexp.MustCompile(`node_iam|\.role_(name|arn)|instance_profile`)
)

// readOtherModule takes a module that is given policies for a role. Only for a well-known one are those all that it has.
func (r *roleReader) readOtherModule(call moduleCall) *iam.Role {
	given, source := call.argument, eval.ShortSource(call.source.Text())
	if isOff(given("create"), given("create_role"), given("enabled")) {
		return nil
	}
	own := iam.Policy{Name: r.Show(call.name), Position: call.source.Place()}
	if !roleModule.MatchString(source) {
		if eval.NamesKarpenter(call.name+source) && accessModule.MatchString(call.name+" "+source) && !strings.Contains(source, "sqs") {
			own.IsPartial = true
			role := r.newRole(true, call.name, source)
			role.Policies = []iam.Policy{own}
			return role
		}
		return nil
	}
	role := r.newRole(true, call.name, given("role_name").Text(), given("name").Text())
	for _, name := range call.arguments {
		switch {
		case strings.Contains(name, "trust"), strings.Contains(name, "assume"), strings.Contains(name, "boundary"):
		case name == "attach_karpenter_controller_policy" && source == iam.IRSAModule && given(name).IsTrue():
			role.Policies = append(role.Policies, r.modulePolicy(call, iam.Module{
				Source: source, Profiles: switchOf(given("enable_karpenter_instance_profile_creation"), iam.Unused),
				Queue: iam.UsedIf(!given("karpenter_sqs_queue_arn").IsNull()),
			}))
		case strings.HasPrefix(name, "attach_") && name != "attach_custom_policy" && !isOff(given(name)):
			own.IsPartial, own.Aliases = true, append(own.Aliases, name)
		case arnsInput.MatchString(name):
			role.Policies = append(role.Policies, r.managed(given(name))...)
		case jsonInput.MatchString(name):
			r.addDocuments(&own, name, given(name))
		case rulesInput.MatchString(name):
			addStatements(&own, given(name))
		}
	}
	role.Policies = append(role.Policies, own)
	return role
}

// isControllerOutput is false for the outputs that name a module's other roles.
func isControllerOutput(source, reference string) bool {
	switch source {
	case iam.KarpenterModule:
		return !nodeOutput.MatchString(reference)
	case iam.AddOnsModule:
		return eval.NamesKarpenter(reference) && !nodeOutput.MatchString(reference)
	}
	return true
}
