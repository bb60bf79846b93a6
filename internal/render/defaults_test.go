package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// Under default options a render deletes no node, loses no setting, and replaces no node that the
// user's own edit did not. Each row here is a way to do so, or the line that gets past the refusal.

const (
	kubeletAnnotation = "compatibility.karpenter.sh/v1beta1-kubelet-conversion"
	selectors         = "role: nodes, subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]"
	provisioner       = "apiVersion: karpenter.sh/v1alpha5\nkind: Provisioner\nmetadata: {name: web}\n" +
		"spec: {provider: {instanceProfile: nodes, subnetSelector: {a: b}, securityGroupSelector: {a: b}}}\n"
)

func betaClass(more string) string {
	return "apiVersion: karpenter.k8s.aws/v1beta1\nkind: EC2NodeClass\nmetadata: {name: main}\nspec: {amiFamily: Bottlerocket, " + selectors + more + "}\n"
}

func v1Class(more string) string {
	return "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: main}\nspec: {amiSelectorTerms: [{alias: bottlerocket@latest}], " + selectors + more + "}\n"
}

func betaPool(name, kubelet string) string {
	return fmt.Sprintf("apiVersion: karpenter.sh/v1beta1\nkind: NodePool\nmetadata:\n  name: %s\nspec:\n  disruption: {expireAfter: Never}\n"+
		"  template:\n    spec:\n      nodeClassRef: {name: main}\n      requirements: []\n      kubelet:\n        %s\n", name, kubelet)
}

func v1Pool(annotations, template, disruption string) string {
	return fmt.Sprintf("apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a, annotations: {%s}}\nspec:\n  disruption: {%s}\n  template:\n    spec:\n"+
		"      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}\n      requirements: []\n      expireAfter: Never\n%s",
		annotations, disruption, template)
}

func podOf(kind, annotations, spec string) string {
	return fmt.Sprintf("apiVersion: apps/v1\nkind: %s\nmetadata: {name: db}\nspec: {template: {metadata: {annotations: {%s}}, spec: {containers: [], %s}}}\n",
		kind, annotations, spec)
}

