package inline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const moveByHand = "Write the value out, migrate, and then put an expression that suits the new place back."

// Carry lets the interpolations follow the values that have moved out of their heredocs, as a
// NodePool's kubelet does to its EC2NodeClass. It refuses each that would not mean the same in its new place.
// fills reports whether Terraform fills in a file's ${...}.
func (w *Writer) Carry(blocks []*source.Block, fills func(name string) bool) finding.List {
	homes, holders := map[*manifest.Object]*source.Block{}, map[string][]*source.Block{}
	for _, b := range blocks {
		if b.File != nil {
			for _, o := range b.File.Objects {
				homes[o] = b
			}
		}
		for placeholder := range b.Masks() {
			holders[placeholder] = append(holders[placeholder], b)
		}
	}
	var findings finding.List
	for original, objects := range w.made {
		for _, o := range objects {
			if o.Edited() && o.Root != nil {
				a := arrival{writer: w, holders: holders, fills: fills, object: o, file: original.File, home: homes[original]}
				findings.Add(a.admit()...)
			}
		}
	}
	return findings
}

// An arrival is a converted object, with the file and the block, if any, that it is written to.
type arrival struct {
	writer *Writer
	// holders has the heredocs that hold each placeholder, in order of place.
	holders map[string][]*source.Block
	fills   func(name string) bool
	object  *manifest.Object
	file    string
	home    *source.Block
}

func (a arrival) admit() finding.List {
	var findings finding.List
	for keys, n := range a.object.Root.Walk() {
		for _, text := range ownTexts(n) {
			for _, placeholder := range terraform.Placeholders(text) {
				findings.Add(a.carry(placeholder, keys, n.Position)...)
			}
			if a.changesMeaning(text, n.File) {
				message := fmt.Sprintf("The text %q has to move to this object in %s. Terraform reads ${ and %%{ as the start of an "+
					"expression, even in a comment, and only one of the two places is a Terraform template.", text, a.file)
				findings.Add(a.object.FindingAt(finding.InterpolationMoved, keys, message,
					"Take the ${ or %{ out, migrate, and then put it back as the new place needs it. "+
						"In a template, $${ and %%{ are plain text."))
			}
		}
	}
	return findings
}

// ownTexts returns a node's key, value and comments, without those of the nodes below it.
func ownTexts(n *manifest.Node) []string {
	alone := *n
	alone.Children = nil
	return append(alone.Comments(), n.Key, n.Value)
}

func (a arrival) carry(placeholder string, keys []string, at finding.Position) finding.List {
	from := a.origin(placeholder, at)
	if from == nil || from == a.home {
		return nil
	}
	why := a.obstacle(from, placeholder)
	if why == "" {
		if a.writer.carried[a.home] == nil {
			a.writer.carried[a.home] = map[string]string{}
		}
		a.writer.carried[a.home][placeholder] = from.Masks()[placeholder]
		return nil
	}
	f := a.object.FindingAt(finding.InterpolationMoved, keys,
		fmt.Sprintf("%s has to move to this object in %s, %s.", from.Masks()[placeholder], a.file, why), moveByHand)
	if !holds(from, f.Position) {
		f = f.At(from.Start)
	}
	return finding.List{f}
}

// changesMeaning reports whether text from a file would become an expression in the object's, or stop being one or an escape.
func (a arrival) changesMeaning(text, from string) bool {
	hasMark := func(text string) bool { return strings.Contains(text, "${") || strings.Contains(text, "%{") }
	if !hasMark(text) {
		return false
	}
	// A heredoc's own interpolations are masked. So this one came from outside, whichever node its comment is on now.
	if terraform.Is(a.file) && hasMark(strings.NewReplacer("$${", "", "%%{", "").Replace(text)) {
		return true
	}
	return from != "" && from != a.file && a.fills(from) != a.fills(a.file)
}

// origin returns the heredoc that a placeholder came from. Several may hold the same interpolation.
func (a arrival) origin(placeholder string, at finding.Position) *source.Block {
	holders := a.holders[placeholder]
	after, _ := slices.BinarySearchFunc(holders, at, func(b *source.Block, at finding.Position) int {
		return cmp.Or(cmp.Compare(b.Start.File, at.File), cmp.Compare(b.Start.Line, at.Line+1))
	})
	switch {
	case len(holders) == 0:
		return nil
	case after > 0 && holds(holders[after-1], at):
		return holders[after-1]
	case a.home.Masks()[placeholder] != "":
		return a.home
	}
	return holders[max(slices.IndexFunc(holders, func(b *source.Block) bool { return terraform.SameModule(b.Start.File, a.file) }), 0)]
}

// obstacle says why an interpolation cannot be written with the object, and is empty if it can.
func (a arrival) obstacle(from *source.Block, placeholder string) string {
	switch {
	case !terraform.Is(a.file):
		return "which Terraform does not fill in"
	case !terraform.SameModule(from.Start.File, a.file):
		return "which is in another module"
	}
	for _, name := range terraform.Variables(from.Masks()[placeholder]) {
		// Two resources over one collection pair up only if each instance has an object of its own.
		over, bound := from.Heredoc.Scope[name]
		other, shadowed := a.home.Heredoc.Scope[name]
		if (bound || shadowed) && (over == "" || over != other || !a.isNamedBy(name)) {
			return "where " + name + " does not mean the same"
		}
	}
	return ""
}

// isNamedBy reports whether the object was named after a variable before it was converted.
func (a arrival) isNamedBy(variable string) bool {
	return slices.ContainsFunc(terraform.Placeholders(a.object.Source().Name()), func(placeholder string) bool {
		return slices.Contains(terraform.Variables(a.home.Masks()[placeholder]), variable)
	})
}

func holds(b *source.Block, p finding.Position) bool {
	return p.File == b.Start.File && p.Line >= b.Start.Line && p.Line < b.Start.Line+strings.Count(b.Text, "\n")
}

// Stranded refuses a file's new text if a placeholder is left in it, by whatever way that came.
func Stranded(name string, before, after []byte) finding.List {
	var findings finding.List
	old := manifest.Decode(before)
	for _, placeholder := range terraform.Placeholders(manifest.Decode(after)) {
		if !strings.Contains(old, placeholder) {
			findings.Add(finding.InterpolationMoved.New(
				placeholder+" has to move from a Terraform heredoc to this file, where it cannot be written.",
				moveByHand).At(finding.Position{File: name}))
		}
	}
	return findings
}
