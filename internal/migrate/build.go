package migrate

import (
	"context"
	"path/filepath"

	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

func (j *job) build(l *overlay.Layer, changed map[string][]byte) overlay.Build {
	// A build of a kustomization cannot be interrupted.
	ctx := context.Background()
	flags := kustomize.Options{Unrestricted: j.migrator.Unrestricted, Helm: j.migrator.Helm, Offline: j.migrator.Offline}
	w := source.Open(ctx, nil, source.Options{Build: flags})
	built, err := w.With(changed).Build(ctx, source.Spec{Path: filepath.FromSlash(l.Dir), Kustomize: &source.Kustomize{}})
	if err == nil && built.Findings.Failed() {
		err = &kustomize.Error{Finding: built.Findings[0], Obstacle: built.Obstacle}
	}
	return overlay.Build{Objects: built.Objects, Err: err}
}
