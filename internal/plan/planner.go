package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A planner is the plan of one cluster in progress.
type planner struct {
	request Request
	pair    clusterPair
	// base is nil without --base.
	base *Base
	// objects are the cluster's manifests as they are to be, and written the NodePools and EC2NodeClasses among them.
	objects []*manifest.Object
	written objectSet
	layers  cluster.Layers

	options  config.Options
	from, to release.Release
	// isAssumed says that to only stands in for a release that is not known, and onAutoMode that this is because AWS runs the controller.
	isAssumed, onAutoMode bool
	kubernetes            kubernetesMove
	// own is the version and options that the cluster has without any flag.
	own  cluster.Settings
	live export
	// unseen says why a change to any NodePool may not show.
	unseen string
	// mayLackNodePools says that a part of the cluster was not read, whether or not the change touches it.
	mayLackNodePools bool
	// accepted are the codes that the route's commits allow.
	accepted []finding.Code
	// unlaunchable names the NodePools that will get no new node.
	unlaunchable func() []string
	// findings have had no policy applied to them.
	findings finding.List
}

func newPlanner(request Request, pair clusterPair) *planner {
	objects, mayLackNodePools := pair.head.Objects(), pair.head.MayLackNodePools()
	pair.head.Unread = slices.Concat(pair.head.Unread, request.Manifests.unread)
	if base := request.Manifests.Base; base != nil {
		pair.base.Unread = slices.Concat(pair.base.Unread, base.unread)
	}
	return &planner{
		request: request, pair: pair, base: request.Manifests.Base, layers: request.Layers,
		objects: objects, written: objectSetOf(objects), mayLackNodePools: mayLackNodePools,
	}
}

func (p *planner) plan() (Cluster, error) {
	planned := Cluster{
		Name: p.pair.name, Route: []Stop{}, Pools: []Pool{}, Nodes: []Node{},
		Failed: true, Note: "Fix the errors below to see which nodes are affected.",
	}
	err := p.resolve()
	planned.From, planned.Version, planned.Assumed = p.from, p.to, p.isAssumed && !p.onAutoMode
	planned.FromKubeVersion, planned.KubeVersion = p.kubernetes.texts()
	failed := p.to.IsZero() || p.from.IsZero() || slices.ContainsFunc(p.findings, p.refuses)
	p.keepChanged()
	p.checkRepositories()
	p.excuseOldUnread()
	p.checkDigests()
	p.findings.Add(p.pair.head.Unread...)
	if err != nil || failed {
		return planned, err
	}
	err = p.fill(&planned)
	return planned, err
}

// resolve reads the options, the two releases and the export.
func (p *planner) resolve() error {
	defaults := cluster.Layers{Defaults: p.layers.Defaults}
	p.own = p.pair.head.Settings(defaults)
	running := p.pair.base.Settings(defaults).Release
	// A change that removes everything removes the version too.
	if !running.IsZero() && len(p.objects) == 0 && p.own.Release.IsZero() {
		p.layers.Overrides = slices.Concat(config.Layer{}.With("version", running.String()), p.layers.Overrides)
	}
	target := p.pair.head.Settings(p.layers)
	if p.onAutoMode = target.Release.IsZero() && p.isAutoMode(); p.onAutoMode {
		running = builtInRelease()
	}
	assumed := p.assumedVersion()
	if p.isAssumed = p.onAutoMode || target.Release.IsZero() && !assumed.IsZero(); p.isAssumed {
		if slices.ContainsFunc(p.objects, karpenter.UsesAWS) {
			p.findings.Add(p.pair.head.UnknownVersion().As(finding.Warning))
		}
		p.layers.Overrides = p.layers.Overrides.With("version", cmp.Or(running, assumed).String())
		target = p.pair.head.Settings(p.layers)
	}
	p.findings.Add(slices.DeleteFunc(slices.Clone(p.pair.head.Notes), func(f finding.Finding) bool { return f.Code == finding.NoVersion })...)
	p.options, p.to = target.Options, target.Release
	if p.to.IsZero() || slices.ContainsFunc(target.Findings, isBadOption) {
		p.addSettingsFindings(target)
		return nil
	}
	p.from = p.startRelease(running)
	if p.from.IsZero() {
		return ErrNoStart
	}
	p.addSettingsFindings(target)
	p.findings.Add(guardRelease(target)...)
	p.checkKnownStart()
	if p.request.Live != nil {
		var findings finding.List
		p.live, findings = readExport(p.request.Live)
		p.findings.Add(findings...)
	}
	p.resolveKubernetes()
	if !p.pair.head.Destination.IsZero() {
		p.findings.Add(cluster.Disagreement(p.pair.head.Pins)...)
	}
	p.checkOneCluster()
	p.checkConflicts()
	return nil
}

func isBadOption(f finding.Finding) bool {
	return f.Code == finding.UnknownOption || f.Code == finding.ConflictingSetup || f.Code == finding.InvalidOption
}

func (p *planner) addSettingsFindings(target cluster.Settings) {
	for _, f := range target.Findings {
		switch {
		case f.Code == finding.ControllerMismatch && p.from != p.to && p.to != p.own.Release:
			// The route moves the controller too.
		case f.Code == finding.NoVersion && (p.pair.head.Unread.Failed() || len(p.objects) == 0 && len(p.pair.head.Unread) > 0):
			// The version may be in what could not be built.
		default:
			p.findings.Add(f)
		}
	}
}

