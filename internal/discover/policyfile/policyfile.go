// Package policyfile reads the IAM roles and policies in one file: a policy in JSON, a CloudFormation template,
// eksctl's ClusterConfig, or the objects of Crossplane and ACK.
package policyfile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

var iamGroup = regexp.MustCompile(`^iam\.(aws\.(crossplane|(m\.)?upbound)\.io|services\.k8s\.aws)/`)

// Roles reads a file. A policy with no name of its own is known by inRepository, which is the file's path from the top.
func Roles(file, inRepository, text string) []iam.Role {
	var roles []iam.Role
	for _, o := range manifest.ParseText(text, finding.Position{File: file, Line: 1}).Objects {
		switch root := o.Parsed().Root; {
		case o.Problem != nil:
			// It may be a template of a further part.
			if written, _ := o.YAML(); strings.Contains(written, "Statement") && !strings.Contains(written, "Principal") {
				roles = append(roles, iam.Role{Policies: []iam.Policy{{Name: stem(file), Aliases: []string{inRepository}, IsPartial: true}}})
			}
		case root.Get("Statement") != nil, root.At("PolicyVersion.Document") != nil:
			p := iam.Policy{Name: path.Base(file), Position: o.Position}
			p.AddDocuments(root)
			roles = append(roles, iam.Role{Names: []string{stem(file), inRepository}, Policies: []iam.Policy{p}})
		case root.Get("Resources").Is(manifest.Map):
			roles = append(roles, inStack(root.Get("Resources"))...)
		case o.Kind() == "ClusterConfig" && strings.HasPrefix(o.APIVersion(), "eksctl.io/"):
			roles = append(roles, inClusterConfig(root)...)
		case iamGroup.MatchString(o.APIVersion()):
			roles = append(roles, inObject(o))
		}
	}
	return roles
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// documentAt returns a policy that is partial unless the node holds a document.
func documentAt(name string, at finding.Position, n *manifest.Node, aliases ...string) iam.Policy {
	p := iam.Policy{Name: name, Position: at, Aliases: aliases}
	found := p.AddDocuments(n)
	p.IsPartial = p.IsPartial || !found
	return p
}

// textOf is the first text in a value, such as the name in a Ref or the string of a Sub.
func textOf(n *manifest.Node) string {
	for _, part := range n.Walk() {
		if part.Text() != "" {
			return part.Text()
		}
	}
	return ""
}

func inStack(resources *manifest.Node) []iam.Role {
	var ids []string
	roles, policies, isAttached := map[string]*iam.Role{}, map[string]iam.Policy{}, map[string]bool{}
	roleOf := func(id string) *iam.Role {
		if roles[id] == nil {
			roles[id], ids = &iam.Role{Names: []string{id}}, append(ids, id)
		}
		return roles[id]
	}
	for _, resource := range resources.Entries() {
		kind, properties := resource.Get("Type").Text(), resource.Get("Properties")
		if !slices.Contains([]string{"AWS::IAM::ManagedPolicy", "AWS::IAM::Policy", "AWS::IAM::RolePolicy"}, kind) {
			continue
		}
		policies[resource.Key] = documentAt(resource.Key, resource.Position, properties.Get("PolicyDocument"),
			textOf(properties.Get("ManagedPolicyName")), textOf(properties.Get("PolicyName")))
		for _, name := range append(slices.Clip(properties.Get("Roles").Items()), properties.Get("RoleName")) {
			if id := textOf(name); id != "" {
				isAttached[resource.Key], roleOf(id).Policies = true, append(roleOf(id).Policies, policies[resource.Key])
			}
		}
	}
	for _, resource := range resources.Entries() {
		if resource.Get("Type").Text() != "AWS::IAM::Role" {
			continue
		}
		role, properties := roleOf(resource.Key), resource.Get("Properties")
		role.IsDeclared, role.Names = true, append(role.Names, textOf(properties.Get("RoleName")))
		for _, n := range properties.Get("AssumeRolePolicyDocument").Walk() {
			role.IsForNodes = role.IsForNodes || strings.HasPrefix(n.Text(), "ec2.")
		}
		for _, inline := range properties.Get("Policies").Items() {
			role.Policies = append(role.Policies, documentAt(resource.Key, inline.Position, inline, textOf(inline.Get("PolicyName"))))
		}
		for _, arn := range properties.Get("ManagedPolicyArns").Items() {
			p, isOwn := policies[textOf(arn)]
			p.IsPartial = p.IsPartial || !isOwn
			isAttached[textOf(arn)], role.Policies = true, append(role.Policies, p)
		}
	}
	var all []iam.Role
	for _, id := range ids {
		all = append(all, *roles[id])
	}
	for _, resource := range resources.Entries() {
		if p, isPolicy := policies[resource.Key]; isPolicy && !isAttached[resource.Key] {
			all = append(all, iam.Role{Policies: []iam.Policy{p}})
		}
	}
	return all
}

// upstreamPolicy matches the policies of upstream's CloudFormation template, which is read by itself if the repository has it.
var upstreamPolicy = regexp.MustCompile(`policy/KarpenterController\w*Policy-`)

func inClusterConfig(config *manifest.Node) []iam.Role {
	var roles []iam.Role
	// eksctl then writes a policy of its own.
	if config.Get("karpenter").Exists() {
		roles = append(roles, iam.Role{Names: []string{"karpenter"}, IsDeclared: true, Policies: []iam.Policy{{IsPartial: true}}})
	}
	for _, account := range slices.Concat(config.At("iam.serviceAccounts").Items(), config.At("iam.podIdentityAssociations").Items()) {
		name := account.At("metadata.name").Text() + account.Get("serviceAccountName").Text()
		p := iam.Policy{Name: "the service account " + name, Position: account.Position}
		p.AddDocuments(account)
		role := iam.Role{Names: []string{name, account.Get("roleName").Text()}, Policies: []iam.Policy{p}}
		isWhole := role.IsControllers()
		for _, arn := range slices.Concat(account.Get("attachPolicyARNs").Items(), account.Get("permissionPolicyARNs").Items()) {
			role.Policies[0].IsPartial = role.Policies[0].IsPartial || isWhole || !upstreamPolicy.MatchString(arn.Text())
		}
		role.Policies[0].IsPartial = role.Policies[0].IsPartial || !account.Get("wellKnownPolicies").Empty()
		roles = append(roles, role)
	}
	return roles
}

// inObject does not follow references between objects. Those with Karpenter's name add up, and a policy's ARN may allow anything.
func inObject(o *manifest.Object) iam.Role {
	spec := o.Root.Get("spec")
	p := iam.Policy{Name: o.Kind() + " " + o.Name(), Position: o.Position}
	found := p.AddDocuments(spec)
	p.IsPartial = p.IsPartial || !found && strings.HasSuffix(o.Kind(), "Policy")
	for _, arns := range []string{"policies", "forProvider.policyArn", "forProvider.managedPolicyArns"} {
		p.IsPartial = p.IsPartial || !spec.At(arns).Empty()
	}
	return iam.Role{Names: []string{o.Name(), spec.Get("name").Text(), spec.At("forProvider.name").Text()}, Policies: []iam.Policy{p}}
}
