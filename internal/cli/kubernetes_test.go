package cli_test

import (
	"maps"
	"strings"
	"testing"
)

func TestKubernetesVersionsInEachCommand(t *testing.T) {
	const terraform = "variable \"minor\" {\n  default = \"1.34\"\n}\n" +
		"module \"eks\" {\n  source = \"terraform-aws-modules/eks/aws\"\n  cluster_version = var.minor\n}\n" +
		"resource \"helm_release\" \"k\" {\n  chart = \"oci://public.ecr.aws/karpenter/karpenter\"\n  version = \"1.3.8\"\n}\n"
	floating := documents(agreedPool("a"), strings.Replace(agreedClass, "v20240807", "latest", 1))
	auto := strings.Replace(agreedPool("a"), "karpenter.k8s.aws, kind: EC2", "eks.amazonaws.com, kind: ", 1)
	al2 := strings.Replace(floating, "al2023@", "al2@", 1)
	const autoModeOn = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a, version: '1.34'}\n" +
		"autoModeConfig: {enabled: true}\n"
	for _, c := range []struct {
		files      checkout
		args       string
		exit       int
		has, lacks string
	}{
		{checkout{"m.tf": terraform}, "check", 0, "warning kubernetes-range m.tf:2", "error"},
		{checkout{"m.tf": terraform}, "check --kube-version 1.32", 0, "1.3.8", "kubernetes-range"},
		{checkout{"m.tf": strings.Replace(terraform, `default = "1.34"`, "", 1)}, "check", 0, "1.3.8", "kubernetes-range"},
		{checkout{"m.tf": terraform, "n.yaml": agreedClass}, "check", 1, "error image-unavailable n.yaml", "floating-image"},
		{checkout{"n.yaml": floating}, "check --strict", 0, "info floating-image", "warning"},
		{checkout{"n.yaml": floating}, "render . --version 1.14.1 --crds never", 0, "@latest", "floating-image"},
		{checkout{"n.yaml": floating}, "plan . --version 1.14.1 --from 1.14.1 --from-kube-version 1.33 --kube-version 1.34", 0, "replaced: a", "kept"},
		{checkout{"n.yaml": floating}, "plan . --version 1.14.1 --from 1.14.1 --from-kube-version 1.33", 1, "Give --kube-version too", "kept"},
		{checkout{"n.yaml": floating}, "plan . --from-kube-version new", 2, "not a Kubernetes version", "kept"},
		{checkout{"n.yaml": auto}, "check", 0, "Checked against EKS Auto Mode", "--version"},
		{checkout{"n.yaml": auto + "  wieght: 3\n"}, "check", 0, "Did you mean weight?", "error"},
		{checkout{"n.yaml": floating, "c.yaml": autoModeOn}, "check", 0, "info auto-mode-limit", "warning"},
		{checkout{"n.yaml": al2}, "check --version 1.5.4 --kube-version 1.33", 1, "keeps launching its old AMIs", "cannot launch"},
		{checkout{"n.yaml": al2}, "check --version 1.6.3 --kube-version 1.33", 1, "cannot launch", "keeps launching"},
		{checkout{"n.yaml": auto}, "releases --kube-version 1.35", 0, "\n1.9.0 ", "\n1.8."},
		{checkout{"n.yaml": auto}, "releases --kube-version 1.99 --format json", 0, "[]", "version"},
	} {
		t.Chdir(c.files.write(t))
		stdout, stderr, exit := withoutInput(t, strings.Fields(c.args)...)
		if out := stdout + stderr; exit != c.exit || !strings.Contains(out, c.has) || strings.Contains(out, c.lacks) {
			t.Errorf("%s: want exit %d with %q and without %q, got %d:\n%s", c.args, c.exit, c.has, c.lacks, exit, out)
		}
	}
}

func TestMigratePinsAMIs(t *testing.T) {
	floating := strings.Replace(agreedClass, "v20240807}]", "latest}] # why", 1)
	live := floating + "status: {amis: [{id: ami-1, name: amazon-eks-node-al2023-x86_64-standard-1.34-v20251007}]}\n"
	const listed, overlay = "resources: [c.yaml]\n", "resources: [../base]\n"
	inHeredoc := "yaml_body = " + heredocOf(floating)
	for name, c := range map[string]struct {
		files checkout
		// pinned is the one file that changes.
		pinned, says string
		exit         int
	}{
		"a plain file":     {checkout{"c.yaml": floating}, "c.yaml", "Changed 1 file", 0},
		"a kustomization":  {checkout{"k/c.yaml": floating, "k/kustomization.yaml": listed}, "k/c.yaml", "Changed 1 file", 0},
		"a heredoc":        {checkout{"m.tf": kubectlManifest(inHeredoc)}, "m.tf", "Changed 1 file", 0},
		"force_new":        {checkout{"m.tf": kubectlManifest("force_new = true", inHeredoc)}, "", "terraform-recreates", 1},
		"pinned already":   {checkout{"c.yaml": agreedClass}, "", "No file to rewrite", 0},
		"another name":     {checkout{"c.yaml": strings.Replace(floating, "default", "other", 1)}, "", "no EC2NodeClass of this name", 0},
		"another family":   {checkout{"c.yaml": strings.Replace(floating, "al2023", "bottlerocket", 1)}, "", "another family", 0},
		"a chart's values": {checkout{"values.yaml": "alias: al2023@latest\n"}, "", "al2023@v20251007 for default", 0},
		"two clusters":     {checkout{"a/c.yaml": floating, "b/c.yaml": floating}, "", "the clusters a, b", 1},
		"a base that is shared": {checkout{
			"base/c.yaml": floating, "base/kustomization.yaml": listed, "a/kustomization.yaml": overlay, "b/kustomization.yaml": overlay,
		}, "", "the clusters a, b", 1},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["live.yaml"] = live
			want := maps.Clone(c.files)
			if c.pinned != "" {
				want[c.pinned] = strings.Replace(want[c.pinned], "@latest", "@v20251007", 1)
			}
			after, stderr, exit := migrateIn(t, c.files, ".", "--pin-amis", "--live", "live.yaml")
			if exit != c.exit || !strings.Contains(stderr, c.says) || !maps.Equal(after, want) {
				t.Errorf("exit %d\n%s%s", exit, stderr, want.diff(after))
			}
		})
	}
}
