package docgen

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// Renovate must offer a later release exactly if no required intermediate version lies before it.
func TestRenovateStopsAtEachRequiredVersion(t *testing.T) {
	var config struct {
		PackageRules []struct {
			MatchPackageNames                    []string
			MatchCurrentVersion, AllowedVersions string
		}
	}
	data, err := os.ReadFile("../../examples/ci/renovate.json")
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		t.Fatal(err)
	}
	// Renovate runs a pattern between slashes with RE2, whose syntax is Go's.
	compile := func(pattern string) *regexp.Regexp { return regexp.MustCompile(strings.Trim(pattern, "/")) }
	all := release.All()
	for i, from := range all {
		// Tags had a v before 0.35, and users write both forms.
		for _, prefix := range []string{"", "v"} {
			allowed := compile("")
			for _, rule := range config.PackageRules {
				if rule.AllowedVersions != "" && slices.Equal(rule.MatchPackageNames, config.PackageRules[0].MatchPackageNames) &&
					compile(rule.MatchCurrentVersion).MatchString(prefix+from.String()) {
					allowed = compile(rule.AllowedVersions)
				}
			}
			for _, to := range all[i+1:] {
				required := slices.DeleteFunc(release.Route(from, to), func(s release.Stop) bool { return s.Optional })
				if offered := allowed.MatchString(prefix + to.String()); offered != (len(required) == 0) {
					t.Fatalf("from %s%s, %s is offered: %t, and the required versions before it are %v", prefix, from, to, offered, required)
				}
			}
		}
	}
}
