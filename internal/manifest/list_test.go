package manifest

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestAListThatWouldLoseItemsIsRefused(t *testing.T) {
	const (
		item     = "- apiVersion: karpenter.sh/v1\n  kind: NodePool\n"
		exported = "apiVersion: v1\nitems:\n" + item + "kind: List\n"
		jsonItem = `{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {}}`
	)
	for name, c := range map[string]struct {
		text string
		code finding.Code
		line int
	}{
		"two Lists":             {exported + exported, finding.RepeatedKey, 6},
		"three Lists":           {exported + exported + exported, finding.RepeatedKey, 6},
		"a long second List":    {exported + "apiVersion: v1\nitems:\n" + strings.Repeat(item, 60_000), finding.RepeatedKey, 6},
		"an empty List first":   {"apiVersion: v1\nitems: []\nkind: List\n" + exported, finding.RepeatedKey, 4},
		"an empty List last":    {exported + "apiVersion: v1\nitems: []\nkind: List\n", finding.RepeatedKey, 6},
		"an object last":        {exported + poolHeader, finding.RepeatedKey, 6},
		"an object first":       {poolHeader + exported, finding.RepeatedKey, 4},
		"items alone twice":     {"kind: List\nitems:\n" + item + "items:\n" + item, finding.RepeatedKey, 5},
		"items in brackets":     {"kind: List\nitems: [" + jsonItem + "]\nitems: []\n", finding.RepeatedKey, 3},
		"items twice in JSON":   {`{"kind": "List", "items": [` + jsonItem + "],\n" + `"items": [{"kind": "B"}]}`, finding.RepeatedKey, 2},
		"no final newline":      {exported + "metadata:\n  resourceVersion: \"\"" + exported, finding.InvalidYAML, 7},
		"JSON after YAML":       {exported + jsonItem + "\n", finding.InvalidYAML, 0},
		"items further left":    {"kind: List\nitems:\n  - kind: A\n" + item, finding.InvalidYAML, 0},
		"a JSON array":          {"[\n" + jsonItem + "\n]\n", finding.InvalidYAML, 2},
		"items with no kind":    {`{"items": [` + jsonItem + "]}", finding.InvalidYAML, 1},
		"too large for anchors": {"kind: List\nitems:\n" + item + "  spec: &a {}\n" + strings.Repeat("- spec: *a\n", 200_000), finding.LimitExceeded, 1},
	} {
		objects := Parse("in.yaml", []byte(c.text)).Objects
		o := objects[0]
		if len(objects) != 1 || o.Problem == nil || o.Problem.Code != c.code || c.line > 0 && o.Problem.Line != c.line {
			t.Errorf("%s: %d objects and %v, want %s on line %d", name, len(objects), o.Problem, c.code, c.line)
		}
		if !o.LooksLikeKarpenter() || !o.LooksLikeManifest() {
			t.Errorf("%s would be skipped", name)
		}
	}
}

func TestListsThatAreReadWhole(t *testing.T) {
	const inJSON = `{"kind": "List", "items": [{"apiVersion": "karpenter.sh/v1", "kind": "NodePool"}]}`
	for _, text := range []string{
		inJSON + "\n" + inJSON,
		"kind: List\nitems:\n- &a {apiVersion: karpenter.sh/v1, kind: NodePool}\n- <<:\n    *a\n",
		"kind: List\nitems:\n- apiVersion: karpenter.sh/v1\n  kind: &k NodePool\n- {apiVersion: karpenter.sh/v1, kind: NodePool}\nnote: *k\n",
	} {
		objects := Parse("in.yaml", []byte(text)).Objects
		if len(objects) != 2 || objects[0].Kind() != "NodePool" || objects[1].Kind() != "NodePool" {
			t.Errorf("%q gives %d objects: %v", text, len(objects), objects[0].Problem)
		}
	}
}
