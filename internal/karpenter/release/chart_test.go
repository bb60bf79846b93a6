package release

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// chart-reads.tsv lists the values that the templates of each release's chart read.
func TestChartValuesAreThoseThatTheTemplatesRead(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(testenv.UpstreamData(t), "chart-reads.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	reads := map[string][]string{}
	for row := range rows(string(table)) {
		reads[row[0]] = append(reads[row[0]], row[1])
	}
	compared := 0
	for _, r := range All() {
		values := r.ChartValues()
		if values == nil || reads[r.String()] == nil {
			continue
		}
		compared++
		for _, read := range reads[r.String()] {
			covers := func(value string) bool { return strings.HasPrefix(read+".", value+".") }
			// The templates pick the keys of this one inside a with block.
			if !slices.ContainsFunc(values, covers) && read != "controller.securityContext" {
				t.Errorf("the chart of %s reads %s, which would be reported as unknown", r, read)
			}
		}
	}
	if compared < 100 {
		t.Errorf("compared only %d releases", compared)
	}
}
