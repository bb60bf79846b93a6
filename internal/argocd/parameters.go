package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

//go:generate go test . -run TestTheManualListsEveryParameter -update

// A parameter is one entry of an Application's plugin.parameters.
type parameter struct {
	Name   string            `json:"name"`
	String *string           `json:"string"`
	Array  []string          `json:"array"`
	Map    map[string]string `json:"map"`
}

func (p parameter) text() string {
	if p.String == nil {
		return ""
	}
	return *p.String
}

// shapes lists the keys under which the parameter has a value that is not blank.
func (p parameter) shapes() []string {
	var shapes []string
	if p.text() != "" {
		shapes = append(shapes, stringShape)
	}
	if len(p.Array) > 0 {
		shapes = append(shapes, arrayShape)
	}
	if len(p.Map) > 0 {
		shapes = append(shapes, mapShape)
	}
	return shapes
}

// Parameters are an app's settings for the plugin.
type Parameters struct {
	// Options are the render's own, not yet checked.
	Options config.Layer

	helm      helmOptions
	kustomize kustomizeOptions
	directory source.Directory
	// source is the kind that the parameters ask for, if any. As with a block in
	// an Application, it overrides what the folder looks like.
	source string
}

// Decode reads the value of ARGOCD_APP_PARAMETERS.
func Decode(encoded string) (*Parameters, finding.List) {
	p := &Parameters{}
	var given []parameter
	if strings.TrimSpace(encoded) != "" {
		if err := json.Unmarshal([]byte(encoded), &given); err != nil {
			return p, finding.List{finding.InvalidOption.New(
				fmt.Sprintf("%s is not a list of parameters: %v.", parametersVariable, err),
				`Give it the form [{"name": "version", "string": "1.14.1"}].`)}
		}
	}
	var findings finding.List
	seen := map[string]bool{}
	for _, one := range given {
		if seen[one.Name] {
			findings.Add(about(one.Name, finding.InvalidOption, fmt.Sprintf("The parameter %s is given twice.", one.Name), "Keep one."))
			continue
		}
		seen[one.Name] = true
		findings.Add(p.take(one)...)
	}
	return p, findings
}

// take applies one parameter. A blank one is what an untouched field of the UI's form sends.
func (p *Parameters) take(one parameter) finding.List {
	option, known := p.lookUp(one.Name)
	if !known {
		return finding.List{unknown(one.Name)}
	}
	shapes := one.shapes()
	switch {
	case one.String == nil && one.Array == nil && one.Map == nil:
		// The API server drops a key that it does not know, such as value.
		return finding.List{about(one.Name, finding.InvalidOption, fmt.Sprintf("The parameter %s has no value.", one.Name),
			"Put the value under the key string, array or map.")}
	case len(shapes) == 0:
		return nil
	case option.shape != "" && !slices.Equal(shapes, []string{option.shape}):
		return finding.List{about(one.Name, finding.InvalidOption,
			fmt.Sprintf("The parameter %s has its value under %s.", one.Name, strings.Join(shapes, " and ")),
			fmt.Sprintf("Put it under the key %s.", option.shape))}
	}

	var refusal unsupportedError
	if err := option.set(one); errors.As(err, &refusal) {
		return finding.List{about(one.Name, finding.UnsupportedOption,
			fmt.Sprintf("%s cannot be honoured: %s.", one.Name, refusal.reason), refusal.fix)}
	} else if limit, ok := errors.AsType[limitError](err); ok {
		return finding.List{about(one.Name, limit.Code, limit.Message, limit.Fix)}
	} else if err != nil {
		return finding.List{about(one.Name, finding.InvalidOption,
			fmt.Sprintf("The parameter %s is wrong: %v.", one.Name, err), "Correct the value.")}
	}
	if on, _ := strconv.ParseBool(strings.TrimSpace(one.text())); option.shape == "" || option.boolean && !on {
		return nil
	}
	return p.chooseSource(one.Name)
}

func (p *Parameters) chooseSource(name string) finding.List {
	kind, _, native := strings.Cut(name, ".")
	switch {
	case !native:
	case p.source == "":
		p.source = kind
	case p.source != kind:
		return finding.List{about(name, finding.InvalidOption,
			fmt.Sprintf("%s is for a %s source, but other parameters are for a %s source.", name, kind, p.source),
			"Keep the parameters of one kind of source.")}
	}
	return nil
}

func (p *Parameters) lookUp(name string) (form, bool) {
	for _, option := range p.table() {
		// What lies below a refused option, such as directory.jsonnet.libs, is refused with it.
		if option.name == name || option.shape == "" && strings.HasPrefix(name, option.name+".") {
			return option.form, true
		}
	}
	for _, option := range config.Table() {
		if option.Name == name {
			return p.renderOption(option), true
		}
	}
	return form{}, false
}

// renderOption leaves the value to the config package. A list may also be text with commas, as in every other host.
func (p *Parameters) renderOption(option config.Option) form {
	if option.Type != config.List {
		return scalar(func(value string) error {
			p.Options = p.Options.With(option.Name, value)
			return nil
		})
	}
	return form{set: func(one parameter) error {
		if len(one.Map) > 0 {
			return errors.New("it takes an array, not a map")
		}
		p.Options = p.Options.With(option.Name, strings.Trim(strings.Join(one.Array, ",")+","+one.text(), ","))
		return nil
	}}
}

func unknown(name string) finding.Finding {
	var names []string
	for _, a := range Announcements("") {
		names = append(names, a.Name)
	}
	if nearest := config.Nearest(name, names); strings.Contains(nearest, ".") {
		return about(name, finding.UnknownOption, fmt.Sprintf("There is no parameter %q.", name), fmt.Sprintf("Did you mean %s?", nearest))
	}
	// The config package also knows the names that only the operator may set.
	_, findings := config.Resolve(config.Layer{}.With(name, ""))
	return findings[0]
}

// about returns a finding about a parameter.
func about(name string, code finding.Code, message, fix string) finding.Finding {
	f := code.New(message, fix)
	f.Field = name
	return f
}
