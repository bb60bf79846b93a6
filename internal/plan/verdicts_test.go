package plan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestEditsThatAreNotDrift(t *testing.T) {
	const kept, deleted, replaced, uncertain = "none", "deletes-nodes", "replaces-nodes", "none?"
	const dns, swapped = "class: kubelet: {clusterDNS: [10.0.0.1, 10.0.0.2]}", "class: kubelet: {clusterDNS: [10.0.0.2, 10.0.0.1]}"
	grace := func(period string) string {
		return "class: kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: " + period + "}}"
	}
	t.Chdir(t.TempDir())
	for _, c := range []struct{ version, before, after, want string }{
		{"1.14.1", "pool: replicas: 10", "pool: replicas: 0", deleted},
		{"1.14.1", "pool: replicas: 10", "pool: replicas: 9", deleted},
		{"1.14.1", "pool: replicas: 9", "pool: replicas: 10", kept},
		{"1.14.1", "pool: replicas: 9", "pool: replicas: '${COUNT}'", uncertain},
		{"1.14.1", "pool: replicas: 9", "", "refused"},
		{"1.14.1", "", "pool: replicas: 9", "refused"},
		{"1.14.1", "", "pool: novel: 1", uncertain},
		{"1.14.1", "", "class: novel: 1", uncertain},
		{"1.14.1", "", "pool: disruption: {consolidateAfter: 0s, novel: 1}", uncertain},
		{"1.14.1", "", "pool: disruption: {consolidateAfter: 0s, budgets: [{nodes: 10%, novel: 1}]}", uncertain},
		{"1.14.1", "", "subnets: {id: subnet-1}, {id: subnet-2, novel: 1}", uncertain},
		{"1.14.1", "pool: novel: 1", "pool: novel: 1, weight: 2", kept},
		{"1.14.1", dns, swapped, kept},
		{"1.14.1", grace("60s"), grace("1m"), kept},
		{"1.15.3", dns, swapped, replaced},
		{"1.15.3", grace("60s"), grace("1m"), replaced},
		{"1.15.3", dns, dns, kept},
		// Without a CRD source the built-in CRDs give the defaults, and they lack this field.
		{"1.15.3", "", "class: enclaveOptions: {enabled: true}", replaced},
		{"1.15.3", "", "node: expireAfter: 720h", kept},
	} {
		write(t, "base.yaml", pair("web", c.before))
		write(t, "head.yaml", pair("web", c.after))
		d := planOf(t, "head.yaml", "--base", "base.yaml", "--version", c.version, "--validate=false", "--crd-source=")
		if d.verdicts() != "web="+c.want {
			t.Errorf("on %s from %q to %q: got %s, want %s\n%s", c.version, c.before, c.after, d.verdicts(), c.want, d.Findings)
		}
	}
}

func TestWhatDependsOnTheRelease(t *testing.T) {
	const flex = "requirements: {key: karpenter.k8s.aws/instance-capability-flex, operator: %s, values: ['%t']}, " +
		"{key: karpenter.k8s.aws/instance-family, operator: In, values: [m5]}"
	m5 := pair("web", "requirements: {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5]}")
	notFlex := pair("web", fmt.Sprintf(flex, "In", false))
	otherRole := strings.Replace(m5, "role: nodes", "role: other", 1)
	t.Chdir(t.TempDir())
	write(t, "base.yaml", m5)
	for _, c := range []struct{ args, head, want string }{
		{"--from 1.6.3 --version 1.7.1", notFlex, "replaces-nodes"},
		{"--from 1.6.3 --version 1.7.1", pair("web", fmt.Sprintf(flex, "NotIn", true)), "none"},
		{"--version 1.7.1", notFlex, "none?"},
		{"--version 1.14.1", notFlex, "none"},
		{"--version 1.6.3", otherRole, "refused"},
		{"--version 1.6.3 --allow update-refused", otherRole, "replaces-nodes"},
		{"--version 1.6.3", strings.Replace(m5, "role: nodes", "instanceProfile: nodes", 1), "refused"},
		{"--version 1.6.3", strings.Replace(m5, "role: nodes", "role: '${ROLE}'", 1), "none?"},
		{"--version 1.6.3", strings.NewReplacer("EC2NodeClass, name: web", "EC2NodeClass, name: new", "web}, spec: {role", "new}, spec: {role").Replace(otherRole), "replaces-nodes"},
		{"--from 1.6.3 --version 1.7.1", otherRole, "replaces-nodes"},
		{"--version 1.14.1 --allow update-refused", strings.Replace(m5, "spec: {template", "spec: {replicas: 1, template", 1), "deletes-nodes"},
	} {
		write(t, "head.yaml", c.head)
		d := planOf(t, strings.Fields("head.yaml --base base.yaml --validate=false "+c.args)...)
		if d.verdicts() != "web="+c.want || d.Findings.Failed() != (c.want == "refused") {
			t.Errorf("%s: got %s, want %s\n%s%s", c.args, d.verdicts(), c.want, c.head, d.Findings)
		}
	}
}

