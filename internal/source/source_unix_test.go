//go:build unix

package source

import (
	"syscall"
	"testing"
)

func TestAPipeInAFolderIsPassedOver(t *testing.T) {
	enter(t, map[string]string{"a.yaml": configMap("kept"), "link.yaml": "-> pipe.yaml"})
	if err := syscall.Mkfifo("pipe.yaml", 0o644); err != nil {
		t.Fatal(err)
	}
	if objects, findings := read(t, Options{}, "."); summary(objects) != "kept" || len(findings) > 0 {
		t.Errorf("got %q\n%s", summary(objects), findings)
	}
}
