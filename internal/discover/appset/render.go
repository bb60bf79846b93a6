package appset

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/template"

	"github.com/valyala/fasttemplate"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A renderError is a failure at one string.
type renderError struct {
	node *manifest.Node
	error
}

// A renderer fills parameters into strings, and parses each distinct string once.
type renderer struct {
	goTemplate bool
	options    []string
	budget     *budget
	functions  template.FuncMap
	compiled   map[templateKey]compiled
}

type templateKey struct {
	text string
	// strict makes a missing key an error, whatever the options say.
	strict bool
}

// compiled writes a template's result.
type compiled func(out io.Writer, data map[string]any) error

func failing(err error) compiled {
	return func(io.Writer, map[string]any) error { return err }
}

func newRenderer(spec *manifest.Node, b *budget) *renderer {
	r := &renderer{goTemplate: spec.Get("goTemplate").Text() == "true", budget: b, compiled: map[templateKey]compiled{}}
	for _, option := range spec.Get("goTemplateOptions").Items() {
		r.options = append(r.options, option.Value)
	}
	return r
}

// tree renders every string and key below a node. As in Argo CD, it drops a map's null values, and an empty set renders nothing.
func (r *renderer) tree(n *manifest.Node, p parameters) (*manifest.Node, error) {
	if n.Kind < manifest.Map {
		return r.scalar(n, p, false)
	}
	out := &manifest.Node{Kind: n.Kind, Key: n.Key, Position: n.Position, Children: make([]*manifest.Node, 0, len(n.Children))}
	rekeyed := false
	for _, child := range n.Children {
		if n.Kind == manifest.Map && !child.Exists() && len(p.data) > 0 {
			continue
		}
		rendered, err := r.tree(child, p)
		if err != nil {
			return nil, err
		}
		if len(p.data) > 0 {
			if rendered.Key, err = r.text(child.Key, p, false); err != nil {
				return nil, renderError{child, err}
			}
		}
		rekeyed = rekeyed || rendered.Key != child.Key
		out.Children = append(out.Children, rendered)
	}
	if rekeyed {
		out.Children = lastOfEachKey(out.Children)
	}
	r.budget.spend(nodeCost + len(n.Children))
	return out, r.budget.exceeded
}

func lastOfEachKey(entries []*manifest.Node) []*manifest.Node {
	index := map[string]int{}
	var kept []*manifest.Node
	for _, entry := range entries {
		if i, seen := index[entry.Key]; seen {
			kept[i] = entry
			continue
		}
		index[entry.Key] = len(kept)
		kept = append(kept, entry)
	}
	return kept
}

func (r *renderer) scalar(n *manifest.Node, p parameters, strict bool) (*manifest.Node, error) {
	out := n.Clone()
	r.budget.spend(nodeCost + len(n.Value))
	if n.Kind != manifest.String || len(p.data) == 0 {
		return out, r.budget.exceeded
	}
	text, err := r.text(n.Value, p, strict)
	if err != nil {
		return nil, renderError{n, err}
	}
	if text != n.Value {
		out.Value = text
		if at, ok := p.writtenAt(text, n.Value); ok {
			out.Position = at
		}
	}
	return out, nil
}

func (r *renderer) text(text string, p parameters, strict bool) (string, error) {
	if !strings.Contains(text, "{{") || !r.budget.spend(len(text)) {
		return text, r.budget.exceeded
	}
	key := templateKey{text, strict}
	run, found := r.compiled[key]
	if !found {
		if r.goTemplate {
			run = r.compileGo(text, strict)
		} else {
			run = compileFast(text)
		}
		r.compiled[key] = run
	}
	out := output{budget: r.budget}
	r.budget.templateEnd = r.budget.spent + maxTemplateWork
	err := run(&out, p.data)
	r.budget.templateEnd = 0
	return out.text.String(), err
}

var fastTag = regexp.MustCompile(`\{\{.*\}\}`)

// compileFast is the default syntax, which leaves a tag as it is unless it names a string.
func compileFast(text string) compiled {
	if !fastTag.MatchString(text) {
		return func(out io.Writer, _ map[string]any) error {
			_, err := io.WriteString(out, text)
			return err
		}
	}
	t, err := fasttemplate.NewTemplate(text, "{{", "}}")
	if err != nil {
		return failing(errUnclosedTag)
	}
	return func(out io.Writer, data map[string]any) error {
		_, err := t.ExecuteFunc(out, func(w io.Writer, tag string) (int, error) {
			name := strings.TrimSpace(tag)
			if value, ok := data[name].(string); ok && name != "" {
				return io.WriteString(w, value)
			}
			return fmt.Fprintf(w, "{{%s}}", tag)
		})
		return err
	}
}

var errUnclosedTag = errors.New("a {{ has no closing }}")

// An output is a text of bounded size.
type output struct {
	text   strings.Builder
	budget *budget
}

func (o *output) Write(data []byte) (int, error) {
	if o.text.Len()+len(data) > maxText {
		o.budget.exceed(errTooMuchWork)
	}
	if !o.budget.spend(len(data)) {
		return 0, o.budget.exceeded
	}
	return o.text.Write(data)
}
