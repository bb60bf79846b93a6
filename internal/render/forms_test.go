package render_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const (
	cleanPool = `apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements: []
      kubelet:
        maxPods: 20
`
	cleanClass = `apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  amiFamily: Bottlerocket
  role: nodes
  subnetSelectorTerms:
    - tags:
        example.com/tier: private
  securityGroupSelectorTerms:
    - tags:
        example.com/tier: private
  userData: |
    motd = "é 🚀"
`
	clean = cleanPool + "---\n" + cleanClass
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	asJSON := func(doc string) string {
		compact, _ := yaml.YAMLToJSON([]byte(doc))
		text, _ := json.MarshalIndent(json.RawMessage(compact), "", "\t")
		return strings.NewReplacer("/", `\/`, "🚀", `\ud83d\ude80`).Replace(string(text)) + "\n"
	}
	asItem := func(doc string) string { return "-" + indented(doc, "  ")[1:] }
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	exported := func(doc string) string {
		return strings.Replace(doc, "metadata:\n", `metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"karpenter.sh/v1beta1"}
    karpenter.sh/nodepool-hash: "1"
  creationTimestamp: "2024-01-02T03:04:05Z"
  generation: 2
  resourceVersion: "3"
  uid: 0a1b
`, 1) + "status:\n  conditions: []\n"
	}
	const terms = "  securityGroupSelectorTerms:\n    - tags:\n        example.com/tier: private\n"
	forms := map[string]string{
		"CRLF":                   strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte order mark":        "\ufeff" + clean,
		"UTF-16 LE":              utf16(unicode.LittleEndian),
		"UTF-16 BE":              utf16(unicode.BigEndian),
		"no final newline":       strings.TrimSuffix(clean, "\n"),
		"empty documents":        "---\n---\n" + cleanPool + "---\n\n---\n# nothing\n--- # class\n" + cleanClass + "---\n",
		"end markers":            cleanPool + "...\n" + cleanClass + "...\n",
		"directive":              "%YAML 1.1\n---\n" + clean,
		"cat of marked files":    "\ufeff" + cleanPool + "\ufeff" + cleanClass,
		"cat with a marker":      "\ufeff" + cleanPool + "\ufeff---\n" + cleanClass,
		"JSON documents":         asJSON(cleanPool) + "---\n" + asJSON(cleanClass),
		"JSON one after another": asJSON(cleanPool) + asJSON(cleanClass),
		"JSON List":              `{"apiVersion": "v1", "items": [` + asJSON(cleanPool) + "," + asJSON(cleanClass) + `], "kind": "List"}`,
		"List":                   "apiVersion: v1\nkind: List\nitems:\n" + indented(asItem(cleanPool)+asItem(cleanClass), "  "),
		"kubectl get":            "apiVersion: v1\nitems:\n" + asItem(exported(cleanPool)) + asItem(exported(cleanClass)) + "kind: List\nmetadata:\n  resourceVersion: \"\"\n",
		"List sharing an anchor": "apiVersion: v1\nkind: List\nitems:\n" + asItem(strings.Replace(cleanPool, "name: shared", "name: &class shared", 1)) +
			asItem(strings.Replace(cleanClass, "name: shared", "name: *class", 1)),
		"anchor":                       strings.NewReplacer("subnetSelectorTerms:", "subnetSelectorTerms: &terms", terms, "  securityGroupSelectorTerms: *terms\n").Replace(clean),
		"merge key":                    strings.Replace(clean, "  role: nodes\n", "  role: loses\n  <<: [{role: nodes}, {role: loses}]\n", 1),
		"merge key as kyaml writes it": strings.Replace(clean, "  role: nodes\n", "  !!merge <<: {role: nodes}\n", 1),
		"indented":                     indented(cleanPool, "  ") + "---\n" + indented(cleanClass, "    "),
	}
	want := objectsIn(printed(t, renderText(t, clean, "version", "1.14.1", "crds", "never").Objects))
	if got := field(want["EC2NodeClass/shared"], "spec.userData"); got != "motd = \"é 🚀\"\n" || field(want["EC2NodeClass/shared"], "spec.kubelet.maxPods") != 20.0 {
		t.Fatalf("the clean file gives %v", want)
	}
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			result := renderText(t, text, "version", "1.14.1", "crds", "never")
			if diff := cmp.Diff(want, objectsIn(printed(t, result.Objects))); diff != "" {
				t.Errorf("%s%s", result.Findings, diff)
			}
		})
	}
}

