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
	delivers = regexp.MustCompile(`kubectl_manifest|kubernetes_manifest|helm_release|argocd_application|eks-blueprints-addon|local_file|` +
		`local-exec`)
	localSource = regexp.MustCompile(`\bsource"?\s*[=:]\s*"(\.[^"]*)"`)
	// gitSource captures the folder of a module in a git repository, which may be this one.
	gitSource  = regexp.MustCompile(`\bsource"?\s*[=:]\s*"(?:git|ssh|https)[^"]*?[^:]//([^"?]+)`)
	exampleDir = regexp.MustCompile(`(?i)(^|/)(examples?|tests?|fixtures?)(/|$)`)
	libraryDir = regexp.MustCompile(`(?i)(^|/)([\w]*[-_])?modules?(/|$)`)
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

// findModules parses only the modules that may call one which matters.
func (r *repository) findModules(matters func(text string) bool) {
	r.modules, r.matters, r.isCalled = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, name := range r.names {
		if eval.IsModuleFile(name) {
			r.modules[path.Dir(name)] = true
		}
	}
	mayCall, mayFetch := map[string][]string{}, map[string][]string{}
	var queue []string
	for _, dir := range slices.Sorted(maps.Keys(r.modules)) {
		text := r.moduleText(dir)
		for _, match := range localSource.FindAllStringSubmatch(text, -1) {
			mayCall[path.Join(dir, match[1])] = append(mayCall[path.Join(dir, match[1])], dir)
		}
		for _, match := range gitSource.FindAllStringSubmatch(text, -1) {
			mayFetch[path.Clean(match[1])] = append(mayFetch[path.Clean(match[1])], dir)
		}
		if matters(text) {
			r.matters[dir], queue = true, append(queue, dir)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, caller := range mayFetch[queue[0]] {
			if !r.matters[caller] {
				r.matters[caller], queue = true, append(queue, caller)
			}
		}
		for _, caller := range mayCall[queue[0]] {
			if !slices.Contains(r.loader.Module(caller).Calls(), queue[0]) {
				continue // the call is in a comment
			}
			isTried := exampleDir.MatchString(caller) && r.hasVariables(queue[0])
			if r.isCalled[queue[0]] = r.isCalled[queue[0]] || !isTried; !r.matters[caller] {
				r.matters[caller], queue = true, append(queue, caller)
			}
		}
	}
}

// hasVariables finds a module that is run with files of its own, and so stays a root module if an example or a test calls it.
func (r *repository) hasVariables(dir string) bool {
	return slices.ContainsFunc(r.names, func(name string) bool {
		return isVariables(name) && r.moduleAbove(name) == dir && !sampleFile.MatchString(stem(name)) &&
			!exampleDir.MatchString(strings.TrimPrefix(name, dir+"/"))
	})
}

// moduleAbove returns the nearest folder with a module that a file lies in, or else the top.
func (r *repository) moduleAbove(name string) string {
	dir := path.Dir(name)
	for !r.modules[dir] && dir != "." {
		dir = path.Dir(dir)
	}
	return dir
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
			if r.isCalled[dir] != takesCalled || takesCalled && (reached[dir] || !r.callsItself(dir)) {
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
			one.environment = env.name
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
