package discover

import (
	"cmp"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// splitDeclarations sets apart the files that declare EKS clusters from those that declare apps. One may do both.
func splitDeclarations(files []source.File) (apps, planes []source.File) {
	for _, f := range files {
		text := []byte(f.Text())
		isPlane := source.DeclaresControlPlane(text)
		if isPlane {
			planes = append(planes, f)
		}
		if !isPlane || source.DeclaresApps(text) || source.IsHelmfile(f.Path) {
			apps = append(apps, f)
		}
	}
	return apps, planes
}

// controlPlanesIn reads the clusters of eksctl, ACK, Crossplane and CloudFormation.
func controlPlanesIn(w *source.Workspace, files []source.File) []cluster.ControlPlane {
	var planes []cluster.ControlPlane
	var budget manifest.Budget
	for _, f := range files {
		// A chart's template is no cluster until it has values.
		if chart, _ := chartOf(f.Path); chart != "" || budget.AdmitAll(f.Path, f.Text()) != nil {
			continue
		}
		for _, o := range manifest.ParseAll(f.Path, f.Data).Objects {
			plane, isPlane := planeOf(o)
			if !isPlane {
				planes = append(planes, stackPlanes(o.Root)...)
				continue
			}
			plane.MayBeOverridden = w.Kustomized(f.Path)
			planes = append(planes, plane)
		}
	}
	return planes
}

func planeOf(o *manifest.Object) (plane cluster.ControlPlane, ok bool) {
	spec, metadata := o.Root.Get("spec"), o.Root.Get("metadata")
	isCrossplane := slices.Contains([]string{"eks.aws.upbound.io", "eks.aws.m.upbound.io", "eks.aws.crossplane.io"}, o.Group())
	switch {
	// A file with no version is for commands such as eksctl create nodegroup.
	case o.Group() == "eksctl.io" && o.Kind() == "ClusterConfig" && metadata.Get("version").Exists():
		return newPlane(o.Root, metadata.Get("version"), metadata.Get("name"), o.Root.Get("autoModeConfig", "enabled")), true
	case o.Group() == "eks.services.k8s.aws" && o.Kind() == "Cluster":
		return newPlane(o.Root, spec.Get("version"), spec.Get("name"), spec.Get("computeConfig", "enabled")), true
	case isCrossplane && o.Kind() == "Cluster":
		name := cmp.Or(o.Annotation("crossplane.io/external-name"), metadata.Get("name"))
		return newPlane(o.Root, spec.At("forProvider.version"), name, spec.At("forProvider.computeConfig.enabled")), true
	}
	return plane, false
}

// stackPlanes reads a CloudFormation template. A parameter stands for its default.
func stackPlanes(template *manifest.Node) []cluster.ControlPlane {
	var planes []cluster.ControlPlane
	for _, resource := range template.Get("Resources").Entries() {
		if resource.Get("Type").Text() != "AWS::EKS::Cluster" {
			continue
		}
		version := resource.Get("Properties", "Version")
		parameter := template.Get("Parameters", cmp.Or(version.Get("Ref").Text(), version.Text()))
		plane := newPlane(resource, cmp.Or(parameter.Get("Default"), version), nil, resource.At("Properties.ComputeConfig.Enabled"))
		plane.Address, plane.MayBeOverridden = resource.Key, parameter != nil
		planes = append(planes, plane)
	}
	return planes
}

func newPlane(object, version, name, autoMode *manifest.Node) cluster.ControlPlane {
	plane := cluster.ControlPlane{Position: object.Position, Folder: path.Dir(object.File), Address: name.Text()}
	plane.HasAutoMode = autoMode.Text() == "true"
	if minor := ami.MinorOf(version.Text()); minor != 0 {
		plane.Version, plane.Position = minor.String(), version.Position
	}
	if !(manifest.Placeholders{}).Hides(name.Text()) {
		plane.Name = name.Text()
	}
	return plane
}
