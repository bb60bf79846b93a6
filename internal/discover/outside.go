package discover

import (
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Outside is what the user supplies from outside the repository. Both sides of a change get the same.
type Outside struct {
	// Repos and ClusterSecrets are as in Options.
	Repos          map[string]string
	ClusterSecrets []*manifest.Object
	// SecretsFile is where ClusterSecrets come from. It is no part of the repository, even if it lies there.
	SecretsFile string
	// Arguments are the flags that gave all this, which suggested commands repeat.
	Arguments []string
}

// Options returns the options of a search with some flags, and a base if there is one.
func (o Outside) Options(flags config.Layer, base string) Options {
	return Options{Flags: flags, Repos: o.Repos, ClusterSecrets: o.ClusterSecrets, Base: base}
}
