package finding

// Codes for input that cannot be read, and for options.
const (
	InvalidYAML      Code = "invalid-yaml"
	UnreadableOther  Code = "unreadable-document"
	GitIgnored       Code = "git-ignored"
	RepeatedKey      Code = "repeated-key"
	Template         Code = "template"
	LimitExceeded    Code = "limit-exceeded"
	UnknownOption    Code = "unknown-option"
	InvalidOption    Code = "invalid-option"
	ConflictingSetup Code = "conflicting-config"
)

func inputCodes() []Entry {
	return []Entry{
		{
			Code: InvalidYAML, Severity: Error,
			Summary: "A Karpenter manifest cannot be read as YAML or JSON",
			Detail: "Fix the syntax at the reported line. Common causes are tabs used for indentation, two files joined with no --- between " +
				"them, and text that is neither UTF-8 nor UTF-16 with a byte order mark.",
		},
		{
			Code: UnreadableOther, Severity: Warning,
			Summary: "A document or file was not read",
			Detail: "The document is not a Karpenter object, so it is copied byte for byte. It could not be parsed or exceeds a size limit, so " +
				"it was not searched for removed Karpenter names. check and migrate also report a file or folder that could not be opened. " +
				"That is an error if it may hold manifests: fix its permissions, or list it in .gitignore.",
		},
		{
			Code: GitIgnored, Severity: Error, Allowed: "it is left out of the output.",
			Summary: "A file or folder was skipped because git ignores it",
			Detail: "A folder is read as a fresh clone would have it, so stale build output is left out. Committed files are read " +
				"even if .gitignore matches them, and so is a path that you name. Name the path if its objects belong in the output. " +
				"This is a notice, unless a skipped file has a NodePool that no other file defines.",
		},
		{
			Code: RepeatedKey, Severity: Error,
			Summary: "A map has the same key twice",
			Detail: "Kubernetes keeps the last value and other tools keep the first, so an object with a repeated key is never " +
				"rewritten. On an object that needs no change this is a warning. Delete one of the two. " +
				"Two files joined with no --- between them, such as two exports of kubectl get, repeat their top-level keys.",
		},
		{
			Code: Template, Severity: Error,
			Summary: "A manifest is an unrendered template",
			Detail: "Text such as {{ .Values.x }} happens to parse as YAML, and rewriting it would corrupt it. Render the chart " +
				"or template first, or give the chart's folder as the source.",
		},
		{
			Code: LimitExceeded, Severity: Error,
			Summary: "The input exceeds a size limit",
			Detail: "One run reads at most 256 MiB and parses at most 4,000,000 YAML nodes, of which aliases may add 1,000,000. " +
				"A List or ResourceList may have 64 MiB. An object that is edited or validated may have 2 MiB, 200 levels and " +
				"100,000 nodes, and its aliases may add 10 nodes for each of its bytes. Split the input. " +
				"A Terraform root module may have 10,000 instances, modules 32 levels deep, texts of 4 MiB, values of 500,000 parts and " +
				"5,000,000 steps of evaluation. " +
				"check and migrate count every text file that mentions Karpenter, so name logs and dumps in .gitignore.",
		},
		{
			Code: UnknownOption, Severity: Error,
			Summary: "An option does not exist",
			Detail: "Check the spelling: a misspelt option would otherwise leave its default in effect. " +
				"Only the administrator can set the CRD source, the cache folder, offline mode and the report file. A repository cannot.",
		},
		{
			Code: InvalidOption, Severity: Error,
			Summary: "An option has an invalid value",
			Detail: "The message lists the valid values. Put versions in quotes: YAML reads an unquoted 1.10 as the number 1.1, which is a " +
				"different minor version.",
		},
		{
			Code: ConflictingSetup, Severity: Error,
			Summary: "Two KarpenterRender objects disagree",
			Detail: "A render uses one set of options. Keep a single KarpenterRender object in the input, or render each cluster's folder " +
				"separately.",
		},
	}
}