// guardRelease checks the target by itself. The options that describe a move are checked for each commit of the route.
func guardRelease(target cluster.Settings) finding.List {
	options := &target.Options
	options.From, options.Legacy, options.SharedKubelet, options.KubeVersion, options.Webhook = release.Release{}, "", "", "", true
	return render.Guard(render.Request{}, target)
}

// startRelease takes the flag, else the base's version, else the cluster's own if --version moves
// away from it, else the from option in the manifests, which often outlives the move that it guarded.
func (p *planner) startRelease(running release.Release) release.Release {
	flags, _ := config.Resolve(p.layers.Overrides) // the target's settings report what is wrong with them
	switch from := cmp.Or(flags.From, running); {
	case p.pair.added || p.pair.removed || p.onAutoMode:
		return p.to
	case !from.IsZero():
		return from
	case !p.own.Release.IsZero() && p.own.Release != p.to:
		return p.own.Release
	case p.base != nil:
		return cmp.Or(p.options.From, p.to)
	case flags.Version != "" || flags.KubeVersion != "" && cmp.Or(p.request.FromKubeVersion, kubernetesOf(p.pair.head)) != "":
		return cmp.Or(p.options.From, p.own.Release)
	}
	return p.options.From
}

func (p *planner) checkOneCluster() {
	for _, o := range p.objects {
		last := p.written[idOf(o)]
		if isPoolOrClass(o) && last != o && !last.Root.Get("spec").Equal(o.Root.Get("spec")) {
			f := o.Finding(finding.SeveralClusters, "",
				fmt.Sprintf("Another %s of this name, at %s, differs, and a cluster keeps only one.", o.Kind(), last.Place()),
				"Remove one of them, or keep each cluster's manifests in a folder of their own.")
			if p.isWholeChange() && p.isInBase(o) && p.isInBase(last) {
				f.Severity = finding.Warning
			}
			p.findings.Add(f)
		}
	}
}

func (p *planner) fill(planned *Cluster) error {
	start := p.start()
	p.checkBase(start)
	p.checkInputs(start)
	planned.Route = p.route(start)
	planned.Alternative = alternative(planned.Route)
	if stops := release.Stops(p.from, p.to); p.base != nil && len(stops) > 0 {
		p.findings.Add(finding.SeveralStops.New(
			fmt.Sprintf("The change moves from %s to %s at once, and %s has to run in between.", p.from, p.to, stops[0]),
			"Merge one commit for each step of the upgrade path."))
	}
	if (upgradeStep{p.from, p.to}).crosses(release.BetaRemoved) {
		p.findings.Add(p.live.leftovers()...)
	}
	end, err := p.dryRun(planned.Route)
	if err == nil {
		err = errors.Join(p.excuseOldErrors(start), p.validateAutoMode())
	}
	if err != nil {
		return err
	}
	for _, blank := range p.pair.head.ExcuseBlanks(p.findings) {
		start.unknown[id{blank.Kind, blank.Name}] = true
	}
	// A safeguard still fails the plan, but the verdicts show what the user is asked to accept. So does a rejection.
	unconverted := slices.ContainsFunc(p.findings, func(f finding.Finding) bool {
		return p.refuses(f) && !f.Code.IsSafeguard() && !p.isOfNoCluster(f)
	})
	p.checkServedNow()
	p.lint(start, end)
	p.checkPolicy()
	p.checkEmptyTerms(start, end)
	if unconverted {
		p.warnOfRecreations()
		return nil
	}
	p.checkWorkloads(start, end)
	d := p.newDiff(start, end)
	planned.Pools, planned.Nodes = d.pools(), d.nodes()
	planned.Failed, planned.Note = false, p.note(*planned)
	return d.err
}

// isOfNoCluster finds a broken app whose clusters are not known. Only the NodePools that it delivered before are in doubt.
func (p *planner) isOfNoCluster(f finding.Finding) bool {
	isSame := func(other finding.Finding) bool { return other.Code == f.Code && other.Position == f.Position }
	return f.Code == finding.BuildFailed && slices.ContainsFunc(p.request.Manifests.unread, isSame)
}

const holdsNoPool = "The manifests hold no NodePool."

func (p *planner) note(planned Cluster) string {
	switch {
	case p.pair.added:
		return "The cluster is new: the base has none of its manifests."
	case p.pair.removed && len(p.pair.unbuilt) == 0:
		return "The change removes the cluster's manifests."
	case len(planned.Pools) == 0 && p.isIncomplete():
		return "No NodePool could be read."
	case len(p.written) == 0 && len(planned.Route) > 0 && p.base == nil:
		return "This is the general upgrade path. Name your manifests to see only the steps that they need, and what happens to their nodes."
	case len(planned.Pools) == 0:
		return holdsNoPool
	}
	return ""
}

func (p *planner) isIncomplete() bool {
	return slices.ContainsFunc(p.pair.head.Unread, hidesObjects) || slices.ContainsFunc(p.pair.base.Unread, hidesObjects)
}

// hidesObjects is false for a notice, and for a broken document that is not Karpenter's.
func hidesObjects(unread finding.Finding) bool {
	return unread.Severity != finding.Info && unread.Code != finding.UnreadableOther && unread.Code != finding.VariableEmptied
}
