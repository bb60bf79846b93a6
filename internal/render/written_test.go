package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestObjectsThatAreDeliveredAsWritten(t *testing.T) {
	const (
		pool  = "{apiVersion: karpenter.sh/%s, kind: NodePool, metadata: {name: a}, spec: {template: {spec: {requirements: [], nodeClassRef: %s}}%s}}"
		ref   = "{group: karpenter.k8s.aws, kind: EC2NodeClass, name: a}"
		alpha = "{apiVersion: karpenter.sh/v1alpha5, kind: Provisioner, metadata: {name: a}, spec: {providerRef: {name: a}}}"
	)
	beta := fmt.Sprintf(pool, "v1beta1", "{name: a}", "")
	load := crd.Store{Offline: true, Source: testenv.CRDSource(t), CacheDir: t.TempDir()}.Loader(t.Context())
	var all strings.Builder
	for _, c := range []struct{ version, input, findings, stored string }{
		{"1.14.1", beta, "error not-served", "v1beta1"},
		{"1.14.1", alpha, "error not-served", "v1alpha5"},
		{"0.32.10", alpha, "", "v1alpha5"},
		{"0.32.10", fmt.Sprintf(pool, "v1", ref, ""), "error not-served", "v1"},
		{"1.0.14", beta, "", "v1"},
		{"1.0.14", fmt.Sprintf(pool, "v1beta1", "{name: a}", ", wieght: 1"), "error unknown-field", "v1"},
		{"1.14.1", fmt.Sprintf(pool, "v1", ref, ", disruption: {consolidateAfter: 0s, expireAfter: 1h}"), "error old-field", "v1"},
		{"1.0.14", fmt.Sprintf(pool, "v1", strings.Replace(ref, "k8s.aws", "sh", 1), ""), "warning wrong-reference", "v1"},
		{"1.14.1", fmt.Sprintf(pool, "v1", strings.Replace(ref, "k8s.aws", "sh", 1), ""), "error wrong-reference", "v1"},
	} {
		o := manifest.Parse("in.yaml", []byte(c.input)).Objects[0]
		request := render.Request{
			Objects: []*manifest.Object{o}, AsWritten: map[*manifest.Object]bool{o: true}, CRDs: load,
			Overrides: config.Layer{}.With("version", c.version).With("freezeDrift", "true"),
		}
		stored, findings, err := render.Convert(request, request.Settings())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range append(render.Guard(request, request.Settings()), findings...) {
			if f.Code == "not-served" || f.Code == "wrong-reference" {
				all.WriteString(f.String() + "\n")
			}
			if f.Severity != "info" {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Code))
			}
		}
		if strings.Join(got, ", ") != c.findings || len(stored) != 1 || stored[0].Version() != c.stored ||
			c.stored == o.Version() && stored[0] != o {
			t.Errorf("%s on %s: want %q and %s, got %s and\n%s", c.input, c.version, c.findings, c.stored, stored[0].Version(), findings)
		}
	}
	testenv.Golden(t, "testdata/as-written-findings.txt", []byte(all.String()))
}
