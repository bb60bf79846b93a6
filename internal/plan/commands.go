package plan

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// convertedCRDs are the three that 1.0 serves in two versions.
const convertedCRDs = "nodepools.karpenter.sh nodeclaims.karpenter.sh ec2nodeclasses.karpenter.k8s.aws"

// The commands that are the same for everyone. Those for 1.0 and 1.1 are the ones in docs/upgrade.md.
// Each resource has its API group, since kubectl gives a bare name to the first group that has it, such as Cluster API's.
const (
	showController = "kubectl get deployments --all-namespaces -l app.kubernetes.io/name=karpenter -o wide"
	showService    = "kubectl get services --all-namespaces -l app.kubernetes.io/name=karpenter"
	findService    = "service=$(" + showService + " \\\n  -o jsonpath='{.items[0].metadata.namespace}/{.items[0].metadata.name}')"
	webhookFlags   = ` --webhook-namespace "${service%/*}" --webhook-service "${service#*/}"`
	showAlphaNodes = "kubectl get nodes -l " + provisionerLabel + " -L " + provisionerLabel + ",eks.amazonaws.com/nodegroup"
	showAlphaLeft  = "kubectl get machines.karpenter.sh -o name\nkubectl get nodes -l " + provisionerLabel + " -o name"
	showNodeAges   = "kubectl get nodeclaims.karpenter.sh --sort-by=.metadata.creationTimestamp -L " + nodePoolLabel
	showKubelet    = "kubectl get ec2nodeclasses.karpenter.k8s.aws -o custom-columns=NAME:.metadata.name,KUBELET:.spec.kubelet"

	// Deleting a Provisioner deletes its nodes, so the command does nothing while it has any.
	deleteAlphaObjects = `left=$(kubectl get machines.karpenter.sh,nodes -l ` + provisionerLabel + ` -o name) && test -z "$left" &&
  kubectl delete provisioners.karpenter.sh,awsnodetemplates.karpenter.k8s.aws --all`
	deleteAlphaCRDs = "kubectl delete crd --ignore-not-found " +
		"provisioners.karpenter.sh machines.karpenter.sh awsnodetemplates.karpenter.k8s.aws"
	deleteAlphaWebhook = "kubectl delete mutatingwebhookconfigurations --ignore-not-found defaulting.webhook.karpenter.sh"
	deleteBetaWebhooks = `kubectl delete mutatingwebhookconfigurations --ignore-not-found defaulting.webhook.karpenter.k8s.aws
kubectl delete validatingwebhookconfigurations --ignore-not-found validation.webhook.karpenter.k8s.aws \
  validation.webhook.karpenter.sh validation.webhook.config.karpenter.sh`

	relabelManagers = `for object in $(kubectl get nodepools.karpenter.sh,ec2nodeclasses.karpenter.k8s.aws -o name); do
  kubectl get "$object" -o json --show-managed-fields |
    jq '{metadata: (.metadata | {resourceVersion, managedFields} | .managedFields[]?.apiVersion |= sub("v1beta1$"; "v1"))}' |
    kubectl patch "$object" --type=merge --patch-file=/dev/stdin
done`
	// A NodePool whose class lacks its settings keeps the annotation, which is all that holds them.
	removeKubeletAnnotation = "key=" + karpenter.KubeletAnnotation + `
kubectl get nodepools.karpenter.sh,ec2nodeclasses.karpenter.k8s.aws -o json |
  jq -r --arg key "$key" '.items | (map(select(.kind == "EC2NodeClass") | {(.metadata.name): .spec.kubelet}) | add) as $kubelet |
    .[] | select(.metadata.annotations[$key]) |
    select((.metadata.annotations[$key] | fromjson) == ($kubelet[.spec.template.spec.nodeClassRef.name] // {})) | .metadata.name' |
  xargs -r -I NAME kubectl annotate nodepools.karpenter.sh NAME "$key-"
kubectl get nodepools.karpenter.sh -o json | jq -r --arg key "$key" '.items[] | select(.metadata.annotations[$key]) | .metadata.name'`
	showStoredVersions = "kubectl get crd " + convertedCRDs + " \\\n  -o custom-columns=NAME:.metadata.name,STORED:.status.storedVersions"
	removeConversion   = "for crd in " + convertedCRDs + `; do
  kubectl patch crd "$crd" --type=merge -p '{"spec":{"conversion":null}}'
done`
)

