package tfapps

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// A variableFile is one that Terraform loads only when it is told to.
type variableFile struct {
	name string
	keys []string
}

var (
	sampleFile = regexp.MustCompile(`(?i)(^|[._-])(examples?|samples?|template|dist)([._-]|$)`)
	layerFile  = regexp.MustCompile(`(?i)(^|[._-])(common|shared|globals?|defaults?|base|secrets?|versions?|all)([._-]|$)`)
	stageName  = regexp.MustCompile(`(?i)(^|[._-])(dev|prod|prd|stag|stg|test|qa|uat|sandbox|preprod|nonprod|[a-z]{2}-[a-z]+-\d)`)
)

func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".json"), ".tfvars"), ".auto")
}

// variableFiles gives each file to the nearest module above it, or else to the nearest roots that declare most of its variables.
func (r *repository) variableFiles(roots []string) map[string][]variableFile {
	files := map[string][]variableFile{}
	var unowned []variableFile
	for _, name := range r.names {
		if len(roots) == 0 || !isVariables(name) || eval.IsAutomatic(name) && r.modules[path.Dir(name)] ||
			sampleFile.MatchString(stem(name)) && !slices.Contains(r.named, name) {
			continue
		}
		variables, problem := r.loader.NewEvaluator().ReadVariables(name)
		f := variableFile{name, slices.Sorted(maps.Keys(variables))}
		if f.configuresBackend() {
			continue
		}
		above := r.moduleAbove(name)
		owners := []string{above}
		isOwn := r.modules[above] && (problem != nil || len(f.keys) == 0 && stageName.MatchString(stem(name)) ||
			slices.ContainsFunc(f.keys, r.loader.Module(above).Declares))
		if !isOwn {
			owners = r.declarers(f, roots)
		}
		for _, owner := range owners {
			files[owner] = append(files[owner], f)
		}
		if len(owners) == 0 && stageName.MatchString(stem(name)) && !slices.Contains(f.keys, "bucket") {
			unowned = append(unowned, f)
		}
	}
	// Terraform only warns of a variable that is not declared. So beside other environments, such a file is one that runs on the defaults.
	for _, f := range unowned {
		above := r.moduleAbove(f.name)
		if slices.ContainsFunc(files[above], func(other variableFile) bool { return path.Dir(other.name) == path.Dir(f.name) }) {
			files[above] = append(files[above], f)
		}
	}
	return files
}

func (r *repository) declarers(f variableFile, roots []string) []string {
	var nearest []string
	longest := -1
	for _, dir := range roots {
		declared := slices.DeleteFunc(slices.Clone(f.keys), func(key string) bool { return !r.loader.Module(dir).Declares(key) })
		shared := 0
		for above := dir; above != "."; above = path.Dir(above) {
			if cluster.IsWithin(above, f.name) {
				shared++
			}
		}
		switch {
		case 2*len(declared) <= len(f.keys) || shared < longest || r.isUnit(path.Dir(f.name)):
		case shared > longest:
			nearest, longest = []string{dir}, shared
		default:
			nearest = append(nearest, dir)
		}
	}
	return nearest
}

// An environment is one set of variables for a root module. It has no name if the module has no other.
type environment struct {
	name, workspace string
	// place is the file or folder that stands for it.
	place string
	files []string
}

// environments takes each file for one, but for layers such as common.tfvars, and for a folder of files that only make sense together.
func environments(root string, files []variableFile) []environment {
	var layers []string
	byDir := map[string][]variableFile{}
	for _, f := range files {
		isShared := isLayer(f, files)
		if isShared {
			layers = append(layers, f.name)
		}
		if !isShared || mayStandAlone(f, files) {
			byDir[path.Dir(f.name)] = append(byDir[path.Dir(f.name)], f)
		}
	}
	var found []environment
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		shared := slices.DeleteFunc(slices.Clone(layers), func(layer string) bool {
			return !cluster.IsWithin(path.Dir(layer), path.Join(dir, "file")) && stageName.MatchString(path.Base(path.Dir(layer)))
		})
		if areParts(dir, byDir[dir]) {
			env := environment{place: dir, files: shared}
			for _, f := range byDir[dir] {
				env.files = append(env.files, f.name)
			}
			if dir != root {
				env.name = path.Base(dir)
			}
			found = append(found, env)
			continue
		}
		for _, f := range byDir[dir] {
			env := environment{name: stem(f.name), place: f.name, files: append(slices.Clip(shared), f.name)}
			if strings.Contains(path.Base(dir), "workspace") {
				env.workspace = env.name
			}
			found = append(found, env)
		}
	}
	if len(found) == 0 {
		return []environment{{place: root, files: layers}}
	}
	return found
}

