package convert

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// settings are the keys of the controller's ConfigMap that shaped nodes. From 0.33 it is not read.
type settings struct {
	instanceProfile string
	tags            map[string]string
	// fixedPodDensity is enableENILimitedPodDensity: false.
	fixedPodDensity bool
}

// readSettings gives each alpha object the settings that are nearest to it.
func (s *objectSet) readSettings() {
	configMaps := map[string][]*manifest.Object{}
	for _, o := range s.input {
		if o.Kind() == "ConfigMap" && o.Name() == karpenter.GlobalSettings && !o.Fragment {
			configMaps[o.Tree] = append(configMaps[o.Tree], o)
		}
	}
	read := map[*manifest.Object]settings{}
	for _, e := range s.edits {
		found := cluster.Nearest(e.File, configMaps[e.Tree], func(o *manifest.Object) string { return o.File })
		if e.generation() == v1 || e.generation() == beta && e.target.Before("0.33") || len(found) == 0 {
			continue
		}
		if i := slices.IndexFunc(found, func(o *manifest.Object) bool { return !o.Root.Get("data").Equal(found[0].Root.Get("data")) }); i >= 0 {
			e.report(finding.AmbiguousReference, "",
				fmt.Sprintf("Two different %s ConfigMaps apply to this object: at %s and at %s.", karpenter.GlobalSettings, found[0].Place(),
					found[i].Place()),
				"Render each cluster's folder on its own.")
		}
		if _, ok := read[found[0]]; !ok {
			read[found[0]] = s.parseSettings(found[0])
		}
		if e.generation() == alpha {
			e.settings = read[found[0]]
		} else {
			reportUnreadSettings(e, read[found[0]])
		}
	}
}

// reportUnreadSettings is for beta objects, to which 0.32 applied the settings too. Writing them
// in would trigger drift on live objects, so that is left to the author.
func reportUnreadSettings(e *Edit, global settings) {
	const message = "Karpenter 0.33 and later do not read " + karpenter.GlobalSettings + ", so new nodes lose its "
	lacksTag := slices.ContainsFunc(slices.Collect(maps.Keys(global.tags)),
		func(key string) bool { return !e.at("spec.tags").Get(key).Exists() })
	severity := errorIf(e.fromBetween("0.19", "0.33"))
	switch {
	case e.isPool() && global.fixedPodDensity && !e.has(poolKubelet+".maxPods"):
		e.reportAs(severity, finding.SettingsUnread, poolKubelet, message+"limit of 110 pods.",
			"Set kubelet.maxPods: 110. That replaces the NodePool's nodes.")
	case !e.isPool() && lacksTag:
		e.reportAs(severity, finding.SettingsUnread, "spec.tags", message+"aws.tags.",
			"Add them to spec.tags. That replaces the nodes that use this EC2NodeClass.")
	}
}

func (s *objectSet) parseSettings(o *manifest.Object) settings {
	parsed := settings{tags: map[string]string{}}
	for _, n := range o.Root.Get("data").Entries() {
		var err error
		switch tag, isTag := strings.CutPrefix(n.Key, "aws.tags."); {
		case n.Value == "":
		case isTag:
			parsed.tags[tag] = n.Value
		case n.Key == "aws.tags":
			var tags map[string]string
			err = json.Unmarshal([]byte(n.Value), &tags)
			maps.Copy(parsed.tags, tags)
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
		s.findings.Add(o.FindingAt(code, []string{"data", n.Key},
			fmt.Sprintf("This setting applies to every node, and could not be parsed: %v.", err),
			"Write a literal value: a JSON object of strings for aws.tags, or true or false."))
	}
	return parsed
}
