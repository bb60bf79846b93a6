package argocd

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

var (
	template = regexp.MustCompile(`\{\{.+\}\}`)
	// goField matches the start of {{.name}}, which only Go templates fill in.
	goField = regexp.MustCompile(`\{\{-?\s*\.`)
)

// IsTemplate reports whether an option's value is one that can be checked only once an ApplicationSet has filled it in.
// crds cannot be one, since it decides which source gets the option, nor can a list, which is split into items.
func IsTemplate(name, value string) bool {
	return name != crdsOption && template.MatchString(value) && slices.ContainsFunc(config.Table(), func(o config.Option) bool {
		return o.Name == name && o.Type != config.List && o.Check(value) != nil
	})
}

// Check reports the options that the plugin would refuse. It leaves templates to the plugin.
func (how Adoption) Check() finding.List {
	isTemplate := func(s config.Setting) bool { return IsTemplate(s.Name, s.Value) }
	_, findings := config.Resolve(slices.DeleteFunc(slices.Clone(how.Options), isTemplate))
	return findings
}

// checkTemplates refuses a template that would reach the plugin as it is written.
func (a *adopter) checkTemplates() {
	for _, s := range a.Options {
		switch {
		case !IsTemplate(s.Name, s.Value):
		case !a.isSet():
			a.report(finding.NotAdoptable, a.base+"kind",
				fmt.Sprintf("The option %s is the template %q, which an Application does not fill in. Every render would fail.", s.Name, s.Value),
				"Give the value itself, or adopt the ApplicationSet that generates this Application.")
		case goField.MatchString(s.Value) && a.app.Root.At(a.base+"spec.goTemplate").Text() != "true":
			a.report(finding.NotAdoptable, a.base+"spec",
				fmt.Sprintf("The option %s is the Go template %q, but goTemplate is not true. Every render would fail.", s.Name, s.Value),
				"Write the generator's key without the leading dot, as in {{version}}.")
		}
	}
}
