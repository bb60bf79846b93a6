package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const (
	chartFile = "apiVersion: v2\nname: web\nversion: 1.0.0\n"
	selfAlias = "a: &a [*a]\n"
)

// A tree is files by their paths. A text that begins with "-> " makes a link.
type tree map[string]string

// enter writes the files as the chart web, in a new working directory.
func (files tree) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("web", 0o750))
	must(t, os.WriteFile("web/Chart.yaml", []byte(chartFile), 0o600))
	for name, text := range files {
		path := filepath.Join("web", name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		if target, link := strings.CutPrefix(text, "-> "); link {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
}

func (files tree) packed(t *testing.T) string {
	t.Helper()
	var packed bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	must(t, err)
	archive := tar.NewWriter(zipped)
	for name, text := range files {
		must(t, archive.WriteHeader(&tar.Header{Name: "sub/" + name, Size: int64(len(text)), Mode: 0o600}))
		_, err := archive.Write([]byte(text))
		must(t, err)
	}
	must(t, errors.Join(archive.Close(), zipped.Close()))
	return packed.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAChartPastALimitIsRefused(t *testing.T) {
	half := tree{"a.txt": strings.Repeat("x", 51<<20)}.packed(t)
	nested := tree{}.packed(t)
	for range 20 {
		nested = tree{"charts/a.tgz": nested}.packed(t)
	}
	fan := tree{"../20/a.txt": "", "files": "-> ../0"}
	for i := range 20 {
		fan[fmt.Sprintf("../%d/a", i)], fan[fmt.Sprintf("../%d/b", i)] = fmt.Sprintf("-> ../%d", i+1), fmt.Sprintf("-> ../%d", i+1)
	}
	for name, c := range map[string]struct {
		files   tree
		options Options
		file    string
	}{
		"values":              {tree{"values.yaml": selfAlias}, Options{}, "web/values.yaml"},
		"a subchart's values": {tree{"charts/sub/values.yaml": selfAlias}, Options{}, "web/charts/sub/values.yaml"},
		"packed values": {tree{"charts/a.tgz": tree{"charts/b.tgz": tree{"values.yaml": selfAlias}.packed(t)}.packed(t)}, Options{},
			"web/charts/a.tgz/charts/b.tgz/values.yaml"},
		"a values file":  {tree{"../mine.txt": selfAlias}, Options{ValueFiles: []string{"mine.txt"}}, "mine.txt"},
		"values as text": {tree{}, Options{Values: selfAlias}, "web/Chart.yaml"},
		"a device": {tree{"zero": "-> /dev/zero", ".helmignore": "zero"},
			Options{SetFile: map[string]string{"a": "web/zero"}}, "web/zero"},
		"archives together":  {tree{"charts/a.tgz": half, "charts/b.tgz": half}, Options{}, "web/charts/b.tgz"},
		"nested archives":    {tree{"charts/a.tgz": nested}, Options{}, "web" + strings.Repeat("/charts/a.tgz", 21)},
		"a link in a circle": {tree{"files/up": "-> .."}, Options{}, "web/files/up"},
		"links that fan out": {fan, Options{}, "web/Chart.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.enter(t)
			t.Setenv("PATH", "") // the refusal comes before Helm
			_, err := Template(t.Context(), "web", c.options)
			failure, ok := errors.AsType[*Error](err)
			if !ok {
				t.Fatalf("got %v", err)
			}
			if got := failure.Finding("web"); got.Code != finding.LimitExceeded || got.File != c.file {
				t.Errorf("got %s", finding.List{got})
			}
		})
	}
}

func TestWhatHelmDoesNotParseHasNoLimit(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm")
	}
	tree{
		"Chart.yaml":  chartFile + "dependencies: [{name: sub, version: 1.0.0, repository: 'file://../sub'}]\n",
		".helmignore": "# tools\nvenv/\n/docs/*.iso\n", "venv/up": "-> ..", "docs/disk.iso": "",
		"files/values.yaml": selfAlias, "values.yaml": "a: &a {b: c}\nd: *a\n",
		"../sub/Chart.yaml":       strings.Replace(chartFile, "web", "sub", 1),
		"../sub/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: from-sub}\n",
	}.enter(t)
	must(t, os.Truncate("web/docs/disk.iso", manifest.MaxInput+1))
	got, err := Template(t.Context(), "web", Options{Offline: true, Root: ".", ValueFiles: []string{os.DevNull}})
	if err != nil || !bytes.Contains(got, []byte("from-sub")) {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestAConfinedChartsSchemaLoadsNoOther(t *testing.T) {
	for schema, ok := range map[string]bool{
		`{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"$ref": {"$ref": "#/definitions/a"}}}`: true,
		`{"$schema": "https://json-schema.org/draft/2020-12/schema", "$id": "values", "required": ["$ref", "a"]}`:     true,

		`{"$ref": "file:///a.json"}`:                      false,
		"\ufeff" + `{"allOf": [{"\u0024ref": "a.json"}]}`: false,
		`{"$schema": "file:///a.json"}`:                   false,
		`{"$dynamicRef": "/a.json#a"}`:                    false,
		`{"$ref": "https://schemas.invalid/a.json"}`:      false,
	} {
		packed := tree{"charts/b.tgz": tree{"values.schema.json": schema}.packed(t)}.packed(t)
		for _, files := range []tree{{"values.schema.json": schema}, {"charts/sub/values.schema.json": schema}, {"charts/a.tgz": packed}} {
			files.enter(t)
			if err := (Options{Root: "."}).Inspect("web"); (err == nil) != ok {
				t.Errorf("%s: got %v", schema, err)
			}
			must(t, Options{}.Inspect("web"))
			must(t, Options{Root: ".", SkipSchemaValidation: true}.Inspect("web"))
		}
	}
}

func TestHelmsOutputIsReadWithABound(t *testing.T) {
	dir := t.TempDir()
	const endless = "#!/bin/sh\nexec cat /dev/zero\n"
	must(t, os.WriteFile(filepath.Join(dir, "helm"), []byte(endless), 0o700)) //nolint:gosec // a stand-in for the program
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	_, err := Helm{}.Run(t.Context(), "template")
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Finding("web").Code != finding.LimitExceeded {
		t.Errorf("got %v", err)
	}
}
