package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// top stands for the top of the repository in an absolute path, so that no value depends on where it is checked out.
const top = "/repository"

var errOutside = errors.New("it is outside the repository")

// locate returns a file's name in the repository, for a path that may start at a folder of it.
func locate(dir, name string) (string, error) {
	if !path.IsAbs(name) && !strings.HasPrefix(name, "~") {
		name = path.Join(top, dir, name)
	}
	inside, ok := strings.CutPrefix(path.Clean(name)+"/", top+"/")
	if !ok {
		return "", errOutside
	}
	return path.Clean(inside), nil
}

// Locate returns the name in the repository of a path that the root module gives.
func (e *Evaluator) Locate(name string) (string, error) {
	if copied, err := locate(e.overlay, name); err == nil && e.overlay != "" && !strings.HasPrefix(path.Clean(name), "..") &&
		(len(e.loader.below(copied)) > 0 && copied != e.overlay || e.loader.has(copied)) {
		return copied, nil
	}
	return locate(e.dir, name)
}

// read gives a file as a text that knows its lines.
func (s scope) read(given *Value, at finding.Position) *Value {
	if given.isOpen {
		return s.derived("file", at, given)
	}
	name, err := s.Locate(given.Text())
	var text string
	if err == nil {
		text, err = s.loader.read(name)
	}
	isPerWorkspace := s.noteWorkspaceFiles(given, at)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.lacksWorkspace = s.lacksWorkspace || isPerWorkspace && s.failed == nil
		return s.fail(at, fmt.Sprintf("There is no file %s", name), given)
	case err != nil:
		return s.unread(at, fmt.Sprintf("The file %s is not read: %v", strings.TrimPrefix(given.Text(), top+"/"), err), given)
	case !s.fits(len(text), at) || !s.spend(len(text)/bytesPerStep, at):
		return s.derived("file", at, given)
	}
	s.reads[name] = true
	v := String(text, finding.Position{File: s.loader.files.Path(name), Line: 1})
	for range strings.Lines(text) {
		v.lines = append(v.lines, finding.Position{File: v.At.File, Line: len(v.lines) + 1})
	}
	return v
}

func (c call) file() *Value { return c.read(c.args[0], c.at) }

// fileThrough is for filebase64 and the hashes of files.
func (c call) fileThrough() *Value {
	// A hash delivers nothing, so the file is left for whatever else reads it.
	if name, _ := c.Locate(c.args[0].Text()); c.name != "filebase64" && !c.reads[name] { // read reports a bad path
		defer delete(c.reads, name)
	}
	c.name, c.args = strings.Replace(strings.TrimPrefix(c.name, "file"), "base64", "base64encode", 1), []*Value{c.file()}
	return c.library(c.loader.library[c.name])
}

func (c call) fileexists() *Value {
	name, err := c.Locate(c.args[0].Text())
	if c.isOpen() || err != nil {
		return c.unknownResult()
	}
	c.noteWorkspaceFiles(c.args[0], c.at)
	_, err = c.loader.read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c.unknownResult()
	}
	return c.boolean(err == nil)
}

func (c call) abspath() *Value {
	if c.isOpen() || path.IsAbs(c.args[0].Text()) {
		return c.args[0]
	}
	return String(path.Join(top, c.dir, c.args[0].Text()), c.at)
}

// glob returns the paths that match a pattern, spelt as the pattern is.
func (e *Evaluator) glob(pattern string, at finding.Position) ([]string, error) {
	base, rest := doublestar.SplitPattern(path.Clean(pattern))
	dir, err := e.Locate(base)
	if err != nil {
		return nil, err
	}
	dirs := []string{dir}
	if dir == e.dir && e.overlay != "" {
		dirs = append(dirs, e.overlay)
	}
	var found []string
	for _, dir := range dirs {
		names := e.loader.below(dir)
		e.spend(len(names)/8, at)
		for _, name := range names {
			name = strings.TrimPrefix(name, dir+"/")
			if matches, err := doublestar.Match(rest, name); err != nil {
				return nil, err
			} else if matches {
				found = append(found, path.Join(base, name))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

func (c call) fileset() *Value {
	if c.isOpen() {
		return c.unknownResult()
	}
	dir := c.args[0].Text()
	found, err := c.glob(path.Join(dir, c.args[1].Text()), c.at)
	if err != nil {
		return c.unread(c.at, fmt.Sprintf("The folder %s is not listed: %v", dir, err), c.args...)
	}
	var names []*Value
	for _, name := range found {
		names = append(names, String(relative(dir, name), c.at))
	}
	return c.convertOrKeep(List(names, c.at), cty.Set(cty.String))
}

// relative is filepath.Rel for two paths with slashes that start at the same place.
func relative(from, to string) string {
	split := func(name string) []string {
		return slices.DeleteFunc(strings.Split(path.Clean(name), "/"), func(part string) bool { return part == "." || part == "" })
	}
	a, b := split(from), split(to)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return path.Clean(strings.Repeat("../", len(a)) + strings.Join(b, "/"))
}

func (c call) templatefile() *Value { return c.render(c.file(), c.args[1], c.at) }

func (c call) templatestring() *Value { return c.render(c.args[0], c.args[1], c.at) }

// render evaluates a text as a template, which sees only its variables.
func (s scope) render(text, variables *Value, at finding.Position) *Value {
	const maxTemplates = 16
	switch {
	case text.gap != nil || !s.spend(text.size, at):
		return s.derived("template", at, text, variables)
	case s.templates >= maxTemplates:
		s.exceed(at, "Templates are nested deeper than the limit of 16 levels, or a template renders itself.")
		return s.derived("template", at, text)
	}
	start := text.At
	if len(text.lines) > 0 {
		start = text.lines[0]
	}
	template, problem := s.loader.template(text.Text(), start)
	if problem != nil {
		return s.fail(problem.At, problem.Text, text)
	}
	s.templates++
	s.resolve = func(name string) *Value {
		if variables.gap == nil && variables.Get(name) == nil {
			return s.unread(at, fmt.Sprintf("The template uses %q, which is not among its variables", name))
		}
		return s.index(variables, String(name, at), at)
	}
	if wrapped, ok := template.(*hclsyntax.TemplateWrapExpr); ok {
		return s.eval(wrapped.Wrapped)
	}
	return s.eval(template)
}
