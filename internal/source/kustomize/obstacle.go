package kustomize

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A Need is something that a build lacks, and that is no fault of its source.
type Need int

// What a build can lack.
const (
	// NeedsHelmFlag is --enable-helm.
	NeedsHelmFlag Need = iota + 1
	// NeedsLoadRestrictor is --load-restrictor LoadRestrictionsNone.
	NeedsLoadRestrictor
	// NeedsNetwork is a run that is not offline.
	NeedsNetwork
	// NeedsPlugin is a kustomize plugin or function, of which none is ever run.
	NeedsPlugin
	// NeedsHelm is the helm program.
	NeedsHelm
)

// An Obstacle says why a source was not built, though it may be sound.
type Obstacle struct {
	Need Need
	// Cause is a clause that can follow "because".
	Cause string
}

// NoHelm is the obstacle of a chart on a machine without Helm.
func NoHelm() *Obstacle {
	return &Obstacle{NeedsHelm, "it needs Helm 3 or 4 on PATH"}
}

// obstacle says what a failed build lacks. It is nil if a file is missing too, since no flag would then help.
func (v *view) obstacle(failure *Error) *Obstacle {
	top := File(v.FileSystem, v.top)
	if top == "" {
		return nil
	}
	found := failure.Obstacle
	for _, l := range LoadGraph([]string{filepath.ToSlash(top)}, v.readForGraph).layers {
		name := filepath.ToSlash(v.display(filepath.FromSlash(l.path)))
		switch {
		case l.isBroken || len(l.missing) > 0:
			return nil
		case found != nil:
		case v.Offline && len(l.remote) > 0:
			found = &Obstacle{NeedsNetwork, fmt.Sprintf("%s has a remote resource, which is not fetched", name)}
		case !v.Helm && len(l.charts) > 0:
			found = &Obstacle{NeedsHelmFlag, fmt.Sprintf("%s uses a Helm chart, which needs --enable-helm", name)}
		case !v.Unrestricted && l.outside != "":
			found = &Obstacle{NeedsLoadRestrictor, fmt.Sprintf("%s names a file outside its folder", name)}
		}
	}
	return found
}

func (v *view) readForGraph(name string) (string, []byte, bool) {
	path := disk.Real(filepath.FromSlash(name))
	if info, err := os.Stat(path); !v.Exists(path) || err == nil && !info.Mode().IsRegular() {
		return "", nil, false
	}
	data, err := v.read(path)
	return filepath.ToSlash(path), data, err == nil
}
