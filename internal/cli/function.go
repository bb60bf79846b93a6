package cli

import (
	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/fn"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// runFunction is the command with no arguments, which is all that older kustomize can run.
func (a *app) runFunction(cmd *cobra.Command, _ []string) error {
	if a.isTyped() {
		return cmd.Help()
	}
	go render.WarmUp()
	store := a.admin.store
	function := fn.Function{
		CRDSource: store.Source, CacheDir: store.CacheDir, Offline: store.Offline, TrustCRDSource: store.Trust,
		KubeVersion: clusterVersion(), APIVersions: clusterAPIVersions(),
	}
	outcome, err := function.Run(cmd.Context(), a.In, a.Out)
	if !outcome.Shown {
		a.show(outcome.Findings)
	}
	if err != nil {
		a.admin.found = outcome.Report
		return err
	}
	return a.report(outcome.Report)
}
