package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestWhatAMoveBreaks(t *testing.T) {
	rocket := pair("web", "ami: {alias: bottlerocket@latest}", "class: kubelet: {podsPerCore: 2}")
	alone, beside := pair("web", "subnets: {tags: {}}"), pair("web", "groups: {name: nodes}, {tags: {}}")
	t.Chdir(t.TempDir())
	for _, c := range []struct{ objects, args, want string }{
		{rocket, "--from 1.14.1 --version 1.15.0", "web=none error kubelet-rejected"},
		{rocket, "--from 1.14.1 --version 1.15.0 --allow kubelet-rejected", "web=none warning kubelet-rejected"},
		{rocket, "--base head.yaml --from 1.14.1 --version 1.15.0", "web=none error kubelet-rejected"},
		{rocket, "--base head.yaml --version 1.15.0", "web=none warning kubelet-rejected"},
		{rocket, "--base plain.yaml --version 1.15.0", "web=replaces-nodes error kubelet-rejected"},
		{rocket, "--from 1.14.0 --version 1.14.1", "web=none"},

		{alone, "--from 1.14.3 --version 1.14.4", "web=none? error empty-selector"},
		{alone, "--from 1.9.3 --version 1.9.4", "web=none? error empty-selector"},
		{beside, "--from 1.15.2 --version 1.15.3", "web=none? warning empty-selector"},
		{alone, "--from 1.14.4 --version 1.15.0", "web=none? warning empty-selector"},
		{alone, "--from 1.9.3 --version 1.14.3", "web=none"},
		{pair("web"), "--from 1.14.3 --version 1.14.4", "web=none"},
	} {
		write(t, "head.yaml", c.objects)
		write(t, "plain.yaml", pair("web"))
		d := planOf(t, strings.Fields("head.yaml --crd-source= "+c.args)...)
		got := d.verdicts()
		for _, f := range d.Findings {
			if f.Code == finding.KubeletRejected || f.Code == finding.EmptySelector {
				got += fmt.Sprint(" ", f.Severity, " ", f.Code)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q\n%s", c.args, got, c.want, d.Findings)
		}
	}
}

func TestWhatTheRouteSays(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "plain.yaml", pair("web"))
	write(t, "enclave.yaml", pair("web", "class: enclaveOptions: {enabled: true}"))
	for _, c := range []struct {
		args, words string
		said        bool
	}{
		{"--from 1.14.1 --version 1.15.3", "legacyNodeRepair nip-slots ignoreDRARequests --reuse-values derived RebootInstances", true},
		{"--from 1.14.1 --version 1.15.3", "record excerpt", false},
		{"--from 1.14.1 --version 1.14.4", "derived", true},
		{"--from 1.14.1 --version 1.14.4", "RebootInstances", false},
		{"--from 1.14.1 --version 1.99.0", "record nip-slots", true},
		{"--from 1.14.1 --version 1.99.0", "legacyNodeRepair", false},
		{"--from 1.15.3 --version 1.14.1", "Unhealthy enclaveOptions expressions consolidateAfter", true},
		{"plain.yaml --base enclave.yaml --from 1.15.3 --version 1.14.1", "Unhealthy", true},
		{"plain.yaml --from 1.15.3 --version 1.14.1", "Unhealthy", false},
	} {
		d := planOf(t, strings.Fields(c.args+" --crd-source= --all")...)
		for word := range strings.FieldsSeq(c.words) {
			if strings.Contains(d.text, word) != c.said {
				t.Errorf("%s: want %q said: %t\n%s", c.args, word, c.said, d.text)
			}
		}
	}
}