func TestANodesOwnLabelsDecide(t *testing.T) {
	const claim = "---\n{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: %s, labels: {karpenter.sh/nodepool: web, " +
		"node.kubernetes.io/instance-type: m5.large, %s}}}\n"
	t.Chdir(t.TempDir())
	write(t, "base.yaml", pair("web"))
	write(t, "head.yaml", pair("web", "requirements: {key: tier, operator: In, values: [a]}"))
	write(t, "live.yaml", fmt.Sprintf(claim, "fits", "tier: a")+fmt.Sprintf(claim, "other", "tier: b")+fmt.Sprintf(claim, "bare", ""))
	var got string
	for _, node := range planOf(t, "head.yaml", "--base", "base.yaml", "--live", "live.yaml", "--version", "1.14.1").Nodes {
		got += node.Name + "=" + spell(node.Verdict) + " "
	}
	if want := "bare=replaces-nodes other=replaces-nodes fits=none "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALeftoverKubeletAnnotationHidesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const annotated = `{name: web, annotations: {compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":30}'}}`
	write(t, "live.yaml", strings.Replace(pair("web"), "{name: web}", annotated, 1))
	for edit, want := range map[string]string{"": "web=none", "class: kubelet: {maxPods: 30}": "web=replaces-nodes"} {
		write(t, "head.yaml", pair("web", edit))
		if d := planOf(t, "head.yaml", "--live", "live.yaml", "--from", "1.14.1", "--version", "1.14.1"); d.verdicts() != want {
			t.Errorf("%q: got %s, want %s", edit, d.verdicts(), want)
		}
	}
}

func TestAShorterExpiryMayReplaceNodes(t *testing.T) {
	const beta = `{apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: web},
  spec: {disruption: {expireAfter: %s}, template: {spec: {nodeClassRef: {name: main}, requirements: []}}}}`
	const alpha = `{apiVersion: karpenter.sh/v1alpha5, kind: Provisioner, metadata: {name: web},
  spec: {ttlSecondsUntilExpired: %s, providerRef: {name: main}}}`
	t.Chdir(t.TempDir())
	for _, c := range []struct{ version, pool, before, after, want string }{
		{"0.37.8", beta, "720h", "24h", "web=none?"},
		{"0.37.8", beta, "Never", "24h", "web=none?"},
		{"0.37.8", beta, "24h", "720h", "web=none"},
		{"0.37.8", beta, "24h", "Never", "web=none"},
		{"0.31.5", alpha, "2592000", "600", "web=none?"},
		{"0.31.5", alpha, "600", "2592000", "web=none"},
	} {
		write(t, "base.yaml", fmt.Sprintf(c.pool, c.before))
		write(t, "head.yaml", fmt.Sprintf(c.pool, c.after))
		if d := planOf(t, "head.yaml", "--base", "base.yaml", "--version", c.version); d.verdicts() != c.want {
			t.Errorf("on %s from %s to %s: got %s, want %s\n%s", c.version, c.before, c.after, d.verdicts(), c.want, d.Findings)
		}
	}
}

func TestTheNodesOfAPoolThatScalesDown(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "base.yaml", pair("web", "pool: replicas: 3"))
	write(t, "live.yaml", "{apiVersion: v1, kind: Node, metadata: {name: one, labels: {karpenter.sh/nodepool: web}}}\n")
	for head, want := range map[string]string{
		pair("web", "pool: replicas: 0"):                        "deletes-nodes",
		pair("web", "pool: replicas: 2"):                        "none?",
		pair("web", "pool: replicas: 2", "class: tags: {a: b}"): "replaces-nodes",
	} {
		write(t, "head.yaml", head)
		d := planOf(t, "head.yaml", "--base", "base.yaml", "--live", "live.yaml", "--version", "1.14.1", "--strict")
		if len(d.Nodes) != 1 || spell(d.Nodes[0].Verdict) != want || d.verdicts() != "web=deletes-nodes" || !d.Findings.Failed() {
			t.Errorf("got %s and %v, want %s\n%s", d.verdicts(), d.Nodes, want, d.Findings)
		}
	}
}

func TestABadOptionInTheBaseLeavesTheStartUnknown(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "base.yaml", pair("web")+"---\n{apiVersion: karpenter-render.dev/v1, kind: KarpenterRender, metadata: {name: k}, spec: {imdsHopLimit: many}}\n")
	write(t, "head.yaml", pair("web"))
	d := planOf(t, "head.yaml", "--base", "base.yaml", "--version", "1.14.1")
	if d.verdicts() != "web=none?" || !strings.Contains(d.Findings.String(), "warning start-unknown base.yaml") {
		t.Errorf("got %s\n%s", d.verdicts(), d.Findings)
	}
}

