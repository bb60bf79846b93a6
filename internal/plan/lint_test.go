package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestOnlyANewFaultIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "sound.yaml", pair("web"))
	write(t, "broken.yaml", pair("web", "class: kubelet: {maxPods: 0}"))
	for args, want := range map[string]string{
		"--base sound.yaml":           "web=replaces-nodes error",
		"--base broken.yaml":          "web=none warning",
		"--base broken.yaml --strict": "web=none info",
	} {
		d := planOf(t, strings.Fields("broken.yaml --crd-source= --version 1.14.1 "+args)...)
		got := d.verdicts()
		for _, f := range d.Findings {
			if f.Code == finding.KubeletUnusable {
				got += fmt.Sprint(" ", f.Severity)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q\n%s", args, got, want, d.Findings)
		}
	}
}

func TestThePaceKnowsWhenNoReplacementLaunches(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "base.yaml", pair("web"))
	for edit, stalls := range map[string]bool{"class: kubelet: {maxPods: 0}": true, "class: kubelet: {maxPods: 20}": false} {
		write(t, "head.yaml", pair("web", edit))
		d := planOf(t, strings.Fields("head.yaml --crd-source= --version 1.14.1 --base base.yaml")...)
		if pace := d.Clusters[0].Pools[0].Pace.Text; strings.Contains(pace, "no replacement") != stalls {
			t.Errorf("%s: the pace is %q", edit, pace)
		}
	}
}
