package embedded

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A terraformFile is one that is being rewritten.
type terraformFile struct {
	text string
	// resources holds each kubectl_manifest whose yaml_body is one heredoc, by the line on which that opens.
	resources map[int]*hclsyntax.Block
	// labels holds the names that resources have, or have been given.
	labels   map[string]bool
	findings finding.List
}

func rewriteHeredocs(name string, data []byte, blocks []*Block, made Made) ([]byte, finding.List, error) {
	f := newTerraformFile(name, manifest.Decode(data))
	var out strings.Builder
	copied := 0
	for i, h := range heredocs(name, f.text) {
		h.Block = blocks[i]
		own, changed := h.successors(made)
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

func newTerraformFile(name, text string) *terraformFile {
	f := &terraformFile{text: text, resources: map[int]*hclsyntax.Block{}, labels: map[string]bool{}}
	body, _ := parseHCL(name, text) // a file with errors still has the blocks that could be read
	for _, block := range body.Blocks {
		if block.Type != "resource" || len(block.Labels) != 2 || block.Labels[0] != "kubectl_manifest" {
			continue
		}
		f.labels[block.Labels[1]] = true
		if yaml, isText := argument(block, "yaml_body").(*hclsyntax.TemplateExpr); isText {
			f.resources[yaml.SrcRange.Start.Line] = block
		}
	}
	return f
}

// rewrite returns what replaces the file's text from the heredoc's start up to an offset. A
// kubectl_manifest applies only the first document of its body, so each further object gets a copy
// of the resource.
func (f *terraformFile) rewrite(h heredoc, objects []*manifest.Object) (text string, end int, err error) {
	documents, had := documents(objects), len(documents(h.File.Objects))
	resource := f.resources[h.Start.Line-1]
	switch {
	case len(documents) == 0:
		f.findings.Add(finding.HeredocEmptied.New("Nothing is left of this heredoc: its object has a successor elsewhere.",
			"Delete the resource and the references to it, and migrate again.").At(h.Start))
	case had == 1 && len(documents) > 1 && resource != nil:
		return f.copyResource(resource, h, objects, documents[1:])
	case had == 1 && len(documents) > 1:
		f.findings.Add(finding.HeredocSplit.New(fmt.Sprintf("This heredoc held one document, and now holds %d.", len(documents)),
			"Make sure that what reads it takes them all; yamldecode and kubectl_manifest take one.").At(h.Start))
	}
	text, err = h.print(objects)
	return text, h.end, err
}

func (f *terraformFile) copyResource(resource *hclsyntax.Block, h heredoc, objects, further []*manifest.Object) (text string, end int, err error) {
	start, end, label := resource.Range().Start.Byte, resource.Range().End.Byte, resource.LabelRanges[1]
	if text, err = h.print(slices.DeleteFunc(objects, func(o *manifest.Object) bool { return slices.Contains(further, o) })); err != nil {
		return "", 0, err
	}
	text += f.text[h.end:end]
	gap := "\n\n"
	if strings.Contains(f.text[start:end], "\r\n") {
		gap = "\r\n\r\n"
	}
	for _, o := range further {
		body, err := h.print([]*manifest.Object{o})
		if err != nil {
			return "", 0, err
		}
		name := f.freeLabel(resource.Labels[1] + "_" + strings.ToLower(o.Kind()))
		text += gap + f.text[start:label.Start.Byte] + `"` + name + `"` + f.text[label.End.Byte:h.start] + body + f.text[h.end:end]
		f.findings.Add(finding.HeredocSplit.New(fmt.Sprintf("A kubectl_manifest applies one object, so %s gets the new resource %s.", o.Resource(), name),
			"Add it to any depends_on that names "+resource.Labels[1]+".").At(h.Start).As(finding.Info))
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

func (h heredoc) print(objects []*manifest.Object) (string, error) {
	h.written = append(h.written, objects)
	yaml, err := h.File.Rewrite(objects)
	return h.Unmask(mapLines(string(yaml), func(line string) string { return h.indent + line })), err
}
