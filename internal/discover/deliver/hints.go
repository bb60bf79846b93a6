package deliver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Of a source that is not on this machine, only its name and its values say whether it has to do with Karpenter.

var namedForKarpenter = regexp.MustCompile(`(?i)karpenter|node[-_]?(pool|class)`)

// IsNamedForKarpenter reports whether the name of something that cannot be read suggests Karpenter's objects.
func IsNamedForKarpenter(name string) bool { return namedForKarpenter.MatchString(name) }

var namedForNodes = regexp.MustCompile(`(?i)(^|[/_-])(nodes|pools|provisioners|compute|capacity)/?$`)

// IsNamedForNodes is IsNamedForKarpenter with the plainer names too, for a source of which nothing else is known.
func IsNamedForNodes(name string) bool {
	return IsNamedForKarpenter(name) || namedForNodes.MatchString(name)
}

var (
	objectKey = regexp.MustCompile(`(?i)^(karpenter)?[-_]?(ec2[-_]?)?node[-_]?(pools?|class(es)?)$|^nodeClassRef$`)
	// looksLikeSpec keeps out other projects' node pools, such as OpenSearch's.
	looksLikeSpec = regexp.MustCompile(`(?i)karpenter|requirements|\bami|consolidat|capacity.?type|instance.?(type|famil|categor)|subnet`)
	// settingKey matches the fields that only Karpenter's objects have, and amiAlias the value that only they have.
	settingKey = regexp.MustCompile(`^(amiSelector\w*|subnetSelectorTerms|consolidationPolicy|consolidateAfter)$`)
	amiAlias   = regexp.MustCompile(`\b(al2|al2023|bottlerocket|windows20\d\d)@(latest|v\d)`)
	// karpenterSetting matches the keys, joined by spaces, that lead to a setting of nodes under Karpenter's name.
	karpenterSetting = regexp.MustCompile(`(?i)(^| )karpenter(_?(ami|user_?data)|(-[\w-]+)? (\w+ )*(ami|node_?(iam_?)?role|` +
		`instance_?profile|user_?data|subnet_?(s|ids)|security_?group|block_?device|(volume|disk)_?size|` +
		`(ec2)?node_?(pools|class(es)?) |requirements|instance_?(types|families|categories|sizes)|capacity_?types))`)
	// nodeKey matches settings that a managed node group may have too.
	nodeKey = regexp.MustCompile(`(?i)^(ami_?(alias|family)|instance_?(types|families|categories|sizes)|capacity_?types|` +
		`block_?device_?mappings)$`)
)

// HoldsObjects tells the values of a chart that makes Karpenter's objects from those of a workload that selects its nodes.
func HoldsObjects(values *manifest.Node) bool {
	isKarpenters := func(key string) bool { return strings.HasPrefix(strings.ToLower(key), "karpenter") }
	for keys, n := range values.Walk() {
		isSpec := objectKey.MatchString(n.Key) && n.Kind >= manifest.Map && !n.Empty()
		isSetting := slices.ContainsFunc(keys, isKarpenters) && !selectsNodes(keys) && karpenterSetting.MatchString(strings.Join(keys, " "))
		if isSetting || settingKey.MatchString(n.Key) || isSpec && looksLikeSpec.MatchString(Text(n)) ||
			isObject(n) || hasAMIAlias(n.Value) {
			return true
		}
	}
	return false
}

// isObject is false for the group and kind in a list of permissions.
func isObject(n *manifest.Node) bool {
	if kind := n.Get("kind"); kind != nil && n.Get("group") == nil && n.Get("apiGroup") == nil {
		return definesObject.MatchString("kind: " + kind.Value)
	}
	mayDefine := strings.Contains(n.Value, "karpenter.") || strings.Contains(n.Value, "kind")
	return mayDefine && definesObject.MatchString(n.Key+": "+n.Value)
}

func selectsNodes(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return key == "nodeSelector" || strings.HasSuffix(strings.ToLower(key), "affinity")
	})
}

func hasAMIAlias(text string) bool {
	return (strings.Contains(text, "@v") || strings.Contains(text, "@latest")) && amiAlias.MatchString(text)
}

// NodeSettings gives the text of those values that describe nodes, each with those beside it and the switches above it.
func NodeSettings(values *manifest.Node) string {
	var text strings.Builder
	var above []*manifest.Node
	for keys, n := range values.Walk() {
		if above = append(above[:len(keys)], n); !nodeKey.MatchString(n.Key) || n.Empty() || selectsNodes(keys) {
			continue
		}
		// At the top, the values beside it are all the chart's.
		if len(keys) > 1 {
			n = above[len(keys)-1]
		}
		text.WriteString(strings.Join(keys, " ") + Text(n))
		for _, parent := range above {
			text.WriteString(parent.Get("enabled").Spelt())
		}
	}
	return text.String()
}

// NoteNodeSettings is for a chart that is not read, and whose values describe nodes without showing that they are Karpenter's.
// It reports whether they do. The notice becomes a warning in a plan that edits those values, or the revision of the chart.
func NoteNodeSettings(app *cluster.App, at finding.Position, values *manifest.Node, revision string) bool {
	settings := NodeSettings(values)
	if settings == "" {
		return false
	}
	f := finding.NotRead.New(Subject(app)+" gives settings of nodes, such as instance types, to a chart that is not on this machine.",
		"If the chart makes Karpenter objects, copy it into the repository, or name its repository with --repo URL=DIR.")
	f.Basis = Digest(settings, revision)
	app.Unread.Add(f.At(at).As(finding.Info))
	return true
}
