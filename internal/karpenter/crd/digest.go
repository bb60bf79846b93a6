package crd

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

var (
	// ErrDigest means that a source's file is not the one that upstream published.
	ErrDigest = errors.New("digest mismatch")
	// ErrUnpinned means that nothing says which files a release newer than this build knows should have.
	ErrUnpinned = errors.New("no digest to check the CRDs against")
)

// Digest returns the value of the crdDigest option that pins these files.
func Digest(files []File) string {
	list := sha256.New()
	for _, f := range files {
		_, _ = fmt.Fprintf(list, "%x  %s\n", sha256.Sum256(f.Data), f.Name) // a hash never fails to write
	}
	return fmt.Sprintf("sha256:%x", list.Sum(nil))
}

func verify(r release.Release, digest string, files []File) error {
	if r.Known() {
		for i, c := range r.CRDs() {
			if got := fmt.Sprintf("%x", sha256.Sum256(files[i].Data)); got != c.Digest {
				return fmt.Errorf("%w: %s has SHA-256 %.12s, and upstream's has %.12s", ErrDigest, c.File, got, c.Digest)
			}
		}
		return nil
	}
	if got := Digest(files); digest != "" && !strings.EqualFold(got, "sha256:"+strings.TrimPrefix(digest, "sha256:")) {
		return fmt.Errorf("%w: they have %s, and crdDigest is %s", ErrDigest, got, digest)
	}
	// A first pull has no digest, and must not pin a proxy's sign-in page.
	for _, f := range files {
		if !bytes.Contains(f.Data, []byte("\n  name: "+f.Name+"\n")) {
			return fmt.Errorf("the file for %s does not hold that CRD", f.Name)
		}
	}
	return nil
}
