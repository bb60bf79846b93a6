package iam

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Policy is a user's own, as far as it says which actions are allowed.
type Policy struct {
	// Name is what its file calls it, and Aliases are its other names, such as the one in AWS.
	Name    string
	Aliases []string
	finding.Position
	// IsPartial says that some of it could not be read, and may allow anything.
	IsPartial bool
	// Module is set if a Terraform module writes the policy.
	Module *Module

	rules []rule
}

// A rule is one statement.
type rule struct {
	denies bool
	// actions are patterns in lower case. With isInverse they are those of NotAction.
	actions   []string
	isInverse bool
	// isScoped says that it holds only for some resources, or under a condition.
	isScoped bool
	// demands are the tags that a request must have, and tagKeys the only ones that it may have.
	demands, tagKeys []string
	isForCreation    bool
	// namesKarpenter says that its id or a condition does.
	namesKarpenter bool
}

func (r rule) covers(action string) bool {
	return r.isInverse != slices.ContainsFunc(r.actions, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(action)) // actionPattern admits no bad pattern
		return matches
	})
}

var actionPattern = regexp.MustCompile(`^(\*|[\w*?-]+:[\w*?-]+)$`)

// ReadFile reads a policy document, what the AWS CLI prints for one, or the output of the iam command.
func ReadFile(file *manifest.File) (Policy, error) {
	p, found := Policy{Name: file.Path, Position: finding.Position{File: file.Path}}, false
	for _, o := range file.Objects {
		switch {
		case o.Parsed().Problem != nil:
			return p, fmt.Errorf("reading the policy in %s: %s", file.Path, o.Problem.Message)
		case o.Root.Get("RoleDetailList") != nil:
			return p, fmt.Errorf("%s holds the policies of a whole account: give only those of the controller's role", file.Path)
		}
		found = p.AddDocuments(o.Root) || found
	}
	switch {
	case p.IsPartial:
		return p, fmt.Errorf("%s has a statement whose Effect or Action cannot be read: fill in its variables, or correct it", file.Path)
	case !found || len(p.rules) == 0:
		return p, fmt.Errorf("%s holds no permissions policy: give its document, or the output of aws iam get-policy-version", file.Path)
	}
	return p, nil
}

// Add takes over the statements of another policy.
func (p *Policy) Add(other Policy) {
	// No role holds that many, and documents that include each other can come to millions.
	const mostRules = 2000
	if p.IsPartial = p.IsPartial || other.IsPartial || len(p.rules)+len(other.rules) > mostRules; len(p.rules) <= mostRules {
		p.rules = slices.Concat(p.rules, other.rules[:min(len(other.rules), mostRules)])
	}
}

// DropDenials is for a policy in which a later statement may replace an earlier one.
func (p *Policy) DropDenials() {
	p.rules = slices.DeleteFunc(slices.Clone(p.rules), func(r rule) bool { return r.denies })
}

// AddDocuments reads every policy document in or below a node, also one that is JSON in a string. It reports whether there is one.
func (p *Policy) AddDocuments(n *manifest.Node) (found bool) {
	if statements := n.Get("Statement"); statements != nil {
		if statements.Is(manifest.List) {
			p.AddStatements(statements.Items()...)
		} else {
			p.AddStatements(statements)
		}
		return true
	}
	if text := strings.TrimSpace(n.Text()); strings.Contains(text, "Statement") {
		// IAM's API gives a document URL-encoded.
		if decoded, err := url.QueryUnescape(text); err == nil && strings.HasPrefix(text, "%") {
			text = decoded
		}
		for _, o := range manifest.ParseText(text, n.Position).Objects {
			found = o.Parsed().Root.Get("Statement") != nil && p.AddDocuments(o.Root) || found
		}
		p.IsPartial = p.IsPartial || !found
		return found
	}
	for _, child := range slices.Concat(n.Entries(), n.Items()) {
		found = p.AddDocuments(child) || found
	}
	return found
}

// AddStatements reads statements as JSON spells them, or as Terraform's aws_iam_policy_document does.
func (p *Policy) AddStatements(statements ...*manifest.Node) {
	for _, n := range statements {
		// A principal marks a trust policy or a resource's policy.
		if !field(n, "Principal", "principals").Empty() {
			continue
		}
		r, isRead := readRule(n)
		if p.IsPartial = p.IsPartial || !isRead; isRead {
			p.rules = append(p.rules, r)
		}
	}
}

func readRule(n *manifest.Node) (r rule, isRead bool) {
	actions := field(n, "Action", "actions")
	if actions.Empty() {
		actions, r.isInverse = field(n, "NotAction", "not_actions"), true
	}
	for _, action := range texts(actions) {
		if !actionPattern.MatchString(action) {
			return r, false
		}
		r.actions = append(r.actions, strings.ToLower(action))
	}
	effect, conditions := field(n, "Effect", "effect").Text(), field(n, "Condition", "condition", "conditions")
	r.denies = effect == "Deny"
	r.isScoped = !conditions.Empty() || !slices.Contains(texts(field(n, "Resource", "resources")), "*")
	r.namesKarpenter = namesKarpenter(field(n, "Sid", "sid").Text())
	for _, operator := range conditions.Entries() {
		for _, key := range operator.Entries() {
			r.addCondition(operator.Key, key.Key, texts(key))
		}
	}
	for _, block := range conditions.Items() {
		r.addCondition(block.Get("test").Text(), block.Get("variable").Text(), texts(block.Get("values")))
	}
	return r, len(r.actions) > 0 && slices.Contains([]string{"", "Allow", "Deny"}, effect)
}

var plainTag = regexp.MustCompile(`^[\w./:-]+$`)

func (r *rule) addCondition(operator, key string, values []string) {
	r.namesKarpenter = r.namesKarpenter || namesKarpenter(key) || slices.ContainsFunc(values, namesKarpenter)
	switch tag, isTag := strings.CutPrefix(key, requestTag); {
	case isTag && (operator == "StringEquals" || operator == "StringLike"):
		r.demands = append(r.demands, tag)
	case key == "ec2:CreateAction":
		r.isForCreation = true
	case key == "aws:TagKeys" && operator == "ForAllValues:StringEquals":
		if !slices.ContainsFunc(values, func(value string) bool { return !plainTag.MatchString(value) }) {
			r.tagKeys = values
		}
	}
}

func field(n *manifest.Node, spellings ...string) *manifest.Node {
	for _, key := range spellings {
		if value := n.Get(key); value.Exists() {
			return value
		}
	}
	return nil
}

// texts reads a string or a list of them. Anything else gives an empty string.
func texts(n *manifest.Node) []string {
	if n.Exists() && !n.Is(manifest.List) {
		return []string{n.Text()}
	}
	var all []string
	for _, item := range n.Items() {
		all = append(all, item.Text())
	}
	return all
}

func namesKarpenter(text string) bool { return strings.Contains(strings.ToLower(text), "karpenter") }
