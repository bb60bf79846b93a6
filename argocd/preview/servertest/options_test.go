package servertest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/argocd/preview/internal/preview"
)

// supported holds sources that must render the same natively and adopted.
var supported = []struct {
	name, path, options string
	// inert marks a case that renders as it would with no options.
	inert bool
}{
	{name: "chart", path: "chart", inert: true},
	{name: "chart with a dependency", path: "umbrella", options: "helm: {parameters: [{name: pools.size, value: large}]}"},
	{name: "release name", path: "chart", options: "helm: {releaseName: other}"},
	{name: "helm namespace", path: "chart", options: "helm: {namespace: other}"},
	{name: "value files in order", path: "chart", options: "helm: {valueFiles: [medium.yaml, ../values/large.yaml]}"},
	{name: "value file from the root", path: "chart", options: "helm: {valueFiles: [/values/large.yaml]}"},
	{name: "value file by variable", path: "chart", options: "helm: {valueFiles: [/$ARGOCD_APP_SOURCE_PATH/medium.yaml, '$ARGOCD_APP_SOURCE_TARGET_REVISION./pools.yaml']}"},
	{name: "missing value file", path: "chart", options: "helm: {valueFiles: [absent/x.yaml, medium.yaml], ignoreMissingValueFiles: true}"},
	{name: "values after files", path: "chart", options: "helm:\n  valueFiles: [medium.yaml]\n  values: |\n    size: large # $HOME stays\n    home: $HOME"},
	{name: "values object replaces values", path: "chart", options: "helm:\n  values: 'lost: true'\n  valuesObject:\n    size: large\n    text: 'on'\n    flag: yes\n    folded: >\n      a\n        b\n      c\n    list: [1, {a: 0.5}]"},
	{name: "parameters", path: "chart", options: `helm:
  values: "size: medium"
  parameters:
    - {name: size, value: large}
    - {name: count, value: "3"}
    - {name: code, value: "3", forceString: true}
    - {name: commas, value: 'a,b\,c'}
    - {name: list, value: "{a,b}"}
    - {name: 'labels.example\.com/app', value: "$ARGOCD_APP_NAME $$5 $HOME."}
    - {name: empty}
    - {name: twice, value: first}
    - {name: twice, value: last}`},
	{name: "file parameters", path: "chart", options: "helm: {fileParameters: [{name: boot, path: ../values/boot.sh}]}"},
	{name: "skip CRDs", path: "chart", options: "helm: {skipCrds: true}"},
	{name: "skip tests", path: "chart", options: "helm: {skipTests: true}"},
	{name: "skip the schema", path: "chart", options: "helm: {skipSchemaValidation: true, values: 'size: huge'}"},
	{name: "helm capabilities", path: "chart", options: "helm: {kubeVersion: 1.33.1, apiVersions: [example.com/v1/Gadget]}"},
	{name: "helm version", path: "chart", options: "helm: {version: v3, passCredentials: false}", inert: true},

	{name: "kustomization", path: "overlay", inert: true},
	{name: "prefix and suffix", path: "overlay", options: "kustomize: {namePrefix: a-, nameSuffix: -z}"},
	{name: "kustomize namespace", path: "overlay", options: "kustomize: {namespace: other}"},
	{name: "images", path: "overlay", options: "kustomize: {images: ['shop:$ARGOCD_APP_REVISION_SHORT', 'proxy=mirror/proxy@sha256:abc']}"},
	{name: "image that keeps its name", path: "overlay", options: "kustomize: {images: ['shop=*:2']}"},
	{name: "replicas", path: "overlay", options: "kustomize: {replicas: [{name: shop, count: 5}]}"},
	{name: "patches", path: "overlay", options: `kustomize:
  patches:
    - path: paused.yaml
    - target: {kind: Deployment, labelSelector: "!absent"}
      options: {allowNameChange: true}
      patch: |-
        - {op: replace, path: /spec/minReadySeconds, value: 9}`},
	{name: "components", path: "overlay", options: "kustomize: {components: [../component]}"},
	{name: "labels", path: "overlay", options: "kustomize: {commonLabels: {in: $ARGOCD_APP_NAMESPACE}}"},
	{name: "forced labels", path: "overlay", options: "kustomize: {commonLabels: {team: other}, forceCommonLabels: true}"},
	{name: "labels without selector", path: "overlay", options: "kustomize: {commonLabels: {tier: front}, labelWithoutSelector: true}"},
	{name: "annotations", path: "overlay", options: "kustomize: {commonAnnotations: {note: 'a:b, $ARGOCD_APP_NAME'}}"},
	{name: "forced annotations with variables", path: "overlay", options: "kustomize: {commonAnnotations: {owner: $ARGOCD_APP_NAME}, forceCommonAnnotations: true, commonAnnotationsEnvsubst: true}"},
	{name: "chart in a kustomization", path: "inflated", inert: true},
	{name: "kustomize capabilities", path: "inflated", options: "kustomize: {kubeVersion: 1.33.1, apiVersions: [example.com/v1/Gadget]}"},

	{name: "directory", path: "directory", inert: true},
	{name: "options that are off", path: "directory", options: "directory: {recurse: false, jsonnet: {}}", inert: true},
	{name: "recurse", path: "directory", options: "directory: {recurse: true}"},
	{name: "include", path: "directory", options: "directory: {recurse: true, include: '{pools.yaml,nested/*}'}"},
	{name: "exclude", path: "directory", options: "directory: {recurse: true, exclude: '*skip-*'}"},
}

