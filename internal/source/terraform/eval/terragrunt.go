package eval

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Unit is a folder that Terragrunt runs Terraform in.
type Unit struct {
	// Root has no Module if the source is remote or unknown.
	Root
	// Source is terraform.source, and is nil if the unit's own files are the module.
	Source *Value
	Inputs *Value
	// Dependencies are the folders of the units that it depends on, and Includes the files that it includes.
	Dependencies, Includes []string
	IsSkipped              bool
	Problems               []Problem
}

// A config is one Terragrunt file, as it is evaluated for a unit.
type config struct {
	e    *Evaluator
	name string
	body *hclsyntax.Body
	// dir is get_terragrunt_dir, and original the unit that Terragrunt was run in.
	dir, original string
	// child is the file that includes this one, if any.
	child    *config
	includes []included
	// values holds the locals. Only its memo is used.
	values *Instance
	depth  int
	unit   *Unit
}

type included struct {
	*config
	label, strategy string
}

// Unit reads a terragrunt.hcl with its includes.
func (e *Evaluator) Unit(name string) *Unit {
	u, dir := &Unit{}, path.Dir(name)
	e.dir = dir
	c := e.config(&config{name: name, dir: dir, original: dir, unit: u})
	files := c.merged()
	for _, included := range c.includes {
		u.Includes = append(u.Includes, included.name)
	}
	for _, file := range files {
		if x := argument(nested(file.body, "terraform"), "source"); x != nil {
			u.Source = file.scope().eval(x)
		}
		if x := argument(file.body, "skip"); x != nil {
			u.IsSkipped = file.scope().eval(x).IsTrue()
		}
		u.Dependencies = append(u.Dependencies, file.dependencies()...)
	}
	u.Inputs = c.inputs()
	if u.Environment = u.Inputs.entries(); u.Inputs.gap != nil {
		u.Unset = u.Inputs
	}
	u.load(c, files)
	return u
}

