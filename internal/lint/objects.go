package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Paths that many rules use.
const (
	poolSpec         = "spec.template.spec"
	poolRequirements = poolSpec + ".requirements"
	poolLabels       = "spec.template.metadata.labels"
	poolBudgets      = "spec.disruption.budgets"
	amiTerms         = "spec.amiSelectorTerms"
	classKubelet     = "spec.kubelet"
	classUserData    = "spec.userData"
	reservationTerms = "spec.capacityReservationSelectorTerms"
)

// The AMI families that rules name.
const (
	al2          = "AL2"
	al2023       = "AL2023"
	bottlerocket = "Bottlerocket"
	custom       = "Custom"
	// windows starts the name of each Windows family.
	windows = "Windows"
)

const launchesNothing = "Karpenter will launch no node for this NodePool."

// A Pool is a NodePool.
type Pool struct {
	*manifest.Object
	// Class is nil unless the input has the EC2NodeClass, and only one of that name.
	Class *Class
	// Terms are its requirements and then its labels, but for those that hold a placeholder.
	Terms []Term
	// Requirements is the intersection of Terms. A placeholder can only narrow it.
	Requirements requirement.Set

	// isDead is set once a rule has said that it launches nothing.
	isDead bool
	// isFull is set if its limits leave room for no node.
	isFull bool
}

// A Term is one requirement or label as it is written.
type Term struct {
	requirement.Requirement
	Path     path
	Operator string
	Values   []string
	IsLabel  bool
}

// A Class is an EC2NodeClass.
type Class struct {
	*manifest.Object
	// Family is the AMI family, or "" if it is not known.
	Family string
	// Alias is the alias in amiSelectorTerms, or "" if there is none or it is a placeholder.
	Alias string
	Pools []*Pool
}

func (p *Pass) newPool(o *manifest.Object) *Pool {
	pool := &Pool{Object: o, Requirements: requirement.Set{}, Terms: p.termsAt(o, poolRequirements)}
	for _, label := range o.Root.At(poolLabels).Entries() {
		if value, ok := p.text(label); ok {
			r := requirement.New(label.Key, requirement.In, value)
			pool.Terms = append(pool.Terms, Term{r, at(poolLabels, label.Key), requirement.In, []string{value}, true})
		}
	}
	for _, term := range pool.Terms {
		pool.Requirements.Add(term.Requirement)
	}
	return pool
}

// termsAt leaves out the requirements that are not known, and those that the API server refuses for lack of a key or a value.
func (p *Pass) termsAt(o *manifest.Object, list string) []Term {
	var terms []Term
	for i, item := range o.Root.At(list).Items() {
		term := Term{Requirement: requirement.Read(item), Path: at(list).item(i), Operator: item.Get("operator").Text()}
		isKnown := term.Key != "" && !term.IsContradictory() && !p.hides(item)
		for _, value := range item.Get("values").Items() {
			term.Values, isKnown = append(term.Values, value.Text()), isKnown && value.Exists()
		}
		if isKnown {
			terms = append(terms, term)
		}
	}
	return terms
}

// valuePath leads to one of the term's values.
func (t Term) valuePath(i int) path {
	if t.IsLabel {
		return t.Path
	}
	return t.Path.key("values").item(i)
}

// lists reports whether the term's values are label values, and not a bound.
func (t Term) lists() bool {
	return t.Operator == requirement.In || t.Operator == requirement.NotIn
}

// written gives the term as its author wrote it.
func (t Term) written() string {
	switch {
	case t.IsLabel:
		return "the label " + t.Key + ": " + t.Values[0]
	case len(t.Values) == 0:
		return t.Key + " " + t.Operator
	}
	return t.Key + " " + t.Operator + " [" + inBrief(t.Values) + "]"
}

// termsOn returns the terms on one key.
func (pool *Pool) termsOn(key string) []Term {
	return slices.DeleteFunc(slices.Clone(pool.Terms), func(t Term) bool { return t.Key != key })
}

// family is the AMI family of the NodePool's nodes, or "".
func (pool *Pool) family() string {
	if pool.Class == nil {
		return ""
	}
	return pool.Class.Family
}

func (pool *Pool) isAutoMode() bool {
	return karpenter.IsAutoModePool(pool.Object)
}

func (p *Pass) newClass(o *manifest.Object) *Class {
	class := &Class{Object: o}
	alias := o.Root.At(amiTerms + ".0.alias")
	if text, ok := p.text(alias); ok {
		class.Alias = text
	}
	name, _, _ := strings.Cut(alias.Text(), "@")
	family := cmp.Or(o.Root.At("spec.amiFamily").Text(), strings.Replace(name, "windows", windows, 1))
	for _, known := range []string{al2, al2023, bottlerocket, custom} {
		if strings.EqualFold(family, known) {
			class.Family = known
		}
	}
	if strings.HasPrefix(family, windows) && !p.hidesText(family) {
		class.Family = family
	}
	return class
}

func (c *Class) isWindows() bool { return strings.HasPrefix(c.Family, windows) }

func (c *Class) isAmazonLinux() bool { return c.Family == al2 || c.Family == al2023 }

// link gives each NodePool its EC2NodeClass.
func (p *Pass) link() {
	type address struct{ tree, name string }
	byName := map[address]*Class{}
	for _, class := range p.Classes {
		key := address{class.Tree, class.Name()}
		if first, repeated := byName[key]; !repeated {
			byName[key] = class
		} else if first != nil && !first.Root.Get("spec").Equal(class.Root.Get("spec")) {
			byName[key] = nil
		}
	}
	for _, pool := range p.Pools {
		if karpenter.IsForeign(pool.Object) {
			continue
		}
		p.AWSPools = append(p.AWSPools, pool)
		if pool.Class = byName[address{pool.Tree, karpenter.NodeClassName(pool.Object).Text()}]; pool.Class != nil {
			pool.Class.Pools = append(pool.Class.Pools, pool)
		}
	}
}

// ofKind returns the other objects of one kind that the release serves.
func (p *Pass) ofKind(kind string) []*manifest.Object {
	return manifest.Filter(p.Others, func(o *manifest.Object) bool { return o.Kind() == kind && p.Release.Serves(o.APIVersion(), kind) })
}
