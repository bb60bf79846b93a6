package helm

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTextNeverBecomesAFlagOrASecondFile(t *testing.T) {
	got, err := Options{
		Namespace:  "--post-renderer=sh",
		ValueFiles: []string{"/repo/a.yaml,/etc/b.yaml"},
		Set:        []string{"--debug=1"},
		SetFile:    map[string]string{"script": `/repo/a,b=/etc/c`},
		SkipCRDs:   true,
	}.flags()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"--namespace=--post-renderer=sh",
		`--values="/repo/a.yaml,/etc/b.yaml"`,
		"--set=--debug=1",
		`--set-file=script=/repo/a\,b=/etc/c`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCheckKey(t *testing.T) {
	for key, ok := range map[string]bool{
		"a.b[0].c": true, `labels.example\.com/x`: true, `a\,b`: true,
		"": false, "a=/etc/b,c": false, "a,b": false, `a\`: false,
	} {
		if err := CheckKey(key); (err == nil) != ok {
			t.Errorf("CheckKey(%q) = %v", key, err)
		}
	}
}

func TestCauseKeepsOnlyHelmsError(t *testing.T) {
	got := cause("level=INFO msg=\"found symbolic link\"\nError: parse error at (x.yaml:3)\n\nUse --debug flag to render out invalid YAML\n")
	if want := "parse error at (x.yaml:3)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
