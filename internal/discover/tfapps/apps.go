// Package tfapps finds the apps that Terraform, OpenTofu and Terragrunt deliver: one for each manifest and Helm release.
// It decides which folders are run, and with which variables. Package eval evaluates them.
package tfapps

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// Found is what Terraform's files hold.
type Found struct {
	Apps []*cluster.App
	// Unread holds the findings that belong to no cluster, and Reads all the files that are accounted for.
	Unread finding.List
	Reads  []string
	// Access holds the IAM roles of each root module and environment.
	Access []cluster.Access
	// Blocks are those with something of Karpenter's.
	Blocks []Block

	repositories []*repository
}

// A repository is one tree, and what has been found in it. Its names start at the top of the tree.
type repository struct {
	builder *deliver.Builder
	tree    deliver.Tree
	loader  *eval.Loader
	names   []string
	// working is the working folder, if it lies below the top.
	working string
	// named are the paths that the user gave.
	named []string
	texts map[string]string

	// modules holds each folder with a module, and matters those that may deliver something of Karpenter's, or call one that may.
	modules, matters map[string]bool
	isCalled         map[string]bool
	// settings holds the lines of scripts and pipelines that set each variable.
	settings map[string][]string
	// exports holds what run.exported has found, by folder, environment and output.
	exports map[[3]string]string
	// switches holds the blocks with something of Karpenter's.
	switches map[finding.Position]*switched
	Found
}

// Apps reads the root modules and units that lie in the paths, or that call a module which does. The paths are spelt as File.Path is.
func Apps(ctx context.Context, b *deliver.Builder, paths []string) (Found, error) {
	var found Found
	byTop := map[string]*repository{}
	for _, given := range paths {
		tree := b.Here(path.Join(given, "main.tf"))
		if !slices.ContainsFunc(b.List(tree, given), isTerraform) {
			continue
		}
		if byTop[tree.Top] == nil {
			byTop[tree.Top] = &repository{
				builder: b, tree: tree, texts: map[string]string{}, exports: map[[3]string]string{},
				switches: map[finding.Position]*switched{},
			}
		}
		byTop[tree.Top].named = append(byTop[tree.Top].named, tree.Relative(given))
	}
	for _, top := range slices.Sorted(maps.Keys(byTop)) {
		r := byTop[top]
		if err := r.readAll(ctx); err != nil {
			return Found{}, err
		}
		found.Apps, found.Unread = append(found.Apps, r.Apps...), append(found.Unread, r.Unread...)
		found.Reads, found.Access = append(found.Reads, r.Reads...), append(found.Access, r.Access...)
		found.Blocks, found.repositories = append(found.Blocks, r.Blocks...), append(found.repositories, r)
	}
	return found, nil
}

func isTerraform(name string) bool {
	return eval.IsModuleFile(name) || isVariables(name) || path.Ext(name) == ".hcl"
}

func isVariables(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }

var downloaded = regexp.MustCompile(`(^|/)\.(terraform|terragrunt-cache|terragrunt-stack)/`)

func (r *repository) readAll(ctx context.Context) error {
	if path.Base(r.tree.Top) == ".." {
		r.working = r.tree.Relative(".")
	}
	for _, name := range r.builder.List(r.tree, r.tree.Top) {
		if name = r.tree.Relative(name); !downloaded.MatchString(name) {
			r.names = append(r.names, name)
		}
	}
	for _, given := range r.named { // git may ignore them
		for _, name := range r.builder.List(r.tree, r.path(given)) {
			if name = r.tree.Relative(name); !downloaded.MatchString(strings.TrimPrefix(name, given)) {
				r.names = append(r.names, name)
			}
		}
	}
	slices.Sort(r.names)
	r.names = slices.Compact(r.names)
	r.loader = eval.NewLoader(eval.Files{Names: r.names, Named: r.named, Read: r.read, Path: r.path})
	r.findModules(func(text string) bool {
		return eval.NamesKarpenter(text) || delivers.MatchString(text) || r.isWorkload(text)
	})
	var runs []*run
	queue := r.units() // first, since a module that a unit calls is no root
	for queue = append(queue, r.roots()...); len(queue) > 0; queue = queue[1:] {
		run := queue[0]
		if err := run.read(ctx); err != nil {
			return err
		}
		more, stays := run.inWorkspaces()
		if queue = slices.Insert(queue, 1, more...); stays || run.isPastLimit {
			runs = append(runs, run)
		}
		// Each further root module could take as long.
		if run.isPastLimit || !r.builder.Count(len(run.apps)) {
			break
		}
	}
	nameAfterUnits(runs)
	r.collect(runs)
	return nil
}

