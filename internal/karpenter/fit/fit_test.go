package fit_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	awsClass  = "nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: a}"
	autoClass = "nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}"
)

func pool(labels, spec string) string {
	return "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {template: {metadata: {labels: {" + labels +
		"}}, spec: {" + spec + "}}}}"
}

func tainted(key string) string {
	return pool("", awsClass+", taints: [{key: '"+key+"', effect: NoSchedule}]")
}

func job(spec string) string {
	if !strings.Contains(spec, "containers") {
		spec = "containers: [], " + spec
	}
	return "{apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {template: {spec: {" + spec + "}}}}"
}

func anyOf(expressions ...string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{" +
		strings.Join(expressions, "}]}, {matchExpressions: [{") + "}]}]}}}"
}

func TestWhatTheRecordingLacks(t *testing.T) {
	const gpu = "containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]"
	plain, static := pool("", awsClass), func(n string) string {
		return strings.Replace(pool("", awsClass), "spec: {", "spec: {replicas: "+n+", ", 1)
	}
	badTerm := anyOf("key: karpenter.sh/capacity-type, operator: In, values: [ON_DEMAND]", "key: kubernetes.io/os, operator: Exists")
	for name, c := range map[string]struct {
		pool, pod, version string
		want               fit.Answer
	}{
		"a bad term before 1.5":           {plain, badTerm, "1.4.0", fit.Yes},
		"a bad term from 1.5":             {plain, badTerm, "1.5.0", fit.No},
		"kubernetes.io before 1.9":        {plain, anyOf("key: x.kubernetes.io/a, operator: DoesNotExist"), "1.8.6", fit.No},
		"kubernetes.io from 1.9":          {plain, anyOf("key: x.kubernetes.io/a, operator: DoesNotExist"), "1.9.0", fit.Yes},
		"a label before its release":      {plain, "nodeSelector: {karpenter.k8s.aws/instance-tenancy: default}", "1.8.6", fit.No},
		"a label from its release":        {plain, "nodeSelector: {karpenter.k8s.aws/instance-tenancy: default}", "1.9.0", fit.Yes},
		"a type that is too new to know":  {plain, "nodeSelector: {karpenter.k8s.aws/instance-family: m19z}", "", fit.Yes},
		"a device's own taint":            {tainted("nvidia.com/gpu"), gpu, "", fit.Yes},
		"that taint without the device":   {tainted("nvidia.com/gpu"), "", "", fit.No},
		"a RuntimeClass may tolerate":     {tainted("a"), "runtimeClassName: kata", "", fit.Yes},
		"a placeholder in a taint":        {tainted("${key}"), "", "", fit.Unknown},
		"a placeholder in a label":        {pool("team: '${team}'", awsClass), "nodeSelector: {team: a}", "", fit.Unknown},
		"a placeholder in a selector":     {pool("team: a", awsClass), "nodeSelector: {team: '${team}'}", "", fit.Unknown},
		"a placeholder on an unset label": {plain, "nodeSelector: {team: '${team}'}", "", fit.No},
		"a placeholder for a selector":    {tainted("a"), "nodeSelector: '${all}'", "", fit.Unknown},
		"a static NodePool":               {static("2"), "", "", fit.Yes},
		"a static NodePool with no node":  {static("0"), "", "", fit.No},
		"Auto Mode's own labels":          {pool("", autoClass), "nodeSelector: {eks.amazonaws.com/instance-category: c}", "", fit.Yes},
		"Karpenter's labels in Auto Mode": {pool("", autoClass), "nodeSelector: {karpenter.k8s.aws/instance-category: c}", "", fit.No},
		"Auto Mode's labels in Karpenter": {plain, "nodeSelector: {eks.amazonaws.com/instance-category: c}", "", fit.No},
	} {
		t.Run(name, func(t *testing.T) {
			pod := fit.Pods(objectsOf(job(c.pod))[0], manifest.Placeholders{})[0]
			got := pod.Fits(fit.Pools(objectsOf(c.pool), manifest.Placeholders{})[0], releaseOf(t, cmp.Or(c.version, "1.14.1")))
			if got.Answer != c.want {
				t.Errorf("got %+v, want %d", got, c.want)
			}
		})
	}
}

func TestWhichObjectsAskForNodes(t *testing.T) {
	const template = "{spec: {containers: []}}"
	for object, want := range map[string]int{
		"apiVersion: apps/v1, kind: StatefulSet, spec: {template: " + template + "}":                                          1,
		"apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: " + template + "}}}":                      1,
		"apiVersion: ray.io/v1, kind: RayCluster, spec: {a: {template: " + template + "}, b: [{template: " + template + "}]}": 2,
		"apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Pod, spec: {containers: []}}]":                            1,
		"apiVersion: apps/v1, kind: DaemonSet, spec: {template: " + template + "}":                                            0,
		"apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {template: " + template + "}":                                  0,
		"apiVersion: v1, kind: Pod, spec: {nodeName: a, containers: []}":                                                      0,
		"apiVersion: v1, kind: Pod, spec: {containers: []}, status: {phase: Succeeded}":                                       0,
		"apiVersion: v1, kind: Pod, metadata: {ownerReferences: [{kind: DaemonSet}]}, spec: {containers: []}":                 0,
	} {
		if got := len(fit.Pods(objectsOf("{" + object + "}")[0], manifest.Placeholders{})); got != want {
			t.Errorf("%s has %d pods, want %d", object, got, want)
		}
	}
}

func TestGrades(t *testing.T) {
	const team = "nodeSelector: {team: a}"
	a, b := pool("team: a", awsClass), pool("team: b", awsClass)
	for name, c := range map[string]struct{ oldPool, oldPod, pool, pod, want string }{
		"the NodePool changes":        {a, team, b, team, "warning"},
		"the workload changes":        {a, team, a, "nodeSelector: {team: b}", "warning"},
		"both change":                 {a, team, b, "nodeSelector: {team: b}", ""},
		"it never fitted":             {b, team, b, team, "info"},
		"a value that is never set":   {a, "nodeSelector: {karpenter.sh/capacity-type: SPOT}", a, "nodeSelector: {karpenter.sh/capacity-type: SPOT}", "warning"},
		"a new taint":                 {a, "", tainted("x"), "", "warning"},
		"an old taint":                {tainted("x"), "", tainted("x"), "", ""},
		"it moves to a node group":    {a, team, b, "nodeSelector: {eks.amazonaws.com/nodegroup: x}", ""},
		"a node group is one choice":  {a, team, b, anyOf("key: team, operator: In, values: [a]", "key: eks.amazonaws.com/capacityType, operator: Exists"), ""},
		"it moves to Fargate":         {a, team, b, "nodeSelector: {eks.amazonaws.com/compute-type: fargate}", ""},
		"it opts out":                 {a, team, b, anyOf("key: karpenter.sh/nodepool, operator: DoesNotExist"), ""},
		"a built-in NodePool may fit": {pool("", autoClass), "", pool("", autoClass+", taints: [{key: x, effect: NoSchedule}]"), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			side := func(pool, pod string) fit.Side {
				none := manifest.Placeholders{}
				return fit.Side{Pools: fit.Pools(objectsOf(pool), none), Workloads: fit.WorkloadsOf(objectsOf(job(pod)), none)}
			}
			got := ""
			for _, s := range fit.Strands(new(side(c.oldPool, c.oldPod)), side(c.pool, c.pod)) {
				got += string(s.Severity)
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
