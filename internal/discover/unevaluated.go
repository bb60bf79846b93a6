package discover

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// An Input is text that may decide what a cluster's objects hold, and that no finder evaluates.
// A plan has to say so where one changes.
type Input struct {
	finding.Position
	// What is the subject of a sentence.
	What string
	// App is the file of the app that it belongs to, if that is known.
	App string
	// Text is only for comparing.
	Text string
}

const supplyObjects = "Pipe the manifests that it gives into karpenter-render check -."

// findUnevaluated reports the files that define Karpenter's objects in a way that no finder reads, and lists the inputs.
func (s search) findUnevaluated(files []source.File, apps []*cluster.App) (finding.List, []Input) {
	var findings finding.List
	var inputs []Input
	read := map[string]bool{}
	for _, b := range s.manifests.Blocks {
		read[b.Start.File] = true
	}
	for _, app := range apps {
		if app.Kind == cluster.Chart && !s.workspace.HasValues() {
			inputs = append(inputs, s.otherValues(app)...)
		}
	}
	for _, f := range files {
		chart, _ := chartOf(f.Path)
		switch {
		case chart != "" || source.IsTemplateName(f.Path) || slices.Contains(s.named, f.Path) && !terraform.Is(f.Path):
		case terraform.Is(f.Path):
			findings.Add(definedIn(f, hclHeader, "as HCL")...)
			if read[f.Path] {
				what := "A variable, local, count or for_each that this file's manifests depend on"
				inputs = append(inputs, Input{finding.Position{File: f.Path}, what, f.Path, terraform.Inputs(f.Path, f.Text(), s.moduleOf(f.Path))})
			}
		case source.IsManifestName(f.Path):
			more, patches := inDeliveryObjects(f)
			findings, inputs = append(findings, more...), append(inputs, patches...)
		case slices.Contains(programs, path.Ext(f.Path)):
			findings.Add(definedIn(f, programHeader, "by a program")...)
		}
	}
	return findings, inputs
}

var (
	programs      = []string{".ts", ".js", ".mjs", ".py", ".go", ".java", ".cs", ".jsonnet", ".libsonnet", ".cue", ".nix", ".pkl", ".sh"}
	programHeader = regexp.MustCompile(`(?i)api_?version\W{1,16}(?:pulumi\.String\W{1,3})?karpenter\.(sh|k8s\.aws)/`)
	hclHeader     = regexp.MustCompile(`(?m)^[^#\n]*\bapiVersion"?\s*=\s*"karpenter\.(sh|k8s\.aws)/`)
)

func definedIn(f source.File, header *regexp.Regexp, how string) finding.List {
	match := header.FindStringIndex(f.Text())
	if match == nil {
		return nil
	}
	at := finding.Position{File: f.Path, Line: 1 + strings.Count(f.Text()[:match[1]], "\n")}
	return finding.List{finding.NotRead.New("Karpenter objects are defined here "+how+", so they are not checked.", supplyObjects).At(at)}
}

// inDeliveryObjects finds Karpenter's objects in the chart values of Flux and Argo CD objects, and patches for them.
func inDeliveryObjects(f source.File) (findings finding.List, patches []Input) {
	if text := f.Text(); !strings.Contains(text, "fluxcd.io") && !strings.Contains(text, "argoproj.io") || !namesKind.MatchString(text) {
		return nil, nil
	}
	for _, o := range manifest.ParseAll(f.Path, f.Data).Objects {
		if !strings.HasSuffix(o.Group(), "fluxcd.io") && o.Group() != "argoproj.io" {
			continue
		}
		for keys, n := range o.Root.Walk() {
			isValues := slices.Contains(keys, "values") || slices.Contains(keys, "valuesObject")
			switch text := n.Key + ": " + n.Value; {
			case isValues && apiVersion.MatchString(text) && !slices.Contains(keys, "nodeClassRef"):
				findings.Add(finding.NotRead.New("A Karpenter object is defined in these chart values, so it is not checked.", supplyObjects).At(n.Position))
			case n.Key == "patches" && namesKind.MatchString(flatten(n)):
				patches = append(patches, Input{Position: n.Position, What: "A patch in this " + o.Kind(), Text: flatten(n)})
			}
		}
	}
	return findings, patches
}

func flatten(root *manifest.Node) string {
	var text strings.Builder
	for _, n := range root.Walk() {
		text.WriteString(n.Key + ": " + n.Value + "\n")
	}
	return text.String()
}

// otherValues returns the YAML files of a chart's folder that helm reads only when it is told to.
func (s search) otherValues(app *cluster.App) []Input {
	var inputs []Input
	_ = fs.WalkDir(os.DirFS(app.Name), ".", func(name string, e fs.DirEntry, err error) error { // the build reports what cannot be read
		switch {
		case err != nil:
		case e.IsDir() && (isHidden(name) || slices.Contains([]string{"templates", "charts", "crds", "tests"}, name)):
			return fs.SkipDir
		case name != "Chart.yaml" && name != "values.yaml" && !isHidden(name) && source.IsManifestName(name) && path.Ext(name) != ".json":
			if text, ok := s.workspace.Read(path.Join(app.Name, name)); ok && !definesObjects(text) {
				inputs = append(inputs, Input{finding.Position{File: path.Join(app.Name, name)}, "This values file", app.File, text})
			}
		}
		return nil
	})
	return inputs
}

func definesObjects(text string) bool {
	return slices.ContainsFunc(manifest.ParseText(text, finding.Position{}).Objects, karpenter.IsAnyProvider)
}

// moduleOf returns the Terraform files beside one, by name.
func (s search) moduleOf(file string) map[string]string {
	texts := map[string]string{}
	entries, _ := os.ReadDir(path.Dir(file)) // the walk has reported a folder that cannot be listed
	for _, e := range entries {
		if name := path.Join(path.Dir(file), e.Name()); terraform.Is(name) {
			texts[name], _ = s.workspace.Read(name)
		}
	}
	return texts
}
