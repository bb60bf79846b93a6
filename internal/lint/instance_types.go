package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// instanceTypes compares a NodePool with the table of instance types.
func instanceTypes() Rule {
	return Rule{
		Name: "instance_types", Code: finding.NoInstanceType, Grade: Likely,
		Source: "core:pkg/controllers/provisioning/scheduling/scheduler.go, aws:pkg/providers/instancetype/compatibility",
		Run:    checkInstanceTypes,
	}
}

func checkInstanceTypes(p *Pass) {
	for _, pool := range p.AWSPools {
		if pool.isDead || !isEmpty(pool.types()) {
			continue
		}
		pool.isDead = true
		if names := pool.newTypes(); len(names) > 0 {
			p.ReportAs(Deliberate, pool.Object, at(poolRequirements),
				fmt.Sprintf("karpenter-render does not know %s, so it cannot check that an instance type fits this NodePool.", inBrief(names)),
				"Nothing to do if EC2 offers it in the cluster's region.")
			continue
		}
		if !isEmpty(instance.Fitting(pool.Requirements, pool.family())) {
			p.Report(pool.Object, at(poolRequirements),
				fmt.Sprintf("No known instance type that fits the requirements suits EC2NodeClass %s. %s", pool.Class.Name(), launchesNothing),
				"Allow other types. AL2023 does not run on a1, connectionTracking needs Nitro, nestedVirtualization a recent x86 type, "+
					"and each efa-only interface an EFA.")
			continue
		}
		terms := pool.culprits()
		var written []string
		for _, term := range terms {
			written = append(written, term.written())
		}
		under := ""
		if pool.Class != nil && pool.Class.isWindows() {
			under = " under Windows"
		}
		p.Report(pool.Object, terms[len(terms)-1].Path,
			fmt.Sprintf("No known instance type meets %s%s. %s", finding.Series(written, "and"), under, launchesNothing), fixForTerms(terms))
	}
}

// types yields the known instance types that the NodePool can launch.
func (pool *Pool) types() iter.Seq[instance.Type] {
	return func(yield func(instance.Type) bool) {
		for t := range instance.Fitting(pool.Requirements, pool.family()) {
			if (pool.Class == nil || pool.Class.suits(t)) && !yield(t) {
				return
			}
		}
	}
}

func (c *Class) suits(t instance.Type) bool {
	efas, _ := t.Resource("vpc.amazonaws.com/efa")
	for _, networkInterface := range c.Root.Get("spec", "networkInterfaces").Items() {
		if networkInterface.Get("interfaceType").Text() == "efa-only" {
			efas--
		}
	}
	hypervisor, _ := t.Label(requirement.Hypervisor)
	// EC2 says which types can nest, and the table does not. No Graviton or Xen type can.
	if arch, _ := t.Label(requirement.Arch); arch == "arm64" || hypervisor == "xen" {
		if c.Root.Get("spec", "cpuOptions", "nestedVirtualization").Text() == "enabled" {
			return false
		}
	}
	return efas >= 0 && (c.Family != al2023 || !strings.HasPrefix(t.Name, "a1.")) &&
		(hypervisor == "nitro" || !c.Root.Get("spec", "connectionTracking").Exists())
}

func isEmpty(types iter.Seq[instance.Type]) bool {
	for range types {
		return false
	}
	return true
}

// newTypes returns the types and families that the NodePool allows, and that may be newer than the table.
func (pool *Pool) newTypes() []string {
	var names []string
	for _, key := range []string{requirement.InstanceType, requirement.Family} {
		for _, value := range instance.UnknownValues(pool.Requirements[key]) {
			if mayExist(key, value) {
				names = append(names, value)
			}
		}
	}
	return names
}

// culprits returns terms that no type meets, none of which can be left out.
func (pool *Pool) culprits() []Term {
	terms := pool.Terms
	for i := len(terms) - 1; i >= 0 && len(terms) > 1; i-- {
		others, rest := slices.Concat(terms[:i], terms[i+1:]), requirement.Set{}
		for _, term := range others {
			rest.Add(term.Requirement)
		}
		if isEmpty(instance.Fitting(rest, pool.family())) {
			terms = others
		}
	}
	return terms
}

func fixForTerms(terms []Term) string {
	if len(terms) > 1 {
		return "Widen or remove one of them."
	}
	if !terms[0].lists() || len(terms[0].Values) == 0 {
		return "Widen it. Known values include " + inBrief(instance.KnownValues(terms[0].Key)) + "."
	}
	return fixForValue(terms[0].Key, terms[0].Values[0])
}
