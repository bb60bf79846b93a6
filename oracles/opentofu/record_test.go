package opentofu

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const cases = "../../internal/source/terraform/eval/testdata/opentofu"

// TestRecord applies each folder in a copy, and writes its outputs beside it. A file named flag.tfvars is given with -var-file.
func TestRecord(t *testing.T) {
	mains, err := filepath.Glob(filepath.Join(cases, "*", "main.tf*"))
	if err != nil || len(mains) == 0 {
		t.Fatalf("no case in %s: %v", cases, err)
	}
	for _, main := range mains {
		dir := filepath.Dir(main)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			copied := t.TempDir()
			if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
				t.Fatal(err)
			}
			apply := []string{"apply", "-auto-approve"}
			if _, err := os.Stat(filepath.Join(dir, "flag.tfvars")); err == nil {
				apply = append(apply, "-var-file=flag.tfvars")
			}
			tofu(t, copied, "init")
			tofu(t, copied, apply...)
			var outputs map[string]struct {
				Value json.RawMessage `json:"value"`
			}
			if err := json.Unmarshal(tofu(t, copied, "output", "-json"), &outputs); err != nil {
				t.Fatal(err)
			}
			values := map[string]json.RawMessage{}
			for name, output := range outputs {
				values[name] = output.Value
			}
			recorded, err := json.MarshalIndent(values, "", " ")
			if err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(dir+".json", append(recorded, '\n'), 0o644); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func tofu(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "tofu", args...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = []string{"HOME=" + t.TempDir(), "TF_INPUT=0", "TF_CLI_ARGS=-no-color"}
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("tofu %v: %v\n%s", args, err, &stderr)
	}
	return stdout
}
