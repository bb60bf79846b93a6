package tfapps

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// header finds Karpenter's API version in YAML, JSON and HCL, on a line that is no comment.
var header = regexp.MustCompile(`(?m)^[ \t]*(?:[^#/\s].*?)??\bapiVersion\W{1,16}karpenter\.(?:sh|k8s\.aws)/`)

// forCRDs matches the name of something that downloads Karpenter's CRDs, which hold no other object.
var forCRDs = regexp.MustCompile(`(?i)[._/-]crds?([._/ -][^.]*)?$`)

// readManifest reads a kubectl_manifest or a kubernetes_manifest.
func (r *run) readManifest(app *cluster.App, resource *eval.Resource) {
	argument := "manifest"
	if resource.Type == "kubectl_manifest" {
		argument = "yaml_body"
	}
	body := resource.Argument(argument)
	if body.IsNull() {
		return
	}
	app.AsWritten, app.KeepsObjects = true, resource.Argument("apply_only").IsTrue()
	t := app.Terraform
	t.Address, t.Text, t.IgnoresChanges = app.Name, deliver.Digest(r.Show(body.Text())), resource.IgnoresChanges(argument)
	t.ForceNew, t.UpdatesVersion = resource.Argument("force_new").IsTrue(), resource.Argument("upgrade_api_version").IsTrue()
	if body.IsUnknown() {
		isNamed := body.MentionsKarpenter() || deliver.IsNamedForKarpenter(resource.Block+" "+path.Base(resource.At.File))
		if isNamed && !forCRDs.MatchString(resource.Block) || r.repository.builder.Had(app) {
			r.unknown(app, "its "+argument, body)
		}
		return
	}
	objects := r.objectsOf(body)
	if len(objects) == 0 {
		return
	}
	if resource.Type == "kubernetes_manifest" && karpenter.IsAnyProvider(objects[0]) {
		coerce(objects[0].Root)
	}
	// The key may be the whole text.
	if strings.Contains(resource.Key, `\n`) || len(resource.Key) > 200 {
		app.Name = r.Show(fmt.Sprintf("%s[<the text of %s>]", resource.Block, objects[0].Resource()))
	}
	for _, o := range objects[1:] {
		if karpenter.IsAnyProvider(o) {
			message := fmt.Sprintf("%s applies only the first document of its text, so Terraform does not create this %s.", app.Name, o.Kind())
			f := o.Finding(finding.TerraformSkips, "", message, "Give it a resource of its own, or split the text with kubectl_file_documents.")
			f.Resource.Name = r.Show(f.Resource.Name)
			app.Unread.Add(f.As(finding.Warning))
		}
	}
	r.keep(app, body, objects[:1])
}

func (r *run) objectsOf(v *eval.Value) []*manifest.Object {
	if v.IsMap() {
		return []*manifest.Object{v.Object()}
	}
	return r.Documents(v)
}

// keep adds the objects that matter, and reports what is missing from them.
func (r *run) keep(app *cluster.App, body *eval.Value, objects []*manifest.Object) {
	for _, o := range objects {
		r.repository.builder.KeepWorkloads(app, o)
		text, _ := o.YAML() // what cannot be printed is not Karpenter's
		reach := deliver.ReachOfText(text)
		isOurs := karpenter.IsAnyProvider(o) || o.IsBrokenKarpenter()
		switch {
		case !reach.Matters():
		case o.Problem != nil && isOurs && len(r.Gaps(body)) > 0 && o.Problem.Code != finding.LimitExceeded:
			r.unknown(app, "a part of its YAML", body)
		case o.Problem != nil && isOurs:
			app.Objects = append(app.Objects, o)
		case o.Problem != nil:
		case reach.Defines && len(r.GapsIn(o.APIVersion()+o.Kind())) > 0, isOurs && len(o.Repeats) > 0 && len(body.Guesses()) > 0:
			r.unknown(app, "a part of its object", body)
		default:
			if deliver.Keep(app, []*manifest.Object{o}); isOurs {
				r.reportGaps(app, o, body.Guesses())
			}
		}
	}
}

// reportGaps lets a placeholder pass, unless it comes from a fault or stands for most of the object.
func (r *run) reportGaps(app *cluster.App, o *manifest.Object, guesses []*eval.Gap) {
	report := func(at finding.Position, gaps []*eval.Gap, format string, args ...any) {
		f := finding.NotRead.New(fmt.Sprintf(format, args...), setVariables).At(at)
		f.Basis = r.BasisOf(gaps)
		app.Unread.Add(f)
	}
	for keys, n := range o.Root.Walk() {
		gaps, field := r.GapsIn(n.Key+" "+n.Value), strings.Join(keys, ".")
		if cause := eval.Cause(gaps); cause != nil {
			report(n.Position, gaps, "In %s, %s of %s is not checked, because %s.", app.Name, field, o.Resource(), clause(cause.Problem))
		} else if len(gaps) > 0 && slices.Contains([]string{"spec", "spec.template", "spec.template.spec"}, field) {
			report(n.Position, gaps, "In %s, %s of %s is not checked, because it depends on %s, which the repository does not give.",
				app.Name, field, o.Resource(), gaps[0].Reference())
		}
	}
	for _, g := range guesses {
		report(g.At, []*eval.Gap{g}, "In %s, these lines of the template are checked as if they were there once. They depend on %s, "+
			"which the repository does not give.", app.Name, g.Reference())
	}
}

