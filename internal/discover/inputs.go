package discover

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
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
	// Placeholder is set for a value that a script may substitute. It is that name, and concerns the objects that have it.
	Placeholder string
	// IsBlock is set for a block of Terraform, whose address is Field. It counts on one side too, unless either side IsRead.
	IsBlock, IsRead bool
	// Text is only for comparing.
	Text string
}

func newInput(at finding.Position, what, app, text string) Input {
	return Input{
		Position: at, App: app, Text: text, Message: what + " changes, and is not evaluated, so its effect on nodes is not known.",
		Fix: "Render both sides with your own tools, and compare the two files: karpenter-render plan NEW --base OLD.",
	}
}

// switchedBlocks returns the blocks with Karpenter's objects, of which a variable's default may switch some off.
func (s search) switchedBlocks() []Input {
	var inputs []Input
	for _, b := range s.terraform.Blocks {
		inputs = append(inputs, Input{
			Position: b.Position, Field: b.Address, IsBlock: true, IsRead: b.IsDecided, Text: b.Digest,
			Message: b.Address + " changes. The defaults of its variables switch it off, so it is not known which clusters have it.",
			Fix:     "Commit a .tfvars file for each cluster.",
		})
	}
	return inputs
}

// valueInputs returns the charts' other values files.
func (s search) valueInputs(apps []*cluster.App) []Input {
	var inputs []Input
	for _, app := range apps {
		if app.Kind == cluster.Chart && !s.workspace.HasValues() {
			inputs = append(inputs, s.otherValues(app, deliver.Text)...)
		}
	}
	for file, start := range s.starts {
		if path.Base(file) == "Chart.yaml" && !s.claimed[file] {
			isBuilt := func(input Input) bool { _, ok := s.starts[input.File]; return ok }
			inputs = append(inputs, slices.DeleteFunc(s.otherValues(&cluster.App{Name: start.spec.Path}, partsOnKarpenter), isBuilt)...)
		}
	}
	return inputs
}

// partsOnKarpenter gives those values of a chart of Applications that lie in or under a map which is named for Karpenter.
func partsOnKarpenter(values *manifest.Node) string {
	var text strings.Builder
	for _, n := range values.Walk() {
		isNamed := func(entry *manifest.Node) bool { return deliver.IsNamedForKarpenter(entry.Value) }
		if deliver.IsNamedForKarpenter(n.Key) || n != values && slices.ContainsFunc(n.Entries(), isNamed) {
			text.WriteString(deliver.Text(n))
		}
	}
	return text.String()
}

// otherValues returns the YAML files of a chart's folder that helm reads only when it is told to.
func (s search) otherValues(app *cluster.App, textOf func(*manifest.Node) string) []Input {
	var inputs []Input
	_ = fs.WalkDir(os.DirFS(app.Name), ".", func(name string, e fs.DirEntry, err error) error { // the build reports what cannot be read
		switch {
		case err != nil:
		case e.IsDir() && (isHidden(name) || slices.Contains([]string{"templates", "charts", "crds", "tests", "ci"}, name)):
			return fs.SkipDir
		case !s.claimed[path.Join(app.Name, name)] && !slices.Contains(notValues, name) && !isHidden(name) &&
			source.IsManifestName(name) && path.Ext(name) != ".json":
			at := finding.Position{File: path.Join(app.Name, name)}
			text, _ := s.treeOf(app.Name).Read(at.File)
			inputs = append(inputs, newInput(at, "This values file", app.File, bareValues(text, textOf)))
		}
		return nil
	})
	return inputs
}

var notValues = []string{"Chart.yaml", "values.yaml", "artifacthub-repo.yml", "artifacthub-pkg.yml", "ct.yaml"}

// bareValues gives a file's values without its comments and layout, and nothing for Karpenter's own objects, which are read.
func bareValues(text string, textOf func(*manifest.Node) string) string {
	if new(manifest.Budget).AdmitAll("", text) != nil {
		return text
	}
	var values strings.Builder
	for _, o := range manifest.ParseAll("", []byte(text)).Objects {
		if o.Problem != nil {
			return text
		}
		if o.Root != nil && !karpenter.IsAnyProvider(o) {
			values.WriteString(textOf(o.Root))
		}
	}
	return values.String()
}
