package finding

import "slices"

// Codes for what a repository accepts, and for how its apps are delivered.
const (
	IgnoreUnused Code = "ignore-unused"
	IgnoreAdded  Code = "ignore-added"
	NotServed    Code = "not-served"
)

func reviewCodes() []Entry {
	return []Entry{
		{
			Code: IgnoreUnused, Severity: Warning,
			Summary: "An entry of ignore matches no finding",
			Detail: "The entry in .karpenter-render.yaml is misspelt, or its finding has been fixed. If it stays, it hides the next fault " +
				"of that kind. check reports it when it reads the whole repository, and plan does for the codes that only plan gives. " +
				"Both report an entry whose path does not exist. Give an entry that is meant for plan its code.",
		},
		{
			Code: IgnoreAdded, Severity: Warning,
			Summary: "The change adds an entry to ignore",
			Detail: "The entry takes effect at once, so a change could otherwise hide its own findings from its reviewer. plan --base and " +
				"check --base show each entry that the base lacks, with what it hides. No entry hides this warning, and strict does " +
				"not make it an error. It ends when the change is merged.",
		},
		{
			Code: NotServed, Severity: Error,
			Summary: "An app delivers an API version that its cluster's Karpenter does not serve",
			Detail: "Argo CD, Flux or Terraform applies this object as it is written, since its app does not run karpenter-render. " +
				"The API server refuses it, so the sync fails and no edit reaches the cluster. Rewrite the files with the migrate " +
				"command, or have the app rendered: argocd adopt moves an Application to the plugin.",
		},
	}
}

// IsOnlyPlans reports whether only plan gives the code.
func (c Code) IsOnlyPlans() bool {
	return slices.ContainsFunc(planCodes(), func(e Entry) bool { return e.Code == c })
}
