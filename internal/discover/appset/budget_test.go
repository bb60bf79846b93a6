package appset

import (
	"strconv"
	"strings"
	"testing"
)

func expandText(t *testing.T, text string) Expansion {
	t.Helper()
	return Expand(newSet(t, "\ngoTemplate: true\ngenerators: [{list: {elements: [{a: b}]}}]\n"+
		"template: {metadata: {name: "+strconv.Quote(text)+"}}"), Environment{})
}

func wantLimit(t *testing.T, e Expansion) {
	t.Helper()
	if len(e.Gaps) != 1 || !e.Gaps[0].IsLimit || len(e.Applications) > 0 {
		t.Errorf("got %d Applications and the gaps %+v, want only a limit", len(e.Applications), e.Gaps)
	}
}

func TestATemplateCannotRunAway(t *testing.T) {
	for _, text := range []string{
		`{{ repeat 9000000000 "x" }}`,
		`{{ until 9000000000 }}`,
		`{{ untilStep 9223372036854775806 9223372036854775807 5 }}`,
		`{{ seq 1 9000000000 }}`,
		`{{ seq 0 -1 -9000000000 }}`,
		`{{ indent 9000000000 "x" }}`,
		`{{ range 9000000000000 }}{{ end }}`,
		`{{ range 100000 }}{{ range 100000 }}{{ continue }}{{ end }}{{ end }}`,
		`{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`,
		`{{ $s := "x" }}{{ range 64 }}{{ $s = print $s $s }}{{ end }}`,
		`{{ $l := list }}{{ range 64 }}{{ $l = list $l $l }}{{ end }}{{ $l }}`,
		`{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}`,
		`{{ $s := repeat 100000 "x" }}{{ replace "x" $s $s }}`,
		`{{ $s := repeat 100000 "x" }}{{ regexReplaceAll "x" $s $s }}`,
		`{{ $s := repeat 100000 "x" }}{{ wrapWith 1 $s $s }}`,
		`{{ join (repeat 100000 "x") (until 100000) }}`,
		`{{ $top := dict }}{{ $d := $top }}{{ range 60 }}{{ $e := dict }}{{ $_ := set $d "a" $e }}{{ $_ := set $d "b" $e }}` +
			`{{ $d = $e }}{{ end }}{{ if eq $top $top }}{{ end }}`,
		`{{ uniq (until 100000) }}`,
		`{{ printf (repeat 10000 "%999999[1]d") 1 }}`,
		`{{ $s := repeat 100000 "x" }}{{ range 100 }}{{ $s }}{{ end }}`,
	} {
		t.Run(text, func(t *testing.T) { wantLimit(t, expandText(t, text)) })
	}
}

func TestAMergeOfAMapWithItselfEnds(t *testing.T) {
	e := expandText(t, `{{ $m := dict "k" 1 }}{{ merge (dict "x" $m) (dict "x" (dict "y" $m)) (dict "x" $m) | len }}`)
	want(t, names(e), []string{"1"})
}

func TestATemplateCannotSeeItsHost(t *testing.T) {
	for _, text := range []string{`{{ env "HOME" }}`, `{{ expandenv "$HOME" }}`, `{{ if false }}{{ getHostByName "" }}{{ end }}`, `{{ spend 1 }}`} {
		if e := expandText(t, text); len(e.Gaps) != 1 || !e.Gaps[0].IsBroken || !strings.Contains(e.Gaps[0].Cause, "not defined") {
			t.Errorf("%s gives the gaps %+v", text, e.Gaps)
		}
	}
}

func TestChanceAndTimeAreConstant(t *testing.T) {
	e := expandText(t, `{{ randAlpha 5 }} {{ uuidv4 }} {{ now | date "2006" }} {{ now.Unix }} {{ randInt 3 900 }} `+
		`{{ genPrivateKey "rsa" }} {{ (genCA "a" 1).Cert }} {{ keys (dict "c" 1 "a" 2 "b" 3) }}`)
	want(t, names(e), []string{"<generated> <generated> <generated> 0 3 <generated> <generated> [a b c]"})
}

func TestTheNumberOfApplicationsIsLimited(t *testing.T) {
	list := func(key string, count int) string {
		elements := make([]string, count)
		for i := range elements {
			elements[i] = "{" + key + ": x" + strconv.Itoa(i) + "}"
		}
		return "{list: {elements: [" + strings.Join(elements, ", ") + "]}}"
	}
	matrix := func(first, second string) string { return "{matrix: {generators: [" + first + ", " + second + "]}}" }
	expand := func(generator string) Expansion {
		return Expand(newSet(t, "\ngenerators: ["+generator+"]\ntemplate: {metadata: {name: '{{a}}-{{b}}'}}"), Environment{})
	}
	want(t, len(expand(matrix(list("a", 100), list("b", 100))).Applications), 10_000)
	wantLimit(t, expand(matrix(list("a", 101), list("b", 100))))
	wantLimit(t, expand(matrix(matrix(list("a", 200), list("b", 200)), matrix(list("c", 200), list("d", 200)))))
}
