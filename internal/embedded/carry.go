package embedded

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const moveByHand = "Write the value out, migrate, and then put an expression that suits the new place back."

// Carry lets the interpolations follow the values that have moved out of their heredocs, as a
// pool's kubelet does to its class. It refuses each that would not mean the same in its new place.
// Made holds what has become of each object.
func Carry(blocks []*Block, made map[*manifest.Object][]*manifest.Object) finding.List {
	var findings finding.List
	for source, objects := range made {
		home := first(blocks, func(b *Block) bool { return b.File != nil && slices.Contains(b.File.Objects, source) })
		for _, o := range objects {
			if o.Edited() && o.Root != nil {
				findings.Add(arrival{blocks: blocks, object: o, file: source.File, home: home}.admit()...)
			}
		}
	}
	return findings
}

// An arrival is a converted object, with the file and the block, if any, that it is written to.
type arrival struct {
	blocks []*Block
	object *manifest.Object
	file   string
	home   *Block
}

func (a arrival) admit() finding.List {
	var findings finding.List
	for keys, n := range a.object.Root.Walk() {
		text := strings.Join(append(n.Comments(), n.Key, n.Value), "\n")
		for _, placeholder := range masked.FindAllString(text, -1) {
			from := a.origin(placeholder, n.Position)
			if from == nil || from == a.home {
				continue
			}
			if why := a.obstacle(from, placeholder); why != "" {
				f := a.object.FindingAt(finding.InterpolationMoved, keys,
					fmt.Sprintf("%s has to move to this object in %s, %s.", from.masks[placeholder], a.file, why), moveByHand)
				if !from.holds(f.Position) {
					f = f.At(from.Start)
				}
				findings.Add(f)
				continue
			}
			a.home.carried[placeholder] = from.masks[placeholder]
		}
		if n.File != "" && IsTerraform(n.File) != IsTerraform(a.file) && strings.Contains(n.Value, "${") {
			findings.Add(a.object.FindingAt(finding.InterpolationMoved, keys,
				fmt.Sprintf("This value has to move to this object in %s, and ${ means one thing to Terraform and another outside it.", a.file), moveByHand))
		}
	}
	return findings
}

// origin returns the heredoc that a placeholder came from. Several may hold the same interpolation.
func (a arrival) origin(placeholder string, at finding.Position) *Block {
	holders := slices.DeleteFunc(slices.Clone(a.blocks), func(b *Block) bool { return b.masks[placeholder] == "" })
	return cmp.Or(
		first(holders, func(b *Block) bool { return b.holds(at) }),
		first(holders, func(b *Block) bool { return b == a.home }),
		first(holders, func(b *Block) bool { return sameModule(b.Start.File, a.file) }),
		first(holders, func(*Block) bool { return true }),
	)
}

// obstacle says why an interpolation cannot be written with the object, and is empty if it can.
func (a arrival) obstacle(from *Block, placeholder string) string {
	switch {
	case !IsTerraform(a.file):
		return "which Terraform does not fill in"
	case !sameModule(from.Start.File, a.file):
		return "which is in another module"
	}
	for _, name := range variables(from.masks[placeholder]) {
		// Two resources over one collection pair up only if each instance has an object of its own.
		over, bound := from.scope[name]
		other, shadowed := a.home.scope[name]
		if (bound || shadowed) && (over == "" || over != other || !a.isNamedBy(name)) {
			return "where " + name + " does not mean the same"
		}
	}
	return ""
}

// isNamedBy reports whether the object was named after a variable before it was converted.
func (a arrival) isNamedBy(variable string) bool {
	return slices.ContainsFunc(masked.FindAllString(a.object.Source().Name(), -1), func(placeholder string) bool {
		return slices.Contains(variables(a.home.masks[placeholder]), variable)
	})
}

func sameModule(a, b string) bool {
	inModule := func(name string) bool { return path.Ext(name) == ".tf" || path.Ext(name) == ".tofu" }
	return a == b || inModule(a) && inModule(b) && path.Dir(a) == path.Dir(b)
}

func (b *Block) holds(p finding.Position) bool {
	return p.File == b.Start.File && p.Line >= b.Start.Line && p.Line < b.Start.Line+strings.Count(b.Text, "\n")
}

func first(blocks []*Block, match func(*Block) bool) *Block {
	if i := slices.IndexFunc(blocks, match); i >= 0 {
		return blocks[i]
	}
	return nil
}

// Stranded refuses a file's new text if a placeholder is left in it, by whatever way that came.
func Stranded(name string, before, after []byte) finding.List {
	var findings finding.List
	for _, placeholder := range masked.FindAllString(manifest.Decode(after), -1) {
		if !strings.Contains(manifest.Decode(before), placeholder) {
			findings.Add(finding.InterpolationMoved.New(placeholder+" has to move from a Terraform heredoc to this file, where it cannot be written.",
				moveByHand).At(finding.Position{File: name}))
		}
	}
	return findings
}
