package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestCatalogueIsCurrent(t *testing.T) {
	releases, err := readSource(os.DirFS(testenv.CRDSource(t)))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "../releases.tsv", releasesTable(releases))
	testenv.Golden(t, "../fields.tsv", fieldsTable(releases))
}

func pools(fields string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(`
metadata: {name: nodepools.karpenter.sh}
spec:
  group: karpenter.sh
  names: {kind: NodePool, plural: nodepools}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {properties: {spec: {properties: {` + fields + `}}}}}}
`)}
}

func TestNewReleaseNeedsNoHandEdit(t *testing.T) {
	const file = "/pkg/apis/crds/karpenter.sh_nodepools.yaml"
	releases, err := readSource(fstest.MapFS{
		"v0.31.0" + file:      pools("draft: {}"),
		"v2.9.0" + file:       pools("old: {}"),
		"v2.10.0" + file:      pools("modes: {items: {enum: [Fast]}}"),
		"v2.11.0-rc.1" + file: pools("candidate: {}"),
	})
	if err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(strings.ReplaceAll(string(fieldsTable(releases)), "karpenter.sh/v1\tNodePool\t", ""), "releases\n")
	want := "spec\t(field)\t2.9.0-\n" +
		"spec.modes\t(field)\t2.10.0-\n" +
		"spec.modes[]\t(enum)\t2.10.0-\n" +
		"spec.modes[]\t(field)\t2.10.0-\n" +
		"spec.modes[]\tFast\t2.10.0-\n" +
		"spec.old\t(field)\t2.9.0-2.9.0\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEmptySourceIsRefused(t *testing.T) {
	if err := run([]string{t.TempDir()}); err == nil {
		t.Error("an empty folder must not empty the catalogue")
	}
}
