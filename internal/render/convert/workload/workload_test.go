package workload_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert/workload"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const oldOwner, newOwner = "karpenter.sh/provisioner-name", "karpenter.sh/nodepool"

func rewriteFor(version string) config.Options {
	return config.Options{Version: version, Workloads: config.WorkloadsRewrite}
}

func migrate(t rapid.TB, text string, options config.Options) (string, finding.List) {
	t.Helper()
	file := manifest.ParseAll("input.yaml", []byte(text))
	var objects []*manifest.Object
	var all finding.List
	for _, o := range file.Objects {
		o.Fragment = o.Name() == "patch"
		migrated, findings := workload.Migrate(o, release.MustParse(options.Version), options)
		objects = append(objects, migrated)
		all.Add(findings...)
	}
	data, err := file.Rewrite(objects)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), all.Sorted()
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestCases(t *testing.T) {
	dirs, _ := filepath.Glob("testdata/*")
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var layer config.Layer
			for _, option := range manifest.ParseAll("", []byte(read(t, dir, "config.yaml"))).Objects[0].Root.Get("spec").Entries() {
				layer = layer.With(option.Key, option.Value)
			}
			options, _ := config.Resolve(layer)
			input := read(t, dir, "input.yaml")
			got, findings := migrate(t, input, options)
			testenv.Golden(t, filepath.Join(dir, "want.yaml"), []byte(got))
			testenv.Golden(t, filepath.Join(dir, "findings.txt"), []byte(findings.String()))

			if again, _ := migrate(t, got, options); again != got {
				t.Errorf("a second run gives:\n%s", again)
			}
			if strings.Count(got, "#") != strings.Count(input, "#") {
				t.Error("a comment was lost or doubled")
			}
		})
	}
}

func TestSteppingEqualsJumping(t *testing.T) {
	for _, name := range []string{"opt-outs-renamed", "tolerations", "only-reported"} {
		stepped := read(t, "testdata/"+name, "input.yaml")
		jumped, _ := migrate(t, stepped, rewriteFor("1.14.1"))
		for _, stop := range []string{"0.31.5", "0.32.10", "0.37.8", "1.0.14", "1.14.1"} {
			stepped, _ = migrate(t, stepped, rewriteFor(stop))
		}
		a, b := manifest.ParseAll("", []byte(jumped)).Objects, manifest.ParseAll("", []byte(stepped)).Objects
		if !slices.EqualFunc(a, b, func(a, b *manifest.Object) bool { return a.Root.Equal(b.Root) }) {
			t.Errorf("%s: stepping gives\n%s\nand jumping gives\n%s", name, stepped, jumped)
		}
	}
}

func TestPatches(t *testing.T) {
	const head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: patch}\nspec:\n  template:\n"
	for _, value := range []string{`"false"`, "null"} {
		got, _ := migrate(t, head+"    metadata:\n      annotations:\n        karpenter.sh/do-not-evict: "+value+"\n", rewriteFor("1.14.1"))
		if !strings.Contains(got, "karpenter.sh/do-not-disrupt: "+value) {
			t.Errorf("the patch no longer switches off its base's protection:\n%s", got)
		}
	}
	selector := head + "    spec:\n      nodeSelector: {" + oldOwner + ": web}\n"
	if got, findings := migrate(t, selector, rewriteFor("0.32.10")); got != selector || !findings.Failed() {
		t.Errorf("a patch's selector has no dual form, yet got:\n%s%s", got, findings)
	}
}

// admits is the scheduler's rule for a node with one owner label, or none.
func admits(text, label, pool string) bool {
	pod := manifest.ParseAll("", []byte(text)).Objects[0].Root.At("spec.template.spec")
	fails := func(e *manifest.Node) bool {
		has := e.Get("key").Value == label
		in := has && slices.ContainsFunc(e.Get("values").Items(), func(v *manifest.Node) bool { return v.Value == pool })
		return !map[string]bool{"In": in, "NotIn": !in, "Exists": has, "DoesNotExist": !has}[e.Get("operator").Value]
	}
	terms := pod.At("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms").Items()
	return !slices.ContainsFunc(pod.Get("nodeSelector").Entries(), func(e *manifest.Node) bool { return e.Key != label || e.Value != pool }) &&
		slices.ContainsFunc(terms, func(term *manifest.Node) bool {
			return !slices.ContainsFunc(term.Get("matchExpressions").Items(), fails)
		})
}

func TestPodsKeepTheirPools(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		operators := []string{"In, values: [a]", "In, values: [a, b]", "NotIn, values: [b]", "NotIn, values: [c]", "Exists", "DoesNotExist"}
		before := "apiVersion: apps/v1\nkind: Deployment\nspec:\n  template:\n    spec:\n" +
			rapid.SampledFrom([]string{"", "      nodeSelector: {" + oldOwner + ": a}\n"}).Draw(t, "selector") +
			"      affinity:\n        nodeAffinity:\n          requiredDuringSchedulingIgnoredDuringExecution:\n            nodeSelectorTerms:\n"
		for _, term := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(operators), 1, 3), 1, 3).Draw(t, "terms") {
			before += "            - matchExpressions:\n"
			for _, operator := range term {
				before += "              - {key: " + oldOwner + ", operator: " + operator + "}\n"
			}
		}
		dual, _ := migrate(t, before, rewriteFor("0.32.10"))
		if again, findings := migrate(t, dual, rewriteFor("0.32.10")); again != dual || len(findings) > 0 {
			t.Fatalf("the dual form is not final:\n%s%s", again, findings)
		}
		stepped, _ := migrate(t, dual, rewriteFor("1.14.1"))
		jumped, _ := migrate(t, before, rewriteFor("1.14.1"))
		for _, after := range []string{dual, stepped, jumped} {
			for _, pool := range []string{"a", "b", "c"} {
				want := admits(before, oldOwner, pool)
				if admits(after, newOwner, pool) != want || admits(dual, oldOwner, pool) != want || admits(after, "", "") != admits(before, "", "") {
					t.Fatalf("pool %s changes sides between\n%s\nand\n%s", pool, before, after)
				}
			}
		}
	})
}
