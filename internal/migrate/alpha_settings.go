package migrate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const settingsName = "karpenter-global-settings"

// settings are the keys of the controller's ConfigMap that shaped nodes. From 0.33 it is not read.
type settings struct {
	instanceProfile string
	tags            map[string]string
	// fixedPodDensity is enableENILimitedPodDensity: false.
	fixedPodDensity bool
}

// readSettings gives each alpha object the settings that are nearest to it.
func (s *set) readSettings() {
	configMaps := map[string][]*manifest.Object{}
	for _, o := range s.input {
		if o.Kind() == "ConfigMap" && o.Name() == settingsName && !o.Fragment {
			configMaps[o.Tree] = append(configMaps[o.Tree], o)
		}
	}
	read := map[*manifest.Object]settings{}
	for _, e := range s.edits {
		found := closest(configMaps[e.Tree], e.File, func(o *manifest.Object) string { return o.File })
		if e.generation() != alpha || len(found) == 0 {
			continue
		}
		if i := slices.IndexFunc(found, func(o *manifest.Object) bool { return !o.Root.Get("data").Equal(found[0].Root.Get("data")) }); i >= 0 {
			e.report(finding.AmbiguousReference, "", fmt.Sprintf("Two different %s apply: at %s and at %s.", settingsName, found[0].Place(), found[i].Place()),
				"Render each cluster's folder on its own.")
		}
		if _, ok := read[found[0]]; !ok {
			read[found[0]] = s.parseSettings(found[0])
		}
		e.settings = read[found[0]]
	}
}

func (s *set) parseSettings(o *manifest.Object) settings {
	parsed := settings{tags: map[string]string{}}
	for _, n := range o.Root.Get("data").Entries() {
		var err error
		switch tag, isTag := strings.CutPrefix(n.Key, "aws.tags."); {
		case n.Value == "":
		case isTag:
			parsed.tags[tag] = n.Value
		case n.Key == "aws.tags":
			err = json.Unmarshal([]byte(n.Value), &parsed.tags)
		case n.Key == "aws.defaultInstanceProfile":
			parsed.instanceProfile = n.Value
		case n.Key == "aws.enableENILimitedPodDensity":
			var limited bool
			limited, err = strconv.ParseBool(n.Value)
			parsed.fixedPodDensity = err == nil && !limited
		}
		if err == nil {
			continue
		}
		code := finding.InvalidField
		if s.placeholders.In(n.Value) {
			code = finding.HiddenValue
		}
		s.findings.Add(o.FindingAt(code, []string{"data", n.Key}, fmt.Sprintf("The setting shapes every node, and cannot be read: %v.", err),
			"Write the value out: a JSON object of strings for tags, or true or false."))
	}
	return parsed
}
