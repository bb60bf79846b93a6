package plan_test

import (
	"os"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func versionObject(version string) string {
	return "---\n{apiVersion: karpenter-render.dev/v1, kind: KarpenterRender, metadata: {name: k}, spec: {version: '" + version + "'}}\n"
}

const overlay = "resources: [../base]\n"

const overlayWithRole = overlay + `patches:
  - target: {kind: EC2NodeClass}
    patch: '[{"op": "replace", "path": "/spec/role", "value": "other"}]'
`

func writeOverlays(t *testing.T, names ...string) {
	t.Helper()
	write(t, "base/pools.yaml", pair("web"))
	write(t, "base/kustomization.yaml", "resources: [pools.yaml]\n")
	for _, name := range names {
		write(t, name+"/kustomization.yaml", overlay)
	}
}

func TestOverlaysShareOneUpgradePath(t *testing.T) {
	t.Chdir(t.TempDir())
	writeOverlays(t, "dev", "prod")
	for _, format := range []string{"text", "markdown"} {
		r := planOf(t, ".", "--from", "1.13.1", "--version", "1.14.1", "--format", format)
		if r.verdicts() != "dev:web=none prod:web=none" || r.Findings.Failed() || len(r.Route) != 1 || r.From.String() != "1.13.1" {
			t.Errorf("got %s from %s, and:\n%s", r.verdicts(), r.From, r.text)
		}
		for _, once := range []string{"Step 1 of 1", "karpenter-render render dev ", "karpenter-render render prod "} {
			if strings.Count(r.text, once) != 1 {
				t.Errorf("want %q once in:\n%s", once, r.text)
			}
		}
	}
	expectPlans(t, map[string]string{". --from 1.13.1 --cluster pr*": "web=none"})
	expectRefusal(t, ". --from 1.13.1 --cluster stage", "matches none of the clusters: dev, prod")
}

func TestEachClusterStartsFromItsOwnVersion(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a/pools.yaml", pair("web")+versionObject("1.14.1"))
	write(t, "b/pools.yaml", pair("web")+`---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: k}, spec: {chart: {spec: {chart: karpenter, version: 1.8.6}}}}
`)
	write(t, "c/main.tf", `resource "helm_release" "karpenter" {
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  version    = "1.13.1"
}
`+heredoc(pair("web")))
	write(t, "d/pools.yaml", pair("web"))
	r := planOf(t, "a", "b", "c", "--version", "1.14.1", "--validate=false")
	var starts []string
	for _, c := range r.Clusters {
		starts = append(starts, c.From.String())
	}
	if strings.Join(starts, " ") != "1.14.1 1.8.6 1.13.1" || !r.From.IsZero() || len(r.Route) > 0 || r.Version.String() != "1.14.1" {
		t.Errorf("the clusters start from %v:\n%s", starts, r.text)
	}
	if strings.Count(r.text, "karpenter-render render") != 1 || !strings.Contains(r.text, "karpenter-render render b/pools.yaml ") {
		t.Errorf("only b has an upgrade that render can preview:\n%s", r.text)
	}
	r = planOf(t, "a", "d", "--version", "1.14.1")
	if r.verdicts() != "a:web=none" || r.Findings.Count(finding.Error) != 1 || !strings.Contains(r.text, "Cluster d: Karpenter 1.14.1\n  Fix the errors below") {
		t.Errorf("d has no version:\n%s", r.text)
	}
}

func heredoc(documents string) string {
	text := ""
	for i, document := range strings.Split(documents, "---\n")[1:] {
		text += `resource "kubectl_manifest" "` + string(rune('a'+i)) + "\" {\n  yaml_body = <<-YAML\n" + document + "YAML\n}\n"
	}
	return text
}

func TestClustersArePaired(t *testing.T) {
	tagged := pair("web", "class: tags: {team: '${var.team}'}")
	for name, c := range map[string]struct {
		overlays []string
		// An empty text in after removes the folder.
		before, after map[string]string
		want          string
	}{
		"one overlay changes": {[]string{"dev", "prod"}, nil, map[string]string{"prod/kustomization.yaml": overlayWithRole},
			"dev:web=none prod:web=replaces-nodes"},
		"an overlay is added": {[]string{"prod"}, nil, map[string]string{"dev/kustomization.yaml": overlayWithRole},
			"dev:web=none prod:web=none"},
		"an overlay is removed": {[]string{"dev", "prod", "test"}, nil, map[string]string{"prod": ""},
			"dev:web=none test:web=none prod:web=deletes-nodes"},
		"an overlay is renamed": {[]string{"dev", "prod"}, nil, map[string]string{"prod": "", "live/kustomization.yaml": overlayWithRole},
			"dev:web=none live:web=replaces-nodes"},
		"a new overlay regroups another app": {[]string{"prod"}, map[string]string{"extra/pools.yaml": pair("batch")},
			map[string]string{"dev/kustomization.yaml": overlay}, "!deletes-nodes"},
		"a removed overlay regroups another app": {[]string{"dev", "prod"}, map[string]string{"extra/pools.yaml": pair("batch")},
			map[string]string{"dev": ""}, "!batch=deletes-nodes"},
		"a rename joins two clusters": {nil, map[string]string{"dev/pools.yaml": pair("web"), "prod/pools.yaml": pair("web")},
			map[string]string{"dev/pools.yaml": pair("other")}, "*web=deletes-nodes"},
		"an overlay can no longer be built": {[]string{"dev", "prod"}, nil,
			map[string]string{"prod/kustomization.yaml": overlayWithRole + "transformers: [gone.yaml]\n"}, "dev:web=none"},
		"a heredoc changes": {nil, map[string]string{"main.tf": heredoc(pair("web"))}, map[string]string{"main.tf": heredoc(tagged)},
			"web=replaces-nodes"},
	} {
		t.Run(name, func(t *testing.T) {
			git := repository(t)
			if c.overlays != nil {
				writeOverlays(t, c.overlays...)
			}
			for path, text := range c.before {
				write(t, path, text)
			}
			git("add", ".")
			git("commit", "--message", "Add NodePools")
			for path, text := range c.after {
				if text != "" {
					write(t, path, text)
				} else if err := os.RemoveAll(path); err != nil {
					t.Fatal(err)
				}
			}
			r := planOf(t, ".", "--base", "HEAD", "--version", "1.14.1")
			ok := r.verdicts() == c.want
			switch c.want[0] {
			case '!':
				ok = !strings.Contains(r.verdicts(), c.want[1:]) && strings.Contains(r.verdicts(), "batch=none")
			case '*':
				ok = strings.Contains(r.verdicts(), c.want[1:])
			}
			if !ok || r.Findings.Failed() != strings.Contains(name, "no longer be built") || strings.Contains(r.text, "hcl_") {
				t.Errorf("got %s, want %s\n%s", r.verdicts(), c.want, r.text)
			}
		})
	}
}

func TestWhatIsNotBuiltMakesAPlanIncomplete(t *testing.T) {
	for code, kustomization := range map[string]string{
		"build-failed": "resources: [pools.yaml, missing.yaml]\n",
		"not-read":     "resources: [pools.yaml]\nhelmCharts: [{name: other}]\n",
	} {
		t.Chdir(t.TempDir())
		write(t, "plain/pools.yaml", pair("web"))
		write(t, "app/pools.yaml", pair("batch"))
		write(t, "app/kustomization.yaml", kustomization)
		earlier := t.TempDir()
		write(t, earlier+"/plain/pools.yaml", pair("web"))
		for _, args := range []string{". --from 1.14.1", ". --base " + earlier} {
			r := planOf(t, strings.Fields(args+" --version 1.14.1")...)
			headline, _, _ := strings.Cut(r.text, "\n")
			if !r.Incomplete || !strings.Contains(headline, "incomplete") || !strings.Contains(r.text, " "+code+" ") {
				t.Errorf("%s, %s:\n%s", code, args, r.text)
			}
		}
	}
}

func TestAFolderThatFitsBothReadingsIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"old/karpenter", "copy", "new/karpenter"} {
		write(t, folder+"/pools.yaml", pair("web"))
		write(t, folder+"/karpenter/pools.yaml", pair("batch"))
	}
	t.Chdir("new")
	write(t, "karpenter/pools.yaml", pair("web", "class: tags: {team: web}"))
	for _, base := range []string{"../old/karpenter", "../copy"} {
		_, _, err := tryPlan(t, "karpenter", "--base", base, "--version", "1.14.1")
		if err == nil {
			t.Fatalf("%s is not refused", base)
		}
		// The two commands that the message offers give the two readings.
		offered := strings.Split(err.Error(), "\n")[1:]
		for i, want := range []string{"web=replaces-nodes batch=none", "batch=none web=none"} {
			_, args, _ := strings.Cut(offered[i], "write: plan ")
			r := planOf(t, strings.Fields(args+" --version 1.14.1")...)
			if r.verdicts() != want || !strings.Contains(r.text, "Compared with ../") {
				t.Errorf("%s: got %s, want %s\n%s", args, r.verdicts(), want, r.text)
			}
		}
	}
}

func TestACommittedFileThatGitIgnoresIsCompared(t *testing.T) {
	git := repository(t)
	write(t, ".gitignore", "pools.yaml\n")
	write(t, "pools.yaml", pair("web"))
	git("add", "--force", ".")
	git("commit", "--message", "Add a NodePool")
	write(t, "pools.yaml", pair("web", "node: expireAfter: 1h"))
	expectPlans(t, map[string]string{". --base HEAD": "web=replaces-nodes"})
}
