package eval

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Module is the files of one folder, with the overrides applied.
type Module struct {
	Dir   string
	Files []string
	// Problems has one for each file that does not parse.
	Problems []Problem
	// IsConfigured says that it has a backend or a provider block, as a root module does.
	IsConfigured bool

	// blocks holds the variables, outputs, resources, data sources and calls by address, as in var.role and data.http.pool.
	blocks map[string]*hclsyntax.Block
	// configures holds the names of its provider blocks.
	configures map[string]bool
	// order has the addresses as they are written.
	order  []string
	locals hclsyntax.Attributes
	// refactorings are the moved and removed blocks.
	refactorings []*hclsyntax.Block
}

// IsModuleFile reports whether a file is part of the module in its folder.
func IsModuleFile(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return (extension == ".tf" || extension == ".tofu") && !strings.HasPrefix(path.Base(name), ".")
}

func isOverride(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".json")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// Module returns the module in a folder. It has no files if there is none.
func (l *Loader) Module(dir string) *Module {
	if l.modules[dir] == nil {
		l.modules[dir] = l.moduleOf(dir, l.In(dir))
	}
	return l.modules[dir]
}

func (l *Loader) moduleOf(dir string, names []string) *Module {
	m := &Module{Dir: dir, blocks: map[string]*hclsyntax.Block{}, locals: hclsyntax.Attributes{}, configures: map[string]bool{}}
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(l.files.Named, name) })
	names = slices.Concat(named, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(named, name) }))
	for _, overrides := range []bool{false, true} {
		for _, name := range names {
			stem, isJSON := strings.CutSuffix(name, ".json")
			tofu := strings.TrimSuffix(stem, ".tf") + ".tofu"
			if isJSON {
				tofu += ".json"
			}
			if IsModuleFile(name) && isOverride(name) == overrides && !l.has(tofu) {
				body, problem := l.body(name)
				m.Files = append(m.Files, name)
				problems := m.Problems
				if m.add(parsed{body, problem}, overrides); len(named) > 0 && !slices.Contains(named, name) && problem == nil {
					m.Problems = problems
				}
			}
		}
	}
	return m
}

func (m *Module) add(file parsed, overrides bool) {
	if file.problem != nil {
		m.Problems = append(m.Problems, *file.problem)
	}
	for _, block := range file.body.Blocks {
		address := strings.Join(block.Labels, ".")
		switch kind := block.Type; {
		case block.Body == nil:
			continue
		case kind == "locals":
			maps.Copy(m.locals, block.Body.Attributes)
			continue
		case kind == "moved", kind == "removed":
			m.refactorings = append(m.refactorings, block)
			continue
		case kind == "resource" && len(block.Labels) == 2:
		case kind == "variable" && len(block.Labels) == 1:
			address = "var." + address
		case (kind == "data" || kind == "ephemeral") && len(block.Labels) == 2, (kind == "module" || kind == "output") && len(block.Labels) == 1:
			address = kind + "." + address
		default:
			m.configures[address] = m.configures[address] || kind == "provider"
			m.IsConfigured = m.IsConfigured || kind == "provider" || nested(block.Body, "backend") != nil || nested(block.Body, "cloud") != nil
			continue
		}
		if old := m.blocks[address]; old == nil {
			m.order = append(m.order, address)
		} else if overrides {
			block = overridden(old, block)
		} else {
			m.Problems = append(m.Problems, Problem{positionOf(block.TypeRange), address + " is declared twice, which Terraform refuses."})
			continue
		}
		m.blocks[address] = block
	}
}

// overridden replaces each argument, and all the nested blocks of a type.
func overridden(base, override *hclsyntax.Block) *hclsyntax.Block {
	merged, body := *base, &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	maps.Copy(body.Attributes, base.Body.Attributes)
	maps.Copy(body.Attributes, override.Body.Attributes)
	for _, block := range base.Body.Blocks {
		if !slices.ContainsFunc(override.Body.Blocks, func(b *hclsyntax.Block) bool { return blockType(b) == blockType(block) }) {
			body.Blocks = append(body.Blocks, block)
		}
	}
	body.Blocks, merged.Body = append(body.Blocks, override.Body.Blocks...), body
	return &merged
}

// blockType is the type of the blocks that a block gives.
func blockType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// nested returns the body of the first block of a type, or nil.
func nested(body *hclsyntax.Body, kind string) *hclsyntax.Body {
	for _, block := range body.Blocks {
		if block.Type == kind {
			return block.Body
		}
	}
	return nil
}

// argument returns an argument's expression, or nil. The body may be nil.
func argument(body *hclsyntax.Body, name string) hclsyntax.Expression {
	if body == nil || body.Attributes[name] == nil {
		return nil
	}
	return body.Attributes[name].Expr
}

// constant returns a quoted string or a boolean that is written out, and "" for anything else.
func constant(x hclsyntax.Expression) string {
	if template, ok := x.(*hclsyntax.TemplateExpr); ok && len(template.Parts) == 1 {
		x = template.Parts[0]
	}
	if literal, ok := x.(*hclsyntax.LiteralValueExpr); ok && literal.Val.IsKnown() && literal.Val.Type() != cty.Number {
		return scalar(literal.Val, positionOf(hcl.Range{})).Text()
	}
	return ""
}

// localSource returns the folder that a module call names, if it is in the repository.
func localSource(dir, source string) (string, bool) {
	called, err := locate(dir, source)
	return called, err == nil && (strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || source == "..")
}

// Calls returns the folders of the local modules that the module calls.
func (m *Module) Calls() []string {
	var dirs []string
	for _, address := range m.order {
		block := m.blocks[address]
		if dir, ok := localSource(m.Dir, constant(argument(block.Body, "source"))); ok && block.Type == "module" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Declares reports whether the module has a variable.
func (m *Module) Declares(variable string) bool { return m.blocks["var."+variable] != nil }
