package tfapps

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// A run is one root module with one set of variables, as one terraform apply has them.
type run struct {
	repository *repository
	*eval.Evaluator
	// dir is the folder that Terraform or Terragrunt is run in.
	dir         string
	root        eval.Root
	unit        *eval.Unit
	destination cluster.Destination
	// environment is the name of its variables, if the root module has such files.
	environment string
	// isLibrary marks a module that is meant to be called, and that nothing calls.
	isLibrary bool

	apps []*cluster.App
	// providers holds the provider's alias of each app.
	providers   map[*cluster.App]string
	moves       []cluster.Move
	reads       []string
	isPastLimit bool
}

func (r *repository) newRun(e *eval.Evaluator, dir string, root eval.Root) *run {
	one := &run{repository: r, Evaluator: e, dir: dir, root: root, providers: map[*cluster.App]string{}}
	e.Mentions, e.Exported = r.settingsOf, one.exported
	return one
}

func (r *run) newApp(name string, at finding.Position) *cluster.App {
	return &cluster.App{
		Name: r.Show(name), Kind: cluster.Terraform, Position: at, Destination: r.destination,
		Terraform: &cluster.TerraformResource{Root: r.dir, Folder: r.repository.path(r.dir), IsLibrary: r.isLibrary},
	}
}

// isKarpenters is false for an app that only has workloads, or Applications that may lead anywhere.
func isKarpenters(app *cluster.App) bool {
	return len(app.Unread)+len(app.Installations) > 0 || slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider)
}

func (r *run) read(ctx context.Context) error {
	var problems []eval.Problem
	if r.unit != nil {
		problems = r.unit.Problems
	}
	if r.root.Module == nil {
		app := r.newApp(path.Base(r.dir), r.unit.Source.At)
		r.readRemote(app, r.unit.Source.Text(), r.unit.Inputs)
		r.add(app)
		r.finish(problems)
		r.readUnitAccess()
		return nil
	}
	root, more := r.Root(r.root)
	problems = slices.Concat(problems, more)
	var instances []*eval.Instance
	root.Walk(func(dir string) bool { return r.repository.matters[dir] }, func(m *eval.Instance) { instances = append(instances, m) })
	for _, m := range instances {
		problems = append(problems, m.Problems...)
		for _, move := range m.Refactorings() {
			r.moves = append(r.moves, cluster.Move{From: r.Show(move.From), To: r.Show(move.To)})
		}
		for _, resource := range m.Resources(func(kind string) bool { return isRead(kind) || r.repository.isWorkload(kind) }) {
			if err := r.readResource(ctx, resource); err != nil {
				return err
			}
		}
	}
	for _, m := range instances {
		r.readUnused(m)
	}
	r.finish(problems)
	r.readAccess(root)
	return nil
}

func isRead(kind string) bool {
	return slices.Contains([]string{
		"kubectl_manifest", "kubernetes_manifest", "helm_release", "module", "argocd_application", "argocd_application_set", "local_file",
	}, kind)
}

func (r *run) readResource(ctx context.Context, resource *eval.Resource) error {
	if r.Exceeded() != nil {
		return nil
	}
	app := r.newApp(resource.Address(), resource.At)
	switch resource.Type {
	case "kubectl_manifest", "kubernetes_manifest":
		r.readManifest(app, resource)
	case "helm_release":
		if err := r.readRelease(ctx, app, resource, resource.Argument); err != nil {
			return err
		}
	case "module":
		return r.readModule(ctx, resource)
	case "local_file":
		r.readLocalFile(app, resource)
	case "argocd_application", "argocd_application_set":
		if all := resource.All(); all.MentionsKarpenter() {
			r.notRead(app, app.Position, "Argo CD builds what it declares", all)
		}
	default:
		r.readWorkload(app, resource)
	}
	r.addInstance(app, resource)
	return nil
}

// addInstance keeps an app of a resource that exists, or may exist.
func (r *run) addInstance(app *cluster.App, resource *eval.Resource) {
	isOurs := isKarpenters(app)
	isOff := resource.IsOff && !r.isLibrary
	if isOurs {
		r.noteSwitch(app, resource, isOff)
	}
	if isOff {
		r.reads = append(r.reads, app.Reads...)
		return
	}
	if undecided := resource.Undecided; undecided != nil && isOurs {
		message := app.Name + " is checked once, because its count or for_each is not known: " + r.why(undecided) + "."
		f := finding.NotRead.New(message, setVariables).At(resource.At)
		f.Basis = r.Basis(undecided)
		app.Unread.Add(f)
	}
	if triggers := resource.Triggers(); triggers != nil && isOurs {
		app.Terraform.Unread += r.Basis(triggers)
	}
	app.Terraform.IsUndecided, r.providers[app] = resource.Undecided != nil, resource.Provider()
	r.add(app)
}

func (r *run) add(app *cluster.App) {
	if r.reads = append(r.reads, app.Reads...); !app.IsEmpty() {
		r.apps = append(r.apps, app)
	}
}

