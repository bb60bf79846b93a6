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

var (
	// delivers finds the modules that are worth parsing. A generic one never mentions Karpenter.
	delivers    = regexp.MustCompile(`kubectl_manifest|kubernetes_manifest|helm_release|argocd_application|eks-blueprints-addon|local_file`)
	localSource = regexp.MustCompile(`\bsource"?\s*[=:]\s*"(\.[^"]*)"`)
	libraryDir  = regexp.MustCompile(`(?i)(^|/)([\w]*[-_])?modules?(/|$)`)
)

func (r *repository) moduleText(dir string) string {
	var text strings.Builder
	for _, name := range r.loader.In(dir) {
		if eval.IsModuleFile(name) {
			text.WriteString(r.text(name) + "\n")
		}
	}
	return text.String()
}

func mentionsKarpenter(text string) bool {
	return strings.Contains(text, "arpenter") || strings.Contains(text, "ARPENTER")
}

// findModules parses only the modules that may call one which matters.
func (r *repository) findModules() {
	r.modules, r.matters, r.isCalled = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, name := range r.names {
		if eval.IsModuleFile(name) {
			r.modules[path.Dir(name)] = true
		}
	}
	mayCall := map[string][]string{}
	var queue []string
	for _, dir := range slices.Sorted(maps.Keys(r.modules)) {
		text := r.moduleText(dir)
		for _, match := range localSource.FindAllStringSubmatch(text, -1) {
			mayCall[path.Join(dir, match[1])] = append(mayCall[path.Join(dir, match[1])], dir)
		}
		if mentionsKarpenter(text) || delivers.MatchString(text) {
			r.matters[dir], queue = true, append(queue, dir)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, caller := range mayCall[queue[0]] {
			if !slices.Contains(r.loader.Module(caller).Calls(), queue[0]) {
				continue // the call is in a comment
			}
			if r.isCalled[queue[0]] = true; !r.matters[caller] {
				r.matters[caller], queue = true, append(queue, caller)
			}
		}
	}
}

// below returns a module, and all that it calls which matter.
func (r *repository) below(root *eval.Module) []*eval.Module {
	modules, seen := []*eval.Module{root}, map[string]bool{root.Dir: true}
	for i := 0; i < len(modules); i++ {
		for _, dir := range modules[i].Calls() {
			if r.matters[dir] && !seen[dir] {
				seen[dir], modules = true, append(modules, r.loader.Module(dir))
			}
		}
	}
	return modules
}

// isWanted reports whether the user's paths hold one of a root module's files, or of the modules below it.
func (r *repository) isWanted(root *eval.Module, others ...string) bool {
	isNamed := func(m *eval.Module) bool { return slices.ContainsFunc(m.Files, r.isNamed) }
	return slices.ContainsFunc(others, r.isNamed) || slices.ContainsFunc(r.below(root), isNamed)
}

// rootDirs returns the modules that nothing calls, and one of each group that only call each other.
func (r *repository) rootDirs() []string {
	var dirs []string
	reached := map[string]bool{}
	for _, takesCalled := range []bool{false, true} {
		for _, dir := range slices.Sorted(maps.Keys(r.matters)) {
			if reached[dir] || r.isCalled[dir] && (!takesCalled || !r.callsItself(dir)) {
				continue
			}
			dirs = append(dirs, dir)
			for _, m := range r.below(r.loader.Module(dir)) {
				reached[m.Dir] = true
			}
		}
	}
	return dirs
}

func (r *repository) callsItself(dir string) bool {
	return slices.ContainsFunc(r.below(r.loader.Module(dir)), func(m *eval.Module) bool { return slices.Contains(m.Calls(), dir) })
}

// roots returns a run for each root module and environment.
func (r *repository) roots() []*run {
	var runs []*run
	dirs := r.rootDirs()
	files := r.variableFiles(dirs)
	for _, dir := range dirs {
		module := r.loader.Module(dir)
		automatic := slices.DeleteFunc(slices.Clone(r.loader.In(dir)), func(name string) bool { return !eval.IsAutomatic(name) })
		for _, env := range environments(dir, files[dir]) {
			if !r.isWanted(module, slices.Concat(automatic, env.files)...) {
				continue
			}
			one := r.newRun(r.loader.NewEvaluator(), dir, eval.Root{Module: module, VarFiles: env.files, Workspace: env.workspace})
			one.destination = cluster.Destination{Name: env.name, Folder: r.path(env.place)}
			if env.name == "" {
				one.destination.Name = path.Base(dir)
			}
			one.isLibrary = !module.IsConfigured && len(automatic)+len(env.files) == 0 && libraryDir.MatchString(dir)
			runs = append(runs, one)
		}
	}
	return runs
}

// A variableFile is one that Terraform loads only when it is told to.
type variableFile struct {
	name string
	keys []string
}

var (
	sampleFile = regexp.MustCompile(`(?i)(^|[._-])(examples?|samples?|template|dist|backend)([._-]|$)`)
	layerFile  = regexp.MustCompile(`(?i)(^|[._-])(common|shared|globals?|defaults?|base|secrets?|versions?|all)([._-]|$)`)
	stageName  = regexp.MustCompile(`(?i)(^|[._-])(dev|prod|prd|stag|stg|test|qa|uat|sandbox|preprod|nonprod|[a-z]{2}-[a-z]+-\d)`)
)

func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".json"), ".tfvars"), ".auto")
}

// variableFiles gives each file to the nearest module above it, or else to the nearest roots that declare most of its variables.
func (r *repository) variableFiles(roots []string) map[string][]variableFile {
	files := map[string][]variableFile{}
	for _, name := range r.names {
		if len(roots) == 0 || !isVariables(name) || eval.IsAutomatic(name) && r.modules[path.Dir(name)] ||
			sampleFile.MatchString(stem(name)) && !slices.Contains(r.named, name) {
			continue
		}
		variables, problem := r.loader.NewEvaluator().ReadVariables(name)
		f := variableFile{name, slices.Sorted(maps.Keys(variables))}
		above := path.Dir(name)
		for !r.modules[above] && above != "." {
			above = path.Dir(above)
		}
		owners := []string{above}
		isOwn := r.modules[above] && (problem != nil || len(f.keys) == 0 && stageName.MatchString(stem(name)) ||
			slices.ContainsFunc(f.keys, r.loader.Module(above).Declares))
		if !isOwn {
			owners = r.declarers(f, roots)
		}
		for _, owner := range owners {
			files[owner] = append(files[owner], f)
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
		isWorkspace := strings.Contains(path.Base(path.Dir(f.name)), "workspace") && stem(f.name) == "default"
		if layerFile.MatchString(stem(f.name)) && !stageName.MatchString(stem(f.name)) && !isWorkspace {
			layers = append(layers, f.name)
		} else {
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
