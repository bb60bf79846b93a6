package cluster_test

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func configObject(version string) string {
	return "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: k}\nspec: {version: \"" + version + "\"}\n"
}

func deployment(image, env string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: karpenter}\n" +
		"spec: {template: {spec: {containers: [{name: c, image: \"" + image + "\", env: [{name: " + env + ", value: karpenter}]}]}}}\n"
}

func helmRelease(chart, version string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + chart + "}\n" +
		"spec: {chart: {spec: {chart: " + chart + ", version: \"" + version + "\"}}}\n"
}

// The order is that of docs/clusters.md, under Versions.
func TestResolve(t *testing.T) {
	const upstream, mirror = "public.ecr.aws/karpenter/controller", "registry.example:5000/mirror/karpenter"
	for name, c := range map[string]struct {
		flag      string
		documents []string
		elsewhere []string
		want      string
		codes     string
	}{
		"nothing":                      {codes: "no-version"},
		"a flag over the object":       {flag: "1.2.3", documents: []string{configObject("1.0.8")}, want: "1.2.3"},
		"the object over a chart":      {documents: []string{configObject("1.0.8"), helmRelease("karpenter", "1.2.3")}, want: "1.0.8"},
		"the image over a chart":       {documents: []string{deployment(upstream+":1.0.8", "A"), helmRelease("karpenter", "1.2.3")}, want: "1.0.8"},
		"an image from a mirror":       {documents: []string{deployment(mirror+":1.0.8", "KARPENTER_SERVICE")}, want: "1.0.8"},
		"another program of that name": {documents: []string{deployment(mirror+":1.0.8", "A")}, codes: "no-version"},
		"a tag with a suffix":          {documents: []string{deployment(upstream+":v0.32.10-fips@sha256:abc", "A")}, want: "0.32.10"},
		"Azure's controller": {
			documents: []string{deployment("mcr.microsoft.com/aks/karpenter/controller:1.0.8", "KARPENTER_SERVICE")}, codes: "no-version",
		},
		"another image than asked": {
			flag: "1.2.3", documents: []string{deployment(upstream+":1.0.8", "A")}, want: "1.2.3", codes: "controller-mismatch",
		},
		"a constraint and the image": {
			flag: "1.0", documents: []string{deployment(upstream+":1.0.8", "A")}, want: "1.0.8", codes: "version-chosen",
		},
		"a chart over other places": {
			documents: []string{helmRelease("karpenter", "1.0.8")}, elsewhere: []string{"1.2.3"}, want: "1.0.8", codes: "version-chosen",
		},
		"another chart":        {documents: []string{helmRelease("vault", "1.0.8")}, codes: "no-version"},
		"places that agree":    {elsewhere: []string{"~1.0", "1.0.8"}, want: "1.0.8", codes: "version-chosen"},
		"places that disagree": {elsewhere: []string{"1.2.3", "1.0.8"}, codes: "no-version"},
		"only a constraint":    {elsewhere: []string{"<=1.0.8"}, want: "1.0.8", codes: "version-floats"},
	} {
		t.Run(name, func(t *testing.T) {
			var pins []cluster.Pin
			for _, version := range c.elsewhere {
				pins = append(pins, cluster.Pin{Version: version, Source: "Terraform"})
			}
			objects := manifest.Parse("all.yaml", []byte(strings.Join(c.documents, "---\n"))).Objects
			s := cluster.Resolve(objects, pins, cluster.Layers{Overrides: config.Layer{}.With("version", c.flag)})
			var codes []string
			for _, f := range s.Findings {
				codes = append(codes, string(f.Code))
			}
			if got := strings.Join(codes, " "); s.Release.String() != c.want || got != c.codes {
				t.Errorf("got %q with %q, want %q with %q", s.Release, got, c.want, c.codes)
			}
		})
	}
}
