package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// In each text «old|new» marks what has to change, and nothing else may.
func TestARenameTouchesOnlyItsOwnBytes(t *testing.T) {
	const (
		name  = "«settings.aws.clusterName|settings.clusterName»"
		drift = "«driftEnabled|drift»"
		helm  = "helm install nodes karpenter/karpenter "
	)
	for _, c := range []struct{ file, text string }{
		{"up.sh", "helm upgrade all ./all --set vault.settings.aws.clusterName=a --set karpenter." + name + "=b\n"},
		{"up.sh", "helm install a acme/vault --set settings.aws.clusterName=a && " + helm + "--set " + name + "=b; echo settings.aws.clusterName\n"},
		{"up.sh", helm + `--set "note=not settings.aws.clusterName" --set='` + name + "=a b'\n"},
		{"up.sh", helm + `--set note=a\,settings.aws.clusterName=b,list={a,settings.aws.clusterName=c},` + name + "=d\n"},
		{"up.sh", helm + "\\\r\n  --set a=$(echo é | tr a b) \\\r\n  --set " + name + "=${NAME:-x} # --set settings.aws.clusterName=old\r\n"},
		{"Makefile", "up:\n\t@" + helm + "--set a=$(A) --set b=<your value> --set " + name + "=$${NAME}\n"},
		{"ci.yaml", "steps:\n  - run: |\n      " + helm + "--set a=${{ env.A }} \\\n        --set " + name + "=x\n"},
		{"main.tf", "locals {\n  up = \"" + helm + "--set a=${var.a} --set " + name + "=x\"\n}\n"},
		{"a.yaml", "karpenter: {podLabels: {é: a, driftEnabled: a}, settings: {featureGates: {" + drift + ": true}}}\n"},
		{"a.yaml", "a: b\n---\nc: |\n  karpenter: {podLabels: {driftEnabled: a}, settings: {featureGates: {'" + drift + "': true}}}\n"},
		{"a.yaml", "karpenter: {settings: {«aws: {clusterName: a}|clusterName: a», featureGates: {" + drift + ": true}}}\n"},
		{"a.json", `{"karpenter": {"podLabels": {"driftEnabled": "a"}, "settings": {"featureGates": {"` + drift + `": true}}}}`},
		{"a.yaml", "chart: karpenter\nset: [{value: settings.aws.clusterName, name: " + name + "}]\n"},
		{"a.yaml.gotmpl", "chart: karpenter\nset:\n  - name: " + name + "\n    value: {{ .Values.name }}\n"},
		{"main.tf", "locals {\n  karpenter = { a = { driftEnabled = 1 }, settings = { featureGates = { " + drift + " = true } } }\n}\n"},
		// Another chart has the same map.
		{"a.yaml", "vault: {gates: &shared {driftEnabled: true}}\nkarpenter: {settings: {featureGates: *shared}}\n"},
	} {
		var before, want strings.Builder
		for part := range strings.SplitSeq(c.text, "»") {
			same, change, _ := strings.Cut(part, "«")
			old, renamed, _ := strings.Cut(change, "|")
			before.WriteString(same + old)
			want.WriteString(same + renamed)
		}
		changed, findings := RenameValues(map[string]string{c.file: before.String()}, release.MustParse("0.37.8"))
		got, isChanged := changed[c.file]
		if !isChanged {
			got = before.String()
		}
		if got != want.String() || len(findings) != strings.Count(c.text, "«") {
			t.Errorf("%s becomes\n%s\nwant\n%s\n%s", c.file, got, want.String(), findings)
		}
	}
}

func TestRenamingGrowsWithTheInput(t *testing.T) {
	const text = "---\nchart: karpenter\nversion: 0.31.5\nvalues:\n  settings:\n    aws:\n      clusterName: a\n      isolatedVPC: true\n"
	for name, texts := range map[string]func(count int) map[string]string{
		"one file": func(count int) map[string]string { return map[string]string{"all.yaml": strings.Repeat(text, count)} },
		"many files": func(count int) map[string]string {
			texts := map[string]string{}
			for i := range count {
				texts[fmt.Sprintf("%d/release.yaml", i)] = text
			}
			return texts
		},
	} {
		work := func(count int) float64 {
			return testing.AllocsPerRun(1, func() {
				if _, findings := RenameValues(texts(count), release.MustParse("1.14.1")); len(findings) != 2*count {
					t.Errorf("%s: %d renames of %d", name, len(findings), 2*count)
				}
			})
		}
		if small, large := work(20), work(200); large > 12*small {
			t.Errorf("%s: ten times the releases take %.0f allocations after %.0f", name, large, small)
		}
	}
}

func TestOwnAnnotationsAreNotDeadNames(t *testing.T) {
	const old = "karpenter.sh/do-not-evict"
	for _, annotations := range []string{
		"\n    karpenter-render.dev/source-api: karpenter.sh/v1beta1\n    a: " + old,
		"\n    karpenter-render.dev/warnings: |-\n      a: " + old + "\n\n      b: spec.template.spec.kubelet\n    a: " + old,
		"\n    karpenter-render.dev/warnings: 'a: it''s\n      " + old + "'\n    a: " + old,
		` {"karpenter-render.dev/source-api": "karpenter.sh/v1alpha5", "a": "` + old + `"}`,
	} {
		text := "kind: NodePool\nmetadata:\n  annotations:" + annotations
		got := Find(map[string]string{"pool.yaml": text}, release.MustParse("1.14.1"))
		if len(got) != 1 || got[0].Line != strings.Count(text, "\n")+1 || !strings.Contains(got[0].Message, old) {
			t.Errorf("%s\ngives:\n%s", text, got)
		}
	}
}
