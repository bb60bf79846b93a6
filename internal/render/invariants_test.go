package render_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// The invariants that need no server. Admission and drift are checked in the e2e module.

var versions = []string{"0.32.10", "0.37.8", "1.0.14", "1.14.1"}

// neverRendered are the cases whose input or options are refused for each of those versions.
var neverRendered = []string{
	"alpha-faults", "hidden-values", "hop-limit-unknown", "kubelet-in-doubt", "no-node-identity", "not-convertible", "old-field-under-v1",
	"two-classes-one-name", "unreadable",
	"guards/bad-options", "guards/controller-mismatch", "guards/digest-overrides-tag", "guards/no-input",
	// These are valid, but their controller's version is none of them.
	"guards/constraint-settled", "guards/newer-release-chart",
}

func TestInvariantsOverCases(t *testing.T) {
	for _, name := range neverRendered {
		if !slices.Contains(caseFolders(t), "testdata/"+name) {
			t.Errorf("neverRendered lists %s, which is not a case", name)
		}
	}
	for _, dir := range caseFolders(t) {
		name := strings.TrimPrefix(dir, "testdata/")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			settings, _ := config.FromInput(parseFile(t, filepath.Join(dir, "config.yaml")))
			rendered := checkInvariants(t, subject{text: string(readFile(t, filepath.Join(dir, "input.yaml"))), options: settings})
			switch listed := slices.Contains(neverRendered, name); {
			case rendered == 0 && !listed:
				t.Error("the case renders for no release, so no invariant was checked; if its input is invalid, list it in neverRendered")
			case rendered > 0 && listed:
				t.Errorf("the case is listed in neverRendered, but renders for %d releases", rendered)
			}
		})
	}
}

func TestInvariantsOverCorpus(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Corpus(t), "*", "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no corpus files: %v", err)
	}
	rendered := 0
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			rendered += checkInvariants(t, subject{text: string(readFile(t, path)), options: layer("instanceProfile", "nodes")})
		})
	}
	if rendered < 2*len(paths) {
		t.Errorf("only %d renders of %d files succeeded, so the invariants were hardly tried", rendered, len(paths))
	}
}

func TestInvariantsOverGeneratedObjects(t *testing.T) {
	for seed := range 150 {
		text := rapid.Custom(generatedObjects).Example(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			if checkInvariants(t, subject{text: text}) == 0 {
				t.Error("no release takes these objects")
			}
			if t.Failed() {
				t.Log(text)
			}
		})
	}
}

type subject struct {
	text    string
	options config.Layer
}

// at renders for one release. Without CRDs and validation, the invariants hold on any machine.
func (s subject) at(t *testing.T, version string, more ...string) (string, bool) {
	t.Helper()
	// The invariants hold for a render that replaces nodes too, so that is accepted unless the subject has its own say.
	accepted := layer("allow", "reference-corrected")
	if version == versions[len(versions)-1] {
		accepted = accepted.With("sharedKubelet", "split")
	}
	result := run(t, render.Request{
		Objects:   manifest.Parse("input.yaml", []byte(s.text)).Objects,
		Overrides: slices.Concat(accepted, s.options, layer(more...), layer("version", version, "crds", "never", "validate", "false")),
		NotPruned: true,
	})
	return printed(t, result.Objects), !result.Findings.Failed()
}

// checkInvariants returns the number of releases that the subject renders for.
func checkInvariants(t *testing.T, s subject) (rendered int) {
	t.Helper()
	outputs := map[string]string{}
	for _, version := range versions {
		out, ok := s.at(t, version)
		if !ok {
			continue
		}
		outputs[version] = out
		keepsValues(t, s.text, out)
		keepsOtherResources(t, s, out)
		keepsComments(t, s.text, out)
		if again, _ := (subject{out, s.options}).at(t, version); again != out {
			t.Errorf("%s: a second render changes the output:\n%s", version, cmp.Diff(out, again))
		}
		docs := documents(s.text)
		slices.Reverse(docs)
		reversed, _ := subject{strings.Join(docs, "---\n"), s.options}.at(t, version)
		if diff := cmp.Diff(specs(out), specs(reversed)); diff != "" {
			t.Errorf("%s: input order changes the objects:\n%s", version, diff)
		}
	}
	stepsLikeAJump(t, s, outputs)
	return len(outputs)
}

