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
			Summary: "The app uses something of Argo CD's that a plugin cannot offer",
			Detail: "Ignoring it would change or prune objects, so it is refused. Argo CD sends a plugin no files of other sources " +
				"($values) and no Helm credentials. The plugin has one Helm and one kustomize, does not evaluate Jsonnet, and " +
				"downloads values files only where the operator allows it.",
		},
		{
			Code: OutsideRepository, Severity: Error,
			Summary: "A path of the app leads outside its repository",
			Detail: "One sidecar renders every team's apps, so none may read beyond its own checkout, by .. or by a link. An absolute " +
				"path starts at the repository's root. If Argo CD sends only the manifest-generate-paths, they must cover the file.",
		},
		{
			Code: NotAdoptable, Severity: Error,
			Summary: "An app cannot be rewritten to use the plugin",
			Detail: "A source has one plugin, and no helm, kustomize or directory block beside it. So a source that uses another " +
				"plugin is refused, and so is an ApplicationSet whose templatePatch or generators bring such a block back. " +
				"Only one source of an app may have crds: always, so --source has to pick it unless one is Karpenter's chart.",
		},
		{
			Code: TemplateInText, Severity: Warning,
			Summary: "An ApplicationSet fills in an option that has become YAML text",
			Detail: "A parameter holds only strings, so valuesObject and patches are carried as text. A generator's value used to " +
				"land in a parsed string; now it lands in the text, where a single quote or a line break changes the meaning.",
		},
	}
}
