package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A kubernetesMove is the control plane's version before and after a change.
type kubernetesMove struct {
	from, to ami.Minor
	// version is to as it is written.
	version string
	// doubt is set if a version changes that may be this cluster's.
	doubt *cluster.KubernetesEdit
}

func (m kubernetesMove) isChange() bool { return m.from != 0 && m.to != 0 && m.from != m.to }

// texts gives from only if it differs.
func (m kubernetesMove) texts() (from, to string) {
	return when(m.isChange(), m.from.String()), when(m.to != 0, m.to.String())
}

// kubernetesOf prefers the control plane's own file to the option, which an upgrade may leave behind.
func kubernetesOf(side cluster.Cluster) string {
	return cmp.Or(side.KubeVersion.Value, side.Settings(cluster.Layers{}).Options.KubeVersion)
}

// resolveKubernetes takes the flags, else what each side declares. KUBE_VERSION is the same on both sides, and so shows no change.
func (p *planner) resolveKubernetes() {
	before, after := kubernetesOf(p.startSide()), kubernetesOf(p.pair.head)
	stated, isGiven := after, false
	for _, flag := range p.layers.Overrides {
		if flag.Name == "kubeVersion" && flag.Value != "" {
			after, isGiven = flag.Value, true
		}
	}
	if given := p.request.FromKubeVersion; given != "" {
		before, after = given, cmp.Or(after, p.options.KubeVersion)
		if after == "" && !p.pair.removed {
			p.findings.Add(finding.InvalidOption.New("--from-kube-version is given, and nothing says which Kubernetes version follows it.",
				"Give --kube-version too."))
		}
	}
	if running := p.live.kubernetes(); running != 0 && cmp.Or(after, p.options.KubeVersion) == "" {
		before, after = running.String(), running.String()
	}
	m := kubernetesMove{from: ami.MinorOf(before), to: ami.MinorOf(after), version: after}
	switch {
	case p.pair.added || p.pair.removed:
		m.from = 0
	case !m.isChange() && p.request.FromKubeVersion != "":
	case m.from == m.to && isGiven && stated != "" && ami.MinorOf(stated) != m.to:
		p.findings.Add(finding.ClusterJoined.New(
			fmt.Sprintf("The change moves Kubernetes to %s. That is not planned, because --kube-version gives %s.", stated, after),
			"Leave the flag out.").At(p.pair.head.KubeVersion.Position).As(finding.Warning))
	case !m.isChange():
		m.doubt = p.doubtKubernetes()
	case m.to > m.from+1:
		p.findings.Add(finding.KubernetesSkipped.New(
			fmt.Sprintf("Kubernetes goes from %s to %s at once. EKS upgrades by one minor version at a time, and will refuse this.", m.from, m.to),
			fmt.Sprintf("Upgrade to %s first.", m.from+1)).At(p.pair.head.KubeVersion.Position))
	}
	p.kubernetes = m
}

// kubernetes is the newest version that the AMIs of a live alias are for. An alias with no AMI for a new version keeps its old ones.
func (e export) kubernetes() ami.Minor {
	var newest ami.Minor
	for _, o := range e.objects {
		newest = max(newest, liveMinor(o))
	}
	return newest
}

// liveMinor is the Kubernetes version that the controller sees, if a live object, which may be nil, shows it.
func liveMinor(class *manifest.Object) ami.Minor {
	if class == nil || !followsKubernetes(class) {
		return 0
	}
	return ami.CommonMinor(ami.StatusOf(class))
}

// eachPlane calls a function for each control plane that may be the cluster's, and that both sides have.
func (p *planner) eachPlane(visit func(old, now cluster.ControlPlane)) {
	gone := slices.Clone(p.pair.base.ControlPlanes)
	added := slices.Clone(p.pair.head.ControlPlanes)
	inSamePlace := func(old, now cluster.ControlPlane) bool {
		return old.Address == now.Address && p.base.now(cmp.Or(old.Destination.Folder, old.File)) == cmp.Or(now.Destination.Folder, now.File)
	}
	// One that is moved or renamed in the files keeps its name in EKS.
	hasSameName := func(old, now cluster.ControlPlane) bool { return old.Name == now.Name }
	for _, isSame := range []func(old, now cluster.ControlPlane) bool{inSamePlace, hasSameName} {
		added = slices.DeleteFunc(added, func(now cluster.ControlPlane) bool {
			i := slices.IndexFunc(gone, func(old cluster.ControlPlane) bool { return isSame(old, now) })
			if i >= 0 {
				visit(gone[i], now)
				gone = slices.Delete(gone, i, i+1)
			}
			return i >= 0
		})
	}
}

// doubtKubernetes says so if a control plane that could be the cluster's gets another version.
func (p *planner) doubtKubernetes() *cluster.KubernetesEdit {
	edit := p.pair.head.KubernetesEdit
	p.eachPlane(func(old, now cluster.ControlPlane) {
		if old.Version != now.Version && (edit == nil || old.Version != "" && now.Version != "") {
			edit = &cluster.KubernetesEdit{From: old.Version, To: now.Version, Position: now.Position}
		}
	})
	if edit == nil {
		return nil
	}
	const unknown = "one that is not in the repository"
	doubt := fmt.Sprintf("The Kubernetes version at %s changes from %s to %s, which may upgrade the cluster %s.",
		edit.Place(), cmp.Or(edit.From, unknown), cmp.Or(edit.To, unknown), p.pair.name)
	p.findings.Add(finding.ClusterJoined.New(doubt, fmt.Sprintf(
		"Give the cluster's versions, as in --from-kube-version %s --kube-version %s. Or: %s",
		cmp.Or(edit.From, edit.To), cmp.Or(edit.To, edit.From), p.pair.head.KubeVersionFix(cmp.Or(edit.To, edit.From)))).At(edit.Position))
	return edit
}

