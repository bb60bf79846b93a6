package cli_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// Each edit is given as a merge patch's spec and as JSON operations.
var provisionerEdits = [][2]string{
	{"weight: 7", "{op: add, path: /spec/weight, value: 7}"},
	{"ttlSecondsAfterEmpty: 45", "{op: add, path: /spec/ttlSecondsAfterEmpty, value: 45}"},
	{"ttlSecondsUntilExpired: null", "{op: add, path: /spec/ttlSecondsUntilExpired, value: 7200}"},
	{"limits: {resources: {memory: 1Ti}}", "{op: add, path: /spec/limits, value: {resources: {cpu: 9}}}"},
	{"labels: {example.com/team: red}", "{op: add, path: /spec/labels, value: {tier: gold}}"},
	{"taints: [{key: spare, effect: NoSchedule}]", "{op: add, path: /spec/taints, value: []}"},
	{"kubeletConfiguration: {maxPods: 60}", "{op: add, path: /spec/kubeletConfiguration, value: {podsPerCore: 4}}"},
	{"kubeletConfiguration: null", "{op: add, path: /spec/kubeletConfiguration, value: {maxPods: 60}}"},
	{
		"requirements: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]",
		"{op: add, path: /spec/requirements/-, value: {key: karpenter.sh/capacity-type, operator: In, values: [spot]}}",
	},
	{
		"requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}]",
		"{op: add, path: /spec/requirements/0, value: {key: karpenter.k8s.aws/instance-family, operator: In, values: [c6i]}}",
	},
}

var templateEdits = [][2]string{
	{"subnetSelector: {zone: 'a,b'}", "{op: replace, path: /spec/subnetSelector, value: {tier: live}}"},
	{"amiSelector: {aws-ids: ami-0123456789abcdef0}", "{op: add, path: /spec/amiFamily, value: Bottlerocket}"},
	{"metadataOptions: {httpTokens: optional}", "{op: add, path: /spec/tags, value: {example.com/cost: lab}}"},
	{"instanceProfile: other", "{op: add, path: /spec/userData, value: \"#!/bin/sh\\n\"}"},
}

const generatedBase = `apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: api}
spec:
  providerRef: {name: nodes}
  ttlSecondsUntilExpired: 3600
  requirements: [{key: kubernetes.io/os, operator: In, values: [linux]}]
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: jobs}
spec:
  providerRef: {name: nodes}
  requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}, {key: team, operator: Exists}]
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata: {name: nodes}
spec:
  instanceProfile: nodes
  subnetSelector: {tier: private}
  securityGroupSelector: {role: node}
`

func generatePatches(random *rand.Rand) string {
	text := "patches:\n"
	for range 1 + random.IntN(3) {
		header, name, edits := "apiVersion: karpenter.sh/v1alpha5, kind: Provisioner", []string{"api", "jobs"}[random.IntN(2)], provisionerEdits
		if random.IntN(4) == 0 {
			header, name, edits = "apiVersion: karpenter.k8s.aws/v1alpha1, kind: AWSNodeTemplate", "nodes", templateEdits
		}
		_, kind, _ := strings.Cut(header, ", ")
		edit := edits[random.IntN(len(edits))]
		body := fmt.Sprintf("%s\n      metadata: {name: %s}\n      spec:\n        %s", strings.ReplaceAll(header, ", ", "\n      "), name, edit[0])
		target := []string{"", "{" + kind + "}", "{name: " + name + "}", "{" + kind + ", name: " + name + "}"}[random.IntN(4)]
		if target != "" && random.IntN(2) == 0 {
			body = "- " + edit[1]
		}
		if text += "  - patch: |-\n      " + body + "\n"; target != "" {
			text += "    target: " + target + "\n"
		}
	}
	return text
}

// generateOverlays gives two stacks three deep over one base, which share a component.
func generateOverlays(random *rand.Rand) checkout {
	prefix := func(name string) string { return []string{"", "namePrefix: " + name + "-\n"}[random.IntN(2)] }
	return checkout{
		"base/nodes.yaml":           generatedBase,
		"base/references.yaml":      "nameReference:\n  - kind: AWSNodeTemplate\n    fieldSpecs:\n      - {kind: Provisioner, path: spec/providerRef/name}\n",
		"base/kustomization.yaml":   "resources: [nodes.yaml]\nconfigurations: [references.yaml]\n",
		"part/kustomization.yaml":   "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + generatePatches(random),
		"region/kustomization.yaml": "resources: [../base]\n" + prefix("eu") + generatePatches(random),
		"blue/kustomization.yaml":   "resources: [../region]\ncomponents: [../part]\n" + prefix("blue") + generatePatches(random),
		"green/kustomization.yaml":  "resources: [../base]\ncomponents: [../part]\n" + prefix("green") + generatePatches(random),
	}
}

var generatedOverlays = flag.Uint64("overlays", 8, "how many stacks of overlays to generate")

func TestGeneratedOverlaysBuildTheSame(t *testing.T) {
	for seed := range *generatedOverlays {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			before := generateOverlays(rand.New(rand.NewPCG(seed, 0)))
			flags := []string{dropAlpha, splitClasses, "--version", []string{"1.14.1", "0.32.10", "1.0.14", "1.14.1"}[seed%4], "--validate=false"}
			work := before.write(t)
			t.Chdir(filepath.Dir(work))
			if _, stderr, exit := withoutInput(t, append([]string{"migrate", work}, flags...)...); exit != 0 {
				t.Fatalf("%s\n%s", stderr, checkout{}.diff(before))
			}
			if compared := buildsTheSame(t, before, work, flags); compared != 4 {
				t.Errorf("%d kustomizations were compared", compared)
			}
			if stdout, stderr, exit := withoutInput(t, append([]string{"migrate", work, "--diff"}, flags...)...); exit != 0 || stdout != "" {
				t.Errorf("a second run is not idle:\n%s%s", stdout, stderr)
			}
		})
	}
}