// path spells a name as File.Path is, which is the shortest way from the working folder.
func (r *repository) path(name string) string {
	if r.working != "" {
		if short, err := filepath.Rel(r.working, name); err == nil {
			return filepath.ToSlash(short)
		}
	}
	return r.tree.Join(name)
}

func (r *repository) read(name string) (string, error) {
	if text, ok := r.texts[name]; ok {
		return text, nil
	}
	full := r.path(name)
	text, ok := r.tree.Read(full)
	switch {
	case ok:
		r.texts[name] = text
		return text, nil
	case !r.tree.Holds(full):
		return "", errors.New("it is outside the repository")
	case r.tree.Exists(full):
		return "", errors.New("it is not a readable text file")
	}
	return "", fs.ErrNotExist
}

// text is empty for a file that cannot be read, which the walk or the evaluator reports.
func (r *repository) text(name string) string {
	text, _ := r.read(name)
	return text
}

// isNamed reports whether a file lies in one of the user's paths.
func (r *repository) isNamed(name string) bool {
	return slices.ContainsFunc(r.named, func(given string) bool { return given == name || cluster.IsWithin(given, name) })
}

// collect gathers the apps. A module that nothing calls is checked by itself only if no root module has to do with Karpenter,
// since it is no cluster.
func (r *repository) collect(runs []*run) {
	hasCluster := slices.ContainsFunc(runs, func(run *run) bool { return !run.isLibrary && slices.ContainsFunc(run.apps, isKarpenters) })
	for _, run := range runs {
		r.Reads = append(r.Reads, run.reads...)
		if !run.isLibrary || !hasCluster {
			r.Apps = append(r.Apps, run.apps...)
			continue
		}
		for _, app := range run.apps {
			if len(app.Objects)+len(app.Unread) > 0 {
				f := finding.NotRead.New("Nothing in the repository calls the module in "+path.Base(run.dir)+", so "+app.Name+" is not checked.",
					"To check it with its variables' defaults, give its folder as the path.").At(app.Position)
				f.Basis = deliver.Digest(r.moduleText(run.dir), app.Terraform.Text)
				r.Unread.Add(f)
			}
		}
	}
	r.collectSwitches()
	r.Unread = r.Unread.Sorted()
}

var (
	script = regexp.MustCompile(`(?i)(^|/)(\.github/.*\.ya?ml|\.circleci/.*|[^/]*(makefile|justfile|jenkinsfile|taskfile|pipeline|` +
		`gitlab-ci|atlantis|buildspec)[^/]*|[^/]*\.(sh|mk|env|envrc))$`)
	setting = regexp.MustCompile(`(?:TF_VAR_|-var[ =]["']?)([\w-]+).*`)
)

// IsScript reports whether a file is named as a script, a pipeline or a file of environment variables.
func IsScript(name string) bool { return script.MatchString(name) }

// settingsOf returns the lines outside Terraform's files that may set a variable.
func (r *repository) settingsOf(variable string) string {
	if r.settings == nil {
		r.settings = map[string][]string{}
		for _, name := range r.names {
			if !IsScript(name) {
				continue
			}
			for line := range strings.Lines(r.text(name)) {
				for rest := line; setting.MatchString(rest); {
					match := setting.FindStringSubmatchIndex(rest)
					name := rest[match[2]:match[3]]
					r.settings[name] = append(r.settings[name], strings.TrimSpace(line))
					rest = rest[match[3]:]
				}
			}
		}
	}
	// The repository may hold a copy of itself, as the base of the change.
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(r.settings[variable]))), "\n")
}

// WithoutGuesses drops the pins that were found in the text of files whose release is evaluated, such as a default that is overridden.
func (f Found) WithoutGuesses(pins []cluster.Pin) []cluster.Pin {
	isEvaluated := map[string]bool{}
	for _, app := range f.Apps {
		for _, name := range app.Reads {
			isEvaluated[name] = isEvaluated[name] || len(app.Pins) > 0 && isTerraform(name)
		}
	}
	return slices.DeleteFunc(pins, func(pin cluster.Pin) bool { return isEvaluated[pin.File] && pin.Source != "image" })
}
