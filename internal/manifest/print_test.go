package manifest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	k8syaml "sigs.k8s.io/yaml"
)

func root(t testing.TB, text string) *Node {
	t.Helper()
	o := ParseAll("in.yaml", []byte(text)).Objects[0]
	if o.Root == nil {
		t.Fatalf("%q is not read: %v", text, o.Problem)
	}
	return o.Root.Clone()
}

// asKubernetes reads a document as kubectl does, which ends the last line.
func asKubernetes(text string) (value any, err error) {
	err = k8syaml.Unmarshal([]byte(withFinalNewline(text)), &value)
	return value, err
}

func TestLayoutSurvivesThePrinter(t *testing.T) {
	for name, text := range map[string]string{
		"comments":         "# head\n\na: 1   # beside\n\n  # odd\nb:  # on a map\n    c: 2\n    # d: 3\n\n# foot\n",
		"lists":            "a:\n- x\n-   y: 1\n    z: 2\n- # dash\n  w: 3\n-\n  - 1\n- - 2\n  - 3\n",
		"brackets":         "a: [ 1,2 ]\nb: {x: \"#\", y: 'it''s'} # c\nc: [\n  1, # one\n  2\n]\nd: {b: }\n",
		"block scalars":    "a: >+ # keep\n  x\n    y\n\nb: |2-\n    \ttab \n  # text\n# comment\nc: |\n  🚀 \n\n\nd: 1\n",
		"over lines":       "a: one\n  two\nb: \"x\n  # y\n  z\"\nc:\n  below\n",
		"anchors and tags": "a: &x\n  k: v\nb: *x\nc: &y !!str 1\nd: [*y]\n'q k' : ~\non: off\n",
		"CRLF":             "a: 1\r\n\r\n# c\r\nb: |\r\n  x\r\n",
		"markers":          "--- # one\na: 1\n...\n---\n# only a comment\n---\nb: 2",
		"byte order mark":  "\ufeffa: 1\n",
		"UTF-16":           "\xff\xfea\x00:\x00 \x001\x00\n\x00",
		"JSON":             "{\n\t\"a\": [\n\t\t1\n\t],\n\t\"b\": \"<x>\"\n}\n",
		"List":             "kind: List\nitems:\n  # first\n  - kind: karpenter\n    a: |\n      x\n\n      y\n\n  - kind: B\nmetadata: {}\n",
	} {
		if diff := cmp.Diff(text, reprint(t, text)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestValuesAreReadAsKubernetesReadsThem(t *testing.T) {
	for _, text := range []string{
		"a: [yes, No, on, y, 'yes', ~, null, 0x1f, 017, 0o17, 1_000, 1e3, 1.10, .5, 1:30, 2024-01-01, +1, 100Gi, 1.2.3]\n",
		"on: 1\n1: a\n",
		"a: !!str 1\nb: !!int '2'\nc: !!binary aGk=\nd: !local x\n",
		"base: &b {k: merged}\nbefore: {k: own, <<: *b}\nafter: {<<: *b, k: own}\n",
		"a: first\na: last\n",
		"a: {b: }\n",
		"a: |\n  ends the file",
		"a: >\n  x\n    y\n  z\n",
	} {
		want, err := asKubernetes(text)
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := root(t, text).MarshalJSON()
		if got, _ := asKubernetes(string(encoded)); !cmp.Equal(want, got) {
			t.Errorf("%q:\n%s", text, cmp.Diff(want, got))
		}
	}
}

func TestEdits(t *testing.T) {
	for name, c := range map[string]struct {
		in   string
		edit func(*Node)
		want string
	}{
		"a move takes comments and indentation": {
			"s:\n    a: 1\n\n    # why\n    b: |  # how\n        x\n    c: 3\n",
			func(n *Node) { n.Move("s.b", "s.t.b") },
			"s:\n    a: 1\n\n    t:\n        # why\n        b: |  # how\n            x\n    c: 3\n",
		},
		"a removal leaves comments behind": {
			"a:\n  # one\n  b: [\n    1, # two\n  ]\n  c: 2 # three\nd: 4\n",
			func(n *Node) { n.Remove("a") },
			"# one\n# two\n# three\nd: 4\n",
		},
		"a new value keeps quotes": {
			"a: 'x' # c\nb: \"x\"\n",
			func(n *Node) { n.Get("a").SetText("it's"); n.Get("b").SetText("z") },
			"a: 'it''s' # c\nb: \"z\"\n",
		},
		"new text stays text": {
			"a: 1\n",
			func(n *Node) { n.Set("no", NewStrings("on", "1.10", "", "a: b", "x,y", "- z", "2024-01-01", "ok")) },
			"a: 1\n\"no\": [\"on\", \"1.10\", \"\", \"a: b\", \"x,y\", \"- z\", \"2024-01-01\", ok]\n",
		},
		"an alias of a changed anchor is expanded": {
			"a: &x {k: v}\nb: *x\n",
			func(n *Node) { n.At("a.k").SetText("w") },
			"a: {k: w}\nb: {k: v}\n",
		},
		"a kept block above a new gap is quoted": {
			"a: |+\n  x\nb: 1\n\nc: 2\n",
			func(n *Node) { n.Remove("b") },
			"a: \"x\\n\"\n\nc: 2\n",
		},
	} {
		n := root(t, c.in)
		c.edit(n)
		if got, err := n.YAML(); err != nil || got != c.want {
			t.Errorf("%s: %v\n%s", name, err, cmp.Diff(c.want, got))
		}
	}
}

// One byte of userData replaces every node, so any block must read the same in any new place.
func TestBlockScalarsKeepTheirValue(t *testing.T) {
	for seed := range 3000 {
		text := rapid.Custom(func(t *rapid.T) string {
			header := rapid.SampledFrom([]string{"|", "|-", "|+", ">", ">-", ">+", "|2", ">2+"}).Draw(t, "header")
			lines := rapid.SliceOfN(rapid.SampledFrom([]string{"", "  ", "   ", "  a", "  a ", "    b", "  \tc", "  # d", "  🚀", "  ---"}), 1, 6).Draw(t, "lines")
			tail := rapid.SampledFrom([]string{"", "\n", "\n# e\n", "\n\nf: 1\n", "\n # g\nf: 1"}).Draw(t, "tail")
			return "data: " + header + "\n" + strings.Join(lines, "\n") + tail
		}).Example(seed)
		before, err := asKubernetes(text)
		if err != nil {
			continue
		}
		n := root(t, text)
		n.Move("data", "spec.data")
		n.Get("spec").Set("after", NewInt(1).AddComments("# next"))
		printed, err := n.YAML()
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		after, _ := asKubernetes(printed)
		if want, got := before.(map[string]any)["data"], after.(map[string]any)["spec"].(map[string]any)["data"]; want != got {
			t.Fatalf("%q: read %q before and %q after", text, want, got)
		}
	}
}

func TestOnlyTheSameValueReadsBack(t *testing.T) {
	n := root(t, "a: [1, 'on', true, null]\nb: {'1': x}\n")
	for text, want := range map[string]bool{
		"b: {'1': x}\na: [1, 'on', yes, ~]":         true,
		"a: [1.0, 'on', true, null]\nb: {1: x}":     true,
		"a: ['1', 'on', true, null]\nb: {'1': x}":   false,
		"a: [2, 'on', true, null]\nb: {'1': x}":     false,
		"a: [1, on, true, null]\nb: {'1': x}":       false,
		"a: [1, 'on', false, null]\nb: {'1': x}":    false,
		"a: [1, 'on', true, {}]\nb: {'1': x}":       false,
		"a: [1, 'on', true]\nb: {'1': x}":           false,
		"a: [1, 'on', true, null]\nb: {'1': z}":     false,
		"a: [1, 'on', true, null]\nb: {'1': x, c:}": false,
		"a: [1, 'on', true, null]":                  false,
	} {
		if got := n.readsBack(text); got != want {
			t.Errorf("%q reads back: %t, want %t", text, got, want)
		}
	}
}
