package crd_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const widgets = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    generator: v2
  creationTimestamp: null
  name: widgets.example.com
spec:
  versions:
    - name: v1
      storage: false
    - name: v1beta1
      storage: true
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: karpenter, namespace: kube-system, port: 8443}
status:
  storedVersions: []
`

type document struct {
	APIVersion, Kind string
	Metadata         struct {
		Name                string
		Annotations, Labels map[string]string
	}
	Spec map[string]any
}

type fataler interface{ Fatal(...any) }

func decode(t fataler, data []byte) (d document) {
	if err := yaml.Unmarshal(data, &d); err != nil {
		t.Fatal(err, "\n", string(data))
	}
	return d
}

func adapt(t fataler, f crd.File, a crd.Adaptation) []byte {
	out, err := crd.Adapt(f, a)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestAdapt(t *testing.T) {
	got := adapt(t, crd.File{Data: []byte(widgets)}, crd.Adaptation{
		Webhook: true, Namespace: "no", Port: 9443, Wave: -3,
		Labels: map[string]string{"tier": "1"},
		Annotations: map[string]string{
			"generator":                                        "v1",
			"argocd.argoproj.io/sync-options":                  "Prune=true, ServerSideApply=true",
			"argocd.argoproj.io/sync-wave":                     "7",
			"kubectl.kubernetes.io/last-applied-configuration": "{}",
		},
	})
	want := `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: ServerSideApply=true,Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-3"
    cli-utils.sigs.k8s.io/on-remove: keep
    generator: v2
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    tier: "1"
  name: widgets.example.com
spec:
  versions:
    - name: v1
      storage: false
    - name: v1beta1
      storage: true
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions:
        - v1
      clientConfig:
        service:
          name: karpenter
          namespace: "no"
          port: 9443
`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestProtectTwiceEqualsOnce(t *testing.T) {
	once := crd.Protect(map[string]string{"argocd.argoproj.io/sync-options": "Delete=confirm,PruneLast=true"})
	if got := once["argocd.argoproj.io/sync-options"]; got != "PruneLast=true,Prune=false,Delete=false" {
		t.Errorf("got %s", got)
	}
	if diff := cmp.Diff(once, crd.Protect(once)); diff != "" {
		t.Error(diff)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"on", "y", "null", "~", "1e3", "0o7", "1_000", "<<", "=", "a: b", "\tx\n", "\n---\n", " #", "${A}", "\u2028", "2001-01-01"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(1, 120, -1)), 1, 3).Draw(t, "text"), "")
		out := adapt(t, crd.File{Data: []byte(widgets)}, crd.Adaptation{Webhook: true, Service: text, Labels: map[string]string{"on": text}})
		d := decode(t, out)
		if got := service(d)["name"]; got != text || d.Metadata.Labels["on"] != text {
			t.Fatalf("%q came back as %q and %q from\n%s", text, got, d.Metadata.Labels, out)
		}
	})
}

func service(d document) map[string]any {
	at := d.Spec
	for _, key := range []string{"conversion", "webhook", "clientConfig", "service"} {
		at = at[key].(map[string]any)
	}
	return at
}

func TestAdaptRefusesAnotherShape(t *testing.T) {
	for _, data := range []string{"", "<html>", `{"metadata": {}, "spec": {}}`, "metadata:\nspec:\n"} {
		if _, err := crd.Adapt(crd.File{Data: []byte(data)}, crd.Adaptation{}); err == nil {
			t.Errorf("%q was taken for a CRD", data)
		}
	}
}

func TestEveryReleaseEqualsUpstream(t *testing.T) {
	store := crd.Store{Source: testenv.CRDSource(t), CacheDir: t.TempDir()}
	compared := map[string]bool{}
	for _, r := range release.All() {
		files, err := store.Load(t.Context(), r, "")
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range r.CRDs() {
			if !bytes.Equal(files[i].Data, read(t, store.Source, r, c.File)) {
				t.Errorf("%s: %s is not the source's file", r, c.File)
			}
			if !compared[c.Digest] {
				compared[c.Digest] = true
				t.Run(r.String()+"/"+c.Name, func(t *testing.T) {
					t.Parallel()
					compareWithUpstream(t, files[i], c)
				})
			}
		}
	}
}

func compareWithUpstream(t *testing.T, f crd.File, c release.CRD) {
	want := decode(t, f.Data)
	same := func(a crd.Adaptation) {
		t.Helper()
		got := decode(t, adapt(t, f, a))
		got.Metadata.Annotations = want.Metadata.Annotations
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%+v: %s", a, diff)
		}
	}
	same(crd.Adaptation{Webhook: c.Conversion})
	if !c.Conversion {
		return
	}

	s := service(want)
	s["name"], s["namespace"], s["port"] = "prod-karpenter", "karpenter", float64(9443)
	same(crd.Adaptation{Webhook: true, Service: "prod-karpenter", Namespace: "karpenter", Port: 9443})

	if c.Storage == "v1" {
		if _, err := crd.Adapt(f, crd.Adaptation{}); err == nil {
			t.Error("the stored version was removed")
		}
		return
	}
	delete(want.Spec, "conversion")
	want.Spec["versions"] = slices.DeleteFunc(want.Spec["versions"].([]any), func(v any) bool { return v.(map[string]any)["name"] == "v1" })
	same(crd.Adaptation{})
}
