package flux

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const controllerChart = "chart: {spec: {chart: karpenter, version: 1.5.0, sourceRef: {kind: HelmRepository, name: aws}}}"

func TestTheController(t *testing.T) {
	oci := func(ref string) string {
		return repository("OCIRepository", "nodes", "url: oci://public.ecr.aws/karpenter/karpenter", "ref: "+ref)
	}
	const none = "prod nodes: values {} partial=false"
	runCases(t, map[string]testCase{
		"chartRef, from another Kustomization": {
			prod(kustomization("a", "a"), kustomization("b", "b")).with(files{
				"a/release.yaml": helmRelease("nodes", "chartRef: {kind: OCIRepository, name: nodes}"), "b/source.yaml": oci("{tag: 1.4.0, semver: 1.6.x}"),
			}),
			[]string{"prod nodes: pin 1.6.x", none},
		},
		"a HelmChart": {
			prod(helmRelease("nodes", "chartRef: {kind: HelmChart, name: c}"),
				repository("HelmChart", "c", "chart: karpenter", "version: 1.3.2", "sourceRef: {kind: HelmRepository, name: aws}")),
			[]string{"prod nodes: pin 1.3.2", none},
		},
		"a chartRef that is not there": {
			prod(helmRelease("karpenter", "chartRef: {kind: OCIRepository, name: nodes}")), []string{"prod karpenter: warning not-read"},
		},
		"layers of values": {
			prod(document("v1", "ConfigMap", "v", `data: {values.yaml: "a: 1\nb: 1\nc: 1", c: "3", list: "x,y"}`),
				helmRelease("nodes", controllerChart, "values: {b: 2, c: 2}", "valuesFrom: [{kind: ConfigMap, name: v, valuesKey: c, targetPath: c}, "+
					"{kind: ConfigMap, name: v}, {kind: ConfigMap, name: v, valuesKey: list, targetPath: d, literal: true}, "+
					"{kind: ConfigMap, name: v, valuesKey: absent, optional: true}]")),
			[]string{"prod nodes: pin 1.5.0", `prod nodes: values {"a":1,"b":2,"c":3,"d":"x,y"} partial=false`},
		},
		"values from Secrets": {
			prod(document("v1", "Secret", "s", `stringData: {values.yaml: "a: {b: hunter2}", c: hunter2}`),
				helmRelease("nodes", controllerChart, "valuesFrom: [{kind: Secret, name: s}, {kind: Secret, name: s, valuesKey: c, targetPath: c}, "+
					"{kind: Secret, name: absent}]")),
			[]string{
				"prod nodes: pin 1.5.0", "prod nodes: info not-read", `prod nodes: values {"a":{"b":"${s.values.yaml}"},"c":"${s.c}"} partial=true`,
			},
		},
		"a remote chart of NodePools": {
			prod(helmRelease("pools", "chart: {spec: {chart: karpenter-nodes, sourceRef: {kind: HelmRepository, name: r}}}"),
				helmRelease("web", "chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: r}}}")),
			[]string{"prod pools: warning not-read"},
		},
	})
}

func TestGeneratedValuesKeepTheirLines(t *testing.T) {
	apps := read(t, prod(kustomization("app", "app")).with(files{
		"app/release.yaml": helmRelease("nodes", controllerChart, "valuesFrom: [{kind: ConfigMap, name: v}]"),
		"app/values.yaml":  "# The controller\nreplicas: 3\n",
		"app/names.yaml":   "nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: HelmRelease, path: spec/valuesFrom/name}]}]",
		"app/kustomization.yaml": "namespace: flux-system\nresources: [release.yaml]\nconfigurations: [names.yaml]\n" +
			"configMapGenerator: [{name: v, files: [values.yaml]}]",
	}))
	if replicas := appNamed(t, apps, "nodes").Installations[0].Values.Get("replicas"); replicas.Text() != "3" || replicas.Place() != "app/values.yaml:2" {
		t.Errorf("got %+v", replicas)
	}
}

func TestLocalCharts(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm")
	}
	chart := files{
		"chart/Chart.yaml": "{apiVersion: v2, name: nodes, version: 1.0.0}", "chart/values.yaml": "{weight: 1, extra: true}",
		"chart/templates/pool.yaml": nodePool("{{ .Release.Name }}", `{{ required "no weight" .Values.weight }}`) +
			"{{ if .Values.extra }}\n" + nodePool("extra", "1") + "{{ end }}",
		"envs/prod.yaml": "weight: 5",
	}
	release := func(chartSpec string, spec ...string) files {
		spec = append(spec, "chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}"+chartSpec+"}}")
		return chart.with(prod(kustomization("app", "app"))).with(files{"app/release.yaml": helmRelease("r", spec...)})
	}
	runCases(t, map[string]testCase{
		"the release's name":               {release("", "targetNamespace: ns"), []string{"prod r: ns-r=1", "prod r: extra=1"}},
		"valuesFiles replace the defaults": {release(", valuesFiles: [envs/prod.yaml]"), []string{"prod r: r=5"}},
		"post-renderers, in order": {
			release("", "values: {extra: false}", "postRenderers:",
				`- kustomize: {patches: [{target: {kind: NodePool}, patch: '[{"op": "replace", "path": "/metadata/name", "value": "b"}]'}]}`,
				`- kustomize: {patches: [{target: {name: b}, patch: '[{"op": "replace", "path": "/spec/weight", "value": 8}]'}]}`),
			[]string{"prod r: b=8"},
		},
		"a value is missing": {release("", "values: {weight: null}"), []string{"prod r: error build-failed"}},
		"it may be in a Secret": {
			release(", valuesFiles: [envs/none.yaml], ignoreMissingValuesFiles: true", "valuesFrom: [{kind: Secret, name: s}]", "values: {weight: null}"),
			[]string{"prod r: warning not-read", "prod r: info not-read"},
		},
	})
}

func TestALongReleaseNameIsShortened(t *testing.T) {
	text := helmRelease(strings.Repeat("a", 50), "targetNamespace: nodes")
	got := releaseName(object{Object: manifest.ParseAll("", []byte(text)).Objects[0]})
	if want := "nodes-" + strings.Repeat("a", 34) + "-5f11e168624c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReleasesLookAmongTheirNeighbours(t *testing.T) {
	b, _ := open(t, files{})
	parse := func(text string) []*manifest.Object { return manifest.Parse("a.yaml", []byte(text)).Objects }
	oci := func(tag string) string {
		return repository("OCIRepository", "nodes", "url: oci://public.ecr.aws/karpenter/karpenter", "ref: {tag: "+tag+"}")
	}
	release := helmRelease("karpenter", "chartRef: {kind: OCIRepository, name: nodes}")
	for _, c := range []struct{ own, neighbours, want string }{
		{oci("1.1.0"), oci("1.2.0"), "karpenter: pin 1.1.0"},
		{"", oci("1.2.0") + oci("1.2.0"), "karpenter: pin 1.2.0"},
		{"", oci("1.2.0") + oci("1.3.0"), "karpenter: warning not-read"},
	} {
		apps, err := Releases(t.Context(), b, parse(release+c.own), parse(c.neighbours))
		if got := summary(t, apps); err != nil || !slices.Contains(got, c.want) {
			t.Errorf("got %q and %v, want %s", got, err, c.want)
		}
	}
}