// readLocalFile reads manifests that Terraform writes for another tool to apply. A committed copy is not read again.
func (r *run) readLocalFile(app *cluster.App, resource *eval.Resource) {
	r.gather(app, resource.Argument("content"))
	if name, err := r.Locate(resource.Argument("filename").Text()); err == nil && len(app.Objects) > 0 && !resource.IsOff {
		app.Reads = append(app.Reads, r.repository.path(name))
	}
}

// gather reads Karpenter's objects in a value that no known resource applies.
func (r *run) gather(app *cluster.App, v *eval.Value) {
	// A nodeClassRef has a name beside its apiVersion.
	isObject := strings.HasPrefix(v.Get("apiVersion").Text(), "karpenter.") && v.Get("name") == nil
	if isObject && (v.Get("kind") == nil || v.Get("metadata") == nil) {
		r.notRead(app, v.Get("apiVersion").Place(), "it holds only a part of an object", v)
		return
	}
	if !isObject && !header.MatchString(v.Text()) {
		for _, item := range v.Items() {
			if item.MentionsKarpenter() {
				r.gather(app, item)
			}
		}
		return
	}
	objects := r.objectsOf(v)
	isBroken := func(o *manifest.Object) bool { return o.Problem != nil && startsManifest.MatchString(v.Text()) }
	if !slices.ContainsFunc(objects, karpenter.IsAnyProvider) && !slices.ContainsFunc(objects, isBroken) {
		r.notRead(app, cmp.Or(v.LineOf(header), app.Position), "its objects are inside other text", v)
		return
	}
	r.keep(app, v, slices.DeleteFunc(objects, r.isKnown))
}

var startsManifest = regexp.MustCompile(`^(?:\s*(?:#.*|---)\n)*\s*(?:apiVersion|kind):`)

// isKnown finds an object that another app of the run has.
func (r *run) isKnown(o *manifest.Object) bool {
	isSame := func(other *manifest.Object) bool {
		return other.Position == o.Position && other.Resource() == o.Resource()
	}
	return slices.ContainsFunc(r.apps, func(app *cluster.App) bool { return slices.ContainsFunc(app.Objects, isSame) })
}

var (
	runsKubectl      = regexp.MustCompile(`(?s)local-exec.*\bkubectl\b`)
	headerOrTemplate = regexp.MustCompile(header.String() + `|\btemplatefile\(`)
)

// readUnused reads the objects in a module's files that no known resource applies, as one that runs kubectl does.
func (r *run) readUnused(m *eval.Instance) {
	for _, name := range m.Files {
		text, start := r.repository.text(name), header
		if runsKubectl.MatchString(text) {
			start = headerOrTemplate
		} else if !eval.NamesKarpenter(text) {
			continue
		}
		at, counted := finding.Position{File: r.repository.path(name), Line: 1}, 0
		for _, match := range start.FindAllStringIndex(text, -1) {
			at.Line, counted = at.Line+strings.Count(text[counted:match[0]], "\n"), match[0]
			address, v, off := m.UnusedAt(at)
			if v != nil && !m.IsOff() {
				app := r.newApp(address, at)
				r.gather(app, v)
				r.add(app)
			}
			for _, resource := range off {
				app := r.newApp(address, at)
				if r.gather(app, resource.All()); isKarpenters(app) {
					r.noteSwitch(app, resource, true)
				}
			}
		}
	}
}

// show gives the tokens their names, and records what is behind those in Karpenter's objects.
func (r *run) show(app *cluster.App) {
	hidden := map[string][]*eval.Gap{}
	for i, o := range app.Objects {
		app.Objects[i] = r.showObject(o, hidden)
	}
	for i, o := range app.Workloads {
		app.Workloads[i] = r.showObject(o, hidden)
	}
	app.Terraform.Hidden = map[string]string{}
	for placeholder, gaps := range hidden {
		app.Terraform.Hidden[placeholder] = r.BasisOf(gaps)
	}
	for _, installation := range app.Installations {
		for _, n := range installation.Values.Walk() {
			n.Key, n.Value = r.Show(n.Key), r.Show(n.Value)
		}
	}
	for i, f := range app.Unread {
		app.Unread[i].Message = r.Show(f.Message)
	}
}

func (r *run) showObject(o *manifest.Object, hidden map[string][]*eval.Gap) *manifest.Object {
	var filled []string
	root := o.Root.Clone()
	for _, n := range root.Walk() {
		for _, g := range r.GapsIn(n.Key + " " + n.Value) {
			if filled = append(filled, g.Placeholder()); karpenter.IsAnyProvider(o) {
				hidden[g.Placeholder()] = append(hidden[g.Placeholder()], g)
			}
		}
		n.Key, n.Value = r.Show(n.Key), r.Show(n.Value)
	}
	if len(filled) == 0 {
		return o
	}
	return o.WithFilled(root, filled)
}
