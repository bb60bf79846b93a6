package finding

// Codes for the Argo CD plugin.
const (
	UnsupportedOption    Code = "unsupported-option"
	OutsideRepository    Code = "outside-repository"
	NotAdoptable         Code = "not-adoptable"
	TemplateInText       Code = "template-in-text"
	UnknownArgoCDVersion Code = "unknown-argocd-version"
	HydratorPlugin       Code = "hydrator-plugin"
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
				"block. Only one source of an Application may have crds: always. Choose it with --source, unless one is Karpenter's chart. " +
				"An option may be a template only in an ApplicationSet, which fills it in.",
		},
		{
			Code: TemplateInText, Severity: Warning,
			Summary: "An ApplicationSet substitutes a value into an option that is now YAML text",
			Detail: "A plugin parameter holds only strings, so valuesObject and patches are passed as YAML text. " +
				"A generator's value is now substituted before that text is parsed, so a single quote or a line break in it changes the meaning. " +
				"Check the generator's values.",
		},
		{
			Code: UnknownArgoCDVersion, Severity: Error,
			Summary: "A chart's objects depend on Argo CD's minor version, which the plugin is not told",
			Detail: "From 3.4 Argo CD expands globs in valueFiles, and reads a repeated file only at its first place. Earlier releases take a " +
				"glob for a file's name, and read a file each time it is listed. The plugin rendered the chart both ways and got different " +
				"objects. List each file once and by name, or set KARPENTER_RENDER_ARGOCD_VERSION on the sidecar, such as to 3.4.",
		},
		{
			Code: HydratorPlugin, Severity: Warning,
			Summary: "A plugin in a sourceHydrator needs Argo CD 3.3 or later",
			Detail: "Earlier releases have no field drySource.plugin. The API server drops it, and Argo CD then hydrates the manifests " +
				"without the plugin. Check Argo CD's version before you apply the Application.",
		},
	}
}
