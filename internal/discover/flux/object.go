package flux

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	sourceGroup    = "source.toolkit.fluxcd.io"
	operatorGroup  = "fluxcd.controlplane.io"

	configMap        = "ConfigMap"
	secret           = "Secret"
	gitRepository    = "GitRepository"
	ociRepository    = "OCIRepository"
	bucket           = "Bucket"
	externalArtifact = "ExternalArtifact"
	// bootstrapName is that of the namespace, the source and the Kustomization that flux bootstrap makes.
	bootstrapName = "flux-system"
)

// An object is one that a step has delivered.
type object struct {
	*manifest.Object
	// written is the object before its variables were substituted.
	written *manifest.Object
	by      *step
	// hidden says where the values of its placeholders come from.
	hidden []hidden
}

func (o object) spec() *manifest.Node { return o.Root.Get("spec") }

// A reference names an object in the cluster whose controller looks it up.
type reference struct {
	// cluster is empty for the one that the root is applied to.
	cluster, kind, namespace, name string
}

func (r reference) String() string { return r.kind + " " + r.name }

// refer reads a field such as sourceRef, or an entry of valuesFrom.
func (o object) refer(n *manifest.Node) reference {
	return reference{o.by.target, n.Get("kind").Text(), cmp.Or(n.Get("namespace").Text(), o.Namespace()), n.Get("name").Text()}
}

// reference is how others refer to the object, or to the Secret that its controller makes of it.
func (o object) reference() reference {
	ref := reference{o.by.target, o.Kind(), o.Namespace(), o.Name()}
	if ref.kind == "SealedSecret" || ref.kind == "ExternalSecret" {
		ref.kind, ref.name = secret, cmp.Or(o.Root.At("spec.target.name").Text(), ref.name)
	}
	return ref
}

// references is reference, or for an ArtifactGenerator that of each artifact.
func (o object) references() []reference {
	if o.Kind() != "ArtifactGenerator" {
		return []reference{o.reference()}
	}
	var refs []reference
	for _, artifact := range o.spec().Get("artifacts").Items() {
		refs = append(refs, reference{o.by.target, externalArtifact, o.Namespace(), artifact.Get("name").Text()})
	}
	return refs
}

// isKustomization leaves out a patch of one.
func isKustomization(o *manifest.Object) bool {
	return o.Group() == kustomizeGroup && o.Kind() == "Kustomization" && o.Root.At("spec.sourceRef").Exists()
}

func isRelease(o *manifest.Object) bool {
	return o.Group() == helmGroup && o.Kind() == "HelmRelease" &&
		(o.Root.At("spec.chart.spec.chart").Exists() || o.Root.At("spec.chartRef").Exists())
}

func isInstance(o *manifest.Object) bool {
	return o.Group() == operatorGroup && o.Kind() == "FluxInstance" && o.Root.At("spec.sync").Exists()
}

func isResourceSet(o *manifest.Object) bool {
	return o.Group() == operatorGroup && o.Kind() == "ResourceSet"
}

// synced returns the source and the Kustomization that flux-operator makes for a FluxInstance.
func synced(instance *manifest.Object) (repository, kustomization *manifest.Object) {
	sync := instance.Root.At("spec.sync")
	namespace := cmp.Or(instance.Namespace(), bootstrapName)
	name, kind := cmp.Or(sync.Get("name").Text(), namespace), cmp.Or(sync.Get("kind").Text(), gitRepository)
	made := func(group, kind string, spec map[string]string) *manifest.Object {
		o := manifest.New(manifest.NewMap())
		o.Position = instance.Origin()
		spec["apiVersion"], spec["kind"], spec["metadata.name"], spec["metadata.namespace"] = group+"/v1", kind, name, namespace
		for _, key := range slices.Sorted(maps.Keys(spec)) {
			o.Root.Put(key, manifest.NewString(spec[key]))
		}
		return o
	}
	repository = made(sourceGroup, kind, map[string]string{"spec.url": sync.Get("url").Text(), "spec.ref.name": sync.Get("ref").Text()})
	kustomization = made(kustomizeGroup, "Kustomization", map[string]string{
		"spec.path": sync.Get("path").Text(), "spec.sourceRef.kind": kind, "spec.sourceRef.name": name, "spec.prune": "true",
	})
	// The operator applies these patches to the two, as to the rest of Flux.
	edits, _ := source.ReadFluxEdits(instance.Root.At("spec.kustomize")) // malformed ones are left out
	for _, patch := range edits.Patches {
		patched, err := source.PostRender([]*manifest.Object{repository, kustomization}, source.FluxEdits{Patches: []source.FluxPatch{patch}})
		if err == nil && len(patched) == 2 {
			repository, kustomization = patched[0].ParsedCopy(), patched[1].ParsedCopy()
			repository.Position, kustomization.Position = instance.Origin(), instance.Origin()
		}
	}
	return repository, kustomization
}

// inputsOf returns the objects that can steer Flux, parsed.
func inputsOf(objects []*manifest.Object) []*manifest.Object {
	var inputs []*manifest.Object
	for _, o := range objects {
		if source.IsFluxInput(textOf(o)) {
			if parsed := o.ParsedCopy(); parsed.Root.Is(manifest.Map) {
				inputs = append(inputs, parsed)
			}
		}
	}
	return inputs
}

func textOf(o *manifest.Object) string {
	text, _ := o.YAML() // one that cannot be printed mentions nothing
	return text
}

func nameOf(o *manifest.Object) string {
	return strings.TrimPrefix(o.Namespace()+"/"+o.Name(), "/")
}

// fromTop cleans a path as Flux does, which never leaves the source.
func fromTop(name string) string {
	return cmp.Or(strings.TrimPrefix(path.Clean("/"+name), "/"), ".")
}

func hasVariable(text string) bool { return strings.Contains(text, "${") }

// suggestsKarpenter decides for what cannot be read, or is not read yet.
func suggestsKarpenter(text string) bool {
	return deliver.IsNamedForKarpenter(text) || deliver.ReachOfText(text).Mentions
}
