package appset

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"text/template"
	"text/template/parse"
)

// The functions that are planted in a template to count its work. They are added after parsing, so no template can name them.
const (
	spendFunction   = "spend"
	measureFunction = "measure"
)

const (
	// parseCost stands for the function table that each template gets.
	parseCost = 16 << 10
	// callCost keeps the recursion of a defined template shallow.
	callCost = 16 << 10
)

func (r *renderer) compileGo(text string, strict bool) compiled {
	if r.functions == nil {
		r.functions = functions(r.budget)
	}
	if len(text) > maxText {
		r.budget.exceed(errTooMuchWork)
	}
	if !r.budget.spend(parseCost) {
		return failing(r.budget.exceeded)
	}
	t := template.New("base").Funcs(r.functions)
	for _, option := range r.options {
		if !slices.Contains([]string{"missingkey=invalid", "missingkey=default", "missingkey=zero", "missingkey=error"}, option) {
			return failing(fmt.Errorf("goTemplateOptions has the unknown option %q", option))
		}
		t.Option(option)
	}
	if strict {
		t.Option("missingkey=error")
	}
	if _, err := t.Parse(text); err != nil {
		return failing(err)
	}
	t.Funcs(template.FuncMap{
		spendFunction: func(work int) (string, error) {
			r.budget.spend(work)
			return "", r.budget.exceeded
		},
		measureFunction: func(value any) (any, error) {
			r.budget.spendOn(reflect.ValueOf(value), 0)
			return value, r.budget.exceeded
		},
	})
	for _, defined := range t.Templates() {
		meter(defined.Root, len(text))
	}
	return func(out io.Writer, data map[string]any) error { return t.Execute(out, data) }
}

// meter makes each pass of a loop, each call of a template and each printed value count against the budget,
// since text/template has no limit of its own. It returns the work of one pass over the list.
func meter(list *parse.ListNode, textSize int) int {
	if list == nil {
		return 0
	}
	work := 0
	var nodes []parse.Node
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.IfNode:
			work += meterPipe(node.Pipe) + meter(node.List, textSize) + meter(node.ElseList, textSize)
		case *parse.WithNode:
			work += meterPipe(node.Pipe) + meter(node.List, textSize) + meter(node.ElseList, textSize)
		case *parse.RangeNode:
			pass := nodeCost + meter(node.List, textSize)
			node.List.Nodes = slices.Insert(node.List.Nodes, 0, spending(pass))
			work += meterPipe(node.Pipe) + meter(node.ElseList, textSize)
		case *parse.TemplateNode:
			work += meterPipe(node.Pipe)
			nodes = append(nodes, spending(callCost+textSize*valueCost))
		case *parse.ActionNode:
			work += meterPipe(node.Pipe)
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, command(measureFunction))
			}
		}
		work += valueCost
		nodes = append(nodes, node)
	}
	list.Nodes = nodes
	return work
}

// meterPipe measures the operands of eq and ne, which cannot be replaced and which print an operand that they refuse.
// It returns the work of evaluating the pipeline once.
func meterPipe(pipe *parse.PipeNode) int {
	if pipe == nil {
		return 0
	}
	work := 0
	var commands []*parse.CommandNode
	for i, c := range pipe.Cmds {
		function, isCall := c.Args[0].(*parse.IdentifierNode)
		compares := isCall && (function.Ident == "eq" || function.Ident == "ne")
		for j, arg := range c.Args {
			work += valueCost
			switch arg := arg.(type) {
			case *parse.PipeNode:
				work += meterPipe(arg)
			case *parse.ChainNode:
				inner, _ := arg.Node.(*parse.PipeNode)
				work += meterPipe(inner) + len(arg.Field)
			default:
				work += len(arg.String())
			}
			if compares && j > 0 {
				c.Args[j] = &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command(measureFunction, arg)}}
			}
		}
		if compares && i > 0 {
			commands = append(commands, command(measureFunction))
		}
		commands = append(commands, c)
	}
	pipe.Cmds = commands
	return work
}

func spending(work int) parse.Node {
	amount := &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: int64(work), Text: fmt.Sprint(work)}
	pipe := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command(spendFunction, amount)}}
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipe}
}

func command(function string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, args...)}
}
