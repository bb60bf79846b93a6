package argocd

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
)

// versionVariable is the administrator's statement of Argo CD's version, of which a plugin can see only the major.
const versionVariable = "KARPENTER_RENDER_ARGOCD_VERSION"

// A host is what the calling Argo CD does, where its releases differ. The zero value is a release from 3.1 on.
type host struct {
	// before31 has no skip marker, and keeps the suffix of a Kubernetes version.
	before31   bool
	valueFiles valueFileRule
}

// A valueFileRule is a way to read helm.valueFiles.
type valueFileRule int

const (
	// eitherRule stands for an Argo CD 3 whose minor version is not known.
	eitherRule valueFileRule = iota
	// asListed takes a glob for a name, and reads a file as often as it is listed.
	asListed
	// globbed, from 3.4, expands globs and reads each file once.
	globbed
)

func (env Environment) host() (host, error) {
	stated := env(versionVariable)
	if stated == "" {
		// Argo CD 2 names no project.
		if env("ARGOCD_APP_REVISION_SHORT") != "" && env("ARGOCD_APP_PROJECT_NAME") == "" {
			return host{before31: true, valueFiles: asListed}, nil
		}
		return host{}, nil
	}
	v, err := version.ParseGeneric(stated)
	if err != nil {
		return host{}, fmt.Errorf("%s is %q, not a version of Argo CD such as 3.4", versionVariable, stated)
	}
	h := host{before31: v.LessThan(version.MajorMinor(3, 1)), valueFiles: globbed}
	if v.LessThan(version.MajorMinor(3, 4)) {
		h.valueFiles = asListed
	}
	return h, nil
}
