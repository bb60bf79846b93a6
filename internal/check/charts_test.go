package check_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

type tree map[string]string

const nodePool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\nspec:\n  template:\n    spec:\n" +
	"      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: a}\n      requirements: []\n"

// with returns the tree and another's files below a folder.
func (files tree) with(folder string, more tree) tree {
	all := maps.Clone(files)
	for name, text := range more {
		all[folder+"/"+name] = text
	}
	return all
}

func (files tree) fs() fstest.MapFS {
	all := fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	return all
}

func (files tree) packed(t *testing.T) string {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	if err := cmp.Or(archive.AddFS(tree{}.with("chart", files).fs()), archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func chartOf(name, version string, files tree) tree {
	files["Chart.yaml"] = "apiVersion: v2\nname: " + name + "\nversion: " + version + "\nappVersion: " + version + "\n"
	return files
}

// upstreamChart has the built-in CRDs in a folder, with a number spec.warmth on NodePools.
func upstreamChart(name, version, folder string) tree {
	files := tree{}
	if name == "karpenter" {
		files["values.yaml"] = "settings: {clusterName: ''}\n"
		files["templates/c.yaml"] = "# {{ required \"no cluster name\" .Values.settings.clusterName }}\n"
	}
	_, crds := crd.BuiltIn()
	for _, f := range crds {
		plural, group, _ := strings.Cut(f.Name, ".")
		text := string(f.Data)
		if plural == "nodepools" || plural == "ec2nodeclasses" {
			text = regexp.MustCompile(`(?m)^( +)weight:$`).ReplaceAllString(text, "${1}warmth: {type: integer}\n$0")
			text = strings.ReplaceAll(text, "ipPrefixCount:", "warmCount:")
		}
		if plural != "nodeoverlays" && plural != "capacitybuffers" {
			files[folder+"/"+group+"_"+plural+".yaml"] = text
		}
	}
	return chartOf(name, version, files)
}

func TestVendoredCharts(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm is not on PATH")
	}
	newest := release.Newest().String()
	pools := func(text string) tree { return chartOf("pools", "0.1.0", tree{"templates/pool.yaml": text}) }
	umbrella := func(files tree) tree { return tree{}.with("u", chartOf("u", "0.1.0", files)) }
	wrong, warm := nodePool+"  weight: 500\n", tree{"p.yaml": nodePool + "  warmth: hot\n"}
	known, newer := upstreamChart("karpenter", "1.14.1", "crds"), upstreamChart("karpenter", "1.99.0", "crds")
	pinned := maps.Clone(warm)
	pinned["k.yaml"] = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: k}\nspec: {version: 1.99.0}\n"
	aliased := umbrella(tree{"charts/pools-0.1.0.tgz": pools(nodePool).packed(t), "charts/karpenter-1.14.1.tgz": known.packed(t)})
	aliased["u/Chart.yaml"] += "dependencies: [{name: karpenter, alias: ctl, version: '*'}, {name: pools, version: '*'}]\n"
	for name, c := range map[string]struct {
		files tree
		// want is the version of the one cluster, and the codes of its findings that are about charts or fields.
		want, heading string
	}{
		"a packed dependency": {umbrella(tree{"charts/pools-0.1.0.tgz": pools(wrong).packed(t)}), ": invalid-field", newest},
		"an archive in an archive": {
			umbrella(tree{"charts/mid-0.1.0.tgz": chartOf("mid", "0.1.0", tree{"charts/pools-0.1.0.tgz": pools(wrong).packed(t)}).packed(t)}),
			": invalid-field", newest,
		},
		"one that is switched off": {
			umbrella(tree{"charts/pools-0.1.0.tgz": pools("{{ if .Values.on }}\n" + nodePool + "{{ end }}").packed(t)}), ": not-read", newest,
		},
		"a broken archive": {umbrella(tree{"charts/nodepools-0.1.0.tgz": "version 1\n"}), ": not-read", newest},
		"another team's chart, which does not render": {
			umbrella(tree{"charts/pools-0.1.0.tgz": pools("{{ fail \"no\" }}").packed(t)}).with("n", tree{"p.yaml": nodePool}), ":", newest,
		},
		"a define that another file includes": {
			umbrella(tree{"templates/p.tpl": "{{ define \"p\" }}\n" + nodePool + "{{ end }}", "templates/all.yaml": "{{ include \"p\" . }}"}),
			":", newest,
		},
		"a known release":      {umbrella(tree{"charts/karpenter-1.14.1.tgz": known.packed(t)}).with("n", tree{"p.yaml": nodePool}), "1.14.1:", newest},
		"beside the NodePools": {aliased, "1.14.1:", newest},
		"a newer one":          {tree{}.with("ctl", newer).with("n", warm), "1.99.0: crds-unverified invalid-field", "1.99.0"},
		"a newer one, packed":  {umbrella(tree{"charts/karpenter-1.99.0.tgz": newer.packed(t)}).with("n", warm), "1.99.0: crds-unverified invalid-field", "1.99.0"},
		"a newer one's CRD chart": {
			tree{}.with("crds", upstreamChart("karpenter-crd", "1.99.0", "templates")).with("n", pinned), "1.99.0: crds-unverified invalid-field", "1.99.0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "repository")
			if err := os.CopyFS(dir, c.files.fs()); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			report := run(t, nil, ".")
			var got []string
			for _, one := range report.Clusters {
				got = append(got, one.Version.String()+":")
			}
			for _, code := range []string{"build-failed", "crds-unverified", "invalid-field", "not-read", "unknown-field"} {
				for _, f := range report.Findings {
					if string(f.Code) == code {
						got = append(got, code)
					}
				}
			}
			if got := strings.Join(slices.Compact(got), " "); got != c.want {
				t.Errorf("got %q, want %q:\n%s", got, c.want, report.Findings)
			}
			if screen := screenText(t, report, false); !strings.Contains(screen, "\nChecked against Karpenter "+c.heading+" (") {
				t.Errorf("the heading does not name %s:\n%s", c.heading, screen)
			}
		})
	}
}
