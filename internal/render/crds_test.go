package render_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

const controller = `apiVersion: apps/v1
kind: Deployment
metadata: {name: autoscaler, namespace: node-system}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/name: karpenter}
    spec:
      containers:
        - {name: controller, image: "registry.example:5000/karpenter/controller:1.0.14@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
---
apiVersion: v1
kind: Service
metadata: {name: autoscaler, namespace: node-system}
spec:
  selector: {app.kubernetes.io/name: karpenter}
  ports:
    - {name: webhook-metrics, port: 8001}
    - {name: https-webhook, port: 9443}
`

const located = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodepools.karpenter.sh}
spec:
  conversion: {webhook: {clientConfig: {service: {name: autoscaler, namespace: node-system, port: 8444}}}}
`

func crdsIn(t *testing.T, result render.Result) []apiextensions.CustomResourceDefinition {
	t.Helper()
	if result.Findings.Failed() {
		t.Fatal(result.Findings)
	}
	var crds []apiextensions.CustomResourceDefinition
	for i, doc := range documents(printed(t, result.Objects)) {
		var c apiextensions.CustomResourceDefinition
		if yaml.Unmarshal([]byte(doc), &c) != nil || c.Kind != "CustomResourceDefinition" {
			continue
		}
		if crds = append(crds, c); len(crds) != i+1 {
			t.Errorf("%s comes after another object", c.Name)
		}
	}
	return crds
}

func TestSpecConversion(t *testing.T) {
	input := string(readFile(t, "testdata/beta-to-1.0/input.yaml"))
	for name, c := range map[string]struct {
		result render.Result
		port   int32
	}{
		"from options":          {renderText(t, input, "version", "1.0.14", "webhookService", "autoscaler", "webhookNamespace", "node-system"), 8443},
		"from the input's CRDs": {renderText(t, input+"---\n"+located, "version", "1.0.14"), 8444},
		"from the controller":   {renderText(t, input+"---\n"+controller), 9443},
	} {
		t.Run(name, func(t *testing.T) {
			crds := crdsIn(t, c.result)
			if len(crds) != 3 || strings.Contains(printed(t, c.result.Objects), "kube-system") || strings.Contains(c.result.Findings.String(), "webhook") {
				t.Fatalf("got %d CRDs, or a trace of upstream's location:\n%s", len(crds), c.result.Findings)
			}
			want := &apiextensions.WebhookClientConfig{Service: &apiextensions.ServiceReference{Name: "autoscaler", Namespace: "node-system", Port: &c.port}}
			for _, crd := range crds {
				stored := map[string]bool{}
				for _, version := range crd.Spec.Versions {
					if version.Served {
						stored[version.Name] = version.Storage
					}
				}
				if diff := cmp.Diff(want, crd.Spec.Conversion.Webhook.ClientConfig) + cmp.Diff(map[string]bool{"v1": true, "v1beta1": false}, stored); diff != "" {
					t.Errorf("%s:\n%s", crd.Name, diff)
				}
			}
		})
	}
	for _, crd := range crdsIn(t, renderText(t, input, "version", "1.1.10", "webhookService", "autoscaler")) {
		if crd.Spec.Conversion != nil {
			t.Errorf("%s has a webhook on 1.1", crd.Name)
		}
	}
}

func TestCRDsAreProtectedAndSyncFirst(t *testing.T) {
	crds := crdsIn(t, renderText(t, string(readFile(t, "testdata/legacy-keep/input.yaml")), "version", "0.32.10"))
	if len(crds) != 6 {
		t.Fatalf("0.32 has six CRDs, got %d", len(crds))
	}
	for _, crd := range crds {
		for key, want := range map[string]string{
			"argocd.argoproj.io/sync-wave": "2", "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
			"kustomize.toolkit.fluxcd.io/prune": "disabled", "helm.sh/resource-policy": "keep", "cli-utils.sigs.k8s.io/on-remove": "keep",
		} {
			if got := crd.Annotations[key]; got != want {
				t.Errorf("%s: %s is %q, want %q", crd.Name, key, got, want)
			}
		}
	}
}

func TestWhenCRDsAreEmitted(t *testing.T) {
	const stale = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: nodepools.karpenter.sh}\n"
	const other = "apiVersion: v1\nkind: Namespace\nmetadata: {name: karpenter}\n"
	autoMode := "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\nspec:\n  template:\n    spec:\n      requirements: []\n" +
		"      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}\n"
	for name, c := range map[string]struct {
		text, mode string
		manyApps   bool
		want       int
	}{
		"objects":                   {text: clean, want: 5},
		"objects, among many apps":  {text: clean, manyApps: true},
		"a CRD, among many apps":    {text: stale, manyApps: true, want: 5},
		"a controller":              {text: strings.Replace(controller, "1.0.14", "1.14.1", 1), manyApps: true, want: 5},
		"other resources":           {text: other},
		"a pool of EKS Auto Mode":   {text: autoMode},
		"always":                    {text: other, mode: "true", want: 5},
		"never":                     {text: clean, mode: "never"},
		"never, with a CRD as such": {text: stale, mode: "false", want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			objects := manifest.Parse("input.yaml", []byte(c.text)).Objects
			result := run(t, render.Request{Objects: objects, Overrides: layer("version", "1.14.1", "crds", c.mode), ManyApps: c.manyApps})
			if got := len(crdsIn(t, result)); got != c.want {
				t.Errorf("got %d CRDs, want %d", got, c.want)
			}
		})
	}
}

func TestRenderingTwiceKeepsOneSetOfCRDs(t *testing.T) {
	for _, annotate := range []string{"false", "true"} {
		once := printed(t, renderText(t, clean, "version", "1.14.1", "annotate", annotate).Objects)
		if twice := printed(t, renderText(t, once, "version", "1.14.1", "annotate", annotate).Objects); twice != once {
			t.Errorf("with annotate %s:\n%s", annotate, cmp.Diff(once, twice))
		}
	}
}
