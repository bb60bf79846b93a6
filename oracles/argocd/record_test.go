package argocd

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// A recordedCase is an entry of cases.yaml.
type recordedCase struct {
	Name          string                     `json:"name"`
	BuildOptions  string                     `json:"buildOptions"`
	StatesVersion bool                       `json:"statesVersion"`
	Source        v1alpha1.ApplicationSource `json:"source"`
}

// A recording is what Argo CD does with one case.
type recording struct {
	// Sidecar holds the administrator's variables, and Environment those that Argo CD sets for the adopted app.
	Sidecar     map[string]string `json:"sidecar,omitempty"`
	Environment map[string]string `json:"environment"`
	// Objects are the native render, in which the plugin has no part.
	Objects objects `json:"objects"`
}

// TestRecord rewrites the recordings, and has the real plugin render each adopted case too.
func TestRecord(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(data, "cases.yaml"))
	must(t, err)
	cases := decode[[]recordedCase](t, string(text))
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	version := argoCDModule(t, "Version")
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			r := recording{Sidecar: map[string]string{}}
			if c.BuildOptions != "" {
				r.Sidecar[buildOptionsVariable] = c.BuildOptions
			}
			if c.StatesVersion {
				r.Sidecar[versionVariable] = version
			}
			t.Setenv(buildOptionsVariable, r.Sidecar[buildOptionsVariable])
			t.Setenv(versionVariable, r.Sidecar[versionVariable])

			manifest := application(t, c.Source)
			adopted := *adopt[v1alpha1.Application](t, manifest, builtIn).Spec.Source
			r.Objects = render(t, *decode[v1alpha1.Application](t, manifest).Spec.Source)
			r.Environment = environment(t, adopted)
			r.write(t, c.Name, version)

			if diff := cmp.Diff(r.Objects, render(t, adopted)); diff != "" {
				t.Errorf("native against adopted:\n%s", diff)
			}
			// The preview has Argo CD 2's types, and a field that it dropped would show as a change or a failure.
			preview, _ := runProgram(t, manifest, 0, "karpenter-render-preview", previewArgs("--kustomize-build-options="+c.BuildOptions)...)
			wantText(t, preview, "pools: 0 changed, 0 added, 0 removed")
		})
	}
}

// environment returns the variables that Argo CD hands to the source's plugin.
func environment(t *testing.T, source v1alpha1.ApplicationSource) map[string]string {
	t.Helper()
	source = *source.DeepCopy()
	source.Plugin.Name = spy
	_, err := generate(t, source)
	must(t, err)
	text, err := os.ReadFile(argoCD.environmentFile)
	must(t, err)
	variables := map[string]string{}
	for entry := range strings.SplitSeq(strings.TrimSuffix(string(text), "\x00"), "\x00") {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// write replaces the commit and the repository's address, which differ on every run.
func (r recording) write(t *testing.T, name, version string) {
	t.Helper()
	const fixed = "abcdef0123456789abcdef0123456789abcdef01"
	text, err := yaml.Marshal(r)
	must(t, err)
	commit := r.Environment["ARGOCD_APP_REVISION"]
	steady := strings.NewReplacer(commit, fixed, commit[:8], fixed[:8], commit[:7], fixed[:7], argoCD.repoURL, "https://git.example.com/repo")
	// Reading it again drops the quotes that only some commits need.
	text, err = yaml.Marshal(decode[recording](t, steady.Replace(string(text))))
	must(t, err)
	header := "# Recorded from Argo CD " + version + " by `make oracles`.\n"
	must(t, os.WriteFile(filepath.Join(data, "recorded", name+".yaml"), append([]byte(header), text...), 0o600))
}

// argoCDModule returns a field of what `go list -m` knows about Argo CD.
func argoCDModule(t *testing.T, field string) string {
	t.Helper()
	out, err := exec.Command("go", "list", "-m", "-f", "{{."+field+"}}", "github.com/argoproj/argo-cd/v3").Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}