// load puts together the module that Terragrunt runs: the source, the unit's own files and the generated ones.
func (u *Unit) load(c *config, files []*config) {
	l, dir := c.e.loader, c.dir
	names := l.In(dir)
	if !u.Source.IsNull() {
		source := strings.TrimPrefix(u.Source.Text(), "file://")
		found, err := locate(dir, source)
		if u.Source.isOpen || err != nil || strings.Contains(source, ":") || len(l.Module(found).Files) == 0 {
			return
		}
		isReplaced := func(name string) bool { return found != dir && l.has(path.Join(dir, path.Base(name))) }
		if u.Overlay = dir; found != dir {
			names = append(slices.DeleteFunc(slices.Clone(l.In(found)), isReplaced), names...)
		}
		dir = found
	}
	u.Module = l.moduleOf(dir, names)
	u.Generated, u.Flags = map[string]*Value{}, Variables{}
	for _, file := range files {
		u.addArguments(file)
		for _, block := range file.body.Blocks {
			if s := file.scope(); block.Type == "generate" && !s.member(block.Body, "disable").IsTrue() {
				u.Generated[s.member(block.Body, "path").Text()] = s.member(block.Body, "contents")
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Generated)) {
		if contents := u.Generated[name]; IsModuleFile(name) && contents != nil {
			u.add(l.generated(contents), isOverride(name))
		}
	}
}

func (e *Evaluator) config(c *config) *config {
	var problem *Problem
	c.e, c.values = e, e.instantiate(&Instance{Module: &Module{Files: []string{c.name}}})
	if c.body, problem = e.loader.body(c.name); problem != nil {
		c.unit.Problems = append(c.unit.Problems, *problem)
	}
	for _, block := range c.body.Blocks {
		if block.Type != "include" || c.child != nil {
			continue
		}
		at := positionOf(block.TypeRange)
		given := c.scope().member(block.Body, "path")
		name, err := locate(c.dir, given.Text())
		if err != nil || !e.loader.has(name) {
			c.unit.Problems = append(c.unit.Problems, Problem{at, "The included file is not found in the repository."})
			continue
		}
		parent := e.config(&config{name: name, dir: c.dir, original: c.original, child: c, depth: c.depth, unit: c.unit})
		c.includes = append(c.includes, included{parent, strings.Join(block.Labels, ""), constant(argument(block.Body, "merge_strategy"))})
	}
	return c
}

// merged returns the files that make up the configuration, weakest first.
func (c *config) merged() []*config {
	var files []*config
	for _, parent := range c.includes {
		if parent.strategy != "no_merge" {
			files = append(files, parent.config)
		}
	}
	return append(files, c)
}

func (c *config) scope() scope {
	return scope{Evaluator: c.e, resolve: c.resolve, builtin: c.builtin}
}

func (c *config) resolve(name string) *Value {
	identity := c.name + " " + c.dir
	switch name {
	case "local":
		return c.e.lazy(Gap{Name: name}, identity, c.local)
	case "include":
		entries := map[string]*Value{}
		for _, parent := range c.includes {
			if entries[parent.label] = parent.exposed(); parent.label == "" {
				return entries[""]
			}
		}
		return Map(entries, finding.Position{})
	case "dependency":
		return c.e.lazy(Gap{Name: name}, identity, c.dependency)
	case "feature", "values":
		return c.e.unknown(Gap{Name: name})
	}
	return nil
}

func (c *config) locals() hclsyntax.Attributes {
	if body := nested(c.body, "locals"); body != nil {
		return body.Attributes
	}
	return nil
}

func (c *config) local(name string) *Value {
	attribute := c.locals()[name]
	if attribute == nil {
		return c.e.unread(finding.Position{}, "local."+name+" is not declared in "+c.name)
	}
	return c.values.once("local."+name, positionOf(attribute.SrcRange), func() *Value { return c.scope().eval(attribute.Expr) })
}

// exposed is what read_terragrunt_config and an include give.
func (c *config) exposed() *Value {
	at := finding.Position{File: c.e.loader.files.Path(c.name)}
	return c.e.lazy(Gap{Name: c.name, At: at}, c.dir, func(name string) *Value {
		switch name {
		case "locals":
			entries := map[string]*Value{}
			for _, name := range slices.Sorted(maps.Keys(c.locals())) {
				entries[name] = c.local(name)
			}
			return Map(entries, at)
		case "inputs":
			return c.inputs()
		case "dependency":
			return c.resolve(name)
		}
		if body := nested(c.body, name); body != nil {
			return c.scope().body(body, at)
		}
		return c.e.unknown(Gap{Name: name, At: at}, c.name)
	})
}

func (c *config) inputs() *Value {
	return c.values.once("inputs", finding.Position{}, func() *Value {
		inputs := cmp.Or(c.scope().member(c.body, "inputs"), Map(nil, finding.Position{}))
		for _, parent := range slices.Backward(c.includes) {
			if parent.strategy != "no_merge" {
				inputs = c.e.mergeInputs(parent.inputs(), inputs, parent.strategy == "deep")
			}
		}
		return inputs
	})
}

func (e *Evaluator) mergeInputs(parent, child *Value, isDeep bool) *Value {
	switch {
	case parent.IsList() && child.IsList():
		return List(slices.Concat(parent.items, child.items), child.At)
	case child.gap != nil && (parent.IsMap() || parent.IsList()), parent.gap != nil && (child.IsMap() || child.IsList()):
		return e.derived("merge", child.At, parent, child)
	case !parent.IsMap() || !child.IsMap():
		return child
	}
	entries := parent.entries()
	for key, entry := range child.entries() {
		if old := entries[key]; old != nil && isDeep {
			entry = e.mergeInputs(old, entry, true).placed(entry.Place())
		}
		entries[key] = entry
	}
	return Map(entries, child.At)
}

func (c *config) dependencies() []string {
	var dirs []string
	for _, block := range c.body.Blocks {
		var paths []*Value
		switch block.Type {
		case "dependency":
			paths = []*Value{c.scope().member(block.Body, "config_path")}
		case "dependencies":
			paths = c.scope().member(block.Body, "paths").Items()
		}
		for _, given := range paths {
			if dir, err := locate(c.dir, given.Text()); err == nil && given.IsKnown() {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
