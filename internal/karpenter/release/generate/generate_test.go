package main

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// Reading every release again changes no table. With -update this rewrites them.
func TestTablesAreCurrent(t *testing.T) {
	from := upstream{sources: []source{folder(testenv.CRDSource(t))}, kubelet: madeUpKubelet}
	if data := os.Getenv("KARPENTER_RENDER_DATA"); data != "" {
		from.sources = append(from.sources, folder(data))
	}
	known, err := readTables("..")
	if err != nil || len(known) == 0 {
		t.Fatalf("%d releases: %v", len(known), err)
	}
	for i, r := range known {
		if known[i], _, err = from.release(r.version, r); err != nil {
			t.Fatalf("%s: %v", r.version, err)
		}
	}
	for name, table := range tables(known) {
		testenv.Golden(t, filepath.Join("..", name), table)
	}
}

// A tree is files by their paths.
type tree map[string]string

func (files tree) write(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func crdText(group, kind, plural, fields string) string {
	return "{metadata: {name: " + plural + "." + group + "}, spec: {group: " + group + ", names: {kind: " + kind + "}, versions: [" +
		"{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {properties: {spec: {properties: {" + fields + "}}}}}}]}}\n"
}

const poolFile = crdFolder + "/karpenter.sh_nodepools.yaml"

func madeUpTag(fields, values, actions, newestKubernetes, kubelet string) tree {
	return tree{
		poolFile: crdText("karpenter.sh", "NodePool", "nodepools", fields),
		crdFolder + "/karpenter.k8s.aws_ec2nodeclasses.yaml": crdText("karpenter.k8s.aws", "EC2NodeClass", "ec2nodeclasses", "kubelet: {}"),
		valuesFile: values,
		templateFile: "Resources:\n  Policy:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      PolicyDocument: !Sub |\n" +
			`        {"Statement": [{"Effect": "Allow", "Action": ` + actions + "}]}\n",
		versionFile: "const (\n\tMinK8sVersion = \"1.40\"\n\tMaxK8sVersion = \"" + newestKubernetes + "\"\n)\n",
		"go.mod":    "require (\n\tk8s.io/kubelet " + kubelet + "\n)\n",
	}
}

func olderTag() tree {
	return madeUpTag("old: {}, mode: {enum: [Slow]}", "{gone: 1, settings: {featureGates: {warp: false}}}", `"ec2:Look"`, "1.41", "v0.41.0")
}

func newerTag() tree {
	return madeUpTag("fresh: {}, mode: {enum: [Slow, Fast]}", "{settings: {pace: 1, featureGates: {warp: true}}}",
		`["ec2:Look", "ec2:Leap"]`, "1.42", "v0.42.0")
}

func madeUpKubelet(version string) ([]byte, error) {
	fields := "MaxPods int32 `json:\"maxPods\"`\n"
	if version == "v0.42.0" {
		fields += "Naps []Nap `json:\"naps,omitempty\"`\n"
	}
	return []byte("package v1\ntype Nap struct{ For *metav1.Duration `json:\"for\"` }\ntype KubeletConfiguration struct {\n" + fields + "}"), nil
}

func addTo(tablesDir string, args ...string) (string, error) {
	var out strings.Builder
	err := run(append([]string{"-tables", tablesDir}, args...), &out, madeUpKubelet)
	return out.String(), err
}

func folderOf(t *testing.T, tags map[string]tree) string {
	t.Helper()
	dir := t.TempDir()
	for tag, files := range tags {
		files.write(t, filepath.Join(dir, tag))
	}
	return dir
}

// olderTables returns a folder of tables that know only 2.9.0.
func olderTables(t *testing.T) string {
	t.Helper()
	dir := tree{"releases.tsv": "", "fields.tsv": "", "support.tsv": ""}.write(t, t.TempDir())
	if _, err := addTo(dir, "-source", folderOf(t, map[string]tree{"v2.9.0": olderTag()})); err != nil {
		t.Fatal(err)
	}
	return dir
}

func textOf(t *testing.T, tablesDir string) string {
	t.Helper()
	var all string
	for _, path := range testenv.Glob(t, filepath.Join(tablesDir, "*.tsv")) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all += string(data)
	}
	return all
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func repositoryOf(t *testing.T, files tree, tags ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Missing(t, "git")
	}
	dir := files.write(t, filepath.Join(t.TempDir(), "upstream.git"))
	commands := [][]string{{"init"}, {"add", "."}, {"commit", "-m", "release"}}
	for _, tag := range tags {
		commands = append(commands, []string{"tag", tag})
	}
	settings := []string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false", "-c", "tag.gpgsign=false"}
	for _, args := range commands {
		if _, err := git(slices.Concat(settings, args)...); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestALaterReleaseFromEachSortOfSource(t *testing.T) {
	dir := folderOf(t, map[string]tree{"v2.10.0": newerTag(), "v2.11.0-rc.1": newerTag(), "v2.1.0": olderTag()})
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	for name, args := range map[string][]string{
		"folder":     {"-source", dir},
		"URL":        {"-source", server.URL, "v2.10.0"},
		"repository": {"-source", repositoryOf(t, newerTag(), "v2.9.0", "v2.10.0", "v2.11.0-rc.1", "$(id)")},
	} {
		t.Run(name, func(t *testing.T) {
			tablesDir := olderTables(t)
			report, err := addTo(tablesDir, args...)
			if err != nil || strings.Count(report, "compared with") != 1 {
				t.Fatalf("%v\n%s", err, report)
			}
			expectAll(t, report,
				"Karpenter 2.10.0, compared with 2.9.0\n",
				"Fields:\n  - karpenter.sh/v1 NodePool spec.old\n  + karpenter.sh/v1 NodePool spec.fresh\n",
				"Enum values:\n  + karpenter.sh/v1 NodePool spec.mode Fast\n",
				"Kubelet settings:\n  + naps array\n  + naps[] object\n  + naps[].for duration\n",
				"Chart values:\n  - gone\n  + settings.pace\n",
				"Feature gates:\n  - settings.featureGates.warp=false\n  + settings.featureGates.warp=true\n",
				"IAM actions:\n  + ec2:Leap\n",
				"Kubernetes:\n  - 1.40 to 1.41\n  + 1.40 to 1.42\n",
				"effects.go: say what a change of karpenter.sh/v1 NodePool spec.fresh", "changes.go", "iam/table.go")
			expectAll(t, textOf(t, tablesDir), "\n2.10.0\tnodepools.karpenter.sh\tNodePool\tv1\tv1\tNone\t",
				"spec.old\t(field)\t2.9.0-2.9.0\n", "spec.mode\tFast\t2.10.0-\n", "iam-action\tec2:Look\t2.9.0-\n")
		})
	}
}

func TestWhatTheSourceLacksIsMarkedAsAssumed(t *testing.T) {
	onlyCRDs := olderTag()
	maps.DeleteFunc(onlyCRDs, func(path, _ string) bool { return !strings.HasPrefix(path, crdFolder) })
	tablesDir, dir := olderTables(t), folderOf(t, map[string]tree{"v2.9.1": onlyCRDs, "v2.10.0": onlyCRDs, "v2.10.1": {"README": ""}})
	// The patch goes between two releases that the tables have.
	first, err := addTo(tablesDir, "-source", dir, "2.10.0")
	if err != nil {
		t.Fatal(err)
	}
	second, err := addTo(tablesDir, "-source", dir)
	if err != nil {
		t.Fatal(err)
	}
	expectAll(t, first+second, "Karpenter 2.9.1, compared with 2.9.0", "The source lacks "+versionFile, "Hand edits: none.", "Skipped 2.10.1")
	expectAll(t, textOf(t, tablesDir),
		"assumed\tiam-action\t2.9.1-\n", "assumed\tkubernetes\t2.10.0-\n", "kubernetes\t1.40 to 1.41\t2.9.0-\n", "maxPods integer\t2.9.0-\n")
}

func TestBadInputChangesNoTable(t *testing.T) {
	with := func(path, text string) []string {
		files := newerTag()
		files[path] = text
		return []string{"-source", folderOf(t, map[string]tree{"v2.9.1": olderTag(), "v2.10.0": files})}
	}
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer failing.Close()
	tablesDir := olderTables(t)
	before := textOf(t, tablesDir)
	for want, args := range map[string][]string{
		"name a source":     {},
		"lists no tag":      {"-source", t.TempDir()},
		"name a version":    {"-source", failing.URL},
		"502":               {"-source", failing.URL, "2.10.0"},
		"has no CRD":        {"-source", t.TempDir(), "2.10.0"},
		"is not a version":  {"-source", t.TempDir(), "../2.10.0"},
		"is not a CRD":      with(poolFile, "kind: Page"),
		"control character": with(valuesFile, `"a\tb": 1`),
		"gives no iam":      with(templateFile, "Resources: {}"),
		"MaxK8sVersion":     with(versionFile, "package version"),
	} {
		if _, err := addTo(tablesDir, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if textOf(t, tablesDir) != before {
			t.Fatalf("the tables changed despite %q", want)
		}
	}
}
