package flux

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// withoutEmptied reports the unset variables in userData, which are most likely a script's own. It leaves the others in Unset.
func withoutEmptied(s *step, written *manifest.Object, o source.Substituted) source.Substituted {
	if len(o.Unset) == 0 || !karpenter.IsAnyProvider(o.Object) {
		return o
	}
	rest := written.Parsed().Root.Clone()
	userData := rest.At("spec.userData")
	if userData == nil {
		return o
	}
	inUserData := variablesIn(userData)
	userData.Value = ""
	elsewhere := variablesIn(rest)
	emptied := slices.DeleteFunc(slices.Clone(o.Unset), func(name string) bool { return !inUserData[name] })
	if len(emptied) == 0 {
		return o
	}
	s.app.Unread.Add(o.Finding(finding.VariableEmptied, "spec.userData",
		fmt.Sprintf("%s sets no value for ${%s} in userData. Flux puts empty text there before a node runs it. "+
			"In strict mode, and from kustomize-controller 1.9, the build fails.", deliver.Subject(s.app), strings.Join(emptied, "}, ${")),
		fmt.Sprintf("Double the dollar sign of a shell variable, as in $${%s}. Otherwise set the variable in postBuild.", emptied[0]),
	).About(strings.Join(emptied, " ")))
	o.Unset = slices.DeleteFunc(slices.Clone(o.Unset), func(name string) bool { return inUserData[name] && !elsewhere[name] })
	return o
}

// variablesIn leaves out those that a doubled dollar sign escapes.
func variablesIn(root *manifest.Node) map[string]bool {
	names := map[string]bool{}
	for _, n := range root.Walk() {
		for _, match := range placeholderName.FindAllStringSubmatch(strings.ReplaceAll(n.Key+" "+n.Value, "$$", ""), -1) {
			names[match[1]] = true
		}
	}
	return names
}