// stepsLikeAJump starts at the first release that needs no rollback, which may lose things.
func stepsLikeAJump(t *testing.T, s subject, jumps map[string]string) {
	t.Helper()
	// Beta's freeze has no reasons, and cannot be told from a budget of the author's.
	if slices.ContainsFunc(s.options, func(o config.Setting) bool { return o.Name == "freezeDrift" }) {
		return
	}
	route, current := versions, s
	if v1Header.MatchString(s.text) {
		route = versions[2:]
	}
	var from []string
	for _, version := range route {
		if jump, ok := jumps[version]; ok {
			current.text, _ = current.at(t, version, from...)
			// Only from says that the kubelet annotation of a render for 1.0 is in effect.
			if version == "1.0.14" {
				from = []string{"from", version}
			}
			if diff := cmp.Diff(specs(jump), specs(current.text)); diff != "" {
				t.Errorf("%s: stepping differs from one jump:\n%s", version, diff)
			}
		}
	}
}

var (
	v1Header = regexp.MustCompile(`(?m)^apiVersion: karpenter\S+/v1\s*$`)
	// storedAsNothing matches a printed null, empty list, or map of nulls.
	storedAsNothing = regexp.MustCompile(`^(<nil>|\[\]|map\[(\S+:<nil> ?)*\])$`)
	separator       = regexp.MustCompile(`(?m)^---.*\n`)
	comment         = regexp.MustCompile(`(?m)(^|\s)(#.*\S)`)
)

func documents(stream string) []string {
	return separator.Split(strings.TrimSuffix(stream, "\n")+"\n", -1)
}

// objectsIn reads a stream with Kubernetes' own reader, and keys Karpenter's objects by kind and name.
func objectsIn(stream string) map[string]map[string]any {
	objects := map[string]map[string]any{}
	for _, doc := range documents(stream) {
		var u unstructured.Unstructured
		if yaml.Unmarshal([]byte(doc), &u.Object) == nil && strings.HasPrefix(u.GetAPIVersion(), "karpenter.") {
			objects[u.GetKind()+"/"+u.GetName()] = u.Object
		}
	}
	return objects
}

func specs(stream string) map[string]any {
	all := map[string]any{}
	for id, object := range objectsIn(stream) {
		all[id] = object["spec"]
	}
	return all
}

func field(object map[string]any, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object, strings.Split(path, ".")...)
	return value
}

// keepsValues compares the values that no rule changes, each at its old and its new path.
func keepsValues(t *testing.T, in, out string) {
	t.Helper()
	same := func(paths ...string) map[string]string {
		moves := map[string]string{}
		for _, path := range paths {
			moves[path] = path
		}
		return moves
	}
	class := same("metadata.labels", "spec.userData", "spec.instanceProfile", "spec.role", "spec.context", "spec.detailedMonitoring", "spec.metadataOptions.httpTokens")
	provisioner := same("metadata.labels", "spec.weight")
	maps.Copy(provisioner, map[string]string{
		"spec.labels": "spec.template.metadata.labels", "spec.annotations": "spec.template.metadata.annotations", "spec.limits.resources": "spec.limits",
	})
	kept := map[string]map[string]string{
		"Provisioner": provisioner, "AWSNodeTemplate": class, "EC2NodeClass": class,
		"NodePool": same("metadata.labels", "spec.weight", "spec.limits", "spec.template.metadata.labels", "spec.template.metadata.annotations",
			"spec.template.spec.taints", "spec.template.spec.startupTaints", "spec.template.spec.requirements"),
	}
	before, after := objectsIn(in), objectsIn(out)
	for id, old := range before {
		successor := strings.NewReplacer("Provisioner/", "NodePool/", "AWSNodeTemplate/", "EC2NodeClass/").Replace(id)
		if successor != id && before[successor] != nil {
			continue
		}
		for from, to := range kept[old["kind"].(string)] {
			want := field(old, from)
			if !storedAsNothing.MatchString(fmt.Sprint(want)) && !cmp.Equal(want, field(after[successor], to)) {
				t.Errorf("%s: %s was %#v, and %s is %#v", id, from, want, to, field(after[successor], to))
			}
		}
	}
}

func keepsOtherResources(t *testing.T, s subject, out string) {
	t.Helper()
	rewrites := slices.ContainsFunc(s.options, func(o config.Setting) bool { return o.Value == config.WorkloadsRewrite })
	for _, doc := range documents(s.text) {
		if strings.Contains(doc, "apiVersion: karpenter") || rewrites && strings.Contains(doc, "karpenter") {
			continue
		}
		_, rest, found := strings.Cut(out, doc)
		if !found {
			t.Fatalf("this document is changed, or out of order:\n%s", doc)
		}
		out = rest
	}
}

func keepsComments(t *testing.T, in, out string) {
	t.Helper()
	for _, match := range comment.FindAllStringSubmatch(in, -1) {
		if !strings.Contains(out, match[2]) {
			t.Errorf("the comment %q is lost", match[2])
		}
	}
}
