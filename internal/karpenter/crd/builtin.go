package crd

import (
	"bytes"
	"slices"
	"sync"

	provider "github.com/aws/karpenter-provider-aws/pkg/apis"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	core "sigs.k8s.io/karpenter/pkg/apis"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// IsBuiltIn reports whether the binary holds r's CRDs. The newest release need not be among those:
// go.mod stays on upstream's modules that build with this Go version.
func IsBuiltIn(r release.Release) bool {
	return verify(r, "", builtIn(r)) == nil
}

// builtIn returns the Go dependency's files under the names that r ships. The digests decide
// whether they are r's, so no constant has to follow go.mod.
func builtIn(r release.Release) []File {
	if !r.Known() {
		return nil
	}
	var files []File
	for _, c := range r.CRDs() {
		files = append(files, File{c.Name, embedded(c.Kind)})
	}
	return files
}

func embedded(kind string) []byte {
	// The core module's copies of the other CRDs lack the AWS label rules.
	return map[string][]byte{
		"CapacityBuffer": core.CapacityBufferCRD,
		"EC2NodeClass":   provider.EC2NodeClassCRD,
		"NodeClaim":      provider.NodeClaimCRD,
		"NodeOverlay":    provider.NodeOverlayCRD,
		"NodePool":       provider.NodePoolCRD,
	}[kind]
}

// Decoded returns what the provider's package decoded from the same bytes as the process started, or nil for any other file.
// Callers share the result, and must not change it.
func Decoded(f File) *apiextensionsv1.CustomResourceDefinition {
	for _, definition := range provider.CRDs {
		if definition.Name == f.Name && bytes.Equal(f.Data, embedded(definition.Spec.Names.Kind)) {
			return definition
		}
	}
	return nil
}

// BuiltIn returns the newest release whose CRDs the binary holds, and those CRDs.
func BuiltIn() (release.Release, []File) {
	r := newestBuiltIn()
	return r, builtIn(r)
}

var newestBuiltIn = sync.OnceValue(func() release.Release {
	for _, r := range slices.Backward(release.All()) {
		if IsBuiltIn(r) {
			return r
		}
	}
	return release.Release{}
})