const setVariables = "If it depends on a variable, give that a value in a .tfvars file. Or: " + deliver.Supply

// why says what keeps a value from being known, as a clause.
func (r *run) why(v *eval.Value) string {
	gaps := r.Gaps(v)
	if cause := eval.Cause(gaps); cause != nil {
		return clause(cause.Problem)
	}
	if len(gaps) == 0 {
		return "its value is of the wrong type"
	}
	return "it depends on " + gaps[0].Reference() + ", which the repository does not give"
}

// clause lets a sentence follow a colon or "because".
func clause(sentence string) string {
	return strings.ToLower(sentence[:1]) + strings.TrimSuffix(sentence[1:], ".")
}

func (r *run) notRead(app *cluster.App, at finding.Position, cause string, basis ...*eval.Value) {
	deliver.NotRead(app, at, cause, deliver.Supply, r.Basis(basis...))
}

// unknown reports a value that has to be known. The finding is where it could not be evaluated, if that is the cause.
func (r *run) unknown(app *cluster.App, what string, v *eval.Value) {
	at := v.Place()
	if cause := eval.Cause(r.Gaps(v)); cause != nil && cause.At.File != "" {
		at = cause.At
	} else if at.File == "" {
		at = app.Position
	}
	deliver.NotRead(app, at, what+" is not known: "+r.why(v), setVariables, r.Basis(v))
}

// finish adds what concerns the whole root module, and puts placeholders in the place of the tokens.
func (r *run) finish(problems []eval.Problem) {
	mentions := len(r.apps) > 0
	for _, name := range r.Reads() {
		r.reads, mentions = append(r.reads, r.repository.path(name)), mentions || eval.NamesKarpenter(r.repository.text(name))
	}
	whole := r.newApp(path.Base(r.dir), finding.Position{File: r.firstFile()})
	for _, problem := range problems {
		text := r.repository.text(r.repository.tree.Relative(problem.At.File))
		if len(r.apps) > 0 || eval.NamesKarpenter(text) {
			deliver.NotRead(whole, problem.At, clause(problem.Text), "Fix it; terraform validate says more.", deliver.Digest(text))
		}
	}
	r.narrow()
	for _, app := range r.apps {
		r.show(app)
	}
	if past := r.Exceeded(); past != nil && mentions {
		r.apps, r.isPastLimit, whole.Unread = nil, true, finding.List{*past}
	}
	// A removed block matters most once its resource is gone.
	removes := slices.ContainsFunc(r.moves, func(move cluster.Move) bool { return move.To == "" })
	if !whole.IsEmpty() || len(r.apps) == 0 && removes && mentions {
		r.apps = append(r.apps, whole)
	}
	slices.Sort(r.reads)
	r.reads = slices.Clip(slices.Compact(r.reads))
	settings := deliver.Digest(r.Settings())
	for _, app := range r.apps {
		app.Reads, app.Terraform.Moves, app.Terraform.Settings = r.reads, r.moves, settings
		for _, f := range slices.Concat(whole.Unread, app.Unread) {
			app.Terraform.Unread += f.Basis
		}
	}
	r.splitByProvider()
}

func (r *run) firstFile() string {
	if r.unit != nil {
		return r.repository.path(path.Join(r.dir, unitFile))
	}
	return r.repository.path(r.root.Files[0])
}

// narrow leaves out the objects of the other files, where the user has named single files of a root module.
func (r *run) narrow() {
	isNamed := func(file string) bool { return r.repository.isNamed(r.repository.tree.Relative(file)) }
	holdsNamed := func(app *cluster.App) bool {
		return isNamed(app.File) || slices.ContainsFunc(app.Objects, func(o *manifest.Object) bool { return isNamed(o.File) })
	}
	isSingle := func(app *cluster.App) bool {
		return len(app.Objects) > 0 && slices.Contains(r.repository.named, r.repository.tree.Relative(app.File))
	}
	if slices.ContainsFunc(r.apps, isSingle) {
		r.apps = slices.DeleteFunc(r.apps, func(app *cluster.App) bool { return len(app.Objects) > 0 && !holdsNamed(app) })
	}
}

// splitByProvider makes a cluster of each provider's alias, if two of them get the same object or both get the controller.
func (r *run) splitByProvider() {
	owners, isShared := map[string]string{}, false
	for _, app := range r.apps {
		var names []string
		for _, o := range manifest.Filter(app.Objects, karpenter.IsAnyProvider) {
			names = append(names, o.Resource().String())
		}
		if len(app.Installations) > 0 {
			names = append(names, "controller")
		}
		for _, name := range names {
			owner, isOwned := owners[name]
			isShared, owners[name] = isShared || isOwned && owner != r.providers[app], r.providers[app]
		}
	}
	for _, app := range r.apps {
		if alias := r.Show(r.providers[app]); isShared && alias != "" {
			app.Destination.Name += "/" + alias
		}
	}
}
