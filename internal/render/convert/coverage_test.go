package convert

import (
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A field that leaves the CRDs needs a rule, or the API server would refuse or prune it. When this
// fails for a new release, write the rule and its case, and add a sample of the field here.
func TestEveryFieldThatLeavesHasARule(t *testing.T) {
	samples := map[string]struct {
		value string
		// arrives is text that the output must have. A field without an equivalent is refused.
		arrives string
		refused bool
	}{
		"spec.annotations":            {value: "{team: sample}", arrives: "team: sample"},
		"spec.labels":                 {value: "{team: sample}", arrives: "team: sample"},
		"spec.taints":                 {value: "[{key: sample, effect: NoSchedule}]", arrives: "key: sample"},
		"spec.startupTaints":          {value: "[{key: sample, effect: NoSchedule}]", arrives: "key: sample"},
		"spec.requirements":           {value: "[{key: sample, operator: Exists}]", arrives: "key: sample"},
		"spec.kubeletConfiguration":   {value: "{maxPods: 77}", arrives: "maxPods: 77"},
		"spec.provider":               {value: "{instanceProfile: sample, subnetSelector: {a: b}, securityGroupSelector: {a: b}}", arrives: "sample"},
		"spec.providerRef":            {value: "{name: main}", arrives: "nodeClassRef"},
		"spec.limits.resources":       {value: "{cpu: 77}", arrives: "cpu: 77"},
		"spec.consolidation":          {value: "{enabled: true}", arrives: "WhenUnderutilized"},
		"spec.ttlSecondsAfterEmpty":   {value: "45", arrives: "consolidateAfter: 45s"},
		"spec.ttlSecondsUntilExpired": {value: "45", arrives: "expireAfter: 45s"},
		"spec.apiVersion":             {value: "extensions.karpenter.sh/v1alpha1"},
		"spec.kind":                   {value: "AWS"},
		"spec.launchTemplate":         {value: "sample", refused: true},
		"spec.subnetSelector":         {value: "{team: sample}", arrives: "team: sample"},
		"spec.securityGroupSelector":  {value: "{team: sample}", arrives: "team: sample"},
		"spec.amiSelector":            {value: "{team: sample}", arrives: "team: sample"},
		"spec.instanceProfile":        {value: "sample", arrives: "instanceProfile: sample"},
		betaExpiry:                    {value: "77h", arrives: "expireAfter: 77h"},
		poolKubelet:                   {value: "{maxPods: 77}", arrives: `"maxPods":77`},
		classRef + ".apiVersion":      {value: "karpenter.k8s.aws/v1beta1", arrives: "group: karpenter.k8s.aws"},
		template + ".resources":       {value: "{}"},
	}
	leaving := leavingFields()
	if len(leaving) != len(samples) {
		t.Errorf("%d fields leave, and there are %d samples", len(leaving), len(samples))
	}
	for _, field := range leaving {
		t.Run(field.path, func(t *testing.T) {
			sample, ok := samples[field.path]
			if !ok {
				t.Fatalf("it leaves %s in %s, and has no sample", field.kind, field.at)
			}
			outcome := convertWith(t, field, sample.value)
			if outcome.Findings.Failed() != sample.refused {
				t.Fatalf("got these findings:\n%s", outcome.Findings)
			}
			if sample.refused {
				if f := outcome.Findings.Sorted()[0]; f.Field != field.path || f.Code == finding.UnknownField {
					t.Errorf("no rule refuses it:\n%s", outcome.Findings)
				}
				return
			}
			var output strings.Builder
			for _, o := range outcome.Objects {
				if o.Root.At(field.path) != nil && !field.at.LastPatch().HasField(o.APIVersion(), o.Kind(), field.path) {
					t.Errorf("the %s still has it", o.Kind())
				}
				text, err := o.YAML()
				if err != nil {
					t.Fatal(err)
				}
				output.WriteString(text)
			}
			if !strings.Contains(output.String(), sample.arrives) {
				t.Errorf("want %q in:\n%s", sample.arrives, &output)
			}
		})
	}
}

// A leavingField is in the stored schema of the release before at, and not in that of at.
type leavingField struct {
	kind, path string
	at         release.Release
}

// leavingFields leaves out the fields below one that leaves, and those whose parent becomes an open map.
func leavingFields() []leavingField {
	stored := func(r release.Release, kinds [2]string) (string, []string) {
		kind := kinds[0]
		if r.Storage(kind) == "" {
			kind = kinds[1]
		}
		return kind, r.Fields(r.Storage(kind), kind)
	}
	var leaving []leavingField
	all := release.All()
	for _, kinds := range [][2]string{{karpenter.NodePool, karpenter.Provisioner}, {karpenter.EC2NodeClass, karpenter.AWSNodeTemplate}} {
		for i, r := range all[1:] {
			kind, before := stored(all[i], kinds)
			_, now := stored(r, kinds)
			for _, path := range before {
				if !strings.HasPrefix(path, "spec.") || slices.Contains(now, path) {
					continue
				}
				parent := strings.TrimSuffix(path[:strings.LastIndexByte(path, '.')], "[]")
				isOpen := !slices.ContainsFunc(now, func(other string) bool { return strings.HasPrefix(other, parent+".") })
				if parent == "spec" || slices.Contains(now, parent) && (!isOpen || r.Before(release.BetaRemoved)) {
					leaving = append(leaving, leavingField{kind, path, r})
				}
			}
		}
	}
	return leaving
}

// convertWith converts a valid pair of objects, one of which has the field, for the release at which the field leaves.
func convertWith(t *testing.T, field leavingField, value string) Outcome {
	t.Helper()
	text := `apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: main}
spec: {providerRef: {name: main}}
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata: {name: main}
spec: {instanceProfile: nodes, subnetSelector: {a: b}, securityGroupSelector: {a: b}}
`
	if field.at.AtLeast(release.V1API) {
		text = `apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: main}
spec: {template: {spec: {requirements: [], nodeClassRef: {name: main}}}}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata: {name: main}
spec: {amiFamily: AL2, role: nodes, subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}
`
	}
	parse := func(text string) []*manifest.Object {
		return manifest.ParseText(text, finding.Position{File: "a.yaml", Line: 1}).Objects
	}
	objects := parse(text)
	for i, o := range objects {
		objects[i] = o.Parsed().Edit()
		if o.Kind() != field.kind {
			continue
		}
		objects[i].Root.Put(field.path, parse("sample: " + value)[0].Parsed().Root.Get("sample"))
		if field.path == "spec.provider" {
			objects[i].Root.Drop("spec.providerRef")
		}
	}
	options, problems := config.Resolve(config.Layer{}.With("legacy", config.LegacyDrop))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return Apply(objects, field.at.LastPatch(), options)
}

// A change of these names triggers drift. If this test has to change, upgrading the tool replaces users' nodes.
func TestDerivedNamesNeverChange(t *testing.T) {
	j := &job{}
	long := strings.Repeat("a", 60)
	// The digests are the first eight digits of sha256sum over {"maxPods":200}, and over the long name.
	for got, want := range map[string]string{
		j.derivedName("shared", digest(`{"maxPods":200}`)): "shared-0f47f92d",
		j.derivedName("web", "inline"):                     "web-inline",
		j.derivedName(long, "inline"):                      long[:47] + "-11ee3912-inline",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
