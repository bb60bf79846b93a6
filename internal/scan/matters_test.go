package scan

import "testing"

func TestFluxComponentsAreNotParsed(t *testing.T) {
	const schema = "kind: CustomResourceDefinition\nspec:\n  description: The settings of a remote cluster\n"
	const header = "---\n# Flux Version: v2.4.0\n# Components: source-controller,kustomize-controller\n"
	if !Matters("crds.yaml", []byte(schema)) {
		t.Error("a file that may hold the controller's settings does not matter")
	}
	if Matters("gotk-components.yaml", []byte(header+schema)) {
		t.Error("Flux's generated components matter")
	}
}
