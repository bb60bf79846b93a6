package scan

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func readTexts(t *testing.T, dir string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		if strings.Contains(string(data), "karpenter") || Matters(path, data) {
			texts[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// Each case has the findings and pins of its input folder, and the files whose values are renamed.
func TestCases(t *testing.T) {
	target := release.MustParse("1.14.1")
	for _, dir := range testenv.Glob(t, "testdata/*") {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			texts := readTexts(t, filepath.Join(dir, "input"))
			changed, renames := RenameValues(texts, target)
			testenv.Golden(t, filepath.Join(dir, "findings.txt"), []byte(Find(texts, target).String()+renames.String()))
			var pins strings.Builder
			for _, pin := range discover.Read(texts).Pins() {
				fmt.Fprintln(&pins, pin.Version, pin.Place(), pin.Source)
			}
			testenv.Golden(t, filepath.Join(dir, "pins.txt"), []byte(pins.String()))
			if want, _ := filepath.Glob(filepath.Join(dir, "want")); len(want) > 0 && len(readTexts(t, want[0])) > len(changed) {
				t.Errorf("only %v changed", slices.Sorted(maps.Keys(changed)))
			}
			for path, text := range changed {
				testenv.Golden(t, filepath.Join(dir, "want", path), []byte(text))
			}
			maps.Copy(texts, changed)
			if again, _ := RenameValues(texts, target); len(again) > 0 {
				t.Errorf("a second run changes %v", again)
			}
		})
	}
}

func TestLineEndsMakeNoDifference(t *testing.T) {
	target := release.MustParse("1.14.1")
	crlf := func(texts map[string]string) map[string]string {
		texts = maps.Clone(texts)
		for path, text := range texts {
			texts[path] = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return texts
	}
	for _, dir := range testenv.Glob(t, "testdata/*/input") {
		texts := readTexts(t, dir)
		if got := Find(crlf(texts), target); !slices.Equal(got, Find(texts, target)) {
			t.Errorf("%s with CRLF gives:\n%s", dir, got)
		}
		want, _ := RenameValues(texts, target)
		if got, _ := RenameValues(crlf(texts), target); !maps.Equal(got, crlf(want)) {
			t.Errorf("%s with CRLF is renamed to %q", dir, got)
		}
	}
}

func TestNamesAreCheckedAgainstTheTarget(t *testing.T) {
	for _, c := range []struct{ text, target, want string }{
		{"karpenter_provisioner_limit", "0.32.10", ""},
		{"karpenter_provisioner_limit", "0.37.8", "replaced by karpenter_nodepool_limit."},
		{"karpenter_provisioner_limit", "1.0.14", "replaced by karpenter_nodepools_limit."},
		{"karpenter_nodes_leases_deleted", "1.0.14", "replaced by karpenter_nodes_leases_deleted_total."},
		{"karpenter_nodes_leases_deleted", "1.1.0", "no replacement"},
		{"karpenter.sh/do-not-evict", "0.37.8", ""},
		{"karpenter.sh/v1beta1", "1.0.14", ""},
		{"karpenter.sh/v1beta1", "1.1.0", "replaced by karpenter.sh/v1."},
		{"karpenter.sh/disrupted karpenter.sh/nodepool-hash compatibility.karpenter.sh/v1beta1-kubelet-conversion", "1.14.1", ""},
		{"karpenter: {podSecurityContext: {fsGroup: 1}}", "0.32.10", "back in 0.34"},
		{"karpenter: {settings: {featureGates: {driftEnabled: true}}}", "0.37.8", "replaced by settings.featureGates.drift."},
		{"NodePool /spec/disruption/expireAfter", "0.37.8", ""},
		{"NodePool /spec/disruption/expireAfter", "1.0.14", "replaced by /spec/template/spec/expireAfter."},
		{"NodePool .spec.kubeletConfiguration", "0.32.10", ""},
		{"NodePool .spec.kubeletConfiguration", "0.37.8", "replaced by spec.template.spec.kubelet."},
		{"NodePool .spec.kubeletConfiguration", "1.14.1", "spec.kubelet of the EC2NodeClass"},
		{"karpenter: {logEncoding: json}", "0.37.8", "logConfig.enabled"},
	} {
		got := Find(map[string]string{"a.yaml": c.text}, release.MustParse(c.target))
		if c.want == "" && len(got) > 0 || c.want != "" && (len(got) != 1 || !strings.Contains(got.String(), c.want)) {
			t.Errorf("%s on %s gives %q, want %q", c.text, c.target, got, c.want)
		}
	}
}

func TestUpstreamCRDsAreSilentOnTheirOwnRelease(t *testing.T) {
	for _, version := range []string{"0.32.10", "0.37.8", "1.0.14", "1.14.1"} {
		texts := readTexts(t, filepath.Join(testenv.CRDSource(t), "v"+version))
		if got := Find(texts, release.MustParse(version)); len(got) > 0 || len(texts) == 0 {
			t.Errorf("%s, %d files:\n%s", version, len(texts), got)
		}
	}
}

func TestABrokenReleaseOfTheControllerIsNotSkipped(t *testing.T) {
	got := Find(map[string]string{
		"release.yaml": "spec:\n\tchart: karpenter\n", "main.tf": "resource {\n  chart = \"karpenter\"\n",
		"other.yaml": "spec:\n\tchart: karpenter-exporter\n",
	}, release.Newest())
	if len(got) != 2 || got[0].File != "main.tf" || got[1].Place() != "release.yaml:2" || got[1].Code != finding.UnreadableOther {
		t.Errorf("got:\n%s", got)
	}
}

// Any text may be in a repository. None may panic, and renaming has to come to an end.
func FuzzFind(f *testing.F) {
	for _, seed := range testenv.Glob(f, "testdata/*/input/*.*") {
		data, _ := os.ReadFile(seed)
		f.Add(string(data), filepath.Ext(seed) == ".tf")
	}
	f.Fuzz(func(t *testing.T, text string, terraform bool) {
		texts := map[string]string{map[bool]string{false: "karpenter-values.yaml", true: "main.tf"}[terraform]: text}
		Find(texts, release.Newest())
		discover.Read(texts).Pins()
		changed, _ := RenameValues(texts, release.Newest())
		if again, _ := RenameValues(changed, release.Newest()); len(again) > 0 {
			t.Errorf("a second run changes %q", again)
		}
	})
}

func TestARenameWarnsOfAChartThatCannotReadIt(t *testing.T) {
	const values = "{settings: {aws: {clusterName: demo}}}"
	flux := func(spec string) string {
		return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: karpenter}\nspec:\n  " + spec + "\n"
	}
	pinned := func(version string) string {
		return flux("chart: {spec: {chart: karpenter, version: " + version + "}}")
	}
	const inline = "  values: " + values + "\n"
	for name, c := range map[string]struct {
		texts map[string]string
		pin   string
	}{
		"its own pin":    {map[string]string{"a.yaml": pinned("v0.31.5") + inline, "b.yaml": pinned("1.0.8")}, "0.31.5 (a.yaml:5)"},
		"a range":        {map[string]string{"a.yaml": pinned("0.31.x") + inline}, "0.31.x (a.yaml:5)"},
		"another's pin":  {map[string]string{"a.yaml": pinned("v0.32.0") + inline, "b.yaml": pinned("v0.31.5")}, ""},
		"an unknown pin": {map[string]string{"a.yaml": pinned("$VERSION") + inline, "b.yaml": pinned("v0.31.5")}, ""},
		"a patch":        {map[string]string{"a.yaml": flux("values: " + values), "b.yaml": pinned("v0.31.5")}, "0.31.5 (b.yaml:5)"},
		"a helm command": {map[string]string{"up.sh": "helm install k karpenter/karpenter --version v0.30.0 --set settings.aws.clusterName=x"}, "0.30.0 (up.sh:1)"},
		"an umbrella chart": {map[string]string{
			"c/Chart.yaml": "dependencies:\n- {name: karpenter, version: v0.29.2}\n", "c/values.yaml": "karpenter: " + values + "\n", "b.yaml": pinned("1.0.8"),
		}, "0.29.2 (c/Chart.yaml:2)"},
	} {
		changed, got := RenameValues(c.texts, release.Newest())
		if len(changed) != 1 || len(got) != 1 || (got[0].Severity == finding.Warning) != (c.pin != "") || !strings.Contains(got[0].Message, c.pin) {
			t.Errorf("%s: want the pin %q, got:\n%s", name, c.pin, got)
		}
	}
}
