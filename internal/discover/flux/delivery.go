package flux

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A delivery is all that follows from one root.
type delivery struct {
	*reader
	destination cluster.Destination
	// from is a file of the root, which tells the repository that it is in.
	from    string
	entries []*entry
	steps   []*step
	// objects are those that others can refer to, and declared the steps. The keys of both have no namespace.
	objects  map[reference][]object
	declared map[reference][]*step
	// neighbours gives the objects that may be of some name, though nothing is seen to deliver them.
	neighbours func(name string) []*manifest.Object
	// reached holds the files that a Kustomization reads, whether or not it was built.
	reached map[string]bool
	// broken are the documents of the entries that would steer Flux if they parsed.
	broken []*manifest.Object
	// resourceSets are not evaluated. passedOver are the Kustomizations that are not on this machine, and that nothing ties to Karpenter.
	resourceSets []object
	passedOver   []*step
	// counted is how many of the repository's apps are its own.
	counted int
}

// A step is a Kustomization, a HelmRelease, or an entry of the root.
type step struct {
	// object is the declaration. It is zero for an entry.
	object
	app   *cluster.App
	entry *entry
	// target names the kubeconfig with which its objects are applied, if any.
	target string
	depth  int
	// place is where a Kustomization's files are.
	place place
	// isSought says that it may hold an object that another step waits for.
	isSought, isDone bool
	// mayHold caches whether its files mention a name.
	mayHold map[string]bool
}

// maxDepth ends a Kustomization that delivers itself under ever longer names.
const maxDepth = 32

func (r *reader) newDelivery(destination cluster.Destination, from string) *delivery {
	return &delivery{
		reader: r, destination: destination, from: from,
		objects: map[reference][]object{}, declared: map[reference][]*step{}, reached: map[string]bool{},
	}
}

func anyNamespace(ref reference) reference {
	ref.namespace = ""
	return ref
}

// add takes up an object that has arrived in a cluster.
func (d *delivery) add(o object) {
	switch {
	case isInstance(o.Object):
		repository, kustomization := synced(o.Object)
		d.add(object{repository, repository, o.by, o.hidden})
		d.add(object{kustomization, kustomization, o.by, o.hidden})
	case isKustomization(o.Object):
		d.declare(o, cluster.FluxKustomization)
	case isRelease(o.Object):
		d.declare(o, cluster.HelmRelease)
	case isResourceSet(o.Object):
		if o.by.app != nil {
			d.resourceSets = append(d.resourceSets, o)
		}
	default:
		for _, ref := range o.references() {
			d.objects[anyNamespace(ref)] = append(d.objects[anyNamespace(ref)], o)
		}
	}
}

func (d *delivery) declare(o object, kind cluster.AppKind) {
	key := anyNamespace(o.reference())
	for _, other := range d.declared[key] {
		isSame := other.Namespace() == o.Namespace() || other.Namespace() == "" || o.Namespace() == ""
		if isSame && (o.by.comesFrom(other) || other.spec().Equal(o.spec()) && other.entry == o.by.entry) {
			return
		}
	}
	if o.by.depth >= maxDepth || !d.Count(1) {
		return
	}
	d.counted++
	s := &step{object: o, entry: o.by.entry, target: o.by.target, depth: o.by.depth + 1, mayHold: map[string]bool{}}
	s.app = &cluster.App{Name: nameOf(o.Object), Kind: kind, Position: o.Origin(), Destination: d.destination, AsWritten: true}
	s.app.KeepsObjects = keepsObjects(o, kind)
	if o.by.app != nil {
		s.app.Destination, s.app.Repositories = o.by.app.Destination, slices.Clone(o.by.app.Repositories)
	}
	if o.by.Object != nil {
		parent := []string{o.by.app.Key()}
		s.app.Parents = slices.Concat(parent, o.by.app.Parents)
		if !s.app.KeepsObjects {
			s.app.PrunedBy = slices.Concat(parent, o.by.app.PrunedBy)
		}
	}
	for _, field := range []string{"kubeConfig.secretRef.name", "kubeConfig.configMapRef.name"} {
		if name := o.spec().At(field).Text(); name != "" {
			s.target = path.Join(o.by.target, o.Namespace(), name)
			s.app.Destination = cluster.Destination{Name: name, Folder: path.Join(d.destination.Folder, s.target)}
		}
	}
	d.declared[key] = append(d.declared[key], s)
	d.steps = append(d.steps, s)
}

func (s *step) comesFrom(other *step) bool {
	return s != nil && (s == other || s.by.comesFrom(other))
}

// keepsObjects reports whether taking a declaration out of the repository deletes nothing.
func keepsObjects(o object, kind cluster.AppKind) bool {
	const prune = kustomizeGroup + "/prune"
	parent := o.by.Object
	if parent != nil && isKustomization(parent) && parent.Root.At("spec.prune").Text() == "false" ||
		o.Annotation(prune).Text() == "disabled" || o.Root.Get("metadata", "labels", prune).Text() == "disabled" {
		return true
	}
	switch o.spec().Get("deletionPolicy").Text() {
	case "Orphan":
		return true
	case "Delete", "WaitForTermination":
		return false
	}
	return kind == cluster.FluxKustomization && o.spec().Get("prune").Text() == "false"
}

