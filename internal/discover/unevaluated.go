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
	// Message and Fix are those of the finding.
	Message, Fix string
	// App is the file of the app that it belongs to, if that is known.
	App string
	// Field is set for one value of a file, which counts only if both sides have it.
	Field string
	// Text is only for comparing.
	Text string
}

func newInput(at finding.Position, what, app, text string) Input {
	return Input{
		Position: at, App: app, Text: text, Message: what + " changes, and is not evaluated, so its effect on nodes is not known.",
		Fix: "Render both sides with your own tools, and compare the two files: karpenter-render plan NEW --base OLD.",
	}
}

const supplyObjects = "Pipe the manifests that it gives into karpenter-render check -."

// findUnevaluated reports the files that define Karpenter's objects in a way that no finder reads.
// It also returns the patches in Flux and Argo CD objects, which the same parse finds.
func (s search) findUnevaluated(files []source.File) (findings finding.List, patches []Input) {
	for _, f := range files {
		switch {
		case s.isReadElsewhere(f):
		case terraform.Is(f.Path):
			findings.Add(definedIn(f, hclHeader, "as HCL")...)
		case source.IsManifestName(f.Path):
			defined, patched := inDeliveryObjects(f)
			findings, patches = append(findings, defined...), append(patches, patched...)
		case slices.Contains(programs, path.Ext(f.Path)) && !testFile.MatchString(f.Path) && programKind.MatchString(f.Text()):
			findings.Add(definedIn(f, programHeader, "by a program")...)
		}
	}
	return findings, patches
}

// isReadElsewhere finds the templates, which have their own findings, and the named files that are read as manifests.
func (s search) isReadElsewhere(f source.File) bool {
	chart, _ := chartOf(f.Path)
	return chart != "" || source.IsTemplateName(f.Path) || slices.Contains(s.named, f.Path) && !terraform.Is(f.Path)
}

// valueInputs returns the charts' other values files, and what the manifests in Terraform files depend on.
func (s search) valueInputs(files []source.File, apps []*cluster.App) []Input {
	var inputs []Input
	for _, app := range apps {
		if app.Kind == cluster.Chart && !s.workspace.HasValues() {
			inputs = append(inputs, s.otherValues(app)...)
		}
	}
	hasBlock := map[string]bool{}
	for _, b := range s.manifests.Blocks {
		hasBlock[b.Start.File] = true
	}
	for _, f := range files {
		if hasBlock[f.Path] && terraform.Is(f.Path) && !s.isReadElsewhere(f) {
			const what = "A variable, local, count or for_each that this file's manifests depend on"
			text := terraform.Inputs(f.Path, f.Text(), s.moduleOf(f.Path))
			inputs = append(inputs, newInput(finding.Position{File: f.Path}, what, f.Path, text))
		}
	}
	return inputs
}

var (
	programs      = []string{".ts", ".js", ".mjs", ".py", ".go", ".java", ".cs", ".jsonnet", ".libsonnet", ".cue", ".nix", ".pkl", ".sh"}
	programHeader = regexp.MustCompile(`(?i)api_?version\W{1,16}(?:pulumi\.String\W{1,3})?karpenter\.(sh|k8s\.aws)/`)
	programKind   = regexp.MustCompile(`(?i)\bkind\W{1,16}(?:pulumi\.String\W{1,3})?(Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)\b`)
	testFile      = regexp.MustCompile(`(^|/)test_[^/]*$|[._](test|spec)\.\w+$`)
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
				const message = "A Karpenter object is defined in these chart values, so it is not checked."
				findings.Add(finding.NotRead.New(message, supplyObjects).At(n.Position))
			case n.Key == "patches" && namesKind.MatchString(flatten(n)):
				patches = append(patches, newInput(n.Position, "A patch in this "+o.Kind(), "", flatten(n)))
			}
		}
	}
	return findings, patches
}

func flatten(root *manifest.Node) string {
	var text strings.Builder
	for keys, n := range root.Walk() {
		text.WriteString(strings.Join(keys, " ") + ": " + n.Value + "\n")
	}
	return text.String()
}

// otherValues returns the YAML files of a chart's folder that helm reads only when it is told to.
func (s search) otherValues(app *cluster.App) []Input {
	var inputs []Input
	_ = fs.WalkDir(os.DirFS(app.Name), ".", func(name string, e fs.DirEntry, err error) error { // the build reports what cannot be read
		switch {
		case err != nil:
		case e.IsDir() && (isHidden(name) || slices.Contains([]string{"templates", "charts", "crds", "tests", "ci"}, name)):
			return fs.SkipDir
		case !slices.Contains(notValues, name) && !isHidden(name) && source.IsManifestName(name) && path.Ext(name) != ".json":
			at := finding.Position{File: path.Join(app.Name, name)}
			text, _ := s.workspace.Read(at.File)
			inputs = append(inputs, newInput(at, "This values file", app.File, bareValues(text)))
		}
		return nil
	})
	return inputs
}

var notValues = []string{"Chart.yaml", "values.yaml", "artifacthub-repo.yml", "artifacthub-pkg.yml", "ct.yaml"}

// bareValues gives a file's values without its comments and layout, and nothing for Karpenter's own objects, which are read.
func bareValues(text string) string {
	if new(manifest.Budget).AdmitAll("", text) != nil {
		return text
	}
	var values strings.Builder
	for _, o := range manifest.ParseAll("", []byte(text)).Objects {
		if o.Problem != nil {
			return text
		}
		if o.Root != nil && !karpenter.IsAnyProvider(o) {
			values.WriteString(flatten(o.Root))
		}
	}
	return values.String()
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
