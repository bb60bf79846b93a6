package appset

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// memory is a repository, whatever the revision. The address "elsewhere" is not it.
type memory struct {
	files map[string]string
	asked []string
}

func (m *memory) Files(repoURL, _, below string) ([]string, error) {
	m.asked = append(m.asked, "list "+below)
	if repoURL == "elsewhere" {
		return nil, errors.New("it is another repository")
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(m.files)), func(name string) bool {
		return below != "" && !strings.HasPrefix(name, below+"/")
	}), nil
}

func (m *memory) Directories(repoURL, revision, below string) ([]string, error) {
	files, err := m.Files(repoURL, revision, below)
	folders := map[string]bool{}
	for _, name := range files {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return slices.Collect(maps.Keys(folders)), err
}

func (m *memory) Read(_, _, name string) (text, file string, err error) {
	m.asked = append(m.asked, "read "+name)
	return m.files[name], "repo/" + name, nil
}

// newSet makes an ApplicationSet whose spec begins on line 2 of set.yaml.
func newSet(t *testing.T, spec string) *manifest.Object {
	t.Helper()
	set := manifest.ParseAll("set.yaml", []byte("spec:"+strings.ReplaceAll(spec, "\n", "\n  "))).Objects[0]
	if set.Problem != nil {
		t.Fatal(set.Problem.Message)
	}
	return set
}

func names(e Expansion) []string {
	var all []string
	for _, app := range e.Applications {
		all = append(all, app.Name())
	}
	return all
}

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func line(n int) finding.Position { return finding.Position{File: "set.yaml", Line: n} }

func TestValuesPointAtTheLineToEdit(t *testing.T) {
	set := newSet(t, `
goTemplate: true
generators:
  - matrix:
      generators:
        - git: {repoURL: here, files: [{path: "clusters/*.yaml"}]}
        - list:
            elements:
              - crds: 1.8.6
                channel: stable
template:
  metadata: {name: "{{ .name }}"}
  spec:
    sources:
      - targetRevision: "{{ .karpenter.version }}"
      - targetRevision: "{{ .crds }}"
      - targetRevision: "v{{ .crds }}"
      - targetRevision: '{{ .other | default "1.8.6" }}'
templatePatch: |
  metadata:
    labels:
      {{- if .channel }}
      channel: {{ .channel }}
      {{- end }}
      tier: base
`)
	repository := &memory{files: map[string]string{"clusters/a.yaml": "# Production\nname: a\nkarpenter:\n  version: 1.8.6\n"}}
	e := Expand(set, Environment{Repository: repository})
	want(t, e.Gaps, nil)
	want(t, e.Reads, []string{"repo/clusters/a.yaml"})
	app := e.Applications[0]
	want(t, app.Position, set.Position)
	for field, place := range map[string]string{
		"spec.sources.0.targetRevision": "repo/clusters/a.yaml:4",
		"spec.sources.1.targetRevision": "set.yaml:9",
		"spec.sources.2.targetRevision": "set.yaml:17",
		"spec.sources.3.targetRevision": "set.yaml:18",
		"spec.sources":                  "set.yaml:14",
		"metadata.labels.channel":       "set.yaml:10",
		"metadata.labels.tier":          "set.yaml:25",
	} {
		want(t, field+" "+app.Root.At(field).Place(), field+" "+place)
	}
}

func TestAnOverrideIsWhereAVersionIsWritten(t *testing.T) {
	e := Expand(newSet(t, `
generators:
  - merge:
      mergeKeys: [name]
      generators:
        - clusters:
            values: {version: 1.8.6}
        - list:
            elements:
              - {name: b, values: {version: 1.8.6}}
template:
  metadata: {name: "{{name}}"}
  spec: {source: {targetRevision: "{{values.version}}"}}
`), Environment{ClustersKnown: true, Clusters: []Cluster{{Name: "b"}, {Name: "a", Server: inClusterServer}}})
	want(t, names(e), []string{"a", "b"})
	want(t, e.Applications[0].Root.At("spec.source.targetRevision").Position, line(7))
	want(t, e.Applications[1].Root.At("spec.source.targetRevision").Position, line(10))
}

func TestAGapHidesNoOtherApplication(t *testing.T) {
	const needsClusters = "its clusters generator needs Argo CD's cluster Secrets"
	for name, c := range map[string]struct {
		generator string
		names     []string
		gap       Gap
	}{
		"pull requests": {`pullRequest: {}`, nil, Gap{Position: line(3), Cause: "its pullRequest generator asks a service over the network"}},
		"a misspelling": {`lists: {}`, nil, Gap{Position: line(3), Cause: "an entry of generators names no generator that Argo CD 3 has"}},
		"every cluster": {`clusters: {}`, []string{"in-cluster"}, Gap{Position: line(3), Cause: needsClusters, NeedsClusters: true}},
		"some clusters": {`clusters: {selector: {matchLabels: {a: b}}}`, nil, Gap{Position: line(3), Cause: needsClusters, NeedsClusters: true}},
		"a flat list":   {`clusters: {flatList: true}`, nil, Gap{Position: line(3), Cause: needsClusters, NeedsClusters: true}},
		"an unknown override": {
			`merge: {mergeKeys: [name], generators: [{list: {elements: [{name: a}]}}, {plugin: {}}]}`, nil,
			Gap{Position: line(3), Cause: "its plugin generator asks a service over the network"},
		},
		"another repository": {
			`git: {repoURL: elsewhere, directories: [{path: "*"}]}`, nil,
			Gap{Position: line(3), Cause: "its git generator cannot list elsewhere: it is another repository"},
		},
		"one bad file": {`git: {repoURL: here, files: [{path: "c/*"}]}`, []string{"good"}, Gap{
			Position: finding.Position{File: "repo/c/bad.yaml", Line: 1}, IsBroken: true,
			Cause: "its git generator needs a map or a list of maps in c/bad.yaml, which holds a string",
		}},
		"new globbing": {`git: {repoURL: here, files: [{path: "c/**/good.yaml"}]}`, nil, Gap{
			Position: line(3), Cause: `the git generator's path "c/**/good.yaml" matches files only if Argo CD has enable.new.git.file.globbing set`,
		}},
		"one name twice": {
			`list: {elements: [{name: a}, {name: a}]}`, []string{"a"},
			Gap{Position: line(5), Cause: `it generates more than one Application named "a"`, IsBroken: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			set := newSet(t, "\ngenerators:\n  - "+c.generator+"\n  - list: {elements: [{name: other}]}\ntemplate: {metadata: {name: '{{name}}'}}")
			e := Expand(set, Environment{Repository: &memory{files: map[string]string{"c/bad.yaml": "text", "c/good.yaml": "name: good"}}})
			want(t, names(e), append(c.names, "other"))
			want(t, e.Gaps, []Gap{c.gap})
		})
	}
}

func TestNewGlobbing(t *testing.T) {
	set := newSet(t, `
generators: [{git: {repoURL: here, files: [{path: "c/*.yaml"}, {path: "d/**/{x,y}.yaml"}]}}]
template: {metadata: {name: "{{path}}/{{path.filename}}"}}`)
	repository := &memory{files: map[string]string{"c/a.yaml": "", "c/deep/b.yaml": "", "d/x.yaml": "", "d/e/y.yaml": "", "d/z.yaml": ""}}
	want(t, names(Expand(set, Environment{Repository: repository, NewGlobbing: true})), []string{"c/a.yaml", "d/e/y.yaml", "d/x.yaml"})
}

// Argo CD 3.5 added both rules, so the recordings of 3.3 cannot show them.
func TestRulesOfArgoCD35(t *testing.T) {
	e := Expand(newSet(t, `
goTemplate: true
generators:
  - matrix:
      generators:
        - list: {elements: [{app: web}]}
        - clusters: {values: {first: "{{ .app }}", second: "{{ .name }}"}}
          selector: {matchLabels: {metadata.labels.env: prod}}
template: {metadata: {name: "{{ .values.first }}-{{ .values.second }}"}}
`), Environment{ClustersKnown: true, Clusters: []Cluster{{Name: "a"}, {Name: "b", Labels: map[string]string{"env": "prod"}}}})
	want(t, names(e), []string{"web-b"})
}

func TestWorkGrowsInStepWithTheClusters(t *testing.T) {
	set := newSet(t, `
goTemplate: true
generators:
  - matrix:
      generators:
        - git: {repoURL: here, files: [{path: "clusters/*.yaml"}]}
        - matrix:
            generators:
              - clusters: {selector: {matchLabels: {id: "{{ .id }}"}}}
              - git: {repoURL: here, files: [{path: "clusters/{{ .id }}.yaml"}]}
template: {metadata: {name: "{{ .name | upper }}"}}`)
	allocations := func(count int) float64 {
		repository := &memory{files: map[string]string{}}
		env := Environment{Repository: repository, ClustersKnown: true}
		for i := range count {
			id := fmt.Sprint("c", i)
			repository.files["clusters/"+id+".yaml"] = "id: " + id
			env.Clusters = append(env.Clusters, Cluster{Name: id, Labels: map[string]string{"id": id}})
		}
		return testing.AllocsPerRun(1, func() {
			repository.asked = nil
			want(t, len(Expand(set, env).Applications), count)
			want(t, len(repository.asked), 1+count)
			want(t, repository.asked[0], "list clusters")
		})
	}
	if few, many := allocations(100), allocations(1000); many > 11*few {
		t.Errorf("100 clusters take %v allocations, and 1,000 take %v", few, many)
	}
}
