package eval

import (
	"path"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// builtin leaves unknown the functions that run a program or read the environment, such as run_cmd and get_env.
func (c *config) builtin(f call) *Value {
	// The file that is included is the parent, whichever of the two makes the call.
	parent := path.Dir(c.name)
	for i := len(c.includes) - 1; i >= 0; i-- {
		if len(f.args) == 0 || f.args[0].Text() == c.includes[i].label {
			parent = path.Dir(c.includes[i].name)
		}
	}
	switch f.name {
	case "get_terragrunt_dir":
		return String(path.Join(top, c.dir), f.at)
	case "get_original_terragrunt_dir":
		return String(path.Join(top, c.original), f.at)
	case "get_parent_terragrunt_dir":
		return String(path.Join(top, parent), f.at)
	case "get_repo_root":
		return String(top, f.at)
	case "get_path_from_repo_root":
		return String(c.dir, f.at)
	case "get_path_to_repo_root":
		return String(relative(c.dir, "."), f.at)
	case "path_relative_to_include":
		return String(relative(parent, c.dir), f.at)
	case "path_relative_from_include":
		return String(relative(c.dir, parent), f.at)
	case "find_in_parent_folders":
		return c.findAbove(f)
	case "read_terragrunt_config", "read_tfvars_file":
		return c.readOther(f)
	case "get_env":
		if len(f.args) > 0 {
			return f.derivedAs(Gap{Name: "get_env(" + f.Show(f.args[0].Text()) + ")", At: f.at}, f.name, f.args)
		}
	}
	return nil
}

func (c *config) findAbove(f call) *Value {
	wanted := "terragrunt.hcl"
	if f.isOpen() {
		return f.unknownResult()
	} else if len(f.args) > 0 {
		wanted = f.args[0].Text()
	}
	for dir := c.dir; dir != "."; {
		dir = path.Dir(dir)
		if name := path.Join(dir, wanted); c.e.loader.has(name) || len(c.e.loader.below(name)) > 0 {
			return String(path.Join(top, name), f.at)
		}
	}
	if len(f.args) > 1 {
		return f.args[1]
	}
	return f.refuse("no folder above has " + wanted)
}

func (c *config) readOther(f call) *Value {
	const maxDepth = 16
	if len(f.args) == 0 || f.args[0].isOpen {
		return f.unknownResult()
	}
	name, err := locate(c.dir, f.args[0].Text())
	if unit := path.Join(name, "terragrunt.hcl"); c.e.loader.has(unit) {
		name = unit
	}
	switch {
	case err != nil || c.depth >= maxDepth || !f.spend(100, f.at):
		return f.unread(f.at, f.args[0].Text()+" is outside the repository, or reads itself")
	case !c.e.loader.has(name) && len(f.args) > 1:
		return f.args[1]
	case !c.e.loader.has(name):
		return f.refuse("there is no file " + name)
	case f.name == "read_tfvars_file":
		variables, problem := c.e.ReadVariables(name)
		if problem != nil {
			return f.fail(problem.At, problem.Text)
		}
		f.name, f.args = "jsonencode", []*Value{Map(variables, f.at)}
		return f.jsonencode()
	}
	return c.e.config(&config{name: name, dir: path.Dir(name), original: c.original, depth: c.depth + 1, unit: c.unit}).exposed()
}

// generated parses the contents of a generate block. Only a file that may apply manifests is held to be valid,
// since a token is not valid HCL outside a string.
func (l *Loader) generated(contents *Value) parsed {
	at, text := contents.lineAt(1), contents.Text()
	if problem := tooDeep(text, at); problem != nil {
		return parsed{&hclsyntax.Body{}, problem}
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), at.File, hcl.Pos{Line: at.Line, Column: 1})
	body, _ := file.Body.(*hclsyntax.Body) // it is never another type
	if !contents.mentionsKarpenter {
		return parsed{body: body}
	}
	return parsed{body, problemOf(diagnostics, at)}
}
