package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// units finds amounts of memory that only make sense in another unit.
func units() Rule {
	return Rule{
		Name: "units", Code: finding.WrongUnit, Grade: Likely,
		Source: "aws:pkg/providers/instancetype/types.go",
		Run:    checkUnits,
	}
}

func checkUnits(p *Pass) {
	for _, pool := range p.AWSPools {
		for _, term := range pool.Terms {
			if term.Key == requirement.Memory || term.Key == requirement.InstancePrefix+"gpu-memory" {
				p.checkMebibytes(pool, term)
			}
		}
	}
	for _, pool := range p.Pools {
		for _, name := range []string{"memory", "ephemeral-storage"} {
			pool.isDead = p.checkBytes(pool.Object, at("spec.limits", name), "Gi", launchesNothing) || pool.isDead
		}
	}
	for _, class := range p.Classes {
		for _, reserved := range []string{"kubeReserved", "systemReserved"} {
			for _, name := range []string{"memory", "ephemeral-storage"} {
				p.checkBytes(class.Object, at(classKubelet, reserved, name), "Mi", "The kubelet will reserve next to nothing.")
			}
			p.checkCores(class, at(classKubelet, reserved, "cpu"))
		}
		for _, thresholds := range []string{"evictionHard", "evictionSoft"} {
			for _, signal := range []string{"memory.available", "nodefs.available", "imagefs.available"} {
				p.checkBytes(class.Object, at(classKubelet, thresholds, signal), "Mi", "The kubelet will evict no pod before the node runs out.")
			}
		}
	}
}

func (p *Pass) checkMebibytes(pool *Pool, term Term) {
	// No instance or GPU has less. Gt 0 and Gt 1 only ask for the label.
	const smallest = 512
	var small []int
	for _, value := range term.Values {
		if n, err := strconv.Atoi(value); err == nil && n > 1 && n < smallest {
			small = append(small, n)
		}
	}
	if len(small) == 0 {
		return
	}
	effect := "That value has no effect."
	if !term.AllowsAbsent() && !slices.ContainsFunc(instance.KnownValues(term.Key), term.Has) {
		effect, pool.isDead = "No instance type is that small. "+launchesNothing, true
	}
	p.Report(pool.Object, term.Path, fmt.Sprintf("The unit of %s is MiB. %s", term.written(), effect),
		fmt.Sprintf("For %d GiB, write %d.", small[0], small[0]*1024))
}

func (p *Pass) checkBytes(o *manifest.Object, field path, unit, effect string) (wrong bool) {
	n := o.Root.Get(field...)
	bytes, ok := quantity(n)
	if !ok || bytes <= 0 || bytes >= mebibyte {
		return false
	}
	p.Report(o, field, fmt.Sprintf("%s is %s, which is %s bytes. %s", n.Key, n.Text(), strconv.FormatFloat(bytes, 'g', 7, 64), effect),
		fmt.Sprintf("Write a unit, as in %s%s.", strings.TrimRight(n.Text(), "mkKi"), unit))
	return true
}

func (p *Pass) checkCores(class *Class, field path) {
	const implausible = 50
	if cores, ok := quantity(class.Root.Get(field...)); ok && cores >= implausible {
		p.Report(class.Object, field, fmt.Sprintf("This reserves %g whole CPUs. Karpenter will launch only instances that have more.", cores),
			fmt.Sprintf("For thousandths of a CPU, write %gm.", cores))
	}
}
