package deliver

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// Terraform and scripts hand values to other tools by name: in a ConfigMap, a label or an environment variable. Such a value is
// not evaluated, but its text shows whether a change edits it.

// An Assignment gives a name a value in a script, a pipeline or HCL.
type Assignment struct {
	finding.Position
	Name, Value string
}

// enclosed matches the parts of a value that may hold spaces, commas and braces.
const enclosed = `"(?:[^"\\]|\\.)*"|'[^']*'|\$\{+[^}]*\}+|\$\([^)]*\)`

var (
	// A shell's value follows its = at once, and ends at a space.
	assigns = regexp.MustCompile(`(?:^|[\s{,(])["']?([A-Za-z_][\w./-]*)["']?(?:=((?:` + enclosed + `|[^\s,{}#])+)|` +
		`[ \t]*(?:[:?]?=|:)[ \t]+((?:` + enclosed + `|[^\n,{}#])+))`)
	variable  = regexp.MustCompile(`^\s*variable\s+"([\w-]+)"`)
	reference = regexp.MustCompile(`(?:\b(?:local|var|env)\.|\$[{(]?)([A-Za-z_][\w-]*)(?:\.([\w-]+))?`)
	remark    = regexp.MustCompile(`^\s*(#|//)`)
)

// assignmentsIn gives the default of a Terraform variable that variable's name.
func (b *Builder) assignmentsIn(t Tree, file string) []Assignment {
	return b.assignments.get(file, func() []Assignment {
		text, _ := t.Read(file) // one that cannot be read sets nothing
		var found []Assignment
		declared, at := "", finding.Position{File: file}
		for line := range strings.Lines(text) {
			if at.Line++; remark.MatchString(line) {
				continue
			}
			if match := variable.FindStringSubmatch(line); match != nil {
				declared = match[1]
			}
			for _, match := range assigns.FindAllStringSubmatch(line, -1) {
				if match[1] == "default" {
					match[1] = declared
				}
				found = append(found, Assignment{at, match[1], strings.TrimSpace(match[2] + match[3])})
			}
		}
		return found
	})
}

// Deciding returns the assignments in some files to some names, and to the variables and locals that their values use.
func (b *Builder) Deciding(t Tree, files []string, names ...string) []Assignment {
	var deciding []Assignment
	names = slices.Clone(names)
	for i := 0; i < len(names); i++ {
		for _, file := range files {
			for _, a := range b.assignmentsIn(t, file) {
				if a.Name != names[i] {
					continue
				}
				deciding = append(deciding, a)
				for _, use := range reference.FindAllStringSubmatch(a.Value, -1) {
					for _, name := range use[1:] {
						if name != "" && !slices.Contains(names, name) {
							names = append(names, name)
						}
					}
				}
			}
		}
	}
	return deciding
}

// DigestOf leaves out where the assignments are, and their order.
func DigestOf(assignments []Assignment) string {
	var texts []string
	for _, a := range assignments {
		texts = append(texts, a.Name+"="+a.Value)
	}
	slices.Sort(texts)
	return Digest(slices.Compact(texts)...)
}

var localModule = regexp.MustCompile(`\bsource\s*=\s*"(\.[^"]*)"`)

// TerraformWith returns the files of the modules whose text matches, of the modules and units that call those, and of their variables.
func (b *Builder) TerraformWith(t Tree, pattern *regexp.Regexp) []string {
	return b.terraform.get([2]string{t.Top, pattern.String()}, func() []string {
		all := slices.DeleteFunc(slices.Clone(b.List(t, t.Top)), func(name string) bool { return !terraform.Is(name) })
		callers, isChosen := map[string][]string{}, map[string]bool{}
		var queue []string
		for _, name := range all {
			text, _ := t.Read(name) // one that cannot be read sets nothing
			if pattern.MatchString(text) {
				queue = append(queue, path.Dir(name))
			}
			for _, match := range localModule.FindAllStringSubmatch(text, -1) {
				called := path.Join(path.Dir(name), match[1])
				callers[called] = append(callers[called], path.Dir(name))
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			if !isChosen[queue[0]] {
				isChosen[queue[0]], queue = true, append(queue, callers[queue[0]]...)
			}
		}
		return slices.DeleteFunc(all, func(name string) bool {
			dir := path.Dir(name)
			return !isChosen[dir] && (path.Ext(name) != ".tfvars" || !isChosen[path.Dir(dir)] && !isChosen[path.Dir(path.Dir(dir))])
		})
	})
}
