package cluster

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func TestGates(t *testing.T) {
	const release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {chart: {spec: {chart: karpenter, version: 1.9.0}}, %}}"
	const deployment = "{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {containers: [{image: 'x/karpenter/controller:1.9.0', %}]}}}}"
	for _, c := range []struct{ object, with, want string }{
		{release, "values: {}", "off"},
		{release, "values: null", "off"},
		{release, "values: {settings: {featureGates: {nodeOverlay: true}}}", "on"},
		{release, "values: {settings: {featureGates: {nodeOverlay: 'true'}}}", "on"},
		{release, "values: {settings: {featureGates: {NodeOverlay: true}}}", "off"},
		{release, "values: {settings: {featureGates: {nodeOverlay: '${ON}'}}}", "unknown"},
		{release, "valuesFrom: [{kind: Secret, name: more}]", "unknown"},
		{release, "values: {controller: {env: [{name: FEATURE_GATES, value: NodeOverlay=true}]}}", "on"},
		{release, "values: {settings: {featureGates: {nodeOverlay: true}}, controller: {env: [{name: FEATURE_GATES, value: NodeRepair=true}]}}", "off"},
		{deployment, "env: []", "off"},
		{deployment, "env: [{name: FEATURE_GATES, value: 'NodeRepair=false, NodeOverlay=true'}]", "on"},
		{deployment, "env: [{name: FEATURE_GATES, valueFrom: {configMapKeyRef: {name: gates}}}]", "unknown"},
		{deployment, "envFrom: [{configMapRef: {name: gates}}]", "unknown"},
		{deployment, "args: ['--feature-gates=NodeOverlay=true']", "unknown"},
	} {
		objects := manifest.ParseAll("controller.yaml", []byte(strings.Replace(c.object, "%", c.with, 1))).Objects
		on, known := Resolve(objects, nil, Layers{}).Setup(nil, objects).Gate("NodeOverlay")
		got := map[bool]string{true: "on", false: "off"}[on]
		if !known {
			got = "unknown"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.with, got, c.want)
		}
	}
}
