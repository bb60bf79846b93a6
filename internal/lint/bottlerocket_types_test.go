package lint

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Upstream's file is read as text, since importing it would compile the AWS SDK.
func TestBottlerocketTypesAreUpstreams(t *testing.T) {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/aws/karpenter-provider-aws").Output()
	if err != nil {
		t.Fatal(err)
	}
	field := regexp.MustCompile("\\*?((?:map\\[string\\]|\\[\\])*(?:string|bool|u?int\\d*)) +`toml:\"([a-z-]+)")
	fields := func(path string) (found []string) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range field.FindAllStringSubmatch(strings.ReplaceAll(string(source), "BootstrapCommandMode", "string"), -1) {
			found = append(found, match[2]+" "+match[1])
		}
		slices.Sort(found)
		return found
	}
	want := fields(filepath.Join(strings.TrimSpace(string(module)), "pkg/providers/amifamily/bootstrap/bottlerocketsettings.go"))
	if got := fields("bottlerocket_types.go"); !slices.Equal(got, want) || len(want) < 40 {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
