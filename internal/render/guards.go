package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// guard checks the move itself, whatever the objects say.
func (r *run) guard() {
	r.guardRelease()
	r.guardOptions()
	r.guardRoute()
	r.guardAlpha()
}

func (r *run) flag(code finding.Code, option, message, fix string) {
	r.findings.Add(r.options.Finding(code, option, message, fix))
}

func (r *run) guardRelease() {
	if !r.target.Known() {
		r.flag(finding.NewerRelease, "version",
			fmt.Sprintf("%s is newer than this tool knows, so its behaviour is not known, and it is given the rules of %s.", r.target,
				r.target.Nearest()),
			"Upgrade karpenter-render, or read that release's upgrade notes.")
	}
	for _, defect := range r.target.Defects() {
		if defect.Bad {
			r.flag(finding.BadRelease, "version", fmt.Sprintf("%s has a known bug. %s", r.target, defect.Text), fmt.Sprintf("Pin %s.", defect.Use))
		}
	}
	if supported, err := r.target.SupportsKubernetes(r.options.KubeVersion); err == nil && !supported && r.options.KubeVersion != "" {
		oldest, newest := r.target.Kubernetes()
		r.flag(finding.KubernetesRange, "kubeVersion",
			fmt.Sprintf("Karpenter %s lists Kubernetes %s to %s, and the cluster has %s.",
				r.target, oldest, newest, r.options.KubeVersion),
			"Move to a release whose range has it; karpenter-render releases lists them.")
	}
}

func (r *run) guardOptions() {
	if legacy := r.options.Legacy; legacy != "" && legacy != config.LegacyDrop && r.target.AtLeast(release.AlphaRemoved) {
		r.flag(finding.InvalidOption, "legacy", fmt.Sprintf("legacy: %s needs the alpha API, which %s does not have.", legacy, r.target),
			"Pin 0.32.10 until the alpha nodes are gone, then set legacy: drop.")
	}
	if r.options.SharedKubelet == config.KubeletAnnotate && r.target.AtLeast(release.BetaRemoved) {
		r.flag(finding.InvalidOption, "sharedKubelet",
			fmt.Sprintf("sharedKubelet: annotate needs an annotation that only 1.0 reads, and the target is %s.", r.target),
			"Set sharedKubelet: split, first on 1.0.14.")
	}
	if !r.options.Webhook && r.target.Line() == release.V1API {
		r.flag(finding.InvalidOption, "webhook",
			"1.0 stores v1 and still serves v1beta1, so without the webhook fields are silently lost.", "Unset webhook.")
	}
}

func (r *run) guardRoute() {
	if from := r.options.From; !from.IsZero() {
		if stops := release.Stops(from, r.target); len(stops) > 0 {
			r.flag(finding.StopSkipped, "from",
				fmt.Sprintf("The move from %s to %s must first run %s.", from, r.target, joinReleases(stops)),
				fmt.Sprintf("Pin %s first. karpenter-render plan --from %s --version %s gives the steps.", stops[0], from, r.target))
			return
		}
	}
	served := release.Served{Alpha: r.clusterServes("v1alpha5"), Beta: r.clusterServes("v1beta1"), V1: r.clusterServes("v1")}
	if next, evidence := served.Stop(r.target); !next.IsZero() {
		r.flag(finding.ClusterSkipsStop, "version",
			fmt.Sprintf("The cluster serves %s, so the move to %s skips the required intermediate version %s.", evidence, r.target, next),
			fmt.Sprintf("Pin %s first. If the cluster's list is stale, add %s to the option allow.", next, finding.ClusterSkipsStop))
	} else if r.options.From.IsZero() && served.Beta && r.target.AtLeast(release.BetaRemoved) {
		next := release.LastPatchOf(release.V1API)
		r.flag(finding.ClusterSkipsStop, "from",
			fmt.Sprintf("The cluster serves v1beta1 and v1, so it runs either 1.0 or a late patch of 0.33 to 0.37. "+
				"Before 1.0, it would store the objects for %s as v1beta1 and lose their kubelet settings.", r.target),
			fmt.Sprintf("Set the option from to the version that runs, as in from: %s. If that is before 1.0, pin %s first.", next, next))
	}
}

func (r *run) clusterServes(version string) bool {
	return slices.ContainsFunc(r.APIVersions, func(served string) bool {
		return strings.HasPrefix(served+"/", karpenter.CoreGroup+"/"+version+"/")
	})
}

// guardAlpha stops a render that would prune Provisioners which may still own nodes. They cannot
// simply stay in the output, since a new cluster has no CRD for them.
func (r *run) guardAlpha() {
	if r.target.Before(release.AlphaRemoved) || r.options.Legacy != "" {
		return
	}
	const fix = "If the cluster has no Provisioner, set legacy: drop. Otherwise first drain the alpha nodes on 0.32.10 with " +
		"legacy: drain, until kubectl get machines.karpenter.sh lists none."
	var evidence string
	switch from := r.options.From; {
	case !from.IsZero() && from.Before(release.AlphaRemoved):
		evidence = fmt.Sprintf("it runs %s", from)
	case r.clusterServes("v1alpha5"):
		evidence = "it serves karpenter.sh/v1alpha5"
	case r.isPastAlpha() || r.NotPruned:
		return
	default:
		evidence = "nothing says which Karpenter version it runs"
	}
	for _, o := range r.Objects {
		if karpenter.IsAlpha(o) && !o.Fragment && !karpenter.IsLocal(o) && !r.AsWritten[o] {
			r.findings.Add(o.Finding(finding.AlphaStillLive, "", fmt.Sprintf("The cluster may still hold this %s, since %s. "+
				"It would be removed from the output, and pruning a Provisioner deletes its nodes.", o.Kind(), evidence), fix))
		}
	}
}

// isPastAlpha reports whether from, or else the cluster's API versions, show that no Provisioner has nodes.
func (r *run) isPastAlpha() bool {
	if from := r.options.From; !from.IsZero() {
		return from.AtLeast(release.AlphaRemoved)
	}
	return len(r.APIVersions) > 0 && !r.clusterServes("v1alpha5")
}

// droppedProvisioners names the Provisioners that may be live, and that this render removes.
func (r *run) droppedProvisioners() []string {
	drops := r.target.AtLeast(release.AlphaRemoved) || r.target.AtLeast(release.BetaAPI) && r.options.Legacy == config.LegacyDrop
	if !drops || r.isPastAlpha() {
		return nil
	}
	var names []string
	for _, o := range r.Objects {
		if karpenter.IsAlpha(o) && karpenter.IsNodePool(o) && !o.Fragment && !karpenter.IsLocal(o) && !r.AsWritten[o] {
			names = append(names, o.Name())
		}
	}
	return names
}

func joinReleases(releases []release.Release) string {
	names := make([]string, len(releases))
	for i, r := range releases {
		names[i] = r.String()
	}
	return strings.Join(names, ", then ")
}
