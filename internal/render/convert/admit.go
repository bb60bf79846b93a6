package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// admitStage cleans exports, and refuses fields that are not in effect under the object's own
// API version. The API server prunes those, so a conversion that carried them on would switch them on.
func admitStage() stage {
	return stage{
		pool:  []rule{cleanExport, oldFields, sourceFields, writableMaps},
		class: []rule{cleanExport, oldFields, sourceFields, writableMaps},
	}
}

// cleanExport removes what the API server and the controller add. Karpenter detects drift from the hash
// annotations, so a stale copy applied from git could replace nodes.
func cleanExport(e *Edit) {
	hadRecords := e.Unannotate(isBookkeeping)
	metadata := e.at("metadata")
	serverFields := []string{"uid", "resourceVersion", "generation", "managedFields", "selfLink", "creationTimestamp"}
	exported := hadRecords || !e.at("status").Empty() ||
		slices.ContainsFunc(serverFields, func(key string) bool { return metadata.Get(key).Exists() })
	if !exported && !e.willConvert() {
		return
	}
	metadata.RemoveFunc(func(n *manifest.Node) bool { return slices.Contains(serverFields, n.Key) })
	if metadata.Get("finalizers").RemoveFunc(func(n *manifest.Node) bool { return strings.HasPrefix(n.Value, "karpenter.") }) {
		metadata.DropEmpty("finalizers")
	}
	e.unannotate("argocd.argoproj.io/tracking-id")
	e.Root.Remove("status")
}

func isBookkeeping(key string) bool {
	switch strings.TrimSuffix(key, "-version") {
	case "karpenter.sh/provisioner-hash", "karpenter.sh/nodepool-hash", "karpenter.k8s.aws/nodetemplate-hash",
		"karpenter.k8s.aws/ec2nodeclass-hash", "karpenter.sh/stored-version-migrated", "kubectl.kubernetes.io/last-applied-configuration":
		return true
	}
	return false
}

func (e *Edit) willConvert() bool {
	if e.generation() == alpha {
		return e.target.AtLeast(release.BetaAPI)
	}
	return e.target.Storage(e.Kind()) != e.APIVersion()
}

// writableMaps refuses a conversion that would have nowhere to write.
func writableMaps(e *Edit) {
	if !e.willConvert() {
		return
	}
	for _, path := range []string{"metadata.annotations", "spec.template", template} {
		if !e.readable(path, manifest.Map) {
			return
		}
	}
}

// oldFields refuses the fields and values of an earlier API that people carry over when they change the header by hand.
// It never moves a value: it is not in effect today, and moving it would put it into effect.
func oldFields(e *Edit) {
	if e.generation() == alpha {
		return
	}
	storing := release.LastPatchOf(release.V1API)
	if e.generation() == beta {
		storing = release.LastPatchOf(release.LastBeta)
	}
	for row := range release.AllChanges(release.Field | release.Enum) {
		// A field that nothing replaces is left to the check for unknown fields.
		c, removed := storing.Removed(row.What, e.Kind(), row.Old)
		switch {
		case !removed || c.New == "":
		case c.What == release.Field && e.has(c.Old):
			refuseOldField(e, c)
		case c.What == release.Enum && e.text(c.Path) == c.Old:
			e.refuse(finding.OldField, c.Path,
				fmt.Sprintf("%s does not allow the value %s, so the API server refuses this %s.", e.Version(), c.Old, e.Kind()), c.Fix())
		}
	}
}

func refuseOldField(e *Edit, c release.Change) {
	message := fmt.Sprintf("%s ignores %s", e.Version(), c.Old)
	if value := e.text(c.New); value != "" && c.NewKind == "" {
		message += ", so " + c.New + " applies, which is " + value
	} else if c.Default != "" {
		message += ", so the default applies, which is " + c.Default
	}
	e.refuse(finding.OldField, c.Old, message+".",
		fmt.Sprintf("Delete it to keep today's behaviour. To put it into effect, write it under %s.", c.Replacement()))
}
