package argocd

import (
	"os"
	"strings"
)

const (
	buildVariablePrefix = "ARGOCD_APP_"
	parametersVariable  = "ARGOCD_APP_PARAMETERS"

	// These two repeat settings of argocd-cm, which Argo CD does not pass to a plugin. An app
	// cannot set them: its own variables arrive with the prefix ARGOCD_ENV_.
	buildOptionsVariable = "KARPENTER_RENDER_KUSTOMIZE_BUILD_OPTIONS"
	schemesVariable      = "KARPENTER_RENDER_HELM_VALUES_FILE_SCHEMES"
)

// An Environment looks up the variables that Argo CD and the sidecar's operator set.
type Environment func(name string) string

// namespace returns the app's destination namespace.
func (env Environment) namespace() string {
	return env("ARGOCD_APP_NAMESPACE")
}

// appName leaves off the namespace that an app outside Argo CD's own has before its name.
func (env Environment) appName() string {
	name := env("ARGOCD_APP_NAME")
	return name[strings.IndexByte(name, '_')+1:]
}

// expand substitutes the build variables as Argo CD does in native options. Any
// other variable is empty, so the sidecar's own environment stays private.
func (env Environment) expand(text string) string {
	return os.Expand(text, func(name string) string {
		switch {
		case name == "$":
			return "$"
		case strings.HasPrefix(name, buildVariablePrefix) && name != parametersVariable:
			return env(name)
		}
		return ""
	})
}

func splitList(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}
