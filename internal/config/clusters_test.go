package config_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const clustersHeader = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterClusters\n"

func TestReadClusters(t *testing.T) {
	got, findings := config.ReadClusters("c.yaml", clustersHeader+`clusters:
  - name: east
    version: "1.10"
    sources:
      - path: ./pools/
        values: [envs/east.yaml]
ignore:
  - {code: unknown-field, path: "old/**", reason: dropped}
`)
	at := func(line int) finding.Position { return finding.Position{File: "c.yaml", Line: line} }
	want := config.Clusters{
		Clusters: []config.Cluster{{Name: "east", Version: "1.10", VersionAt: at(5), Position: at(4),
			Sources: []config.Source{{Path: "pools", Values: []string{"envs/east.yaml"}, Position: at(7)}}}},
		Ignore: []config.Ignore{{Code: finding.UnknownField, Path: "old/**", Reason: "dropped", Position: at(10)}},
	}
	if len(findings) > 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v\n%s", got, want, findings)
	}
}

func TestReadClustersLeavesOutFaultyEntries(t *testing.T) {
	for _, c := range []struct {
		body, says string
		line, kept int
	}{
		{"cluster: []", "Did you mean clusters?", 3, 0},
		{"clusters: east", "not a list", 3, 0},
		{"clusters: [east]", "not a map", 3, 0},
		{"clusters:\n- name: a\n  version: 1.10\n  sources: [{path: a}]", "the number 1.10", 5, 0},
		{"clusters:\n- name: a\n  kubeVersion: new\n  sources: [{path: a}]", `cannot be "new"`, 5, 0},
		{"clusters:\n- {name: a, sources: [{path: a}]}\n- {name: a, sources: [{path: b}]}", "already declared at c.yaml:4", 5, 1},
		{"clusters:\n- {name: a}", "no sources", 4, 0},
		{"clusters:\n- {sources: [{path: a}]}", "no name", 4, 0},
		{"clusters:\n- {name: a, sources: [{path: a/../../b}]}", "leaves the repository", 4, 0},
		{"clusters:\n- {name: a, sources: [{path: a, values: [/b]}]}", "leaves the repository", 4, 0},
		{"clusters:\n- {name: a, sources: [{path: a, values: [null]}]}", "is empty", 4, 0},
		{"ignore:\n- {code: unknown-feld, reason: r}", "the nearest is unknown-field", 4, 0},
		{"ignore:\n- {code: unknown-field, paht: a, reason: r}", "Did you mean path?", 4, 0},
		{"ignore:\n- {code: unknown-field}", "no reason", 4, 0},
		{"ignore:\n- {reason: r}", "every finding", 4, 0},
		{"ignore:\n- {path: 'a[', reason: r}", "not a valid glob", 4, 0},
		{"---\n" + clustersHeader, "second", 4, 0},
	} {
		got, findings := config.ReadClusters("c.yaml", clustersHeader+c.body+"\n")
		if len(findings) != 1 || !findings.Failed() || findings[0].Line != c.line || !strings.Contains(findings.String(), c.says) {
			t.Errorf("%q: want one error at line %d with %q, got\n%s", c.body, c.line, c.says, findings)
		}
		if kept := len(got.Clusters) + len(got.Ignore); kept != c.kept {
			t.Errorf("%q: %d entries kept, want %d", c.body, kept, c.kept)
		}
	}
}

func TestIgnoreMatches(t *testing.T) {
	f := finding.Finding{Code: finding.UnknownField, Resource: finding.Resource{Kind: "NodePool", Name: "batch"}}
	for entry, want := range map[config.Ignore]bool{
		{Code: finding.UnknownField}:            true,
		{Code: finding.NotRead}:                 false,
		{Path: "old/**"}:                        true,
		{Path: "old"}:                           true,
		{Path: "*.yaml"}:                        false,
		{Object: "NodePool/b*"}:                 true,
		{Object: "batch"}:                       true,
		{Object: "EC2NodeClass/*"}:              false,
		{Path: "new/**", Object: "NodePool/b*"}: false,
	} {
		if got := entry.Matches(f, "old/a/pool.yaml"); got != want {
			t.Errorf("%s: got %v", entry, got)
		}
	}
}
