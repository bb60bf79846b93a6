package kustomize

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedBuildQuotesNoSecret(t *testing.T) {
	for name, text := range map[string]string{
		"literals":      "secretGenerator: [{name: a, literals: [a=hunter2, b]}]",
		"env file":      "secretGenerator: [{name: a, envs: [a.env]}]",
		"inline patch":  "patches: [{patch: 'kind: Secret\n\n  stringData: {a: hunter2'}]",
		"with a target": "patches: [{target: {kind: Secret}, patch: '[{value: hunter2'}]",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range map[string]string{"kustomization.yaml": text, "a.env": "a=hunter2\xff"} {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			_, err := Kustomization(dir, Options{Offline: true})
			if err == nil || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "104 117 110") {
				t.Errorf("got %v, want a failure without the value", err)
			}
		})
	}
}
