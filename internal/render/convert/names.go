package convert

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The names made here go into nodeClassRef, which triggers drift: changing how they are made replaces nodes.

// derivedName joins a name and a suffix. From 1.1 an EC2NodeClass's name is a label value, so the result
// is kept to 63 characters, with a digest in place of what is cut.
func (j *job) derivedName(base, suffix string) string {
	const longest = 63
	if name := base + "-" + suffix; len(name) <= longest || j.placeholders.In(base) {
		return name
	}
	suffix = digest(base) + "-" + suffix
	return strings.TrimRight(base[:longest-len(suffix)-1], "-.") + "-" + suffix
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}

// derivedMetadata gives a new object the labels and annotations of the one that it comes from, so
// that it syncs and is selected alike. What records the other's identity is left out.
func derivedMetadata(from *Edit, name string) *manifest.Node {
	metadata := from.at("metadata").Bare()
	metadata.Get("name").SetText(name)
	if metadata.Get("annotations").RemoveFunc(func(n *manifest.Node) bool {
		return n.Key == keepNameFor || strings.HasPrefix(n.Key, "internal.config.kubernetes.io/previous")
	}) {
		metadata.DropEmpty("annotations")
	}
	return metadata
}