// delivered looks an object up. One without a namespace gets it from the command that applies it, and so matches any.
func (d *delivery) delivered(ref reference) (object, bool) {
	candidates := d.objects[anyNamespace(ref)]
	i := slices.IndexFunc(candidates, func(o object) bool { return o.Namespace() == ref.namespace })
	if i < 0 {
		i = slices.IndexFunc(candidates, func(o object) bool { return mayBeIn(o.Namespace(), ref.namespace) })
	}
	if i < 0 {
		return object{}, false
	}
	return candidates[i], true
}

func mayBeIn(namespace, wanted string) bool {
	return namespace == wanted || namespace == "" || wanted == "" || hasVariable(namespace+wanted)
}

// find is delivered, or else the neighbour of that name if all such agree.
func (d *delivery) find(ref reference) (object, bool) {
	if o, ok := d.delivered(ref); ok || ref.name == "" || ref.cluster != "" {
		return o, ok
	}
	isNamed := func(o *manifest.Object) bool { return strings.Contains(textOf(o), ref.name) }
	var found object
	for _, o := range inputsOf(manifest.Filter(d.neighbours(ref.name), isNamed)) {
		candidate := object{Object: o, written: o, by: &step{}}
		switch {
		case anyNamespace(candidate.reference()) != anyNamespace(ref) || !mayBeIn(o.Namespace(), ref.namespace):
		case found.Object == nil:
			found = candidate
		case !found.Root.Equal(o.Root):
			return object{}, false
		}
	}
	return found, found.Object != nil
}

// follow runs the steps that matter, each once what it refers to has arrived or never will.
func (d *delivery) follow(ctx context.Context) error {
	for d.Count(0) && ctx.Err() == nil {
		var waiting []*step
		var missing []reference
		hasRun := false
		for i := 0; i < len(d.steps) && d.Count(0); i++ {
			s := d.steps[i]
			if s.isDone || !d.matters(ctx, s) {
				continue
			}
			if lacks := d.lacks(s); len(lacks) > 0 {
				waiting, missing = append(waiting, s), append(missing, lacks...)
				continue
			}
			if err := d.run(ctx, s); err != nil {
				return err
			}
			hasRun = true
		}
		if hasRun || d.seek(missing) {
			continue
		}
		if len(waiting) == 0 {
			break
		}
		for _, s := range d.unblocking(waiting, missing) {
			if err := d.run(ctx, s); err != nil {
				return err
			}
		}
	}
	for _, set := range d.resourceSets {
		d.reportResourceSet(ctx, set)
	}
	d.reportPassedOver()
	return ctx.Err()
}

func (d *delivery) matters(ctx context.Context, s *step) bool {
	if isRelease(s.Object) {
		return d.releaseMatters(s)
	}
	d.locate(ctx, s)
	return s.isSought || d.kustomizationMatters(s)
}

func (d *delivery) run(ctx context.Context, s *step) error {
	s.isDone = true
	if isRelease(s.Object) {
		return d.install(ctx, s)
	}
	d.locate(ctx, s)
	return d.build(ctx, s)
}

// lacks returns what a step refers to, and has not arrived.
func (d *delivery) lacks(s *step) []reference {
	return slices.DeleteFunc(d.references(s), func(ref reference) bool {
		_, ok := d.delivered(ref)
		return ok
	})
}

func (d *delivery) references(s *step) []reference {
	var refs []reference
	for _, field := range []string{"sourceRef", "chart.spec.sourceRef", "chartRef"} {
		if n := s.spec().At(field); n.Exists() {
			refs = append(refs, s.refer(n))
		}
	}
	if chart, ok := d.delivered(s.refer(s.spec().Get("chartRef"))); ok && chart.Kind() == "HelmChart" {
		refs = append(refs, chart.refer(chart.spec().Get("sourceRef")))
	}
	for _, n := range slices.Concat(s.spec().At("postBuild.substituteFrom").Items(), s.spec().Get("valuesFrom").Items()) {
		refs = append(refs, s.refer(n))
	}
	return refs
}

// seek marks the Kustomizations that may deliver something which is missing, and reports whether there is a new one.
func (d *delivery) seek(missing []reference) (isFound bool) {
	missing = distinct(missing)
	for _, s := range d.steps {
		if !s.isDone && !s.isSought && d.mayDeliver(s, missing) {
			s.isSought, isFound = true, true
		}
	}
	return isFound
}

func distinct(refs []reference) []reference {
	seen := map[reference]bool{}
	return slices.DeleteFunc(slices.Clone(refs), func(ref reference) bool {
		was := seen[ref]
		seen[ref] = true
		return was
	})
}

// unblocking chooses what runs without all that it refers to: first a step that may bring what others wait for.
func (d *delivery) unblocking(waiting []*step, missing []reference) []*step {
	missing = distinct(missing)
	for _, s := range waiting {
		if d.mayDeliver(s, missing) {
			return []*step{s}
		}
	}
	for _, s := range waiting {
		if s.place.leads {
			return []*step{s}
		}
	}
	return waiting
}

// apps leaves out the steps that turned out to have nothing to do with Karpenter.
func (d *delivery) apps() []*cluster.App {
	var apps []*cluster.App
	for _, s := range d.steps {
		app := s.app
		if s.isDone && (!app.IsEmpty() || len(app.Reads) > 0 || d.Had(app)) {
			slices.Sort(app.Reads)
			app.Reads = slices.Compact(app.Reads)
			apps = append(apps, app)
		}
	}
	return apps
}
