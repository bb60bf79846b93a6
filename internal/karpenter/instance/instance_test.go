package instance

import (
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

func TestFitting(t *testing.T) {
	const gpu = requirement.InstancePrefix + "gpu-name"
	named := requirement.New(requirement.InstanceType, requirement.In, "m5.large", "m6g.large", "g4dn.xlarge", "m5.metal", "z99.large")
	for _, c := range []struct {
		with         requirement.Requirement
		family, want string
	}{
		{requirement.New(requirement.Zone, requirement.In, "eu-west-1a"), "AL2023", "g4dn.xlarge m5.large m5.metal m6g.large"},
		{requirement.New(requirement.Arch, requirement.In, "arm64"), "AL2023", "m6g.large"},
		{requirement.New(requirement.Memory, requirement.Lte, "8192"), "Windows2022", "m5.large"},
		{requirement.New(gpu, requirement.Exists), "", "g4dn.xlarge"},
		{requirement.New(gpu, requirement.NotIn, "t4"), "", "m5.large m5.metal m6g.large"},
		{requirement.New(requirement.Hypervisor, requirement.In, ""), "", "m5.metal"},
		{requirement.New(requirement.OS, requirement.In, "windows"), "Bottlerocket", ""},
		{requirement.New(requirement.WindowsBuild, requirement.In, "10.0.17763"), "Windows2022", ""},
	} {
		got := Values(Fitting(requirement.NewSet(named, c.with), c.family), requirement.InstanceType)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s under %q: got %v, want %s", c.with, c.family, got, c.want)
		}
	}
	if got := UnknownValues(named); !slices.Equal(got, []string{"z99.large"}) {
		t.Errorf("unknown values: %v", got)
	}
}

func TestSizes(t *testing.T) {
	types := slices.Collect(All())
	p4d := types[slices.IndexFunc(types, func(t Type) bool { return t.Name == "p4d.24xlarge" })]
	if gpus, _ := p4d.Resource("nvidia.com/gpu"); p4d.CPU() != 96 || p4d.MemoryMiB() != 1152*1024 || gpus != 8 {
		t.Errorf("got %d vCPUs, %d MiB and %d GPUs", p4d.CPU(), p4d.MemoryMiB(), gpus)
	}
}