// kubernetesChanges says what a new minor version does to a NodePool's nodes. The controller puts that version
// into the SSM path of each alias (pkg/providers/amifamily). The class is the NodePool's after the change, or nil.
func (d *diff) kubernetesChanges(pool, class *manifest.Object) []Change {
	m := d.planner.kubernetes
	if class != nil && d.planner.request.FromKubeVersion == "" {
		// The cluster may be ahead of its files.
		m.from = cmp.Or(min(liveMinor(d.planner.live.objects[idOf(class)]), m.to), m.from)
	}
	if pool != nil && karpenter.IsForeign(pool) && !karpenter.IsAutoModePool(pool) || !m.isChange() && m.doubt == nil {
		return nil
	}
	if !m.isChange() {
		return d.possibleUpgrade(class, m.doubt)
	}
	c := Change{Object: "Kubernetes", Field: "version", Before: m.from.String(), After: m.to.String()}
	switch {
	case pool != nil && karpenter.IsAutoModePool(pool):
		c.Effect, c.why = Depends, "AWS chooses the AMIs of EKS Auto Mode, and when the nodes move to those of the new version."
	case class == nil:
		c.Effect, c.why = Depends, "Every node is replaced if its EC2NodeClass, which is not in these manifests, uses an alias."
	default:
		c.Effect, c.why = d.imagesOn(class, m.to)
	}
	return []Change{c}
}

// possibleUpgrade is kubernetesChanges for a version that may be another cluster's.
func (d *diff) possibleUpgrade(class *manifest.Object, edit *cluster.KubernetesEdit) []Change {
	c := Change{
		Object: "Kubernetes", Field: "version at " + edit.Place(), Before: edit.From, After: edit.To, Effect: Depends,
		why: "If that upgrades this cluster, the nodes get new AMIs.",
	}
	if class == nil {
		return []Change{c}
	}
	if !followsKubernetes(class) && !slices.ContainsFunc(class.Root.At(amiTermsField).Items(), d.mayHoldVersion) {
		return nil
	}
	if availability, why := ami.ParseAlias(aliasOf(class)).For(ami.MinorOf(edit.To)); availability == ami.Missing {
		c.why = fmt.Sprintf("If that upgrades this cluster, the alias %s has no AMI. %s", aliasOf(class), why)
		d.planner.findings.Add(class.Finding(finding.ImageUnavailable, amiTermsField,
			fmt.Sprintf("The Kubernetes version at %s changes to %s. %s", edit.Place(), edit.To, c.why),
			fmt.Sprintf("Use an alias that has AMIs for Kubernetes %s.", edit.To)).As(finding.Warning))
	}
	return []Change{c}
}

const amiTermsField = "spec.amiSelectorTerms"

func aliasOf(class *manifest.Object) string { return class.Root.At(amiTermsField + ".0.alias").Text() }

// followsKubernetes reports whether a class has an alias, or before v1 only its family.
func followsKubernetes(class *manifest.Object) bool {
	selects := !class.Root.At(amiTermsField).Empty() || !class.Root.At("spec.amiSelector").Empty()
	return aliasOf(class) != "" || !selects && !class.Root.At("spec.launchTemplate").Exists()
}

func (d *diff) imagesOn(class *manifest.Object, minor ami.Minor) (Effect, string) {
	name, alias := idOf(class), ami.ParseAlias(aliasOf(class))
	if !followsKubernetes(class) {
		if slices.ContainsFunc(class.Root.At(amiTermsField).Items(), d.mayHoldVersion) {
			return Depends, fmt.Sprintf("%s selects its AMIs with a placeholder. Every node is replaced if that follows the version.", name)
		}
		return Harmless, fmt.Sprintf("%s selects its AMIs without an alias, so that alone changes none of them.", name)
	}
	subject := fmt.Sprintf("The alias %s of %s", aliasOf(class), name)
	if aliasOf(class) == "" {
		family := cmp.Or(class.Root.At("spec.amiFamily").Text(), "AL2")
		subject = fmt.Sprintf("The AMI family %s of %s", family, name)
		alias = ami.Alias{Family: when(family == "AL2", ami.AL2), Version: ami.Latest}
	}
	switch availability, why := alias.For(minor); availability {
	case ami.Missing:
		return Harmless, fmt.Sprintf("%s has no AMI for it, so no node drifts, and none gets the new version. %s", subject, why)
	case ami.Available:
		return Drifts, subject + " then gives other AMIs, so Karpenter will replace every node."
	default:
		return Depends, subject + " then gives other AMIs. Every node is replaced if that release exists for the new version."
	}
}

var versionWord = regexp.MustCompile(`(?i)version|k8s|kube`)

// mayHoldVersion finds a term into which a template may put the Kubernetes version. A tag is often only the cluster's name.
func (d *diff) mayHoldVersion(term *manifest.Node) bool {
	for _, field := range term.Entries() {
		if hasPlaceholder(d.placeholders(), field) && field.Key != "owner" && (field.Key != "tags" || versionWord.MatchString(compact(field))) {
			return true
		}
	}
	return false
}
