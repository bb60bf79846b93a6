package workload

import (
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The taint on a node that is being removed. Only the old one has a value.
const (
	oldTaint      = "karpenter.sh/disruption"
	oldTaintValue = "disrupting"
	newTaint      = "karpenter.sh/disrupted"
)

func toleratesOld(toleration *manifest.Node) bool {
	return tolerates(toleration, oldTaint, oldTaintValue)
}
func toleratesNew(toleration *manifest.Node) bool { return tolerates(toleration, newTaint, "") }

func tolerates(toleration *manifest.Node, key, value string) bool {
	effect := toleration.Get("effect").Text()
	return toleration.Get("key").Text() == key && (effect == "" || effect == "NoSchedule") &&
		(toleration.Get("operator").Text() == "Exists" || toleration.Get("value").Text() == value)
}

// retarget points a toleration at a taint, whatever its value.
func retarget(toleration *manifest.Node, key string) *manifest.Node {
	toleration.Get("key").SetText(key)
	if operator := toleration.Get("operator"); operator != nil {
		operator.SetText("Exists")
	} else {
		toleration.SetAfter("key", "operator", manifest.NewString("Exists"))
	}
	toleration.Remove("value")
	return toleration
}

func (s *checker) tolerations(list field) {
	for index, n := range list.Items() {
		switch key := list.child(strconv.Itoa(index)).child("key"); {
		case key.Text() == oldTaint && s.target.AtLeast("1.0"):
			s.note(key, oldToleration(list.Node, n))
		case key.Text() == newTaint && n.Get("value").Text() == oldTaintValue:
			s.note(key, issue{
				problem: "The taint " + newTaint + " has no value, so this tolerates nothing.",
				advice:  "Use operator Exists, without a value.",
			})
		case toleratesNew(n) && s.target.AtLeast("0.32") && s.target.Before("1.0") && !slices.ContainsFunc(list.Items(), toleratesOld):
			s.note(key, issue{
				code: finding.WorkloadTooNew, problem: "Before Karpenter 1.0 the taint " + newTaint + " is " + oldTaint + ".",
				advice: "Tolerate both.", edit: func() { list.Append(retarget(n.Bare(), oldTaint)) },
			})
		}
	}
}

func oldToleration(list, toleration *manifest.Node) issue {
	const renamed = "From Karpenter 1.0 on the taint " + oldTaint + " is " + newTaint + ", with no value."
	switch {
	case !toleratesOld(toleration):
		return issue{
			problem: renamed + " This toleration did not match the old one either.",
			advice:  "Remove it, or tolerate " + newTaint + " with operator Exists and effect NoSchedule.",
		}
	case slices.ContainsFunc(list.Items(), toleratesNew):
		return issue{
			severity: finding.Info, problem: renamed, advice: "Remove the old toleration.",
			edit: func() { list.RemoveFunc(func(n *manifest.Node) bool { return n == toleration }) },
		}
	}
	return issue{problem: renamed, advice: "Tolerate " + newTaint + " with operator Exists.", edit: func() { retarget(toleration, newTaint) }}
}
