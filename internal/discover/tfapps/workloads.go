package tfapps

import (
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// workloadType matches the resources of the Kubernetes provider whose pods can need a new node.
var workloadType = regexp.MustCompile(`\bkubernetes_(deployment|stateful_set|job|cron_job|pod)(_v1)?\b`)

// isWorkload is false unless the search is for workloads, so that their files are no input of Karpenter's apps.
func (r *repository) isWorkload(text string) bool {
	return r.builder.SeeksWorkloads() && workloadType.MatchString(text)
}

// readWorkload turns a resource such as kubernetes_deployment into the object that the provider sends.
func (r *run) readWorkload(app *cluster.App, resource *eval.Resource) {
	name := workloadType.FindStringSubmatch(resource.Type)[1]
	apiVersion := "apps/v1"
	if name == "pod" {
		apiVersion = "v1"
	} else if strings.HasSuffix(name, "job") {
		apiVersion = "batch/v1"
	}
	root := manifest.NewMap(manifest.NewString(apiVersion).Named("apiVersion"), manifest.NewString(camelCase("_"+name)).Named("kind"))
	for _, block := range []string{"metadata", "spec"} {
		if value := resource.Argument(block); value != nil {
			root.Set(block, asField(value.Node().Named(block)))
		}
	}
	o := manifest.New(root)
	o.Position, root.Position = resource.At, resource.At
	r.repository.builder.KeepWorkloads(app, o)
}

// asField gives an argument or a list of blocks the name and shape of its field. The keys in an argument are the user's own.
func asField(n *manifest.Node) *manifest.Node {
	for _, block := range n.Items() {
		for i, member := range block.Entries() {
			block.Children[i] = asField(member)
		}
	}
	switch name := camelCase(n.Key); {
	case name == "container", name == "toleration", name == "nodeSelectorTerm":
		return n.Named(name + "s")
	case name == "matchExpressions", name == "matchFields", name == "values", len(n.Items()) != 1:
		return n.Named(name)
	default:
		return n.Items()[0].Named(name)
	}
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
