package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// apply writes files. An empty text removes one, and "-> TARGET" makes a symbolic link.
func apply(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.RemoveAll(name); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			write(t, name, "x")
			if err := os.Remove(name); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink(filepath.FromSlash(target), name); err != nil {
				t.Fatal(err)
			}
		} else if text != "" {
			write(t, name, text)
		}
	}
}

// In each case the files of a NodePool are still in the repository, or unchanged, and its nodes are not safe.
func TestWhatIsDeliveredDecides(t *testing.T) {
	type files = map[string]string
	const kustomization = "prod/kustomization.yaml"
	web, gpu := pair("web"), pair("gpu")
	retagged := pair("web", "class: tags: {team: other}")
	withBase := files{kustomization: "resources: [web.yaml, ../gpu]\n", "prod/web.yaml": web,
		"gpu/kustomization.yaml": "resources: [gpu.yaml]\n", "gpu/gpu.yaml": gpu}
	listed := files{kustomization: "resources: [web.yaml, gpu.yaml]\n", "prod/web.yaml": web, "prod/gpu.yaml": gpu}
	fluxPatch := func(role string) string {
		return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: nodes}\nspec:\n  patches:\n" +
			"    - target: {kind: EC2NodeClass}\n      patch: '[{op: add, path: /spec/role, value: " + role + "}]'\n"
	}
	module := heredoc(pair("web", "class: tags: {team: '${local.team}'}"))
	locals := func(team, other string) string {
		return "locals {\n  team = var.team\n  other = \"" + other + "\"\n}\nvariable \"team\" {\n  default = \"" + team + "\"\n}\n"
	}
	for name, c := range map[string]struct {
		before, after files
		// paths are those for which verdict and code are among the results.
		paths, verdict, code string
	}{
		"a file is no longer listed": {listed, files{kustomization: "resources: [web.yaml]\n"}, ". prod", "gpu=deletes-nodes", "pool-deleted"},
		"a base is no longer listed": {withBase, files{kustomization: "resources: [web.yaml]\n"}, ". prod", "gpu=deletes-nodes", "pool-deleted"},
		"a new kustomization forgets a file": {files{"prod/web.yaml": web, "prod/gpu.yaml": gpu},
			files{kustomization: "resources: [web.yaml]\n"}, ". prod", "gpu=deletes-nodes", "pool-deleted"},
		"the last overlay is removed":             {withBase, files{"prod": ""}, ".", "gpu=deletes-nodes", "pool-deleted"},
		"a folder does without its kustomization": {listed, files{kustomization: ""}, ". prod", "gpu=none", ""},
		"a file moves out of a kustomization": {listed,
			files{kustomization: "resources: [web.yaml]\n", "prod/gpu.yaml": "", "old/gpu.yaml": gpu}, ".", "gpu=none?", "pool-may-drift"},
		"a file moves to a hidden folder": {files{"prod/web.yaml": web, "prod/gpu.yaml": gpu},
			files{"prod/gpu.yaml": "", "prod/.off/gpu.yaml": gpu}, ". prod", "gpu=deletes-nodes", "pool-deleted"},
		"a typo in the only entry": {files{kustomization: "resources: [../gpu]\n", "gpu/kustomization.yaml": withBase["gpu/kustomization.yaml"], "gpu/gpu.yaml": gpu},
			files{kustomization: "resources: [../gup]\n"}, ". prod", "", "build-failed"},
		"a kustomization does not parse": {withBase, files{kustomization: "resources: [web.yaml, ../gpu\n"}, ". prod", "", "build-failed"},
		"a second object of one name":    {files{"prod/web.yaml": web}, files{"prod/z.yaml": retagged}, ". prod", "", "several-clusters"},
		"a second one in a subfolder":    {files{"prod/web.yaml": web}, files{"prod/new/z.yaml": retagged}, ". prod", "", "several-clusters"},
		"a link is removed": {files{"prod/web.yaml": web, "shared/gpu.yaml": gpu, "prod/shared": "-> ../shared"},
			files{"prod/shared": ""}, ". prod", "gpu=deletes-nodes", "pool-deleted"},
		"a link leads elsewhere": {files{"lib/a.yaml": web, "lib/b.yaml": retagged, "prod/web.yaml": "-> ../lib/a.yaml", "dev/web.yaml": "-> ../lib/b.yaml"},
			files{"prod/web.yaml": "-> ../lib/b.yaml"}, ". prod", "web=replaces-nodes", "pool-replaced"},
		"a folder that another links to changes": {files{"prod/web.yaml": web, "dev/web.yaml": "-> ../prod/web.yaml"},
			files{"prod/web.yaml": retagged, "dev/web.yaml": web}, ". prod", "web=replaces-nodes", "pool-replaced"},
		"a new kustomization forgets a folder": {files{"prod/web.yaml": web, "prod/more/gpu.yaml": gpu},
			files{kustomization: "resources: [web.yaml]\n"}, ". prod", "gpu=deletes-nodes", "pool-deleted"},
		"a base gets its first overlays": {listed,
			files{"a/kustomization.yaml": "resources: [../prod]\n", "b/kustomization.yaml": "resources: [../prod]\n"}, ".", "b:web=none", ""},
		"a value that the only overlay replaces": {
			files{kustomization: "resources: [web.yaml]\n", "prod/web.yaml": retagged, "stage/kustomization.yaml": "resources: [../prod]\n" +
				"patches: [{target: {kind: EC2NodeClass}, patch: '- {op: add, path: /spec/tags/team, value: stage}'}]\n"},
			files{"prod/web.yaml": pair("web", "class: tags: {team: third}")}, ".", "web=none", "not-read"},
		"another team's app is broken": {files{"prod/web.yaml": web, "shop/kustomization.yaml": "resources: [gone.yaml]\n"}, nil, ".", "web=none", ""},
		"a patch in a Flux object that nothing applies": {files{"prod/web.yaml": web, "flux.yaml": fluxPatch("a")}, files{"flux.yaml": fluxPatch("b")},
			".", "web=none", "not-read"},
		"a variable behind a local": {files{"main.tf": module, "values.tf": locals("a", "a")}, files{"values.tf": locals("b", "a")},
			".", "web=replaces-nodes", "pool-replaced"},
		"a local that no manifest uses": {files{"main.tf": module, "values.tf": locals("a", "a")}, files{"values.tf": locals("a", "b")},
			".", "web=none", ""},
		"count is added": {files{"main.tf": heredoc(web)}, files{"main.tf": strings.ReplaceAll(heredoc(web), "  yaml_body", "  count = 0\n  yaml_body")},
			".", "web=deletes-nodes", "pool-deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			git := repository(t)
			apply(t, c.before)
			git("add", ".")
			git("commit", "--message", "Add NodePools")
			apply(t, c.after)
			for _, path := range strings.Fields(c.paths) {
				r := planOf(t, path, "--base", "HEAD", "--version", "1.14.1", "--strict", "--validate=false")
				hasVerdict := c.verdict == "" || strings.Contains(r.verdicts()+" ", c.verdict+" ")
				hasCode := c.code == "" || strings.Contains(r.text, "error "+c.code)
				if !hasVerdict || !hasCode || r.Findings.Failed() != (c.code != "") {
					t.Errorf("plan %s gives %s, want %q and %q\n%s", path, r.verdicts(), c.verdict, c.code, r.text)
				}
			}
		})
	}
}