func controllerOf(version, env string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: k, namespace: k}\nspec: {template: {spec: {containers: [{image: 'x/karpenter/controller:" +
		version + "', env: [{name: KARPENTER_SERVICE, value: k}" + env + "]}]}}}\n"
}

type defaultsCase struct {
	name  string
	input []string
	// options are name=value, and cluster is KUBE_API_VERSIONS.
	options, cluster string
	rewritesSource   bool
	// refused are the codes of the errors. Without any, want maps Kind/name:path to its value.
	refused []finding.Code
	want    map[string]string
	// has and lacks are text in the output.
	has, lacks string
}

func refused(codes ...finding.Code) []finding.Code { return codes }

func alphaDefaults() []defaultsCase {
	alpha := []string{provisioner}
	const selector = "nodeSelector: {karpenter.sh/provisioner-name: %s}"
	const affinity = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" +
		"{matchExpressions: [{key: karpenter.sh/provisioner-name, operator: %s, values: [web]}]}]}}}"
	with := func(spec, value string) []string {
		return []string{provisioner, podOf("StatefulSet", "", fmt.Sprintf(spec, value))}
	}
	return []defaultsCase{
		{name: "a Provisioner that may be live", input: alpha, options: "version=1.14.1", refused: refused(finding.AlphaStillLive)},
		{name: "a Provisioner, dropped on purpose", input: alpha, options: "version=1.14.1 legacy=drop", lacks: "Provisioner"},
		{name: "a Provisioner, from past alpha", input: alpha, options: "version=0.37.8 from=0.33.12", lacks: "Provisioner"},
		{name: "a Provisioner, first install", input: alpha, options: "version=1.14.1", cluster: "v1 apps/v1", lacks: "Provisioner"},

		{name: "a pod selects the dropped Provisioner", input: with(selector, "web"), options: "version=1.14.1 legacy=drop", refused: refused(finding.WorkloadOutdated)},
		{name: "the same on 0.32", input: with(selector, "web"), options: "version=0.32.10 legacy=drop", refused: refused(finding.WorkloadOutdated)},
		{name: "the same by affinity", input: with(affinity, "In"), options: "version=1.14.1 legacy=drop", refused: refused(finding.WorkloadOutdated)},
		{name: "a pod avoids it", input: with(affinity, "NotIn"), options: "version=1.14.1 legacy=drop"},
		{name: "a pod selects another", input: with(selector, "other"), options: "version=1.14.1 legacy=drop"},
		{name: "the label was dead before", input: with(selector, "web"), options: "version=0.37.8 from=0.33.12"},
		{name: "the pod is left on purpose", input: with(selector, "web"), options: "version=1.14.1 legacy=drop workloads=report", has: "provisioner-name"},
		{name: "the pod is rewritten", input: with(selector, "web"), options: "version=1.14.1 legacy=drop workloads=rewrite", lacks: "provisioner-name"},
		{name: "its warning is shown", input: with(selector, "web"), options: "version=1.14.1 legacy=drop workloads=report annotate=true", has: "(StatefulSet/db)"},
	}
}

func workloadDefaults() []defaultsCase {
	protected := []string{podOf("Deployment", "karpenter.sh/do-not-evict: 'true'", "")}
	timed := []string{podOf("Deployment", "karpenter.sh/do-not-disrupt: 1h", "")}
	return []defaultsCase{
		{name: "1.0 ends do-not-evict", input: protected, options: "version=1.0.14 from=0.37.8", refused: refused(finding.WorkloadOutdated)},
		{name: "the cluster shows it", input: protected, options: "version=1.0.14", cluster: "karpenter.sh/v1beta1", refused: refused(finding.WorkloadOutdated)},
		{name: "do-not-evict was dead before", input: protected, options: "version=1.14.1 from=1.0.14"},
		{name: "do-not-evict still works", input: protected, options: "version=0.37.8 from=0.32.10"},
		{name: "a rollback ends a timed protection", input: timed, options: "version=1.8.6 from=1.14.1", refused: refused(finding.WorkloadTooNew)},
	}
}

func kubeletDefaults() []defaultsCase {
	const onClass, onPool = "EC2NodeClass/main:spec.kubelet", "NodePool/a:metadata.annotations"
	const annotated = "map[" + kubeletAnnotation + `:{"maxPods":200}]`
	class := betaClass(", metadataOptions: {httpPutResponseHopLimit: 2}")
	one := []string{class, betaPool("a", "maxPods: 200")}
	two := append(slices.Clone(one), betaPool("b", "{}"))
	keepName := []string{strings.Replace(class, "name: main", "name: main, annotations: {karpenter-render.dev/keep-name-for: a}", 1), two[1], two[2]}
	leftover := []string{v1Class(", kubelet: {maxPods: 110}"), v1Pool(kubeletAnnotation+`: '{"maxPods":20}'`, "", "consolidateAfter: 0s")}
	sameName := v1Pool("", "", "consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 0s")
	return []defaultsCase{
		{name: "on 1.0 it stays with the NodePool", input: one, options: "version=1.0.14 from=0.37.8", want: map[string]string{onClass: "<nil>", onPool: annotated}},
		{name: "split on 1.0 keeps both", input: one, options: "version=1.0.14 sharedKubelet=split", want: map[string]string{onClass: "map[maxPods:200]", onPool: annotated}},
		{name: "before 1.0.4 it needs the class", input: one, options: "version=1.0.2", want: map[string]string{onClass: "map[maxPods:200]", onPool: annotated}},
		{name: "which an upgrade has to accept", input: one, options: "version=1.0.2 from=0.37.8", refused: refused(finding.KubeletMoved)},
		{name: "a placeholder stays a number", input: []string{class, betaPool("a", "maxPods: ${N}")}, options: "version=1.0.14",
			want: map[string]string{onPool: "map[" + kubeletAnnotation + `:{"maxPods":${N}}]`}},
		{name: "and is read back", input: []string{v1Class(""), v1Pool(kubeletAnnotation+`: '{"maxPods":${N},"podsPerCore":<M>}'`, "", "consolidateAfter: 0s")},
			options: "version=1.14.1 from=1.0.14 sharedKubelet=split", want: map[string]string{onClass: "map[maxPods:${N} podsPerCore:<M>]"}, lacks: `"${N}"`},

		{name: "leaving 1.0 may hit NodePools elsewhere", input: one, options: "version=1.14.1 from=1.0.14", refused: refused(finding.KubeletMoved)},
		{name: "all NodePools are here", input: one, options: "version=1.14.1 from=1.0.14 sharedKubelet=split", want: map[string]string{onClass: "map[maxPods:200]", onPool: "<nil>"}},
		{name: "a first install", input: one, options: "version=1.14.1", want: map[string]string{onClass: "map[maxPods:200]"}},
		{name: "late beta or 1.0", input: one, options: "version=1.14.1", cluster: "karpenter.sh/v1 karpenter.sh/v1beta1", refused: refused(finding.ClusterSkipsStop)},
		{name: "from says which", input: one, options: "version=1.14.1 from=1.0.14 sharedKubelet=split", cluster: "karpenter.sh/v1 karpenter.sh/v1beta1"},

		{name: "a new NodePool would take the class", input: two, options: "version=1.14.1 from=1.14.1", refused: refused(finding.ClassSplit)},
		{name: "keep-name-for spares the old one", input: keepName, options: "version=1.14.1 from=1.14.1", want: map[string]string{"NodePool/a:spec.template.spec.nodeClassRef.name": "main"}},
		{name: "split is asked for", input: two, options: "version=1.14.1 sharedKubelet=split", want: map[string]string{"NodePool/b:spec.template.spec.nodeClassRef.name": "main"}},

		{name: "the class has a block of its own", input: []string{leftover[0], one[1]}, options: "version=1.14.1 from=1.14.1", refused: refused(finding.KubeletMoved)},
		{name: "a leftover annotation", input: leftover, options: "version=1.14.1", cluster: "karpenter.sh/v1", refused: refused(finding.OldField)},
		{name: "an annotation in effect", input: leftover, options: "version=1.14.1 from=1.0.14 sharedKubelet=split", want: map[string]string{onClass: "map[maxPods:20]"}},

		{name: "a v1 NodePool of the same name without it", input: append(slices.Clone(one), sameName), options: "version=1.14.1", refused: refused(finding.KubeletStranded)},
		{name: "a v1 NodePool of the same name on 1.0", input: append(slices.Clone(one), sameName), options: "version=1.0.14", refused: refused(finding.KubeletStranded)},
		{name: "a v1 NodePool of the same name whose class has it", input: []string{one[1], sameName, v1Class(", kubelet: {maxPods: 200}")}, options: "version=1.14.1 strict=true"},
		{name: "a v1 NodePool of the same name whose class has another", input: []string{one[1], sameName, v1Class(", kubelet: {maxPods: 9}")}, options: "version=1.14.1 strict=true", refused: refused(finding.ExistingWins)},
	}
}

func rollbackDefaults() []defaultsCase {
	const back, disruption, limit = "version=0.37.8 from=1.0.14 ", "NodePool/a:spec.disruption", "EC2NodeClass/main:spec.metadataOptions.httpPutResponseHopLimit"
	class := v1Class(", metadataOptions: {httpPutResponseHopLimit: 2}")
	delayed := []string{class, v1Pool("", "", "consolidateAfter: 6h")}
	graceful := []string{class, v1Pool("", "      terminationGracePeriod: 1h\n", "consolidateAfter: 0s")}
	return []defaultsCase{
		{name: "a delay is kept", input: delayed, options: back, want: map[string]string{disruption: "map[consolidateAfter:6h consolidationPolicy:WhenEmpty expireAfter:Never]"}},
		{name: "a delay is given up", input: delayed, options: back + "allow=rollback-loss", want: map[string]string{disruption: "map[consolidationPolicy:WhenUnderutilized expireAfter:Never]"}},
		{name: "a grace period drifts", input: graceful, options: back, refused: refused(finding.GracePeriodLost)},
		{name: "drift is frozen", input: graceful, options: back + "freezeDrift=true", lacks: "terminationGracePeriod"},
		{name: "drift is accepted", input: graceful, options: back + "allow=grace-period-lost", lacks: "terminationGracePeriod"},
		{name: "the hop limit is unknown", input: []string{v1Class("")}, options: back, refused: refused(finding.HopLimitUnknown)},
		{name: "the hop limit is given", input: []string{v1Class("")}, options: back + "imdsHopLimit=2 strict=true", want: map[string]string{limit: "2"}},
		{name: "the class is elsewhere", input: delayed[1:], options: back, refused: refused(finding.KubeletElsewhere)},
		{name: "and has no kubelet", input: delayed[1:], options: back + "allow=kubelet-elsewhere"},
	}
}

func fieldDefaults() []defaultsCase {
	const terms, limit = "EC2NodeClass/main:spec.subnetSelectorTerms", "EC2NodeClass/main:spec.metadataOptions.httpPutResponseHopLimit"
	commas := []string{strings.Replace(betaClass(""), "{id: subnet-1}", "{tags: {tier: 'a,b'}}", 1)}
	optedOut := v1Pool("", "    metadata: {annotations: {karpenter.sh/do-not-consolidate: 'true'}}\n", "consolidateAfter: 5m")
	wrongKind := []string{strings.Replace(betaPool("a", "{}"), "{name: main}", "{kind: AWSNodeTemplate, name: main}", 1)}
	inBytes := []string{betaClass(", blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 21474836481}}]")}
	settings := []string{betaClass(""), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: karpenter-global-settings}\ndata: {aws.tags.team: web}\n"}
	return []defaultsCase{
		{name: "the hop limit past 1.0", input: []string{betaClass("")}, options: "version=1.14.1 from=1.8.6", refused: refused(finding.HopLimitUnknown)},
		{name: "the hop limit of a first install", input: []string{betaClass("")}, options: "version=1.14.1", want: map[string]string{limit: "2"}},

		{name: "a comma, leaving 0.32", input: commas, options: "version=0.37.8 from=0.32.10", refused: refused(finding.CommaInTag)},
		{name: "a comma, later", input: commas, options: "version=1.0.14 from=0.37.8", refused: refused(finding.CommaInTag)},
		{name: "a literal comma", input: commas, options: "version=0.37.8 from=0.32.10 allow=comma-in-tag", want: map[string]string{terms: "[map[tags:map[tier:a,b]]]"}},
		{name: "a comma, split in the source", input: commas, options: "version=0.37.8 from=0.32.10", rewritesSource: true,
			want: map[string]string{terms: "[map[tags:map[tier:a]] map[tags:map[tier:b]]]"}},

		{name: "do-not-consolidate under v1", input: []string{optedOut}, options: "version=1.14.1 from=1.14.1", has: optedOut},
		{name: "which is reported", input: []string{optedOut}, options: "version=1.14.1 strict=true", refused: refused(finding.DeadKey)},

		{name: "a wrong reference on 1.0", input: wrongKind, options: "version=1.0.14", refused: refused(finding.ReferenceCorrected)},
		{name: "a wrong reference that has no nodes", input: wrongKind, options: "version=1.14.1", lacks: "AWSNodeTemplate"},
		{name: "a size that has to be rounded", input: inBytes, options: "version=0.37.8 from=0.36.9", refused: refused(finding.ClassChanged)},
		{name: "a global tag that 0.33 drops", input: settings, options: "version=0.37.8 from=0.32.10", refused: refused(finding.SettingsUnread)},
	}
}

func crdDefaults() []defaultsCase {
	const off, on = ", {name: DISABLE_WEBHOOK, value: 'true'}", ", {name: DISABLE_WEBHOOK, value: 'false'}"
	const webhook, definition = "strategy: Webhook", "kind: CustomResourceDefinition"
	pool, config := []string{betaPool("a", "{}")}, "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: k}\nspec: {}\n"
	return []defaultsCase{
		{name: "an app that lost its objects", options: "version=1.14.1 crds=always", refused: refused(finding.NoInput)},
		{name: "an app of CRDs", input: []string{config}, options: "version=1.14.1 crds=always", has: definition},
		{name: "an app of CRDs, allowed", options: "version=1.14.1 crds=always allow=no-input", has: definition},

		{name: "a guessed webhook", input: pool, options: "version=1.0.14 crds=auto", refused: refused(finding.WebhookGuessed)},
		{name: "a located webhook", input: pool, options: "version=1.0.14 crds=auto webhookService=k webhookNamespace=k", has: webhook},
		{name: "off before 1.0", input: []string{controllerOf("0.37.8", off)}, options: "crds=auto", has: definition, lacks: webhook},
		{name: "off by default before 1.0", input: []string{controllerOf("0.37.2", "")}, options: "crds=auto", has: definition, lacks: webhook},
		{name: "on before 1.0", input: []string{controllerOf("0.37.2", on)}, options: "crds=auto", has: webhook},
		{name: "off, and asked for", input: []string{controllerOf("0.37.2", "")}, options: "crds=auto webhook=true", refused: refused(finding.WebhookDisabled)},
		{name: "on by default on 1.0", input: []string{controllerOf("1.0.14", "")}, options: "crds=auto", has: webhook},
		{name: "off on 1.0", input: []string{controllerOf("1.0.14", off)}, options: "crds=auto", refused: refused(finding.WebhookDisabled)},
	}
}

func TestSafeDefaults(t *testing.T) {
	for _, c := range slices.Concat(alphaDefaults(), workloadDefaults(), kubeletDefaults(), rollbackDefaults(), fieldDefaults(), crdDefaults()) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			options := layer("crds", "never")
			for option := range strings.FieldsSeq(c.options) {
				name, value, _ := strings.Cut(option, "=")
				options = options.With(name, value)
			}
			result := run(t, render.Request{
				Objects:   manifest.Parse("input.yaml", []byte(strings.Join(c.input, "---\n"))).Objects,
				Overrides: options, APIVersions: strings.Fields(c.cluster), RewritesSource: c.rewritesSource,
			})
			var errors []finding.Code
			for _, f := range result.Findings {
				if f.Severity == finding.Error && !slices.Contains(errors, f.Code) {
					errors = append(errors, f.Code)
				}
			}
			if !slices.Equal(errors, c.refused) {
				t.Fatalf("the errors are %v, want %v:\n%s", errors, c.refused, result.Findings)
			}
			out := printed(t, result.Objects)
			if !strings.Contains(out, c.has) || c.lacks != "" && strings.Contains(out, c.lacks) {
				t.Errorf("want %q and not %q in:\n%.3000s", c.has, c.lacks, out)
			}
			for address, want := range c.want {
				id, path, _ := strings.Cut(address, ":")
				object := objectsIn(out)[id]
				if got := fmt.Sprint(field(object, path)); object == nil || got != want {
					t.Errorf("%s is %s, want %s in:\n%s", address, got, want, out)
				}
			}
		})
	}
}
