package inline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A heredoc is a block, with its offsets in the file as that is now.
type heredoc struct {
	*source.Block
	start, end int
}

// A terraformFile is one that is being rewritten.
type terraformFile struct {
	writer *Writer
	text   string
	// resources holds each kubectl_manifest whose yaml_body is one heredoc, by the line on which that opens.
	resources map[int]terraform.Resource
	// labels holds the names that resources have, or have been given.
	labels   map[string]bool
	findings finding.List
}

// rewriteHeredocs finds the heredocs again, since other edits may have moved them.
func (w *Writer) rewriteHeredocs(name string, data []byte, blocks []*source.Block) ([]byte, finding.List, error) {
	f := w.newTerraformFile(name, manifest.Decode(data))
	var out strings.Builder
	copied := 0
	for i, now := range source.Heredocs(name, data) {
		h := heredoc{Block: blocks[i], start: now.Heredoc.Start, end: now.Heredoc.End}
		own, changed := w.successors(h.Block)
		if !changed || h.start < copied {
			continue
		}
		text, end, err := f.rewrite(h, own)
		if err != nil {
			return nil, nil, err
		}
		out.WriteString(f.text[copied:h.start] + text)
		copied = end
	}
	data, err := manifest.Parse(name, data).Encode(out.String() + f.text[copied:])
	return data, f.findings, err
}

func (w *Writer) newTerraformFile(name, text string) *terraformFile {
	f := &terraformFile{writer: w, text: text, resources: map[int]terraform.Resource{}, labels: map[string]bool{}}
	for _, resource := range terraform.KubectlManifests(name, text) {
		f.labels[resource.Name] = true
		if resource.BodyLine > 0 {
			f.resources[resource.BodyLine] = resource
		}
	}
	return f
}

// rewrite returns what replaces the file's text from the heredoc's start up to an offset. A
// kubectl_manifest applies only the first document of its body, so each further object gets a copy
// of the resource.
func (f *terraformFile) rewrite(h heredoc, objects []*manifest.Object) (text string, end int, err error) {
	documents, had := documents(objects), len(documents(h.File.Objects))
	resource, isBody := f.resources[h.Start.Line-1]
	switch {
	case len(documents) == 0:
		f.findings.Add(finding.HeredocEmptied.New("Nothing is left of this heredoc: its object has a successor elsewhere.",
			"Delete the resource and the references to it, and migrate again.").At(h.Start))
	case had == 1 && len(documents) > 1 && isBody:
		return f.copyResource(resource, h, objects, documents[1:])
	case had == 1 && len(documents) > 1:
		f.findings.Add(finding.HeredocSplit.New(fmt.Sprintf("This heredoc held one document, and now holds %d.", len(documents)),
			"Make sure that what reads it takes them all; yamldecode and kubectl_manifest take one.").At(h.Start))
	}
	text, err = f.print(h, objects)
	return text, h.end, err
}

func (f *terraformFile) copyResource(resource terraform.Resource, h heredoc, objects, further []*manifest.Object) (string, int, error) {
	start, end := resource.Start, resource.End
	text, err := f.print(h, slices.DeleteFunc(objects, func(o *manifest.Object) bool { return slices.Contains(further, o) }))
	if err != nil {
		return "", 0, err
	}
	text += f.text[h.end:end]
	gap := "\n\n"
	if strings.Contains(f.text[start:end], "\r\n") {
		gap = "\r\n\r\n"
	}
	for _, o := range further {
		body, err := f.print(h, []*manifest.Object{o})
		if err != nil {
			return "", 0, err
		}
		name := f.freeLabel(resource.Name + "_" + strings.ToLower(o.Kind()))
		text += gap + f.text[start:resource.NameStart] + `"` + name + `"` + f.text[resource.NameEnd:h.start] + body + f.text[h.end:end]
		f.findings.Add(finding.HeredocSplit.New(
			fmt.Sprintf("A kubectl_manifest applies one object, so %s gets the new resource %s.", o.Resource(), name),
			"Add it to any depends_on that names "+resource.Name+".").At(h.Start).As(finding.Info))
	}
	return text, end, nil
}

func (f *terraformFile) freeLabel(stem string) string {
	label := stem
	for n := 2; f.labels[label]; n++ {
		label = fmt.Sprintf("%s_%d", stem, n)
	}
	f.labels[label] = true
	return label
}

func (f *terraformFile) print(h heredoc, objects []*manifest.Object) (string, error) {
	f.writer.written[h.Block] = append(f.writer.written[h.Block], objects)
	yaml, err := h.File.Rewrite(objects)
	masks := maps.Clone(h.Masks())
	maps.Copy(masks, f.writer.carried[h.Block])
	return terraform.Unmask(h.Heredoc.Indented(string(yaml)), masks), err
}
