package render_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const laterRelease = "1.99.0"

// upstreamCRDs returns a release's CRDs as kustomize would pass them on: printed again, in another layout.
func upstreamCRDs(t *testing.T, r release.Release, oldAndNew ...string) string {
	t.Helper()
	files, err := crd.Store{Source: testenv.CRDSource(t), CacheDir: t.TempDir()}.Load(t.Context(), r, "")
	var stream bytes.Buffer
	for _, f := range files {
		asJSON, jsonErr := yaml.YAMLToJSON(f.Data)
		data, yamlErr := yaml.JSONToYAML(asJSON)
		err = errors.Join(err, jsonErr, yamlErr)
		stream.WriteString("---\n" + string(data))
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(oldAndNew...).Replace(stream.String())
}

func controllerAt(version string) string {
	return "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: karpenter}\n" +
		"spec: {template: {spec: {containers: [{image: 'registry.example/karpenter/controller:" + version + "'}]}}}\n"
}

func fromChart(chart, stream string) string {
	return strings.ReplaceAll(stream, "---\napiVersion", "---\n# Source: "+chart+"/templates/a.yaml\napiVersion")
}

func fromHelm4(chart, stream string) string {
	const annotations = "\nmetadata:\n  annotations:\n"
	return strings.ReplaceAll(stream, annotations, annotations+"    postrenderer.helm.sh/postrender-filename: '"+chart+"/templates/a.yaml'\n")
}

const classCRD = "ec2nodeclasses.karpenter.k8s.aws"

// only returns one CRD of a stream.
func only(stream, name string) string {
	for document := range strings.SplitSeq(stream, "---\napiVersion") {
		if strings.Contains(document, "\n  name: "+name+"\n") {
			return "---\napiVersion" + document
		}
	}
	panic("no CRD is named " + name)
}

func otherCRD(group string) string {
	return "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: gadgets." + group + "\n" +
		"spec:\n  group: " + group + "\n  names: {kind: Gadget, plural: gadgets}\n  scope: Cluster\n" +
		"  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n"
}

func codesOf(result render.Result) string {
	var all []string
	for _, f := range result.Findings {
		if f.Code != finding.NewerRelease {
			all = append(all, string(f.Severity)+" "+string(f.Code))
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), ", ")
}

func TestWhichCRDsInTheInputAreANewerReleases(t *testing.T) {
	newest := release.Newest()
	patch := newest.Line() + ".99"
	same, old := upstreamCRDs(t, newest), upstreamCRDs(t, release.MustParse("1.8.6"))
	withField := upstreamCRDs(t, newest, "ipPrefixCount:", "warmCount:")
	withRule := upstreamCRDs(t, newest, "maximum: 100\n", "maximum: 200\n")
	later := controllerAt(laterRelease)
	relabelled := strings.Replace(later, "{name: karpenter}", "{name: karpenter, labels: {app.kubernetes.io/version: "+newest.String()+"}}", 1)
	stub := "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: nodepools.karpenter.sh}\n"
	leftover := only(upstreamCRDs(t, release.MustParse("0.31.4")), "provisioners.karpenter.sh")
	oldClass := only(old, classCRD)
	oldPool := only(upstreamCRDs(t, release.MustParse("1.0.8")), "nodepools.karpenter.sh")
	swap := func(set, name, crd string) string { return strings.Replace(set, only(set, name), crd, 1) }
	const used, suspect, missing = "info crds-unverified", "error crds-suspect, error crds-unavailable", "error crds-unavailable"
	for name, c := range map[string]struct {
		input, want string
		options     []string
	}{
		"a new field, and the controller":  {input: withField + later, want: used},
		"a new rule, and the controller":   {input: withRule + later, want: used},
		"the last minor's, and controller": {input: same + later, want: suspect},
		"the last minor's, in the chart":   {input: fromChart("karpenter", same+later), want: "warning crds-unverified"},
		"an old minor's, in the chart":     {input: fromChart("karpenter", old+later), want: suspect},
		"the last minor's, in a CRD chart": {input: fromChart("karpenter-crd", same), want: suspect},
		"a new field, in the CRD chart":    {input: fromChart("karpenter-crd", withField), want: used},
		"a stale copy beside the chart":    {input: same + fromChart("a/charts/karpenter", withField+later), want: used},
		"an old minor's, and a leftover":   {input: old + leftover + later, want: suspect},
		"the last minor's, and a leftover": {input: same + leftover + later, want: suspect},
		"the last minor's, and a new kind": {input: same + otherCRD("karpenter.sh") + later, want: suspect},
		"a new field, and a leftover":      {input: withField + leftover + later, want: used + ", warning crd-kept"},
		"one old file":                     {input: swap(same, classCRD, oldClass) + later, want: suspect},
		"one old file, in a new chart":     {input: fromChart("karpenter", swap(withField, "nodepools.karpenter.sh", oldPool)+later), want: suspect},
		"an old file with a field added": {
			input: swap(same, classCRD, strings.Replace(oldClass, "\n              userData:\n", "\n              warm: {type: string}\n              userData:\n", 1)) + later,
			want:  suspect,
		},
		"the CRD chart from Helm 4":   {input: fromHelm4("karpenter-crd", withField), want: used},
		"another chart from Helm 4":   {input: fromHelm4("copies", withField), want: suspect},
		"two copies":                  {input: same + withField + later, want: missing},
		"no controller":               {input: withField, want: suspect},
		"no controller, but allowed":  {input: withField, want: "warning crds-suspect", options: []string{"allow", "crds-suspect"}},
		"an old chart with a new tag": {input: fromChart("karpenter", same+relabelled), want: suspect},
		"a patch shares its line's":   {input: same + controllerAt(patch), want: used, options: []string{"version", patch}},
		"a patch with an old minor's": {input: old + controllerAt(patch), want: suspect, options: []string{"version", patch}},
		"a stub, even if allowed":     {input: stub + later, want: missing, options: []string{"allow", "crds-suspect"}},
		"crdDigest wins":              {input: withField + later, want: missing, options: []string{"crdDigest", "sha256:" + strings.Repeat("0", 64)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := renderText(t, c.input, append([]string{"version", laterRelease}, c.options...)...)
			if got := codesOf(result); got != c.want {
				t.Fatalf("got %s, want %s:\n%s", got, c.want, result.Findings)
			}
			if out := printed(t, result.Objects); out != "" && strings.Contains(out, "warmCount") != strings.Contains(c.input, "warmCount") {
				t.Error("the output has other CRDs than the release's")
			}
		})
	}

	known := renderText(t, fromChart("karpenter", withField+controllerAt(newest.String())))
	if out := printed(t, known.Objects); strings.Contains(out, "warmCount") || !strings.Contains(out, "ipPrefixCount") {
		t.Errorf("a known release took the input's CRDs:\n%s", known.Findings)
	}
	once := printed(t, renderText(t, withField+later).Objects)
	if twice := printed(t, renderText(t, once).Objects); once == "" || once != twice {
		t.Error("a second render changes the output")
	}
}

func TestANewCRDInAnotherGroup(t *testing.T) {
	own := upstreamCRDs(t, release.Newest(), "ipPrefixCount:", "warmCount:") + controllerAt(laterRelease)
	gadgets := otherCRD("example.com")
	for name, c := range map[string]struct {
		input, want string
		protected   bool
	}{
		"in the templates": {fromChart("karpenter", own+gadgets), "info crds-unverified", true},
		"in crds":          {"---\n# Source: karpenter/crds/g.yaml\n" + gadgets + fromChart("karpenter", own), "info crds-unverified", true},
		"in another chart": {fromChart("karpenter", own) + fromChart("shop", gadgets), "info crds-unverified", false},
		"in no chart":      {own + gadgets, "info crds-unverified, warning crds-unverified", false},
	} {
		t.Run(name, func(t *testing.T) {
			result := renderText(t, c.input, "version", laterRelease)
			out := printed(t, result.Objects)
			protected := strings.Count(out, "Prune=false") == strings.Count(out, "\nkind: CustomResourceDefinition")
			if got := codesOf(result); got != c.want || protected != c.protected || strings.Count(out, "  name: gadgets.") != 1 {
				t.Errorf("got %s, protected %t; want %s, %t", got, protected, c.want, c.protected)
			}
		})
	}
}

func TestATrustedSource(t *testing.T) {
	store := crd.Store{Source: testenv.CRDSource(t), CacheDir: t.TempDir()}
	renderWith := func(input string, more ...crd.File) render.Result {
		result, err := render.Run(render.Request{
			Objects: manifest.Parse("input.yaml", []byte(input)).Objects, Overrides: layer("version", laterRelease, "crds", "always"),
			CRDs: func(r release.Release, _ string) ([]crd.File, error) {
				files, err := store.Load(t.Context(), r.Nearest(), "")
				if !r.Known() {
					files = append(files, more...)
				}
				return files, err
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	const gadget = "---\napiVersion: karpenter.sh/v1\nkind: Gadget\nmetadata: {name: a}\n"
	chart := fromChart("karpenter", upstreamCRDs(t, release.Newest())+controllerAt(laterRelease))
	result := renderWith(chart+gadget, crd.File{Name: "gadgets.karpenter.sh", Data: []byte(otherCRD("karpenter.sh"))})
	if got := codesOf(result); got != "info crds-unverified" || !strings.Contains(printed(t, result.Objects), "name: gadgets.karpenter.sh") {
		t.Errorf("it does not win over a chart that may be stale:\n%s", result.Findings)
	}
	missed := renderWith(gadget).Findings
	if !missed.Failed() || !slices.ContainsFunc(missed, func(f finding.Finding) bool { return strings.Contains(f.Fix, "add its CRD to the input") }) {
		t.Errorf("a missed CRD gives:\n%s", missed)
	}
}

func TestTheNearestReleaseStandsInForANewerOne(t *testing.T) {
	const notValidated = "warning not-validated"
	for name, c := range map[string]struct{ input, want string }{
		"valid":       {v1Class(", enclaveOptions: {enabled: true}"), notValidated},
		"a new field": {v1Class(", warmCount: 1"), notValidated + ", warning unknown-field"},
		"a new value": {v1Pool("", "", "consolidateAfter: 0s, consolidationPolicy: Sometimes"), "warning invalid-field, " + notValidated},
		"a new label": {
			strings.Replace(v1Pool("", "", "consolidateAfter: 0s"), "requirements: []", "requirements: [{key: karpenter.k8s.aws/warm, operator: Exists}]", 1),
			"warning invalid-field, " + notValidated,
		},
		"a new kubelet setting": {v1Class(", kubelet: {warmPods: 1}"), notValidated + ", warning unknown-field"},
		"a new kind":            {"apiVersion: karpenter.sh/v1alpha1\nkind: WarmPool\nmetadata: {name: a}\n", notValidated + ", warning unknown-api"},
		"a mistyped kind":       {"apiVersion: karpenter.sh/v1\nkind: Nodepool\nmetadata: {name: a}\n", "error unknown-api, " + notValidated},
		"a wrong value":         {v1Pool("", "  weight: 500\n", "consolidateAfter: 0s"), "error invalid-field, " + notValidated},
	} {
		t.Run(name, func(t *testing.T) {
			objects := manifest.Parse("input.yaml", []byte(c.input)).Objects
			request := render.Request{Objects: objects, Overrides: layer("version", laterRelease, "crds", "never")}
			if got := codesOf(run(t, request)); got != c.want {
				t.Errorf("with the nearest release's CRDs: got %s, want %s", got, c.want)
			}
			request.CRDs = func(release.Release, string) ([]crd.File, error) { return nil, errors.New("offline") }
			if result, err := render.Run(request); err != nil || codesOf(result) != c.want {
				t.Errorf("with the built-in CRDs: got %s, %v; want %s", codesOf(result), err, c.want)
			}
		})
	}
}

func TestAnUnknownKubeletSettingIsAnErrorWhereWarningsAreHidden(t *testing.T) {
	objects := manifest.Parse("input.yaml", []byte(v1Class(", kubelet: {maxPod: 1}"))).Objects
	result := run(t, render.Request{Objects: objects, Overrides: layer("version", laterRelease, "crds", "never"), WarningsHidden: true})
	if got := errorsOf(result); !slices.Equal(got, []string{"unknown-field spec.kubelet.maxPod"}) {
		t.Errorf("got %v", got)
	}
}