// areParts reports whether the files of a folder make up one environment, as prod/terraform.tfvars does,
// or prod/eks.tfvars with prod/vpc.tfvars.
func areParts(dir string, files []variableFile) bool {
	seen := map[string]bool{}
	for _, f := range files {
		if stageName.MatchString(stem(f.name)) && !stageName.MatchString(path.Base(dir)) {
			return false
		}
		for _, key := range f.keys {
			if seen[key] {
				return false
			}
			seen[key] = true
		}
	}
	isPlain := slices.Contains([]string{"terraform", "vars", "variables", "values", "inputs", "main", "env"}, stem(files[0].name))
	return len(files) > 1 || isPlain || stageName.MatchString(path.Base(dir))
}

// isLayer tells common.tfvars from shared-services.tfvars, which every other file would override in full.
func isLayer(f variableFile, all []variableFile) bool {
	name := stem(f.name)
	isWorkspace := strings.Contains(path.Base(path.Dir(f.name)), "workspace") && name == eval.DefaultWorkspace
	if !layerFile.MatchString(name) || stageName.MatchString(name) || isWorkspace {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(all), func(other variableFile) bool { return layerFile.MatchString(stem(other.name)) })
	leavesKey := func(other variableFile) bool {
		return slices.ContainsFunc(f.keys, func(key string) bool { return !slices.Contains(other.keys, key) })
	}
	return layerFile.FindString(name) == name || len(others) == 0 || slices.ContainsFunc(others, leavesKey)
}

// mayStandAlone finds a default.tfvars with a value that every environment overrides, as the default workspace's has.
func mayStandAlone(f variableFile, all []variableFile) bool {
	others := slices.DeleteFunc(slices.Clone(all), func(other variableFile) bool { return isLayer(other, all) })
	isOverridden := func(key string) bool {
		return !slices.ContainsFunc(others, func(other variableFile) bool { return !slices.Contains(other.keys, key) })
	}
	return stem(f.name) == eval.DefaultWorkspace && len(others) > 0 && slices.ContainsFunc(f.keys, isOverridden)
}

// configuresBackend finds a file for terraform init -backend-config.
func (f variableFile) configuresBackend() bool {
	return strings.Contains(f.name, "backend") && (slices.Contains(f.keys, "bucket") || slices.Contains(f.keys, "key"))
}

// inWorkspaces returns the runs that a root module needs for the workspaces which its files have turned out to name,
// and whether this run still stands for a cluster. An environment is taken to run in the workspace of its name,
// and one that is named after no stage, such as large.tfvars, in each.
func (r *run) inWorkspaces() (runs []*run, stays bool) {
	names, isUsable := r.Workspaces()
	if r.unit != nil || r.root.Workspace != "" {
		return nil, true
	}
	own := cluster.Nearest(r.environment, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasPrefix(name, r.environment) && !strings.HasPrefix(r.environment, name)
	}), path.Clean)
	isInOne := r.environment != "" && (len(own) > 0 || stageName.MatchString(r.environment))
	if isInOne {
		names, isUsable = own[:min(len(own), 1)], false
	}
	for _, name := range names {
		one := r.repository.newRun(r.repository.loader.NewEvaluator(), r.dir, r.root)
		one.root.Workspace, one.destination, one.environment, one.isLibrary = name, r.destination, r.environment, r.isLibrary
		if !isInOne {
			one.destination.Name = path.Join(r.environment, name)
		}
		runs = append(runs, one)
	}
	return runs, isUsable || len(runs) == 0
}
