package appset

import (
	"fmt"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func TestClusters(t *testing.T) {
	const label = "argocd.argoproj.io/secret-type: cluster"
	const labels = " map[argocd.argoproj.io/secret-type:cluster] "
	for name, c := range map[string]struct {
		text       string
		cluster    string
		unreadable int
	}{
		"stringData wins over data": {
			text:    `{kind: Secret, metadata: {labels: {` + label + `}}, data: {name: YQ==, server: cw==}, stringData: {name: b, project: p}}`,
			cluster: "b s p" + labels + "map[]",
		},
		"kubectl's list": {
			text: `{kind: List, items: [{kind: Secret, data: {name: YQ==, server: cw==, config: dG9rZW4=}, metadata: {labels: {` + label + `},
				annotations: {region: eu, kubectl.kubernetes.io/last-applied-configuration: token}}}]}`,
			cluster: "a s " + labels + "map[region:eu]",
		},
		"a repository": {text: `{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: repository}}, stringData: {name: a}}`},
		"not YAML":     {text: `{kind: Secret`},
		"SOPS on the credentials": {
			text:    `{kind: Secret, metadata: {labels: {` + label + `}}, stringData: {name: a, server: "ENC[x]", config: "ENC[x]"}}`,
			cluster: "a <server of a> " + labels + "map[]",
		},
		"SOPS on the data":   {text: `{kind: Secret, metadata: {labels: {` + label + `}}, data: {name: "ENC[x]"}}`, unreadable: 1},
		"SOPS on the labels": {text: `{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: "ENC[x]"}}, data: {server: x}}`, unreadable: 1},
		"sealed": {
			text:       `{kind: SealedSecret, spec: {encryptedData: {name: x}, template: {metadata: {labels: {` + label + `}}}}}`,
			unreadable: 1,
		},
		"external, with a clear name": {
			text: `{kind: ExternalSecret, spec: {target: {template: {metadata: {labels: {` + label + `}},
				data: {name: a, server: "{{ .host }}"}}}}}`,
			cluster: "a <server of a> " + labels + "map[]",
		},
		"external, with no template": {text: `{kind: ExternalSecret, metadata: {labels: {` + label + `}}}`, unreadable: 1},
	} {
		t.Run(name, func(t *testing.T) {
			clusters, unreadable := Clusters(manifest.Parse("secrets.yaml", []byte(c.text)).Objects)
			got := ""
			for _, c := range clusters {
				got += fmt.Sprint(c.Name, " ", c.Server, " ", c.Project, " ", c.Labels, " ", c.Annotations)
			}
			want(t, got, c.cluster)
			want(t, unreadable, c.unreadable)
		})
	}
}

func TestAVersionInAnAnnotationPointsAtTheSecret(t *testing.T) {
	clusters, _ := Clusters(manifest.Parse("secrets.yaml", []byte(`kind: Secret
metadata:
  labels: {argocd.argoproj.io/secret-type: cluster}
  annotations:
    version: 1.8.6
stringData: {name: a, server: "https://kubernetes.default.svc"}
`)).Objects)
	e := Expand(newSet(t, `
generators: [{clusters: {values: {pin: "{{metadata.annotations.version}}"}}}]
template: {spec: {source: {targetRevision: "{{values.pin}}"}}}`), Environment{Clusters: clusters, ClustersKnown: true})
	want(t, e.Applications[0].Root.At("spec.source.targetRevision").Place(), "secrets.yaml:5")
}
