package tfapps

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

var (
	mayMakeCluster = regexp.MustCompile(`aws_eks_cluster|(cluster|kubernetes|eks|k8s)_version|terraform-aws-modules/(terraform-aws-)?eks`)
	// A remote module makes a cluster if it is named for one. Those for add-ons and nodes take the version too.
	clusterModule = regexp.MustCompile(`(?i)(^|[^a-z])eks([^a-z]|$)`)
	partModule    = regexp.MustCompile(`(?i)add-?_?on|node|worker|fargate|karpenter|irsa|iam|auth|team|user-?_?data|controller|helm`)
)

// ControlPlanes finds the EKS clusters. It evaluates only the arguments that describe them.
func (f Found) ControlPlanes() []cluster.ControlPlane {
	var planes []cluster.ControlPlane
	for _, r := range f.repositories {
		planes = append(planes, r.controlPlanes()...)
	}
	return planes
}

// controlPlanes chooses its own root modules, since most of these have nothing of Karpenter's.
func (r *repository) controlPlanes() []cluster.ControlPlane {
	own := &repository{
		builder: r.builder, tree: r.tree, loader: r.loader, names: r.names, working: r.working, named: r.named, texts: r.texts,
		settings: r.settings, exports: r.exports,
	}
	own.findModules(mayMakeCluster.MatchString)
	var planes []cluster.ControlPlane
	queue := own.units()
	for queue = append(queue, own.roots()...); len(queue) > 0; queue = queue[1:] {
		run := queue[0]
		hasApps := slices.ContainsFunc(r.Apps, func(app *cluster.App) bool { return app.Terraform.Root == run.dir })
		if run.isLibrary && !hasApps {
			continue
		}
		found := run.readControlPlanes()
		more, stays := run.inWorkspaces()
		if queue = slices.Insert(queue, 1, more...); stays {
			planes = append(planes, found...)
		}
		if run.Exceeded() != nil || len(planes) > deliver.MaxApps {
			break // each further root module could take as long
		}
	}
	return planes
}

func (r *run) readControlPlanes() []cluster.ControlPlane {
	if r.root.Module == nil {
		return r.planeOfModule("", eval.ShortSource(r.unit.Source.Text()), r.unit.Source.At, r.unit.Inputs.Get)
	}
	var planes []cluster.ControlPlane
	root, _ := r.Root(r.root) // the reading of the apps reports the problems that concern Karpenter
	root.Walk(func(dir string) bool { return r.repository.matters[dir] }, func(m *eval.Instance) {
		for _, resource := range m.Resources(func(kind string) bool { return kind == "aws_eks_cluster" || kind == "module" }) {
			switch address := r.Show(resource.Address()); {
			case resource.IsOff:
			case resource.Type != "module" && resource.IgnoresChanges("version"):
				planes = append(planes, r.newPlane(address, resource.At, nil, resource.Argument("name"), resource.Argument))
			case resource.Type != "module":
				planes = append(planes, r.newPlane(address, resource.At, resource.Argument("version"), resource.Argument("name"), resource.Argument))
			case resource.Called() == nil:
				planes = append(planes, r.planeOfModule(address, resource.Source(), resource.At, resource.Argument)...)
			}
		}
	})
	return planes
}

// arguments gives those of a resource, a module or a Terragrunt unit.
type arguments = func(name string) *eval.Value

// planeOfModule follows variables.tf of terraform-aws-modules/eks, which renamed its arguments in 21, and of cloudposse/eks-cluster.
func (r *run) planeOfModule(address, source string, at finding.Position, argument arguments) []cluster.ControlPlane {
	name := path.Base(strings.TrimSuffix(source, "/aws"))
	if !clusterModule.MatchString(source) || partModule.MatchString(name) {
		return nil
	}
	for _, switched := range []string{"create", "create_eks", "enabled"} {
		if argument(switched).Text() == "false" {
			return nil
		}
	}
	version := cmp.Or(argument("kubernetes_version"), argument("cluster_version"), argument("eks_version"), argument("k8s_version"),
		argument("eks_cluster_version"))
	isUpstream := strings.TrimSuffix(source, "//.") == "terraform-aws-modules/eks/aws"
	if version == nil && !isUpstream {
		return nil
	}
	clusterName := argument("cluster_name")
	if isUpstream {
		clusterName = cmp.Or(clusterName, argument("name"))
	}
	return []cluster.ControlPlane{r.newPlane(address, at, version, clusterName, argument)}
}

func (r *run) newPlane(address string, at finding.Position, version, name *eval.Value, argument arguments) cluster.ControlPlane {
	plane := cluster.ControlPlane{Position: at, Folder: r.repository.path(r.dir), Destination: r.destination}
	plane.Address = r.root.Workspace + " " + address
	if minor := ami.MinorOf(version.Text()); minor != 0 {
		plane.Version, plane.Position = minor.String(), cmp.Or(version.At, at)
		plane.MayBeOverridden = versionSetting.MatchString(r.Settings())
	}
	compute := cmp.Or(argument("compute_config"), argument("cluster_compute_config"))
	if compute.IsList() && !compute.Empty() {
		compute = compute.Items()[0] // a resource has it as a block
	}
	plane.HasAutoMode = compute.Get("enabled").IsTrue()
	if name.IsKnown() {
		plane.Name = name.Text()
	}
	return plane
}

var versionSetting = regexp.MustCompile(`(?i)version|k8s|kubernetes`)
