package finding

// Codes for the Argo CD plugin.
const (
	UnsupportedOption Code = "unsupported-option"
	OutsideRepository Code = "outside-repository"
	NotAdoptable      Code = "not-adoptable"
	TemplateInText    Code = "template-in-text"
)

func argoCDCodes() []Entry {
	return []Entry{
		{
			Code: UnsupportedOption, Severity: Error,
			Summary: "The Application uses an Argo CD feature that a plugin cannot support",
			Detail: "Ignoring the feature would change or prune objects, so the render fails. Argo CD sends a plugin no files from other " +
				"sources ($values) and no Helm credentials. The plugin has one version of Helm and of kustomize, does not evaluate Jsonnet, and " +
				"downloads values files only where the administrator allows it.",
		},
		{
			Code: OutsideRepository, Severity: Error,
			Summary: "A path in the Application points outside its repository",
			Detail: "One sidecar renders every team's Applications, so none may read outside its own checkout, through .. or a symbolic link. " +
				"An absolute path starts at the repository's root. If Argo CD sends only the manifest-generate-paths, they must include the file.",
		},
		{
			Code: NotAdoptable, Severity: Error,
			Summary: "An Application cannot be rewritten to use the plugin",
			Detail: "A source can have one plugin, and no helm, kustomize or directory block next to it. " +
				"So a source that uses another plugin cannot be rewritten, nor can an ApplicationSet whose templatePatch or generators add such a " +
				"block. Only one source of an Application may have crds: always. Choose it with --source, unless one is Karpenter's chart.",
		},
		{
			Code: TemplateInText, Severity: Warning,
			Summary: "An ApplicationSet substitutes a value into an option that is now YAML text",
			Detail: "A plugin parameter holds only strings, so valuesObject and patches are passed as YAML text. " +
				"A generator's value is now substituted before that text is parsed, so a single quote or a line break in it changes the meaning. " +
				"Check the generator's values.",
		},
	}
}
