package eval

import (
	"path"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// dependency is unknown, since its outputs come from state. mock_outputs are made up, so they are not used.
func (c *config) dependency(label string) *Value {
	gap := func(suffix, output string) Gap {
		return Gap{Name: "dependency." + label + suffix, behind: func() *Value { return c.behind(label, output) }}
	}
	return c.e.lazy(gap("", ""), "", func(attribute string) *Value {
		return c.e.lazy(gap("."+attribute, ""), "", func(output string) *Value { return c.e.unknown(gap("."+attribute+"."+output, output)) })
	})
}

// behind gives what may decide an output of a dependency: the unit that it names, what that unit's module makes
// the output from, and those of its inputs that name things or have the output's name.
func (c *config) behind(label, output string) *Value {
	files := c.merged()
	if c.child != nil {
		files = c.child.merged()
	}
	entries := map[string]*Value{}
	for _, file := range files {
		for _, block := range file.body.Blocks {
			if block.Type != "dependency" || strings.Join(block.Labels, "") != label {
				continue
			}
			dir, _ := locate(c.dir, file.scope().member(block.Body, "config_path").Text()) // then there is no such unit
			name := path.Join(dir, "terragrunt.hcl")
			entries[""] = String(relative(c.dir, dir)+c.e.loader.outputBasis(name, output), positionOf(block.TypeRange))
			other := c.e.config(&config{name: name, dir: dir, original: dir, unit: &Unit{}})
			saved := c.e.dir
			c.e.dir = dir
			for key, input := range other.inputs().entries() {
				if key == output || strings.Contains(key, "name") || strings.Contains(key, "prefix") || strings.HasPrefix(key, "env") {
					entries[key] = input
				}
			}
			c.e.dir = saved
		}
	}
	return Map(entries, finding.Position{})
}

// outputBasis digests what decides an output of a unit. It is empty if the unit's module is remote, or the unit depends on itself.
func (l *Loader) outputBasis(unit, output string) string {
	key := [2]string{unit, output}
	if basis, isStarted := l.outputs[key]; isStarted || output == "" || !l.has(unit) {
		return basis
	}
	l.outputs[key] = ""
	e := l.NewEvaluator()
	if u := e.Unit(unit); u.Module != nil {
		root, _ := e.Root(u.Root) // a fault leaves the output unknown, which has a digest too
		l.outputs[key] = e.Basis(root.Output(output))
	}
	return l.outputs[key]
}
