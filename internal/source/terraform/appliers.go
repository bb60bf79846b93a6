package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// Appliers says which Terraform resources apply a file, a heredoc or an object that is written in HCL.
type Appliers struct {
	modules *modules
	uses    map[origin][]Use
	// globs are the origins whose pattern has wildcards.
	globs []origin
}

// An origin is where manifests are written: at a line of a Terraform file, or in the files that match a pattern.
type origin struct {
	finding.Position
	pattern string
}

// FindAppliers reads Terraform files, which are given as text by path.
func FindAppliers(texts map[string]string) *Appliers {
	a := &Appliers{modules: readModules(texts), uses: map[origin][]Use{}}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		body := a.modules.bodies[name]
		for _, block := range body.Blocks {
			a.addBlock(block)
		}
		if _, inModule := a.modules.moduleAbove(name); path.Ext(name) == ".tfvars" && !inModule {
			a.addInputs(body, "A variable", body.SrcRange.Start.Line)
		} else if inputs := body.Attributes["inputs"]; inputs != nil && path.Ext(name) == ".hcl" {
			a.addInputs(inputs.Expr, "Terragrunt's inputs", inputs.SrcRange.Start.Line)
		}
	}
	return a
}

func (a *Appliers) addBlock(block *hclsyntax.Block) {
	address, line := strings.Join(block.Labels, "."), block.TypeRange.Start.Line
	if block.Type == "module" {
		if _, known := a.modules.called(block); !known {
			a.addInputs(block.Body, "module."+address, line)
		}
	}
	if block.Type != "resource" || len(block.Labels) != 2 {
		return
	}
	var body hclsyntax.Expression
	switch block.Labels[0] {
	case "kubectl_manifest":
		body = argument(block, "yaml_body")
	case "kubernetes_manifest":
		body = argument(block, "manifest")
	}
	t := newTrace(a.modules)
	t.content(body, route{})
	t.keys(argument(block, "for_each"))
	for o, u := range t.found {
		if argument(block, "for_each") == nil && u.Split {
			u.Key = ByPosition
		}
		u.Pooled = len(t.found) > 1 || strings.ContainsAny(o.pattern, globMarks)
		u.resource, u.Address, u.Unsure = block, address, o.pattern == anyFile
		u.HasInstances = len(a.modules.callers[dirOf(block)]) > 0 || argument(block, "for_each") != nil || argument(block, "count") != nil
		u.At = finding.Position{File: block.TypeRange.Filename, Line: line}
		a.add(o, u)
	}
}

// addInputs records the manifests that go to a module whose resources cannot be seen.
func (a *Appliers) addInputs(inputs hclsyntax.Node, address string, line int) {
	t := newTrace(a.modules)
	t.content(inputs, route{})
	for o, u := range t.found {
		if !strings.HasPrefix(o.pattern, anyFile) {
			u.Address, u.At, u.Unsure = address, finding.Position{File: inputs.Range().Filename, Line: line}, true
			a.add(o, u)
		}
	}
}

func (a *Appliers) add(o origin, u Use) {
	if a.uses[o] == nil && strings.ContainsAny(o.pattern, globMarks) {
		a.globs = append(a.globs, o)
	}
	a.uses[o] = append(a.uses[o], u)
}

// Of returns the uses of a file or, in a Terraform file, of the manifest at a line.
func (a *Appliers) Of(at finding.Position) []Use {
	if Is(at.File) {
		return a.uses[origin{Position: at}]
	}
	uses := slices.Clone(a.uses[origin{pattern: at.File}])
	for _, o := range a.globs {
		if matched, _ := doublestar.Match(o.pattern, at.File); matched { // Terraform reports a broken pattern
			uses = append(uses, a.uses[o]...)
		}
	}
	sure := map[string]bool{}
	for _, u := range uses {
		sure[u.Address] = sure[u.Address] || !u.Unsure
	}
	return slices.DeleteFunc(uses, func(u Use) bool { return u.Unsure && sure[u.Address] })
}

// Unread warns of each file that applies manifests and does not parse.
func (a *Appliers) Unread() finding.List {
	var findings finding.List
	for _, d := range a.modules.broken {
		text := a.modules.texts[d.Subject.Filename]
		if strings.Contains(text, "kubectl_manifest") || strings.Contains(text, "kubernetes_manifest") {
			message := "This is not valid HCL: " + d.Summary + ". " +
				"If it applies a file that migrate changes, Terraform may delete that file's objects."
			at := finding.Position{File: d.Subject.Filename, Line: d.Subject.Start.Line}
			findings.Add(finding.UnreadableOther.New(message, "Fix it, and migrate again; terraform validate says more.").At(at))
		}
	}
	return findings
}

// Fills reports whether Terraform fills in the ${...} of a file.
func (a *Appliers) Fills(name string) bool {
	fills := func(u Use) bool { return u.templated && !u.Unsure }
	return Is(name) || slices.ContainsFunc(a.Of(finding.Position{File: name}), fills)
}

// Applies reports whether Terraform applies a file.
func (a *Appliers) Applies(name string) bool {
	return len(a.Of(finding.Position{File: name})) > 0
}
