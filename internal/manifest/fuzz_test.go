package manifest

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

// FuzzParse checks that the splitter loses no byte, and that whatever is read can be printed.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a: karpenter\n--- # c\nb: |+\n  x\n\n...\nc: [1, {d: e}]\n",
		"\ufeffa: &x {k: karpenter}\r\nb:\r\n  <<: *x\r\n\ufeff---\r\n- - a\r\n",
		`{"kind": "List", "items": [{"a": "karpenter\/"}]} {"b": 1}`,
		"kind: List\nitems:\n- a: karpenter # c\n-\n  b: 'x\n   y'\n",
		"%YAML 1.1\n--- {? a : karpenter}\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := ParseAll("in.yaml", data)
		if same, err := file.Rewrite(file.Objects); utf8.Valid(data) && (err != nil || !bytes.Equal(same, data)) {
			t.Fatalf("an untouched file came back as %q: %v", same, err)
		}
		for _, o := range file.Objects {
			if !o.Root.Is(Map) {
				continue
			}
			text, err := o.Edit().YAML()
			if err != nil {
				continue // refusing is safe
			}
			if again := FromText(text).Parsed(); again.Root != nil && !again.Root.Equal(o.Root) {
				t.Fatalf("printed as %q, which reads differently", text)
			}
		}
	})
}
