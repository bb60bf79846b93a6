package tfapps

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// exported digests what decides an output of the nearest other root modules that have one of that name.
// Which state a terraform_remote_state reads is seldom in the files, since a backend is often configured by flags.
func (r *run) exported(output string) string {
	key := [3]string{r.dir, r.environment, output}
	if digest, ok := r.repository.exports[key]; ok {
		return digest
	}
	var digests []string
	fileIn := func(dir string) string { return path.Join(dir, "-") }
	dirs := cluster.Nearest(fileIn(r.dir), r.repository.exporters(output, r.dir), fileIn)
	files := r.repository.variableFiles(dirs)
	for _, dir := range dirs {
		all := environments(dir, files[dir])
		if i := slices.IndexFunc(all, func(env environment) bool { return env.name == r.environment }); i >= 0 {
			all = all[i : i+1]
		}
		for _, env := range all {
			e := r.repository.loader.NewEvaluator()
			// A fault in that root module leaves its output unknown, which has a digest too.
			root, _ := e.Root(eval.Root{Module: r.repository.loader.Module(dir), VarFiles: env.files, Workspace: env.workspace})
			digests = append(digests, e.Basis(root.Output(output)))
		}
	}
	r.repository.exports[key] = deliver.Digest(digests...)
	return r.repository.exports[key]
}

// exporters returns the modules that may be root modules, and have an output.
func (r *repository) exporters(output, except string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.modules)), func(dir string) bool {
		if dir == except || r.isCalled[dir] || !strings.Contains(r.moduleText(dir), `"`+output+`"`) {
			return true
		}
		m := r.loader.Module(dir)
		return !slices.Contains(m.Outputs(), output) || !m.IsConfigured && libraryDir.MatchString(dir)
	})
}