func TestAlteredCRDsStopAPlan(t *testing.T) {
	source := filepath.Join(t.TempDir(), "crds")
	if err := os.CopyFS(filepath.Join(source, "v1.8.6"), os.DirFS(filepath.Join(testenv.CRDSource(t), "v1.8.6"))); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(source, "v1.8.6/pkg/apis/crds/karpenter.sh_nodepools.yaml"), "altered\n")
	t.Chdir(t.TempDir())
	write(t, "pools.yaml", pair("web"))
	for _, args := range []string{"--from 1.8.6 --version 1.2.8", "--from 1.2.8 --version 1.8.6", "--from 1.2.8 --version 1.8.6 --validate=false"} {
		planned, _, err := tryPlan(t, append(strings.Fields("pools.yaml "+args), "--crd-source", source)...)
		if err == nil || !regexp.MustCompile(`error crds-unavailable.* CRDs of 1\.8\.6 .*digest mismatch`).MatchString(planned.Findings.String()) {
			t.Errorf("%s: %v\n%s", args, err, planned.Findings)
		}
	}
}

func TestOldWebhooksAreDeletedWhereTheChartDropsThem(t *testing.T) {
	for args, want := range map[string]bool{
		"--from 0.32.10 --version 0.33.0":                 true,
		"--from 0.32.10 --version 0.37.2":                 true,
		"--from 0.36.9 --version 0.37.0":                  true,
		"--from 0.32.10 --version 0.37.8 --webhook=false": true,
		"--from 0.37.8 --version 1.0.14":                  true,
		"--from 0.32.10 --version 0.37.3":                 false,
		"--from 0.31.5 --version 0.32.10":                 false,
		"--from 1.0.14 --version 1.14.1":                  false,
	} {
		if stdout := planOf(t, strings.Fields(args)...).text; strings.Contains(stdout, "validation.webhook.config.karpenter.sh") != want {
			t.Errorf("%s: want the step %t\n%s", args, want, stdout)
		}
	}
}

func TestUsersTextStartsNoLine(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "x\n::error::y\x1b[31m.yaml"
	write(t, "base.yaml", pair("web"))
	write(t, name, pair("web", "class: tags: {a: '"+strings.Repeat("::error::z ", 14)+"'}"))
	for _, format := range []string{"text", "markdown"} {
		stdout := planOf(t, name, "--base", "base.yaml", "--from", "1.13.1", "--version", "1.14.1", "--format", format, "--all").text
		if regexp.MustCompile(`(?m)^\s*::|\x1b`).MatchString(stdout) || !strings.Contains(stdout, `render $'x\012::error::y\033[31m.yaml' `) {
			t.Errorf("%s:\n%s", format, stdout)
		}
	}
}

func TestThePreviewLeavesOutARemovedPath(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "before/old/pools.yaml", pair("web"))
	write(t, "new/pools.yaml", pair("web"))
	stdout := planOf(t, "old", "new", "--base", "before", "--from", "1.13.1", "--version", "1.14.1", "--all").text
	if !strings.Contains(stdout, "karpenter-render render new --version") {
		t.Error(stdout)
	}
}

func TestLiftingABudgetOfZeroIsCalledOut(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "base.yaml", pair("web", "pool: disruption: {consolidateAfter: 0s, budgets: [{nodes: '0'}]}"))
	write(t, "head.yaml", pair("web", "pool: disruption: {consolidateAfter: 0s, budgets: [{nodes: '2'}]}"))
	d := planOf(t, "head.yaml", "--base", "base.yaml", "--version", "1.14.1")
	if d.verdicts() != "web=none" || !strings.Contains(fmt.Sprint(d.Pools[0].Reasons), "now replaced: 2 nodes at a time") {
		t.Error(d.text)
	}
}

func TestTheCABundleIsHashedFrom112(t *testing.T) {
	const release = `---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: karpenter}, spec: {type: oci, url: "oci://public.ecr.aws/karpenter"}}
---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: karpenter}, spec: {
  chart: {spec: {chart: karpenter, version: %s, sourceRef: {kind: HelmRepository, name: karpenter}}},
  values: {settings: {clusterName: demo, clusterCABundle: %q}}}}
`
	t.Chdir(t.TempDir())
	for _, c := range []struct{ version, before, after, want string }{
		{"1.14.1", "b2xk", "bmV3", "replaces-nodes"},
		{"1.14.1", "b2xk", "b2xk", "none"},
		{"1.14.1", "", "bmV3", "none?"},
		{"1.11.3", "b2xk", "bmV3", "none"},
	} {
		write(t, "base/all.yaml", pair("web")+fmt.Sprintf(release, c.version, c.before))
		write(t, "head/all.yaml", pair("web")+fmt.Sprintf(release, c.version, c.after))
		if d := planOf(t, "head", "--base", "base", "--validate=false"); d.verdicts() != "web="+c.want {
			t.Errorf("%v: got\n%s", c, d.text)
		}
	}
}
