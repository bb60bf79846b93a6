package finding

// Codes for what a cluster's controller and nodes are given by the tools around them.
const (
	IAMMissing      Code = "iam-missing"
	VariableEmptied Code = "variable-emptied"
)

func accessCodes() []Entry {
	return []Entry{
		{
			Code: IAMMissing, Severity: Warning,
			Summary: "The controller's IAM policy lacks an action that its release needs",
			Detail: "The policy in the repository, or the version of the Terraform module that writes it, is behind the controller. " +
				"Add the actions or move the module, and apply that before the controller changes. It is an info for an action that " +
				"only a feature needs, if it is not known whether you use it, and in plan for a gap that the change does not open. " +
				"In plan it also reports a module version that ends the role's trust through IRSA. " +
				"If a policy from outside the repository grants the action, accept the finding under ignore.",
		},
		{
			Code: VariableEmptied, Severity: Warning,
			Summary: "Flux would empty a variable in userData",
			Detail: "A Kustomization with postBuild substitutes every ${NAME} in its objects, also a script's own shell variables. One " +
				"that it has no value for becomes empty text, and in strict mode fails the build. Where the values cannot be read, only the " +
				"variables that the script sets itself are reported. Write $${NAME} or $NAME for a shell " +
				"variable, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.",
		},
	}
}
