package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/policyfile"
)

var (
	// policyText finds the files that are worth parsing.
	policyText = regexp.MustCompile(`Statement|eksctl\.io/|iam\.(aws\.|services\.k8s\.aws)`)
	// notDeployed matches the folders whose policies are only shown, or are those of Karpenter's own repository.
	notDeployed = regexp.MustCompile(`(?i)(^|/)(docs?|website|testdata|vendor|` +
		`node_modules|\.terraform|cdk\.out|archived?|old|backups?)/`)
	firstWord = regexp.MustCompile(`^[A-Za-z]*`)
)

// findPolicies reads the IAM policies in JSON and YAML files, but for those that Terraform has read.
func (s search) findPolicies() []cluster.Access {
	var names []string
	for _, f := range s.files {
		if slices.Contains([]string{".json", ".yaml", ".yml", ".template", ".cfn"}, path.Ext(f.Path)) && policyText.MatchString(f.Text()) {
			names = append(names, f.Path)
		}
	}
	// A part of a policy may have Karpenter's name only in its path, or be named like the file beside it.
	stemOf := func(name string) string { return path.Join(path.Dir(name), firstWord.FindString(path.Base(name))+"*") }
	stems := map[string]bool{}
	for _, name := range names {
		stems[stemOf(name)] = stems[stemOf(name)] || path.Ext(name) == ".json"
	}
	for _, given := range s.named {
		for _, name := range s.builder.List(s.builder.Here(path.Join(given, "policy.json")), given) {
			if path.Ext(name) == ".json" && (stems[stemOf(name)] || strings.Contains(strings.ToLower(name), "karpenter")) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	var found []cluster.Access
	for _, name := range slices.Compact(names) {
		tree := s.builder.Here(name)
		isRead := func(a cluster.Access) bool { return slices.Contains(a.Reads, name) }
		if notDeployed.MatchString(tree.Relative(name)) && !slices.Contains(s.named, name) || slices.ContainsFunc(s.terraform.Access, isRead) {
			continue
		}
		if text, ok := tree.Read(name); ok && policyText.MatchString(text) {
			if roles := policyfile.Roles(name, tree.Relative(name), text); len(roles) > 0 {
				found = append(found, cluster.Access{Place: name, Roles: roles})
			}
		}
	}
	return withSiblings(found, stemOf)
}

// withSiblings gives each file with a controller's policy the other parts that lie beside it under a like name.
func withSiblings(files []cluster.Access, stemOf func(string) string) []cluster.Access {
	for _, whole := range files {
		for _, part := range files {
			isSibling := path.Ext(part.Place) == ".json" && stemOf(part.Place) == stemOf(whole.Place)
			if isSibling && len(whole.Policies()) > 0 && len(part.Policies()) == 0 {
				for i := range part.Roles[0].Policies {
					part.Roles[0].Policies[i].Aliases = append(part.Roles[0].Policies[i].Aliases, "karpenter")
				}
			}
		}
	}
	return files
}
