package discover

import (
	"regexp"
	"testing"
)

// An app is built for each text that is wanted, so a word that lies outside a selector must not count.
func TestWantedTexts(t *testing.T) {
	w := wanted{words: regexp.MustCompile(`\b(team|zone)\b`)}
	for text, want := range map[string]bool{
		"nodeSelector:\n  team: a":                                                true,
		"nodeSelector:\r\n\r\n  team: a\r\n":                                      true,
		"tolerations:\n- effect: NoSchedule\n  key: team":                         true,
		"- nodeSelector:\n{{- if .Values.a }}\n    team: a\n{{- end }}":           true,
		"a: &a {team: a}\n\n\n\n\n\nnodeSelector:\n  <<: *a":                      true,
		"- op: add\n  value: {team: a}\n  path: /spec/template/spec/nodeSelector": true,
		`{"tolerations": [], "nodeSelector": {"team": "a"}}`:                      true,
		"node_selector = {\nos = \"linux\"\nteam = \"a\"\n}":                      true,
		"team: a\nnodeSelector: {}\ntolerations: []":                              false,
		"nodeSelector:\n  os: linux\nspread:\n- topologyKey: zone":                false,
		"# nodeSelector:\n#   team: a":                                            false,
		"team: a\n{{- with .Values.nodeSelector }}\nnodeSelector:\n  {{ . }}":     false,
	} {
		if got := w.holds(text); got != want {
			t.Errorf("got %t for:\n%s", got, text)
		}
	}
}