func TestAnotherJSONResourceStaysReadableInAStream(t *testing.T) {
	out := printed(t, renderText(t, `{"kind": "A", "text": "a\/b \\/ \ud83d\ude80"}`+"\n---\n"+clean, "version", "1.14.1", "crds", "never").Objects)
	var got struct{ Text string }
	if err := yaml.Unmarshal([]byte(documents(out)[1]), &got); err != nil || got.Text != `a/b \/ 🚀` {
		t.Errorf("got %q: %v", got.Text, err)
	}
}

func TestAmbiguousFilesNameTheCause(t *testing.T) {
	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
	for name, c := range map[string]struct{ text, cause string }{
		"cat with no marker":        {cleanPool + cleanClass, "put --- on a line between them"},
		"cat with no newline":       {strings.TrimSuffix(cleanPool, "\n") + cleanClass, "joined"},
		"UTF-16 without a mark":     {unmarked, "NUL bytes"},
		"a no-break space":          {strings.Replace(clean, ": ", ":\u00a0", 1), "no-break space"},
		"Latin-1":                   {strings.Replace(clean, "é", "\xe9", 1), "UTF-8"},
		"carriage returns alone":    {strings.ReplaceAll(clean, "\n", "\r"), "LF or CRLF"},
		"a List within a List":      {"kind: List\nitems:\n- kind: List\n  apiVersion: v1\n  items:\n  - " + indented(cleanPool, "    ")[4:], "outer List"},
		"a failed command's output": {"Error: chart not found\n", "no objects"},
		"an empty List":             {"apiVersion: v1\nkind: List\nitems: []\n", "no objects"},
		"a list with no kind":       {"- " + indented(cleanPool, "  ")[2:], "wrap them in a List"},
	} {
		t.Run(name, func(t *testing.T) {
			findings := renderText(t, c.text, "version", "1.14.1").Findings
			if !findings.Failed() || !strings.Contains(findings.String(), c.cause) {
				t.Errorf("want an error that says %q, got:\n%s", c.cause, findings)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	var laughs, keys strings.Builder
	laughs.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x]\n")
	for i := range 9 {
		fmt.Fprintf(&laughs, "a%d: &a%d [%s*a%d]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8), i)
	}
	for i := range 100_001 {
		fmt.Fprintf(&keys, "k%d: v\n", i)
	}
	wide, _, _ := strings.Cut(strings.ReplaceAll(keys.String(), ": v", ": v,w"), "k20:")
	big := "x: " + strings.Repeat("a", 2<<20) + "\n"
	for name, c := range map[string]struct{ text, limit string }{
		"nested aliases":  {cleanPool + laughs.String(), "100,000 nodes"},
		"many keys":       {cleanPool + keys.String(), "100,000 nodes"},
		"a long list":     {cleanPool + "x: [" + strings.Repeat("a,", 900_000) + "a]\n", "100,000 nodes"},
		"an alias cycle":  {cleanPool + "x: &a [*a]\n", "200 levels"},
		"deep nesting":    {cleanPool + "x: " + strings.Repeat("[", 201) + strings.Repeat("]", 201) + "\n", "200 levels"},
		"bottomless":      {cleanPool + "x: " + strings.Repeat("[", 50_000) + strings.Repeat("]", 50_000) + "\n", "200 levels"},
		"a large object":  {cleanPool + big, "2 MiB"},
		"aliased text":    {cleanPool + "x: &a " + strings.Repeat("a", 1<<20) + "\ny: [*a, *a]\n", "2 MiB"},
		"a large item":    {"kind: List\nitems:\n- " + indented(cleanPool+big, "  ")[2:], "2 MiB"},
		"a large list":    {"kind: List\nitems:\n" + strings.Repeat("- "+indented(cleanPool, "  ")[2:], (64<<20)/len(cleanPool)), "64 MiB"},
		"a wide selector": {"apiVersion: karpenter.k8s.aws/v1alpha1\nkind: AWSNodeTemplate\nmetadata: {name: a}\nspec:\n  subnetSelector:\n" + indented(wide, "    "), "30 terms"},
	} {
		t.Run(name, func(t *testing.T) {
			findings := renderText(t, c.text, "version", "1.14.1", "validate", "false").Findings
			if !findings.Failed() || !strings.Contains(findings.String(), c.limit) {
				t.Errorf("want an error that names %s, got:\n%.500s", c.limit, findings)
			}
		})
	}
	t.Run("a non-Karpenter resource has none", func(t *testing.T) {
		text := "apiVersion: v1\nkind: ConfigMap\nnote: karpenter\n" + laughs.String() + "---\n" + big
		result := renderText(t, text, "version", "1.14.1")
		if printed(t, result.Objects) != text || len(result.Findings) != 1 || result.Findings[0].Code != finding.UnreadableOther {
			t.Errorf("it is changed or refused:\n%s", result.Findings)
		}
	})
}
