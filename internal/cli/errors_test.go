package cli_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestAFailedRunReplacesTheReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	for args, want := range map[string]struct {
		error    string
		findings int
	}{
		"render --version latest --report FILE":     {"latest", 0},
		"render --misspelt --report=FILE":           {"--misspelt", 0},
		"plan -Z --strict --report FILE":            {"-Z", 0},
		"rendre --report FILE":                      {"rendre", 0},
		"render absent.yaml --report FILE":          {"absent.yaml", 0},
		"crds --version 1.8.6 --report FILE":        {"CRDs", 1},
		"crds --version 1.14.1 --report FILE":       {"", 0},
		"crds stray --version 1.14.1 --report FILE": {"stray", 0},
	} {
		if err := os.WriteFile(path, []byte(`{"version": "stale", "findings": []}`), 0o600); err != nil {
			t.Fatal(err)
		}
		_, stderr, exit := withoutInput(t, strings.Fields(strings.Replace(args, "FILE", path, 1))...)
		data, _ := os.ReadFile(path)
		var report finding.Report
		if err := json.Unmarshal(data, &report); err != nil || report.Version == "stale" || len(report.Findings) != want.findings ||
			!strings.Contains(report.Error, want.error) || (exit == 2) != strings.Contains(string(data), `"error":`) {
			t.Errorf("%s exited %d with the report %s\n%s", args, exit, data, stderr)
		}
	}
}

func TestAnotherFlagsValueNamesNoReport(t *testing.T) {
	t.Chdir(t.TempDir())
	withoutInput(t, "render", "--misspelt=1", "--role", "--report", "pools.yaml")
	if _, err := os.Stat("pools.yaml"); err == nil {
		t.Error("pools.yaml was written")
	}
}

func TestAnErrorStartsNoLineWithUsersText(t *testing.T) {
	_, stderr, exit := withoutInput(t, "render", "a\x1b[31m\r\n::error::b.yaml")
	if exit != 2 || !strings.Contains(stderr, "::error::b.yaml") || regexp.MustCompile(`(?m)^\s*::|[\x1b\r]`).MatchString(stderr) {
		t.Errorf("exit %d: %q", exit, stderr)
	}
}

func TestTheCRDSourcesPasswordIsNeverShown(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	for _, source := range []string{
		"http://user:hunter2@" + host, "http://" + host + "?token=hunter2", "http://user:hunter2/x@" + host,
		server.URL + "/hunter2@mirror", "htp://user:hunter2@" + host, "user:hunter2@" + host,
	} {
		t.Setenv("KARPENTER_RENDER_CRD_SOURCE", source)
		for args, want := range map[string]int{
			"--help": 0, "plan --help": 0, "crds --version 1.8.6": 2, "crds pull --version 1.8.6": 2,
			"schemas --version 1.8.6 --output-dir " + t.TempDir(): 2,
		} {
			var out strings.Builder
			streams := cli.Streams{In: strings.NewReader(""), Out: &out, Err: &out}
			exit := cli.Run(t.Context(), append(strings.Fields(args), "--cache-dir="+t.TempDir()), streams)
			if exit != want || strings.Contains(out.String(), "hunter2") {
				t.Errorf("%s with %s exited %d:\n%s", args, source, exit, out.String())
			}
		}
	}
}
