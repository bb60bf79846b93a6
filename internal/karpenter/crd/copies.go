package crd

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// findCopy returns a known release's file from the binary or the folders, or nil. Most files are the
// same in many releases, so it may be under another's name.
func findCopy(c release.CRD, dirs []string) []byte {
	_, embedded := BuiltIn()
	for _, f := range embedded {
		if f.Name == c.Name && matches(c, f.Data) {
			return f.Data
		}
	}
	for _, r := range release.All() {
		for _, other := range r.CRDs() {
			if other.Digest != c.Digest {
				continue
			}
			for _, dir := range dirs {
				if data, err := readFile(filepath.Join(dir, location(r, other))); err == nil && matches(c, data) {
					return data
				}
			}
		}
	}
	return nil
}

func matches(c release.CRD, data []byte) bool {
	return fmt.Sprintf("%x", sha256.Sum256(data)) == c.Digest
}
