package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// faultsOf lists the warnings and errors about objects, with their fields cut short.
func faultsOf(result render.Result) string {
	var all []string
	for _, f := range result.Findings {
		if f.Severity != finding.Info && f.Resource.Kind != "" {
			all = append(all, fmt.Sprint(f.Severity, " ", f.Code, " ", strings.TrimPrefix(f.Field, "spec.kubelet.")))
		}
	}
	return strings.Join(all, "; ")
}

func classWithImage(image, more string) string {
	return strings.Replace(v1Class(more), "amiSelectorTerms: [{alias: bottlerocket@latest}]", image, 1)
}

func TestWhatAnOpenKubeletMayHold(t *testing.T) {
	alias := func(name string) string { return "amiSelectorTerms: [{alias: " + name + "@latest}]" }
	family := func(name string) string { return "amiFamily: " + name + ", amiSelectorTerms: [{id: ami-1}]" }
	const twoServers = "clusterDNS: [10.0.0.1, 10.0.0.2]"
	al2023 := alias("al2023")
	for _, c := range []struct{ image, kubelet, want string }{
		{al2023, twoServers + ", podsPerCore: 2, registryPullQPS: 5", ""},
		{family("Custom"), twoServers + ", podsPerCore: 2, registryPullQPS: 5", ""},
		{"amiFamily: Custom, " + alias("bottlerocket"), twoServers, ""},
		{alias("al2"), "clusterDNS: [10.0.0.1], podsPerCore: 2", ""},
		{alias("bottlerocket"), "podsPerCore: null, registryPullQPS: null", ""},
		{alias("al2"), twoServers, "warning kubelet-rejected clusterDNS"},
		{alias("windows2022"), twoServers, "warning kubelet-rejected clusterDNS"},
		{family("Bottlerocket"), twoServers, "warning kubelet-rejected clusterDNS"},
		{alias("bottlerocket"), "podsPerCore: 2", "warning kubelet-rejected podsPerCore"},
		{al2023, "evictionHard: {pid.available: '-5'}", "warning kubelet-rejected evictionHard.pid.available"},
		{alias("bottlerocket"), "registryPullQPS: 5", "error kubelet-rejected registryPullQPS"},
		{family("Windows2019"), "registryPullQPS: 5", "error kubelet-rejected registryPullQPS"},
		{alias("al2"), "registerWithTaints: []", "error invalid-field registerWithTaints"},
		{alias("al2"), "maxPod: 5", "error unknown-field maxPod"},

		{al2023, "featureGates: {A: true}, crashLoopBackOff: {maxContainerRestartPeriod: 1m}, logging: {verbosity: 2}", ""},
		{al2023, "featureGates: {A: sometimes}", "error invalid-field featureGates.A"},
		{al2023, "crashLoopBackOff: {maxPeriod: 1m}", "error unknown-field crashLoopBackOff.maxPeriod"},
		{al2023, "shutdownGracePeriod: soon", "error invalid-field shutdownGracePeriod"},
		{al2023, "allowedUnsafeSysctls: [1]", "error invalid-field allowedUnsafeSysctls[0]"},
		{al2023, "memorySwap.swapBehavior: NoSwap", "error unknown-field memorySwap.swapBehavior"},
	} {
		result := renderText(t, classWithImage(c.image, ", kubelet: {"+c.kubelet+"}"), "version", "1.15.3", "crds", "never")
		if got := strings.NewReplacer(`["`, ".", `"]`, "", "spec.kubelet", "").Replace(faultsOf(result)); strings.Replace(got, " .", " ", 1) != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.image, c.kubelet, got, c.want)
		}
	}
}

func TestWhatTheTypedKubeletRefusedIsStillRefused(t *testing.T) {
	for _, kubelet := range []string{
		"maxPods: -1", "maxPods: 1.5", "podsPerCore: -1", "cpuCFSQuota: 1", "clusterDNS: 10.0.0.1", "maxPod: '${PODS}'",
		"imageGCHighThresholdPercent: 50, imageGCLowThresholdPercent: 60",
		"evictionHard: {memory.availabl: 5%}", "evictionHard: {memory.available: lots}", "evictionHard: {memory.available: 101%}",
		"evictionSoft: {memory.available: 5%}", "evictionSoftGracePeriod: {memory.available: 1m}",
		"kubeReserved: {gpu: '1'}", "kubeReserved: {cpu: 1}", "systemReserved: {cpu: -100m}",
	} {
		for _, version := range []string{"1.14.1", "1.15.3"} {
			if result := renderText(t, v1Class(", kubelet: {"+kubelet+"}"), "version", version, "crds", "never"); !result.Findings.Failed() {
				t.Errorf("%s passes on %s", kubelet, version)
			}
		}
	}
}

func TestARollbackFromAnOpenKubeletLosesNothingSilently(t *testing.T) {
	for input, field := range map[string]string{
		v1Class(", enclaveOptions: {enabled: true}"):                                          "spec.enclaveOptions",
		v1Class(", kubelet: {registryPullQPS: 5}"):                                            "registryPullQPS",
		v1Class(", kubelet: {maxPods: vcpus * 8}"):                                            "maxPods",
		v1Class(", kubelet: {kubeReserved: {cpu: 1m, memory: vcpus * 8}}"):                    "kubeReserved.memory",
		v1Pool("", "", "consolidationPolicy: WhenEmpty"):                                      "spec.disruption.consolidateAfter",
		v1Pool("", "", "consolidateAfter: 0s, budgets: [{nodes: '1', reasons: [Unhealthy]}]"): "spec.disruption.budgets[0].reasons[0]",
	} {
		for _, validate := range []string{"true", "false"} {
			result := renderText(t, input, "version", "1.14.1", "from", "1.15.3", "crds", "never", "validate", validate)
			if got, want := faultsOf(result), "error too-new "+field; got != want {
				t.Errorf("with validate: %s, got %q, want %q", validate, got, want)
			}
		}
		if !renderText(t, input, "version", "1.14.1", "crds", "never").Findings.Failed() {
			t.Errorf("%s passes without from", field)
		}
	}
}
