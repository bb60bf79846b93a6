//go:build unix

package plan_test

import (
	"fmt"
	"os"
	"testing"
)

func TestBothSidesMayBePipes(t *testing.T) {
	pipe := func(text string) string {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { r.Close() })
		defer w.Close()
		if _, err := w.WriteString(text); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint("/dev/fd/", r.Fd())
	}
	expectPlans(t, map[string]string{pipe(pair("web", "node: expireAfter: 1h")) + " --base " + pipe(pair("web")): "web=replaces-nodes"})
}
