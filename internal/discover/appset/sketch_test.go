package appset

import "testing"

func TestSketch(t *testing.T) {
	for name, c := range map[string]struct {
		spec   string
		fields map[string]string
	}{
		"an override makes a value unknown": {`
generators:
  - merge:
      mergeKeys: [server]
      generators:
        - clusters: {values: {chart: karpenter, version: 1.8.6, folder: "envs/{{name}}"}}
        - clusters: {values: {version: 1.9.0}}
template:
  spec: {source: {chart: "{{values.chart}}", targetRevision: "{{values.version}}", path: "{{values.folder}}/{{ values.chart }}/{{x}}"}}`,
			map[string]string{"chart": "karpenter", "targetRevision": "{{values.version}}", "path": "envs/{{name}}/karpenter/{{x}}"},
		},
		"goTemplate": {`
goTemplate: true
generators:
  - matrix: {generators: [{pullRequest: {}}, {list: {elements: [{app: {name: Karpenter}, env: a}, {app: {name: Karpenter}, env: b}]}}]}
  - list: {elements: [{app: {name: Karpenter}, env: a}]}
template:
  spec:
    source:
      path: "{{ .app.name | lower }}/{{ .env }} {{- .app.name }}"
      chart: '{{ dig "chart" "none" . }}{{ .chart | default "none" }}'
      ref: "{{ with .other }}{{ .app.name }}{{ end }}"`,
			map[string]string{
				"path":  "karpenter/{{ .env }}Karpenter",
				"chart": `{{ dig "chart" "none" . }}{{ .chart | default "none" }}`,
				"ref":   "{{ with .other }}{{ .app.name }}{{ end }}",
			},
		},
		"a generator's template and the patch": {`
goTemplate: true
generators: [{clusters: {values: {chart: karpenter}, template: {spec: {source: {path: own}}}}}]
template: {spec: {source: {path: base, ref: kept}}}
templatePatch: |
  spec:
    source:
      {{- if .values.chart }}
      chart: {{ .values.chart }}
      targetRevision: {{ .version }}
      {{- end }}`,
			map[string]string{"path": "own", "ref": "kept", "chart": "karpenter", "targetRevision": "{{ .version }}"},
		},
		"no template": {"\ngenerators: 1", map[string]string{}},
	} {
		t.Run(name, func(t *testing.T) {
			set := newSet(t, c.spec)
			before := set.Root.Clone()
			app := Sketch(set)
			got := map[string]string{}
			for _, field := range app.Root.At("spec.source").Entries() {
				got[field.Key] = field.Value
			}
			want(t, got, c.fields)
			want(t, app.Kind(), "Application")
			want(t, set.Root.Equal(before), true)
		})
	}
}