func iamCommand(u upgradeStep) string {
	return "karpenter-render iam --from " + u.from.String() + " --version " + u.to.String() + " \\\n" +
		`  --cluster-name "$CLUSTER_NAME" --region "$AWS_REGION" --account "$AWS_ACCOUNT_ID"`
}

// previewPaths returns what render takes for a cluster. There is nothing if some of its NodePools or
// EC2NodeClasses are in Terraform heredocs or ConfigMaps, which render does not read.
func (m Manifests) previewPaths(c cluster.Cluster) []string {
	if !m.Named {
		return []string{"."}
	}
	var paths []string
	onlyFiles := true
	for _, app := range c.Apps {
		if len(app.Paths) == 0 && slices.ContainsFunc(app.Objects, isPoolOrClass) {
			return nil
		}
		paths = append(paths, app.Paths...)
		onlyFiles = onlyFiles && app.Kind == cluster.Files && len(app.Paths) > 0
	}
	// A folder's name is shorter than those of its files.
	if onlyFiles && len(paths) > 0 && len(m.Clusters) == 1 && !m.holdsOthers {
		paths = slices.Clone(m.Paths)
	}
	for _, o := range c.Inherited {
		covers := func(path string) bool {
			relative, err := filepath.Rel(path, o.File)
			return err == nil && filepath.IsLocal(relative)
		}
		if len(paths) > 0 && config.IsObject(o) && !slices.ContainsFunc(paths, covers) {
			paths = append(paths, o.File)
		}
	}
	return paths
}

// renderCommand previews a commit. It leaves out CRDs whose webhook only the user can locate.
func (p *planner) renderCommand(at release.Release, options map[string]string) string {
	if len(p.pair.paths) == 0 {
		return ""
	}
	words := []string{"karpenter-render", "render"}
	for _, path := range p.pair.paths {
		words = append(words, when(path != source.Stdin && strings.HasPrefix(path, "-"), "./")+path)
	}
	flags := slices.Clone(p.request.SourceFlags)
	for _, row := range config.Table() {
		switch value, set := options[row.Name]; {
		case !set:
		case row.Type == config.Bool:
			flags = append(flags, "--"+row.Flag()+"="+value)
		default:
			flags = append(flags, "--"+row.Flag(), value)
		}
	}
	if p.needsWebhookLocation(at, options) {
		flags = append(flags, "--crds", config.CRDsNever)
	}
	return shellword.Join(append(words, flags...))
}

// crdsCommand prints a release's CRDs, with the webhook where the manifests' options put it.
func (p *planner) crdsCommand(at release.Release) string {
	words := []string{"karpenter-render", "crds", "--version", at.String()}
	switch o := p.options; {
	case !hasConversion(at):
	case !o.Webhook && at.Before(release.V1API):
		words = append(words, "--webhook=false")
	case o.WebhookService == "" || o.WebhookNamespace == "":
		return findService + "\n" + shellword.Join(words) + webhookFlags
	default:
		words = append(words, "--webhook-service", o.WebhookService, "--webhook-namespace", o.WebhookNamespace)
	}
	if port := p.options.WebhookPort; port != 0 && hasConversion(at) {
		words = append(words, "--webhook-port", strconv.Itoa(port))
	}
	return shellword.Join(words)
}

// needsWebhookLocation reports whether a commit's render would refuse to guess where the webhook is.
// The general route has no manifests to tell by.
func (p *planner) needsWebhookLocation(at release.Release, options map[string]string) bool {
	request := p.renderRequest(layerOf(options).With("version", at.String()))
	if !p.request.Manifests.Named {
		request.Defaults = request.Defaults.With("crds", config.CRDsAlways)
	}
	return render.NeedsWebhookLocation(request)
}

// checkCommand looks through the whole repository, since workloads and alerts lie outside Karpenter's folder.
func (p *planner) checkCommand(u upgradeStep) string {
	return shellword.Join(append([]string{"karpenter-render", "check", "--version", u.to.String()}, p.request.Manifests.outsideFlags...))
}