// unsupported holds options that must be refused, with the parameter that the refusal names.
var unsupported = []struct{ name, path, options, parameter string }{
	{"jsonnet", "directory", "directory: {jsonnet: {libs: [vendor]}}", "directory.jsonnet"},
	{"values from another source", "chart", "helm: {valueFiles: [$values/large.yaml], ignoreMissingValueFiles: true}", "helm.valueFiles"},
	{"file from another source", "chart", "helm: {fileParameters: [{name: boot, path: $values/boot.sh}]}", "helm.fileParameters"},
	{"credentials", "chart", "helm: {passCredentials: true}", "helm.passCredentials"},
	{"helm 2", "chart", "helm: {version: v2}", "helm.version"},
	{"another kustomize", "overlay", "kustomize: {version: v4.5.7}", "kustomize.version"},
}

func TestAdoptingChangesOnlyKarpentersObjects(t *testing.T) {
	need(t, "helm", "kustomize")
	t.Setenv(buildOptionsVariable, "--enable-helm --load-restrictor LoadRestrictionsNone")
	plain := map[string]objects{}
	for _, c := range supported {
		t.Run(c.name, func(t *testing.T) {
			manifest := application(c.path, c.options)
			native := render(t, decode(t, manifest))
			if plain[c.path] == nil {
				plain[c.path] = render(t, decode(t, application(c.path, "")))
			}
			if same := cmp.Equal(plain[c.path].bystanders(), native.bystanders()); same != c.inert || len(native.bystanders()) == 0 {
				t.Fatal("the case does not show its options at work")
			}

			adopted := render(t, adopt(t, manifest))
			if diff := cmp.Diff(native.bystanders(), adopted.bystanders()); diff != "" {
				t.Errorf("native against adopted:\n%s", diff)
			}
			for id, object := range native {
				if object.GetKind() == "NodePool" && (adopted[id] == nil || adopted[id].GetAPIVersion() != "karpenter.sh/v1") {
					t.Errorf("%s did not move to v1", id)
				}
			}
			if diff := cmp.Diff(adopted, render(t, asPreviewed(t, manifest))); diff != "" {
				t.Errorf("adopted against previewed:\n%s", diff)
			}
		})
	}
}

func asPreviewed(t *testing.T, manifest string) v1alpha1.Application {
	t.Helper()
	app := decode(t, manifest)
	source, err := preview.ThroughPlugin(*app.Spec.Source, map[string]string{"version": builtIn})
	must(t, err)
	app.Spec.Source = &source
	return app
}

func TestUnsupportedOptionsAreRefused(t *testing.T) {
	for _, c := range unsupported {
		t.Run(c.name, func(t *testing.T) {
			manifest := application(c.path, c.options)
			out, err := product(t, manifest, "argocd", "adopt", "-", "--version", builtIn)
			if out != "" {
				t.Errorf("adopt printed:\n%s", out)
			}
			wantText(t, fmt.Sprint(err), "exit status 1", "unsupported-option", c.parameter)

			_, err = generate(t, asPreviewed(t, manifest))
			wantText(t, fmt.Sprint(err), "exit status 1", "unsupported-option", c.parameter)
		})
	}
}

// A field that Argo CD gains fails here until the plugin supports or refuses it.
func TestEveryNativeOptionHasACase(t *testing.T) {
	var sources []v1alpha1.ApplicationSource
	for _, c := range supported {
		sources = append(sources, *decode(t, application(c.path, c.options)).Spec.Source)
	}
	for _, c := range unsupported {
		sources = append(sources, *decode(t, application(c.path, c.options)).Spec.Source)
	}
	used := map[string]bool{}
	for _, source := range sources {
		for _, block := range []any{source.Helm, source.Kustomize, source.Directory} {
			if value := reflect.ValueOf(block); !value.IsNil() {
				for field, set := range value.Elem().Fields() {
					name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
					name = value.Elem().Type().Name() + "." + name
					used[name] = used[name] || !set.IsZero()
				}
			}
		}
	}
	for name, ok := range used {
		if !ok {
			t.Errorf("no case sets %s", name)
		}
	}
}
