package tfapps

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

const unitFile = "terragrunt.hcl"

type unit struct {
	*eval.Unit
	evaluator *eval.Evaluator
}

func (r *repository) isUnit(dir string) bool {
	return slices.Contains(r.loader.In(dir), path.Join(dir, unitFile))
}

// units returns a run for each Terragrunt unit, and notes the modules that they call.
func (r *repository) units() []*run {
	units := map[string]unit{}
	var included []string
	for _, name := range r.names {
		switch path.Base(name) {
		case "terragrunt.stack.hcl":
			r.reportStack(name)
		case unitFile:
			e := r.loader.NewEvaluator()
			u := unit{e.Unit(name), e}
			units[path.Dir(name)], included = u, append(included, u.Includes...)
		}
	}
	var runs []*run
	for _, dir := range slices.Sorted(maps.Keys(units)) {
		u, name := units[dir], path.Join(dir, unitFile)
		if slices.Contains(included, name) {
			continue
		}
		isWanted := slices.ContainsFunc(u.evaluator.Reads(), r.isNamed)
		if u.Module != nil {
			r.isCalled[u.Dir], r.isCalled[dir] = true, true
			isWanted = isWanted || r.isWanted(u.Module)
		}
		if !isWanted || u.IsSkipped {
			continue
		}
		one := r.newRun(u.evaluator, dir, u.Root)
		home := r.clusterUnit(dir, units)
		one.unit, one.destination = u.Unit, cluster.Destination{Name: unitName(home), Folder: r.path(home)}
		runs = append(runs, one)
	}
	return runs
}

var (
	clusterFolder = regexp.MustCompile(`(?i)^(\d+[-_])?(aws[-_])?(eks|k8s|kubernetes|(eks[-_]|k8s[-_])?cluster|control[-_]?plane)$`)
	makesCluster  = regexp.MustCompile(`resource\s+"aws_eks_cluster"|terraform-aws-modules/(eks/aws|terraform-aws-eks(\.git)?)(//\.?)?["?]`)
	addOnFolder   = regexp.MustCompile(`(?i)karpenter|node[-_]?pool|add[-_]?ons?$`)
)

// clusterUnit returns the nearest unit that creates a cluster among one and those that it depends on.
// Without such a unit it is the first that has a cluster's name, else its one dependency, else the unit itself.
func (r *repository) clusterUnit(dir string, units map[string]unit) string {
	near := []string{dir}
	for i := 0; i < len(near); i++ {
		for _, other := range units[near[i]].Dependencies {
			if _, isUnit := units[other]; isUnit && !slices.Contains(near, other) {
				near = append(near, other)
			}
		}
	}
	creates := func(dir string) bool {
		u := units[dir]
		return makesCluster.MatchString(u.Source.Text()+`"`) || u.Module != nil && makesCluster.MatchString(r.moduleText(u.Dir))
	}
	isNamed := func(dir string) bool { return clusterFolder.MatchString(path.Base(dir)) }
	for _, matches := range []func(string) bool{creates, isNamed} {
		if i := slices.IndexFunc(near, matches); i >= 0 {
			return near[i]
		}
	}
	if len(near) > 1 && len(units[dir].Dependencies) == 1 && path.Dir(near[1]) == path.Dir(dir) {
		return near[1]
	}
	return dir
}

// unitName is prod for prod/eks, since each environment has a unit of that name.
func unitName(dir string) string {
	if name := path.Base(dir); path.Dir(dir) == "." || !clusterFolder.MatchString(name) && !addOnFolder.MatchString(name) {
		return name
	}
	return path.Base(path.Dir(dir))
}

func (r *repository) reportStack(name string) {
	if text := r.text(name); r.isNamed(name) && deliver.IsNamedForKarpenter(name+text) {
		f := finding.NotRead.New("The units that this stack generates are not read, so their Karpenter objects are not checked.",
			"Run terragrunt stack generate, and give a generated unit's folder as the path.").At(finding.Position{File: r.path(name), Line: 1})
		f.Basis = deliver.Digest(text)
		r.Unread.Add(f)
	}
}

// nameAfterUnits tells apart the apps of one cluster that have the same address, as those of units with one module do.
func nameAfterUnits(runs []*run) {
	type key struct {
		cluster.Destination
		name string
	}
	counts := map[key]int{}
	for _, run := range runs {
		for _, app := range run.apps {
			counts[key{app.Destination, app.Name}]++
		}
	}
	for _, run := range runs {
		for _, app := range run.apps {
			if run.unit != nil && counts[key{app.Destination, app.Name}] > 1 {
				app.Name = path.Base(run.dir) + ":" + app.Name
			}
		}
	}
}
