package cli_test

import (
	"strings"
	"testing"
)

func TestPlanOfAHelmfile(t *testing.T) {
	helmfile := func(version string) string {
		return "environments:\n  dev: {}\n  prod: {}\n---\nrepositories:\n  - {name: aws, url: public.ecr.aws/karpenter, oci: true}\nreleases:\n" +
			"  - {name: karpenter, chart: aws/karpenter, version: " + version + "}\n" +
			"  - name: pools\n    chart: ./chart\n    values:\n      - env/{{ .Environment.Name }}.yaml\n"
	}
	before := poolsChart().with(checkout{
		"apps/controller.yaml": "", "helmfile.yaml.gotmpl": helmfile("1.8.8"), "env/dev.yaml": "role: a\n", "env/prod.yaml": "role: a\n",
	})
	ending := func(lines string) checkout { return checkout{"helmfile.yaml.gotmpl": helmfile("1.8.8") + lines} }
	withState := func(values, lines string) checkout {
		text := strings.Replace(helmfile("1.8.8"), "prod: {}", "prod: {values: [{"+values+"}]}", 1)
		return checkout{"helmfile.yaml.gotmpl": strings.Replace(text, "  dev: {}\n", "", 1) + lines}
	}
	state := func(from, to, lines, want string) change {
		return change{before.with(withState(from, lines)), withState(to, lines), want}
	}
	const replaced, may = "dev@1.8.8 a=kept prod@1.8.8 a=replaced", "prod@1.8.8 a=may not-read"
	prodRole := checkout{"env/prod.yaml": "role: b\n"}
	planEach(t, map[string]change{
		"an environment's values": {before, checkout{"env/prod.yaml": "role: b\n"}, "dev@1.8.8 a=kept prod@1.8.8 a=replaced"},
		"the version":             {before, checkout{"helmfile.yaml.gotmpl": helmfile("1.9.0")}, "dev@1.8.8>1.9.0 a=kept prod@1.8.8>1.9.0 a=kept"},
		"a template decides the release": {before.with(ending("{{ if .Values.more }}\n    set: [{name: a, value: b}]\n{{ end }}\n")), prodRole,
			"chart@1.8.8 a=may not-read"},
		"a template prints releases": {before.with(ending("{{ readFile \"more.txt\" }}\n")), prodRole, "chart@1.8.8 a=may not-read"},
		"a template decides another release": {before.with(ending("{{ if .Values.more }}\n  - {name: more, chart: a/more}\n{{ end }}\n")),
			prodRole, replaced},
		"a state value":               state("role: a", "role: b", "      - role: {{ .Values.role | quote }}\n", "prod@1.8.8 a=replaced"),
		"a state value in a function": state("role: a", "role: b", "      - role: {{ lower .Values.role }}\n", may),
		"installed by a template":     {before.with(withState("", "    installed: {{ eq 1 1 }}\n")), withState("", "    installed: {{ eq 1 2 }}\n"), may},
		"a glob": {before.with(withState("", "      - more/*.yaml\n")).with(checkout{"more/a.yaml": "role: a\n"}),
			checkout{"more/a.yaml": "role: b\n"}, "prod@1.8.8 a=replaced"},
		"the release's name": {before.with(withState("", "      - '{{`{{ .Release.Name }}`}}.yaml'\n")).with(checkout{"pools.yaml": "role: a\n"}),
			checkout{"pools.yaml": "role: b\n"}, "prod@1.8.8 a=replaced"},
		"a default with values": {before.with(checkout{
			"helmfile.yaml.gotmpl": strings.Replace(helmfile("1.8.8"), "dev: {}", "default: {values: [{a: b}]}", 1), "env/default.yaml": "role: a\n",
		}), checkout{"env/default.yaml": "role: b\n"}, "default@1.8.8 a=replaced prod@1.8.8 a=kept"},
	})
}
