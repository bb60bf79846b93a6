package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/kyaml/kio"
	k8syaml "sigs.k8s.io/yaml"
)

// rewritten adds spec.added to every object of a file.
func rewritten(t *testing.T, file *File) string {
	t.Helper()
	var objects []*Object
	for _, o := range file.Objects {
		edited := o.Edit()
		edited.Root.Put("spec.added", NewInt(1))
		objects = append(objects, edited)
	}
	data, err := file.Rewrite(objects)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestADocumentThatStartsOnItsMarkerLine(t *testing.T) {
	const want = "---\nkind: karpenter\nspec:\n  added: 1\n"
	for in, want := range map[string]string{
		"--- {kind: karpenter}\n":         want,
		"--- !!map\nkind: karpenter\n":    want,
		"--- &a\nkind: karpenter\n":       want,
		"--- {kind: karpenter}\r\n":       strings.ReplaceAll(want, "\n", "\r\n"),
		`--- {"kind":"karpenter"}` + "\n": `--- {"kind":"karpenter","spec":{"added":1}}` + "\n",

		"--- {kind: List, items: [{kind: karpenter}]}\n": "---\nkind: List\nitems:\n- kind: karpenter\n  spec:\n    added: 1\n",
	} {
		got := rewritten(t, ParseAll("in.yaml", []byte(in)))
		if _, err := k8syaml.YAMLToJSON([]byte(got)); err != nil || got != want {
			t.Errorf("%q became %q, want %q: %v", in, got, want, err)
		}
	}
}

func TestABlockThatEndsTheFileKeepsItsValue(t *testing.T) {
	asKustomize := func(text string) string {
		nodes, err := kio.FromBytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		value, _ := nodes[0].GetString("spec.userData")
		return value
	}
	for _, in := range []string{
		"kind: karpenter\nspec:\n  userData: |\n    a\n    b",
		"kind: karpenter\nspec:\n  userData: |+\n    a",
		"kind: karpenter\nspec:\n  userData: >\n    a\n    b ",
		"kind: karpenter\r\nspec:\r\n  userData: |\r\n    a",
		"kind: List\nitems:\n- kind: karpenter\n  spec:\n    userData: |\n      a",
	} {
		got := rewritten(t, Parse("in.yaml", []byte(in)))
		if before, after := asKustomize(in), asKustomize(got); before == "" || before != after {
			t.Errorf("%q became %q: kustomize reads %q, then %q", in, got, before, after)
		}
		if _, block, _ := strings.Cut(in, "userData"); !strings.HasSuffix(got, block) || !strings.Contains(got, "added: 1") {
			t.Errorf("%q became %q", in, got)
		}
	}
}

func TestDeletingAJSONObjectKeepsTheMarkerForTheNext(t *testing.T) {
	file := Parse("in.yaml", []byte("a: 1\n---\n{\"b\": 2}\n{\"c\": 3}\n"))
	data, err := file.Rewrite([]*Object{file.Objects[0], file.Objects[2]})
	if diff := cmp.Diff("a: 1\n---\n{\"c\": 3}\n", string(data)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRewriteRefusesTextThatReadsDifferently(t *testing.T) {
	file := Parse("in.yaml", []byte("a: 1\n"))
	if data, err := file.Rewrite([]*Object{file.Objects[0].Replace("a: 1\n---\nb: 2\n")}); err == nil {
		t.Errorf("one object was written as two: %q", data)
	}
	intended := func() []intent { return []intent{{object: FromText("a: 1\n")}, {object: New(root(t, "b: 2\n"))}} }
	for text, ok := range map[string]bool{
		"a: 1\n---\n{b: 2}\n": true, "a: 1\nb: 2\n": false, "a: 1\n": false, "a: 1\n---\nb: '2'\n": false, "a: 1\n---\nb: [\n": false,
	} {
		if err := readBack(text, intended()); (err == nil) != ok {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnObjectWithinTheLimitsIsPrinted(t *testing.T) {
	var text strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&text, "k%d: v\n", i)
	}
	n := root(t, text.String())
	if printed, err := n.YAML(); err != nil || printed != text.String() {
		t.Errorf("60,000 keys are not printed as they were read: %v", err)
	}
	encoded, _ := n.MarshalJSON()
	if !root(t, string(encoded)).Equal(n) {
		t.Error("60,000 keys are read differently from JSON")
	}
}

func TestABlockThatEndsAKustomizedFileKeepsItsValueInACopy(t *testing.T) {
	for _, block := range []string{"|\n    a\n    b", "|+\n    a", "|-\n    a", ">\n    a\n    b", "|2 # why\n     a", "\n    |\n    a", "|\n    a\n    "} {
		in := "kind: karpenter\nspec:\n  userData: " + block
		file := ParseKustomized("in.yaml", []byte(in))
		data, err := file.Rewrite([]*Object{file.Objects[0], file.Objects[0].Edit()})
		if err != nil {
			t.Fatalf("%q: %v", in, err)
		}
		before, _ := kio.FromBytes([]byte(in))
		after, err := kio.FromBytes(data)
		if err != nil || len(after) != 2 {
			t.Fatalf("%q became %q: %v", in, data, err)
		}
		want, _ := before[0].GetString("spec.userData")
		for _, n := range after {
			if got, _ := n.GetString("spec.userData"); got != want || want == "" {
				t.Errorf("%q became %q: kustomize reads %q, then %q", in, data, want, got)
			}
		}
	}
}
