package config

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	typed     = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: k}\nspec: "
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: function-input}\ndata: "
)

func decode(text string, overrides ...Setting) (Options, finding.List) {
	layer, findings := FromObject(manifest.ParseAll("config.yaml", []byte(text)).Objects[0])
	options, more := Resolve(layer, overrides)
	return options, append(findings, more...)
}

// What users have stored must open whole in every later release. Add to this object; change nothing in it.
func TestEveryOptionOfAStoredObject(t *testing.T) {
	const stored = `{version: "1.0.14", from: v0.37.8, crds: true, crdDigest: "sha256:00", webhook: false, webhookService: a, webhookNamespace: b,
  webhookPort: 9443, role: nodes, instanceProfile: "", legacy: drop, sharedKubelet: split, workloads: off, imdsHopLimit: 1, ipv6: true, freezeDrift: yes,
  kubeVersion: "1.30", validate: "false", placeholders: "@\\w+@", strict: true, allow: [placeholder, cluster-skips-stop], annotate: true}`
	o, findings := decode(typed + stored)
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	for name, ok := range map[string]bool{
		"version": o.Version == "1.0.14", "from": o.From.String() == "0.37.8", "crds": o.CRDs == CRDsAlways, "crdDigest": o.CRDDigest == "sha256:00",
		"webhook": !o.Webhook, "webhookService": o.WebhookService == "a", "webhookNamespace": o.WebhookNamespace == "b", "webhookPort": o.WebhookPort == 9443,
		"role": o.Role == "nodes", "legacy": o.Legacy == LegacyDrop, "sharedKubelet": o.SharedKubelet == KubeletSplit, "workloads": o.Workloads == WorkloadsOff,
		"imdsHopLimit": o.IMDSHopLimit == 1, "ipv6": o.IPv6, "freezeDrift": o.FreezeDrift, "kubeVersion": o.KubeVersion == "1.30", "validate": !o.Validate,
		"placeholders": o.Placeholders.MatchString("@x@"), "strict": o.Strict, "allow": o.Allows(finding.ClusterSkipsStop), "annotate": o.Annotate,
	} {
		if !ok {
			t.Errorf("%s is misread: %+v", name, o)
		}
	}
	for _, row := range Table() {
		if !strings.Contains(stored, row.Name+":") {
			t.Errorf("the stored object lacks %s", row.Name)
		}
	}
}

func TestUnquotedVersions(t *testing.T) {
	for text, want := range map[string]string{
		typed + "{version: 1.14.1}":   "1.14.1",
		typed + "{version: 1.10}":     "",
		configMap + "{version: 1.10}": "1.10",
		configMap + "{version: 1.0}":  "1.0",
		// kustomize build makes these of 1.10 and 1.0.
		configMap + "{version: 1.1}": "",
		configMap + "{version: 1}":   "",
	} {
		if o, findings := decode(text); o.Version != want || findings.Failed() != (want == "") {
			t.Errorf("%s: got %q, want %q\n%s", text, o.Version, want, findings)
		}
	}
}

func TestOverridesWin(t *testing.T) {
	o, findings := decode(typed+`{version: "1.0.14", role: nodes, strict: true}`, Setting{Name: "version", Value: "1.14.1"}, Setting{Name: "instanceProfile", Value: "p"}, Setting{Name: "strict"})
	if len(findings) > 0 || o.Version != "1.14.1" || o.Role != "" || o.InstanceProfile != "p" || !o.Strict {
		t.Errorf("got %+v\n%s", o, findings)
	}
}

func TestMistakesNameTheirFix(t *testing.T) {
	for text, want := range map[string]string{
		typed + "{vresio: x}":                                        "Did you mean version?",
		typed + "{instance-profile: x}":                              "Did you mean instanceProfile?",
		typed + "{offline: true}":                                    "Only the administrator",
		typed + "{role: a, instanceProfile: b}":                      "accepts only one",
		typed + "{allow: [place-holder]}":                            "the nearest is placeholder",
		typed + "{placeholders: '.*'}":                               "matches empty text",
		typed + "{webhookService: \"a\\nb: c\"}":                     "lower-case letters",
		typed + "{}\nversion: x":                                     "Put the options under spec",
		typed + "[version]":                                          "not a map",
		"apiVersion: karpenter-render.dev/v2\nkind: KarpenterRender": "is not a config object",
	} {
		if _, findings := decode(text); !findings.Failed() || !strings.Contains(findings.String(), want) {
			t.Errorf("%s: want %q, got:\n%s", text, want, findings)
		}
	}
}

// FuzzOptions checks that any config object either gives sound options or an error with a fix.
func FuzzOptions(f *testing.F) {
	for _, seed := range []string{`{version: "~1.0", from: "0.37", allow: [placeholder]}`, "{webhookPort: 1e3, crds: [a], kubeVersion: v1.31.4-eks}", "\n  placeholders: '(a'\n  role: {a: b}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		for _, head := range []string{typed, configMap} {
			o, findings := decode(head + spec)
			for _, found := range findings {
				if found.Severity != finding.Error || found.Fix == "" {
					t.Fatalf("got %s", found)
				}
			}
			if len(findings) == 0 && (o.WebhookPort > 65535 || o.IMDSHopLimit < 0 || o.CRDs == "" || o.Role != "" && o.InstanceProfile != "") {
				t.Fatalf("accepted %+v", o)
			}
		}
	})
}
