// Package fn is karpenter-render as a KRM function, for kustomize and kpt: it reads one
// ResourceList and writes one, with the findings as its results.
package fn

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A Function holds the administrator's settings. Everything else comes from the ResourceList.
type Function struct {
	// CRDSource is a folder or base URL, and upstream's repository if empty.
	CRDSource string
	// CacheDir is a folder under the user's cache folder if empty.
	CacheDir string
	// Offline forbids the network.
	Offline bool
	// TrustCRDSource takes the CRDs of a release newer than this build from CRDSource, with no digest to check them against.
	TrustCRDSource bool
	// KubeVersion and APIVersions describe the cluster, if it is known.
	KubeVersion string
	APIVersions []string
}

// An Outcome is what a run found.
type Outcome struct {
	// Version is the release that was rendered for, and Findings.Failed says whether that failed.
	Report
	// Shown says that the orchestrator prints the results itself, as kpt does and kustomize does not.
	Shown bool
}

// Run answers one ResourceList. If a finding is an error the items go back unchanged, and the
// process must exit with a failure, which is all that orchestrators look at. Nothing is written until the
// whole answer is ready, since kpt deletes the files of the items that an answer lacks.
func (f Function) Run(ctx context.Context, in io.Reader, out io.Writer) (Outcome, error) {
	outcome, err := f.run(ctx, in, out)
	if err != nil {
		outcome.Error = err.Error()
	}
	return outcome, err
}

func (f Function) run(ctx context.Context, in io.Reader, out io.Writer) (Outcome, error) {
	data, err := io.ReadAll(io.LimitReader(in, manifest.MaxInput+1))
	if err != nil {
		return Outcome{}, fmt.Errorf("reading the ResourceList: %w", err)
	}
	list, findings, err := readResourceList(data)
	if list == nil {
		return Outcome{Report: finding.NewReport("", findings)}, err
	}
	items := list.prepare()
	store := crd.Store{Source: f.CRDSource, CacheDir: f.CacheDir, Offline: f.Offline, Trust: f.TrustCRDSource}
	request := render.Request{
		Objects:     items,
		Defaults:    config.Layer{}.With("kubeVersion", f.KubeVersion),
		Overrides:   list.settings,
		Known:       findings,
		CRDs:        store.Loader(ctx),
		APIVersions: f.APIVersions,
		InPlace:     true,
	}
	request.Known.Add(markOverlays(request)...)
	result, broke := render.Run(request)
	outcome := Outcome{Report: result.Report(), Shown: list.fromKpt()}
	items = list.items
	if broke == nil && !outcome.Findings.Failed() {
		items = separateIdentities(result.Objects)
	}
	answer, err := list.answer(items, outcome.Findings)
	if err == nil {
		_, err = io.WriteString(out, answer)
	}
	return outcome, errors.Join(broke, err)
}
