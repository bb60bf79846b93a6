package flux

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// variables are those of a Kustomization's postBuild.
type variables struct {
	source.FluxVariables
	// hidden has the variables whose values are not read, with those that are left as placeholders in the values of others.
	hidden []hidden
	// problem is set if one of their sources does not parse.
	problem *finding.Finding
}

// variables reads them in Flux's order. A Kustomization may deliver its own ConfigMap, which is then among the built objects.
func (d *delivery) variables(s *step, built []*manifest.Object) variables {
	v := variables{hidden: slices.Clone(s.hidden)}
	v.Values, v.Hidden = map[string]string{}, map[string]bool{}
	set := func(entry *manifest.Node) {
		v.Values[entry.Key] = entry.Spelt()
		delete(v.Hidden, entry.Key)
	}
	for _, entry := range s.spec().At("postBuild.substituteFrom").Items() {
		ref := s.refer(entry)
		from, isFound := d.findOrOwn(s, ref, built)
		data, isListed := dataOf(from)
		if !isFound || !isListed {
			v.IsPartial, v.problem = true, cmp.Or(v.problem, d.brokenAs(ref, from))
			v.hidden = append(v.hidden, d.unlisted(ref, from, entry.Position))
			continue
		}
		d.claim(s.app, from)
		v.hidden = append(v.hidden, from.hidden...)
		for _, value := range data {
			if !isSecret(from) {
				set(value)
				continue
			}
			delete(v.Values, value.Key)
			v.Hidden[value.Key] = true
			v.hidden = append(v.hidden, hidden{value.Key, ref.String(), from.Origin(), deliver.Digest(value.Value), true})
		}
	}
	for _, entry := range s.spec().At("postBuild.substitute").Entries() {
		set(entry)
	}
	return v
}

func (d *delivery) findOrOwn(s *step, ref reference, built []*manifest.Object) (object, bool) {
	if o, ok := d.delivered(ref); ok {
		return o, true
	}
	for _, o := range built {
		own := object{Object: o, written: o, by: s}
		if anyNamespace(own.reference()) == anyNamespace(ref) && mayBeIn(o.Namespace(), ref.namespace) {
			return own, true
		}
	}
	return d.find(ref)
}

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alnum:]]*$`)

// substitute takes the steps that follow a build: decryption, variables and commonMetadata.
func (d *delivery) substitute(s *step, built []*manifest.Object) ([]object, *finding.Finding) {
	v := d.variables(s, built)
	if v.problem != nil {
		return nil, v.problem
	}
	isOn := len(v.Values)+len(v.Hidden) > 0 || v.IsPartial || s.spec().At("postBuild.substituteStrategy").Text() == "Always"
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		if !variableName.MatchString(name) && !hasVariable(name) {
			return nil, new(finding.BuildFailed.New(
				fmt.Sprintf("%s has a variable named %q. Flux refuses that name, and will apply nothing.", deliver.Subject(s.app), name),
				"Use only letters, digits and _ in the name.").At(s.app.Position))
		}
	}
	var objects []object
	for _, written := range built {
		o := object{Object: written, written: written, by: s}
		// Nothing of a Secret is substituted, so that no message can come to quote it.
		if isOn && o.reference().kind != secret {
			substituted, failure := v.Substitute(written)
			if failure != nil {
				return nil, failure
			}
			o.Object, o.hidden = substituted.Object, v.usedIn(substituted.Object)
			reportUnset(s, withoutEmptied(s, v, written, substituted))
		}
		o.Object = source.WithCommonMetadata(o.Object, s.spec().Get("commonMetadata"))
		objects = append(objects, masked(o))
	}
	return objects, nil
}

var placeholderName = regexp.MustCompile(`\$\{#?(\w+)`)

// usedIn says where the placeholders that are left in an object get their values.
func (v variables) usedIn(o *manifest.Object) []hidden {
	if len(v.hidden) == 0 {
		return nil
	}
	var used []hidden
	for _, match := range placeholderName.FindAllStringSubmatch(textOf(o), -1) {
		for _, h := range v.hidden {
			if h.variable == "" {
				h.variable = match[1]
			}
			if h.variable == match[1] && !slices.Contains(used, h) {
				used = append(used, h)
			}
		}
	}
	return used
}

func reportUnset(s *step, o source.Substituted) {
	if len(o.Unset) == 0 || !karpenter.IsAnyProvider(o.Object) {
		return
	}
	f := o.Finding(finding.Placeholder, "",
		fmt.Sprintf("%s sets no value for ${%s}. Flux puts empty text there, and from kustomize-controller 1.9 it applies nothing.",
			deliver.Subject(s.app), strings.Join(o.Unset, "}, ${")),
		"Set the variable in postBuild, or write $${ for one that is not Flux's.")
	s.app.Unread.Add(f)
}
