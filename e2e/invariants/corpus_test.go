package invariants_test

import (
	"encoding/csv"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// testCorpus renders each real manifest, as published, for every release that is not older than its API.
// It is admitted, or refused for exactly the reasons in testdata/refusals.tsv.
func (c clusters) testCorpus(t *testing.T) {
	corpus, refusals := harness.Corpus(t), readRefusals(t)
	for folder, releases := range map[string][]string{
		"alpha": {firstBeta, lastBeta, firstV1, newest},
		"beta":  {firstBeta, lastBeta, firstV1, newest},
		"v1":    {firstV1, newest},
	} {
		for _, path := range harness.Glob(t, corpus, folder, "*.yaml") {
			name := folder + "/" + strings.TrimSuffix(filepath.Base(path), ".yaml")
			for _, release := range releases {
				t.Run(name+"/"+release, func(t *testing.T) {
					t.Parallel()
					c.checkManifest(t, path, release, refusals.codes(name, release))
				})
			}
		}
	}
}

func (c clusters) checkManifest(t *testing.T, path, release string, refusal []string) {
	// Many alpha files leave node identity to the controller's settings, which are not in the corpus.
	options := []string{path, "--version", release, "--crds=never", "--instance-profile=nodes"}
	rendering := harness.Command{}.Render(t, options...)
	// A render that replaces nodes needs the user's word, and is then checked like any other.
	if got := rendering.ErrorCodes(); slices.Contains(got, "class-split") || slices.Contains(got, "reference-corrected") {
		t.Logf("accepting the replaced nodes of %v", rendering.Replaced())
		rendering = harness.Command{}.Render(t, append(options, "--allow=class-split,reference-corrected")...)
	}
	if got := rendering.ErrorCodes(); !slices.Equal(got, refusal) {
		t.Fatalf("errors = %v, want %v:\n%s", got, refusal, rendering.Stderr)
	}
	if refusal != nil {
		c.checkRefusal(t, path, rendering)
		return
	}
	output := harness.Parse(t, rendering.OK(t))
	if len(output) == 0 {
		t.Fatal("nothing was rendered")
	}
	after := c[release].MustAdmit(t, forKarpenter(output))

	if generation(path) == "beta" && (release == firstV1 || release == newest) {
		input := forKarpenter(harness.Parse(t, harness.ReadFile(t, path)))
		if upgrade, checked := c.checkUpgrade(t, input, after, rendering); checked {
			upgrade.wantClassesKept(t)
			wantSameBehaviour(t, upgrade.before, after)
		}
	}
}

// checkRefusal gets the API server's own opinion of a manifest that is called invalid or too new.
func (c clusters) checkRefusal(t *testing.T, path string, rendering harness.Rendering) {
	if rendering.Exit != 1 || rendering.Stdout != "" {
		t.Errorf("a refusal exited %d and printed %q", rendering.Exit, rendering.Stdout)
	}
	// Alpha's checks lived in the controller, and Ubuntu is valid until it is converted.
	if generation(path) == "alpha" || slices.Contains(rendering.ErrorCodes(), "ubuntu-unpinned") {
		return
	}
	server := c[rendering.Version]
	if generation(path) == "beta" && rendering.Version != firstBeta {
		server = c[lastBeta]
	}
	if _, err := server.Admit(t.Context(), forKarpenter(harness.Parse(t, harness.ReadFile(t, path)))); err == nil {
		t.Errorf("the API server admits what the render refuses:\n%s", rendering.Stderr)
	}
}

func generation(path string) string {
	return filepath.Base(filepath.Dir(path))
}

// refusals holds rows of a file's name, releases or "all", a finding code, and the reason in words.
type refusals [][]string

func readRefusals(t *testing.T) refusals {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(harness.ReadFile(t, "testdata/refusals.tsv")))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.LazyQuotes = '\t', '#', 4, true
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		harness.Glob(t, harness.Corpus(t), row[0]+".yaml")
	}
	return rows
}

func (rows refusals) codes(name, release string) []string {
	var codes []string
	for _, row := range rows {
		if row[0] == name && (row[1] == "all" || slices.Contains(strings.Fields(row[1]), release)) {
			codes = append(codes, row[2])
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
