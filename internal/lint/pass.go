package lint

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Pass is what a rule reads, and where it reports.
type Pass struct {
	Release release.Release
	// Pools are the NodePools of every provider, and AWSPools those that use an EC2NodeClass.
	Pools, AWSPools []*Pool
	Classes         []*Class
	// Others are the remaining objects that were parsed.
	Others []*manifest.Object
	Setup  cluster.Setup

	options      config.Options
	placeholders manifest.Placeholders
	cluster      *cluster.Cluster
	rule         Rule
	severity     func(Rule, Grade) finding.Severity
	findings     finding.List
	reported     map[*manifest.Object]int
	defects      func() []release.Hazard
}

func newPass(in Input) *Pass {
	p := &Pass{
		Release: in.Settings.Release, options: in.Settings.Options, cluster: in.Cluster,
		placeholders: manifest.Placeholders{Extra: in.Settings.Options.Placeholders}, reported: map[*manifest.Object]int{},
	}
	p.defects = sync.OnceValue(p.Release.Defects)
	for _, o := range in.Objects {
		switch {
		case o.Root == nil || o.Fragment || karpenter.IsLocal(o) || karpenter.IsAlpha(o):
		case karpenter.IsNodePool(o):
			p.Pools = append(p.Pools, p.newPool(o))
		case karpenter.IsNodeClass(o):
			p.Classes = append(p.Classes, p.newClass(o))
		default:
			p.Others = append(p.Others, o)
		}
	}
	p.link()
	var installations []cluster.Installation
	if in.Cluster != nil {
		installations = in.Cluster.Installations()
	}
	p.Setup = in.Settings.Setup(installations, p.Others)
	return p
}

// A path is the keys and indexes that lead to a field.
type path []string

// at returns a dotted path, followed by keys that may hold dots.
func at(dotted string, keys ...string) path {
	return append(strings.Split(dotted, "."), keys...)
}

func (p path) key(keys ...string) path { return append(slices.Clip(p), keys...) }

func (p path) item(index int) path { return p.key(strconv.Itoa(index)) }

// Report records a finding of the rule's own grade.
func (p *Pass) Report(o *manifest.Object, field path, message, fix string) {
	p.ReportAs(p.rule.Grade, o, field, message, fix)
}

// ReportAs records a finding about a field.
func (p *Pass) ReportAs(grade Grade, o *manifest.Object, field path, message, fix string) {
	if p.reported[o]++; p.reported[o] <= finding.MostForAnObject {
		f := o.FindingAt(p.rule.Code, field, message, fix).As(p.severity(p.rule, grade))
		p.findings.Add(f.About(p.rule.Name + " " + subject(o, field)))
	}
}

// ReportAt records a finding about a chart value or a variable of the controller.
func (p *Pass) ReportAt(grade Grade, place finding.Position, name, message, fix string) {
	f := p.rule.Code.New(message, fix).At(place).As(p.severity(p.rule, grade)).About(name)
	f.Field = name
	p.findings.Add(f)
}

// subject names a fault so that it stays the same when lines and list items around it come and go.
func subject(o *manifest.Object, field path) string {
	var words []string
	n := o.Root
	for _, key := range field {
		if !n.Is(manifest.List) {
			words = append(words, key)
		}
		n = n.Get(key)
		words = append(words, n.Get("key").Text())
	}
	if !strings.Contains(n.Text(), "\n") {
		words = append(words, n.Text())
	}
	return strings.Join(words, " ")
}

func (p *Pass) hides(n *manifest.Node) bool { return p.placeholders.HidesPartOf(n) }

func (p *Pass) hidesText(text string) bool { return p.placeholders.Hides(text) }

// text returns a scalar, or false if it is absent or a placeholder.
func (p *Pass) text(n *manifest.Node) (string, bool) {
	return n.Text(), n.Exists() && n.Kind < manifest.Map && !p.hides(n)
}
