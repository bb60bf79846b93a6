package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// withoutInput runs a command that reads no manifests, offline, with no CRD source and an empty cache.
func withoutInput(t *testing.T, args ...string) (stdout, stderr string, exit int) {
	var out, errOut strings.Builder
	args = append([]string{"--offline", "--crd-source=", "--cache-dir", t.TempDir()}, args...)
	exit = cli.Run(t.Context(), args, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errOut})
	return out.String(), errOut.String(), exit
}

const prodCluster = " --cluster-name prod --region eu-west-1 --account 111122223333"

func TestCommandsAboutARelease(t *testing.T) {
	for _, c := range []struct {
		args           string
		exit           int
		stdout, stderr string
	}{
		{"releases", 0, "\n0.19.0 ", ""},
		{"releases 1.8", 0, "Use 1.8.8 instead.", ""},
		{"releases 0.33.6 --format json", 0, `"conversionWebhook": true`, ""},
		{"releases 0.34.4", 2, "", "0.34.3 and 0.34.5"},
		{"releases 0.38", 2, "", "no known release"},
		{"releases --format xml", 2, "", "text or json"},
		{"crds --version 1.14.1", 0, "name: capacitybuffers.autoscaling.x-k8s.io", ""},
		{"crds", 2, "", "--version"},
		{"crds pull", 2, "", "--all"},
		{"crds pull --version 0.37.8", 2, "", "--offline"},
		{"crds pull --version 1.14.1", 0, "1.14.1 sha256:", ""},
		{"schemas --version 1.14.1", 2, "", "--output-dir"},
		{"iam --version 1.0" + prodCluster, 0, `"KarpenterControllerPolicy-prod"`, "Taking 1.0.14"},
		{"iam --version 0.32.10" + prodCluster, 0, "karpenter.sh/nodepool", "--from 0.31.5"},
		{"iam --version 0.32.10 --from 0.31.5" + prodCluster, 0, "karpenter.sh/provisioner-name", "no Provisioner or Machine is left"},
		{"iam --version 1.14.1 --from 0.31.5" + prodCluster, 2, "", "--version 0.32.10"},
		{"iam --version 1.14.1 --queue events" + prodCluster, 0, "arn:aws:sqs:eu-west-1:111122223333:events", ""},
		{"iam --version 1.14.1", 2, "", "--account"},
	} {
		stdout, stderr, exit := withoutInput(t, strings.Fields(c.args)...)
		if exit != c.exit || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) || (exit != 0 && stdout != "") {
			t.Errorf("%s: exit %d\nstdout: %.500s\nstderr: %s", c.args, exit, stdout, stderr)
		}
	}
}

func TestIAMWithoutAQueue(t *testing.T) {
	stdout, stderr, _ := withoutInput(t, strings.Fields("iam --version 1.14.1 --queue="+prodCluster)...)
	if !json.Valid([]byte(stdout)) || strings.Contains(stdout, "sqs:") || !strings.Contains(stderr, "No interruption queue") {
		t.Errorf("stdout: %s\nstderr: %s", stdout, stderr)
	}
}

func TestPulledFolderIsACRDSource(t *testing.T) {
	dir := t.TempDir()
	stdout, stderr, _ := withoutInput(t, "crds", "pull", "--all", "--version", "0.37", "--output-dir", dir, "--crd-source", testenv.CRDSource(t))
	if strings.Count(stdout, "\n") != 9 {
		t.Fatalf("want 0.37.0 to 0.37.8, got %s%s", stdout, stderr)
	}
	stdout, stderr, _ = withoutInput(t, "crds", "--version", "0.37.8", "--crd-source", dir, "--webhook-namespace", "scaling", "--webhook-service", "k")
	if strings.Count(stdout, " namespace: scaling\n") != 3 {
		t.Errorf("want three CRDs with the webhook in scaling: %s", stderr)
	}

	// The same files under a later tag stand in for a release that this build does not know.
	if err := os.Rename(filepath.Join(dir, "v0.37.8"), filepath.Join(dir, "v0.37.99")); err != nil {
		t.Fatal(err)
	}
	if stdout, stderr, exit := withoutInput(t, "crds", "--version", "0.37.99", "--crd-source", dir); exit == 0 || stdout != "" || !strings.Contains(stderr, "crdDigest") {
		t.Errorf("without a digest: exit %d, %s", exit, stderr)
	}
	stdout, _, _ = withoutInput(t, "crds", "pull", "--version", "0.37.99", "--crd-source", dir)
	digest := strings.TrimSpace(strings.TrimPrefix(stdout, "0.37.99"))
	if _, stderr, exit := withoutInput(t, "crds", "--version", "0.37.99", "--crd-source", dir, "--crd-digest", digest, "--webhook=false"); exit != 0 {
		t.Errorf("with the digest that pull printed: %s", stderr)
	}
}

func TestSchemasWarnOfAnotherRelease(t *testing.T) {
	dir := t.TempDir()
	if stdout, stderr, _ := withoutInput(t, "schemas", "--version", "1.14.1", "--output-dir", dir); strings.Count(stdout, ".json\n") != 6 || stderr != "" {
		t.Fatalf("want five kinds and the config object, got %s%s", stdout, stderr)
	}
	_, stderr, _ := withoutInput(t, "schemas", "--version", "0.33.5", "--output-dir", dir, "--crd-source", testenv.CRDSource(t))
	if !strings.Contains(stderr, "nodepool_v1.json is from another release") {
		t.Error(stderr)
	}
}
