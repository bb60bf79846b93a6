package cli_test

import (
	"strings"
	"testing"
)

func pinnedAt(version string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: k}\nspec: {chart: {spec: {chart: karpenter, version: " + version + "}}}\n"
}

func chartOf(template, values string) checkout {
	return checkout{"c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "c/templates/t.yaml": template, "c/values.yaml": values}
}

func TestWhatRepositoriesDo(t *testing.T) {
	nodes := documents(agreedPool("a"), agreedClass)
	indented := "  " + strings.ReplaceAll(agreedPool("run-RUN_ID"), "\n", "\n  ")
	const controller = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: karpenter, namespace: karpenter}\n" +
		"spec: {template: {spec: {containers: [{name: controller, image: 'public.ecr.aws/karpenter/controller:0.37.8'}]}}}\n"
	comments := checkout{"jobs.yaml": strings.Repeat("# was karpenter.sh/do-not-evict\n", 40)}
	for name, c := range map[string]struct {
		files checkout
		args  string
		exit  int
		// has and lacks are texts, with | between them.
		has, lacks string
	}{
		"a chart's objects are validated": {chartOf(faultyPool("a"), "{}"), "check", 1, "error unknown-field c/templates/t.yaml", ""},
		"a broken unrelated app": {checkout{"k/n.yaml": nodes, "shop/kustomization.yaml": "resources: [absent.yaml]\n"},
			"plan . --from 1.13.1 --version 1.14.1", 0, "kept in 1 NodePool", "build-failed"},
		"a version in the values of an app of apps": {checkout{"a/values.yaml": "karpenter: {targetRevision: 1.8.6}\n",
			"b/karpenter.yaml": "settings: {clusterName: b}\ncontroller: {image: {tag: 1.0.8}}\n"}, "check", 0, "1.8.6  setting|1.0.8  image|they disagree", ""},
		"an Auto Mode NodePool": {checkout{"p.yaml": strings.Replace(faultyPool("a"), "karpenter.k8s.aws, kind: EC2", "eks.amazonaws.com, kind: ", 1)},
			"check", 0, "so it is not validated", "karpenter-render render"},
		"a committed controller": {checkout{"c.yaml": controller, "n.yaml": betaPair("a", "a")}, "check", 0,
			"Move the controller in c.yaml to 1.0.14", "karpenter-render migrate"},
		"a version in each branch": {checkout{"helmfile.yaml": "releases:\n- name: k\n  chart: oci://public.ecr.aws/karpenter/karpenter\n" +
			"{{ if .Values.new }}\n  version: 1.8.6\n{{ else }}\n  version: 1.0.8\n{{ end }}\n"}, "check", 0, "helmfile.yaml:5|helmfile.yaml:7", ""},
		"both branches on a line": {checkout{"helmfile.yaml": "releases:\n- name: k\n  chart: oci://public.ecr.aws/karpenter/karpenter\n" +
			"  version: {{ if .Values.new }}1.8.6{{ else }}1.0.8{{ end }}\n"}, "check", 0, "1.8.6  helmfile|1.0.8  helmfile", ""},
		"a committed file that git ignores": {checkout{".gitignore": "charts/\n", "charts/k.yaml": pinnedAt("1.8.6")}, "check", 0, "charts/k.yaml:4", ""},
		"a bare token in a ConfigMap": {checkout{"m.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\ndata:\n p: |\n" + indented}, "check", 0,
			"warning invalid-field m.yaml:9|--placeholders RUN_ID", ""},
		"a pin with known bugs":    {checkout{"k.yaml": pinnedAt("1.0.0")}, "check", 0, "warning bad-release k.yaml:4", ""},
		"two known bugs in a plan": {checkout{"n.yaml": nodes}, "plan --base HEAD --version 1.0.0", 0, "post-install Job|pinned AMI alias", "()"},
		"a cluster that is past 1.0": {checkout{"k.yaml": pinnedAt("1.0.14"), "n.yaml": betaPair("a", "a")},
			"check --version 1.1.0 --imds-hop-limit 2 --shared-kubelet split", 0,
			"1 NodePool", "forceful-expiry"},
		"a chart's own values": {chartOf("{{ with .Values.c }}\n"+agreedClass+"  kubelet: {maxPods: {{ .spec.kubeletConfiguration.maxPods }} }\n{{ end }}\n",
			"c: {spec: {kubeletConfiguration: {maxPods: 50}}}"), "check", 0, "1 EC2NodeClass", "dead-field"},
		"a branch for an old version": {chartOf("{{ if .Values.new }}\n"+nodes+"{{ else }}\n"+betaPair("a", "a")+"{{ end }}\n", "new: true"), "check", 0,
			"info dead-api-version", "warning"},
		"a kustomization below another": {checkout{"i/kustomization.yaml": "resources: [k.yaml]\n", "i/k.yaml": pinnedAt("1.13.1"),
			"i/later/kustomization.yaml": "resources: [n.yaml]\n", "i/later/n.yaml": nodes}, "plan . --version 1.14.1", 0, "kept: a", ""},
		"a flood as annotations": {comments, "check --format github", 0, "line=1,|first of 40 places", "line=2,"},
		"a flood as text":        {comments, "check", 0, "1 notice|first of 40 places", "jobs.yaml:2:"},
		"a flood as SARIF":       {comments, "check --format sarif", 0, "first of 40 places", `"startLine": 2`},
		"a flood as JSON":        {comments, "check --format=json", 0, `"count": 40|"line": 39`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			enterChange(t, c.files, c.files)
			runProgram(t, "", "git", "add", "-f", ".")
			got := ask(t, strings.Fields(c.args)...)
			wantSame(t, "the exit code", c.exit, got.exit)
			for text := range strings.SplitSeq(c.has, "|") {
				if !strings.Contains(got.stdout, text) {
					t.Errorf("want %q in:\n%s%s", text, got.stdout, got.stderr)
				}
			}
			if c.lacks != "" && strings.Contains(got.stdout, c.lacks) {
				t.Errorf("want no %q in:\n%s", c.lacks, got.stdout)
			}
		})
	}
}

func TestAnUpgradeWarnsOfNoRollbackLoss(t *testing.T) {
	enterChange(t, checkout{"n.yaml": betaPair("a", "default")},
		checkout{"n.yaml": documents(agreedPool("a")+"  disruption: {consolidateAfter: 2m}\n", agreedClass)})
	got := ask(t, "plan", "--base=HEAD", "--from=0.37.0", "--version=1.0.14", "--format=json").problems()
	if strings.Contains(got, "rollback-loss") || !strings.Contains(got, "pool-replaced") {
		t.Error(got)
	}
}
