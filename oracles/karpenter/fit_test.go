package karpenter

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/karpenter/pkg/controllers/dynamicresources/deviceallocation"
	"sigs.k8s.io/karpenter/pkg/controllers/provisioning"
	"sigs.k8s.io/karpenter/pkg/controllers/state"
	"sigs.k8s.io/karpenter/pkg/state/virtualpods"
	"sigs.k8s.io/yaml"
)

// fits is the recording: some pods' specs, and for each NodePool a 1 or a 0 for each pod.
type fits struct {
	Pods  []string   `json:"pods"`
	Pools []poolFits `json:"pools"`
}

type poolFits struct {
	Objects string `json:"objects"`
	Fits    string `json:"fits"`
}

// TestRecordFits has the provisioner validate each pod, and its scheduler look for a node for it.
func TestRecordFits(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(3, 14))
	var recorded fits
	for range 200 {
		recorded.Pods = append(recorded.Pods, generatedPod(random))
	}
	for i := 0; len(recorded.Pools) < 40; i++ {
		c := w.newCluster(t, fmt.Sprint("fit-", i))
		s := fill(random, 6, requirements())
		s["metadata"] = pick(random, []string{"", "{labels: {team: a}}", "{labels: {team: b}}", "{labels: {team: a, rank: '7'}}"})
		s["node"] = pick(random, []string{
			"", "", "taints: [{key: a, effect: NoSchedule}]", "taints: [{key: a, value: '5', effect: NoExecute}]",
			"taints: [{key: a, effect: PreferNoSchedule}]", "startupTaints: [{key: a, effect: NoSchedule}]",
			"taints: [{key: a, value: x, effect: NoSchedule}, {key: b, effect: NoSchedule}]",
		})
		if c.apply(c.documents(s)) != nil || c.reconcile() != nil {
			continue
		}
		var answers strings.Builder
		for _, spec := range recorded.Pods {
			answers.WriteString(map[bool]string{true: "1", false: "0"}[c.schedules(spec)])
		}
		if strings.Contains(answers.String(), "1") {
			recorded.Pools = append(recorded.Pools, poolFits{strings.Join(nonBlankLines(c.documents(s)), ""), answers.String()})
		}
	}
	text, err := json.MarshalIndent(recorded, "", " ")
	check(t, err)
	check(t, os.WriteFile("../../internal/karpenter/fit/testdata/upstream.json", append(text, '\n'), 0o600))
}

func nonBlankLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (c *cluster) schedules(spec string) bool {
	pod := &corev1.Pod{}
	pod.Name, pod.Namespace, pod.UID = "pod", "default", "pod"
	check(c.t, yaml.UnmarshalStrict([]byte(spec), &pod.Spec))
	provisioner := provisioning.NewProvisioner(c.memory, c.aws.EventRecorder, c.cloud, state.NewCluster(c.aws.Clock, c.memory, c.cloud),
		c.aws.Clock, deviceallocation.NewController(c.memory), virtualpods.NewVirtualPodCache(c.memory))
	if provisioner.Validate(c.ctx, pod) != nil {
		return false
	}
	scheduler, err := provisioner.NewScheduler(c.ctx, []*corev1.Pod{pod}, nil, nil)
	if err != nil {
		return false
	}
	results, err := scheduler.Solve(c.ctx, []*corev1.Pod{pod})
	check(c.t, err)
	return len(results.NewNodeClaims) > 0
}

func generatedPod(random *rand.Rand) string {
	const instance = "karpenter.k8s.aws/instance-"
	some := func(most int, from ...string) string {
		var chosen []string
		for _, i := range random.Perm(len(from))[:random.IntN(most+1)] {
			chosen = append(chosen, from[i])
		}
		return strings.Join(chosen, ", ")
	}
	var expressions []string
	for _, c := range []choice{
		requirement("team", "In a", "In b,c", "NotIn a", "Exists", "DoesNotExist"),
		requirement("tier", "In a", "In b,c", "NotIn a", "NotIn a,b", "Exists", "DoesNotExist", "Gt 5", "Lt 5"),
		requirement("rank", "Gt 6", "Lt 7"),
		requirement("beta.kubernetes.io/arch", "In arm64", "NotIn arm64"),
		requirement("topology.kubernetes.io/zone", "In us-west-2a", "In us-west-2b", "Exists"),
		requirement("karpenter.sh/capacity-type", "In spot", "NotIn spot", "In reserved", "In ON_DEMAND", "In SPOT,spot"),
		requirement("karpenter.sh/nodepool", "Exists", "DoesNotExist", "In fit-1,fit-2,fit-3", "NotIn fit-4"),
		requirement(instance+"category", "In m", "In g,inf", "NotIn m,t"),
		requirement(instance+"cpu", "Gt 4", "Lt 4"),
		requirement(instance+"gpu-count", "Exists", "DoesNotExist"),
		requirement("node.kubernetes.io/instance-type", "In m5.large,t4g.medium"),
		requirement("kubernetes.io/hostname", "NotIn a"),
		requirement("karpenter.k8s.aws/ec2nodeclass", "Exists"),
	} {
		for _, value := range c.values {
			expressions = append(expressions, "{key: "+c.slot+", operator: "+value+"}")
		}
	}
	fields := []string{
		"nodeSelector: {" + some(1, "team: a", "tier: a", "kubernetes.io/arch: arm64", "kubernetes.io/arch: x86_64", "kubernetes.io/os: linux",
			"kubernetes.io/os: windows", "karpenter.sh/capacity-type: on-demand", "other: a", instance+"family: m5") + "}",
		"tolerations: [" + some(3, "{operator: Exists}", "{key: a, operator: Exists}", "{key: a}", "{key: a, value: x}",
			"{key: b, effect: NoSchedule}", "{key: a, operator: Exists, effect: NoExecute}", "{key: a, operator: Gt, value: '4'}",
			"{key: a, operator: Lt, value: '4'}") + "]",
		"containers: [{name: a, resources: {requests: {" + some(1, "cpu: 100m", "cpu: 100m", "memory: 1Gi", "cpu: 12", "nvidia.com/gpu: 1") + "}}}]",
	}
	var terms []string
	for range random.IntN(3) {
		terms = append(terms, "{matchExpressions: ["+strings.TrimSuffix(pick(random, expressions)+", "+some(1, expressions...), ", ")+"]}")
	}
	if random.IntN(40) == 0 {
		terms = append(terms, "{matchFields: [{key: metadata.name, operator: NotIn, values: [a]}]}")
	}
	var affinities []string
	if len(terms) > 0 {
		affinities = append(affinities, "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["+strings.Join(terms, ", ")+"]}")
	}
	if random.IntN(5) == 0 {
		affinities = append(affinities, "preferredDuringSchedulingIgnoredDuringExecution: "+
			"[{weight: 1, preference: {matchExpressions: [{key: wish, operator: Exists}]}}]")
	}
	return "{" + strings.Join(fields, ", ") + ", affinity: {nodeAffinity: {" + strings.Join(affinities, ", ") + "}}}"
}
