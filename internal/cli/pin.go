package cli

import (
	"errors"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// pinned resolves the release of a command that reads no manifests, and so has only its flags to go by.
func (a *app) pinned(flags config.Layer) (release.Release, config.Options, error) {
	options, err := resolveFlags(flags)
	if err != nil {
		return release.Release{}, options, err
	}
	if options.Version == "" {
		return release.Release{}, options, errors.New("name a release with --version; `karpenter-render releases` lists them")
	}
	r, err := release.Resolve(options.Version)
	if err == nil && !release.IsExact(options.Version) {
		fmt.Fprintf(a.Err, "Taking %s, the newest known release that matches %s.\n", r, options.Version)
	}
	return r, options, err
}

// resolveFlags treats flags that do not go together as bad usage.
func resolveFlags(flags config.Layer) (config.Options, error) {
	options, findings := config.Resolve(flags)
	if findings.Failed() {
		return options, errors.New(findings.String())
	}
	return options, nil
}
