package flux

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// files are a repository's, by path.
type files map[string]string

func (f files) with(other files) files {
	all := files{}
	for _, part := range []files{f, other} {
		for name, text := range part {
			all[name] = text
		}
	}
	return all
}

func document(apiVersion, kind, name string, lines ...string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: %q, namespace: flux-system}\n%s\n", apiVersion, kind, name, strings.Join(lines, "\n"))
}

func withSpec(apiVersion, kind, name string, spec []string) string {
	return document(apiVersion, kind, name, "spec:\n  "+strings.Join(spec, "\n  "))
}

func kustomization(name, path string, spec ...string) string {
	if !strings.Contains(strings.Join(spec, ""), "sourceRef") {
		spec = append(spec, "sourceRef: {kind: GitRepository, name: flux-system}")
	}
	return withSpec("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, append(spec, fmt.Sprintf("path: %q", path)))
}

func helmRelease(name string, spec ...string) string {
	return withSpec("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec)
}

func repository(kind, name string, spec ...string) string {
	return withSpec("source.toolkit.fluxcd.io/v1", kind, name, spec)
}

func nodePool(name, weight string) string {
	return fmt.Sprintf("---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata:\n  name: %s\nspec:\n  weight: %s\n", name, weight)
}

// bootstrapped is what flux bootstrap leaves for a cluster.
func bootstrapped(name string) files {
	dir := "clusters/" + name
	return files{
		dir + "/flux-system/kustomization.yaml": "resources: [gotk-sync.yaml]\n",
		dir + "/flux-system/gotk-sync.yaml": repository("GitRepository", "flux-system", "url: ssh://git@git.example/fleet", "ref: {branch: main}") +
			kustomization("flux-system", "./"+dir, "prune: true"),
	}
}

func open(t *testing.T, repository files) (*deliver.Builder, []source.File) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range repository {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	keep := func(_ string, text []byte) bool { return source.MentionsKarpenter(text) || source.DeclaresApps(text) }
	w := source.Open(t.Context(), []string{"."}, source.Options{Keep: keep})
	walked, _, err := w.Files()
	if err != nil {
		t.Fatal(err)
	}
	return deliver.New(w, deliver.Options{}), walked
}

func read(t *testing.T, repository files) []*cluster.App {
	t.Helper()
	b, walked := open(t, repository)
	apps, err := Apps(t.Context(), b, walked)
	if err != nil {
		t.Fatal(err)
	}
	return apps
}

// summary has a line for each NodePool, pin, installation and finding, after the names of its cluster and its app.
func summary(t *testing.T, apps []*cluster.App) []string {
	var lines []string
	for _, app := range apps {
		add := func(format string, args ...any) {
			lines = append(lines, strings.TrimSpace(app.Destination.Name+" "+strings.TrimPrefix(app.Name, "flux-system/")+": "+fmt.Sprintf(format, args...)))
		}
		for _, o := range app.Objects {
			if karpenter.IsNodePool(o) {
				add("%s=%s", o.Name(), o.Root.At("spec.weight").Text())
			} else {
				add("%s", o.Resource())
			}
		}
		for _, pin := range app.Pins {
			add("pin %s", pin.Version)
		}
		for _, installation := range app.Installations {
			values, _ := installation.Values.MarshalJSON()
			add("values %s partial=%t", values, installation.IsPartial)
		}
		for _, f := range app.Unread {
			t.Log(f.Place(), f.Message)
			add("%s %s", f.Severity, f.Code)
		}
	}
	slices.Sort(lines)
	return lines
}

type testCase struct {
	files files
	want  []string
}

func runCases(t *testing.T, cases map[string]testCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			slices.Sort(c.want)
			if diff := cmp.Diff(c.want, summary(t, read(t, c.files))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func appNamed(t *testing.T, apps []*cluster.App, name string) *cluster.App {
	t.Helper()
	i := slices.IndexFunc(apps, func(app *cluster.App) bool { return app.Name == "flux-system/"+name })
	if i < 0 {
		t.Fatalf("there is no app %s", name)
	}
	return apps[i]
}
