package validate

import (
	"strings"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"
)

// Most values meet all their rules. Joined by &&, a node's rules are one program, which takes a fraction of the time
// that the API server's compiler needs for them one by one. That program can only admit a value: whatever it does not
// find true goes to the rules as the API server compiles them. It has the cost limit of a single rule.

func baseEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

// compileAllRules returns a function that is true only for a value which meets every rule of the node.
func (n *node) compileAllRules() func(value any) bool {
	if len(n.rulesOnCreate()) == 0 {
		return func(any) bool { return true }
	}
	program := n.joinedProgram()
	if program == nil {
		return func(any) bool { return false }
	}
	self := newCELSchema(n.celSchema())
	return func(value any) bool {
		result, _, err := program.Eval(map[string]any{cel.ScopedVarName: common.UnstructuredToVal(value, self)})
		return err == nil && result == types.True
	}
}

// joinedProgram is nil if the rules do not compile so, as when one uses oldSelf. compileRules reports any fault in them.
func (n *node) joinedProgram() celgo.Program {
	declared := model.SchemaDeclType(n.structural, n.isRoot)
	if declared == nil {
		return nil
	}
	declared = declared.MaybeAssignTypeName("selfType")
	base := baseEnvironment().StoredExpressionsEnv()
	provider := apiservercel.NewDeclTypeProvider(declared)
	provider.SetRecognizeKeywordAsFieldName(true)
	options, err := provider.EnvOptions(base.CELTypeProvider())
	if err != nil {
		return nil
	}
	env, err := base.Extend(append(options, celgo.Variable(cel.ScopedVarName, declared.CelType()))...)
	if err != nil {
		return nil
	}
	var terms []string
	for _, v := range n.rulesOnCreate() {
		terms = append(terms, "("+v.Rule+"\n)") // a rule may end in a comment
	}
	checked, issues := env.Compile(strings.Join(terms, " && "))
	if issues != nil {
		return nil
	}
	program, err := env.Program(checked)
	if err != nil {
		return nil
	}
	return program
}

// A celSchema keeps the schemas of its fields, which the library's own builds anew each time that a rule reads one.
type celSchema struct {
	common.Schema
	properties map[string]common.Schema
	items      common.Schema
}

func newCELSchema(structural *schema.Structural) common.Schema {
	s := &celSchema{Schema: &model.Structural{Structural: structural}}
	if structural.Properties != nil {
		s.properties = make(map[string]common.Schema, len(structural.Properties))
	}
	for name, property := range structural.Properties {
		s.properties[name] = newCELSchema(&property)
	}
	if structural.Items == nil {
		s.items = s.Schema.Items()
	} else {
		s.items = newCELSchema(structural.Items)
	}
	return s
}

func (s *celSchema) Properties() map[string]common.Schema { return s.properties }
func (s *celSchema) Items() common.Schema                 { return s.items }

// WarmUp does the part of compiling that is the same for every release: it builds CEL's environment, and has
// the parser, which learns its grammar as it goes, read the forms that Karpenter's rules use.
func WarmUp() {
	_, _ = baseEnvironment().StoredExpressionsEnv().Parse(`(!has(self.a) || self.b.exists(x, has(x.c) && x.c.size() != 1)) &&
		(self.all(x, (x.a == 'b' || x.c in ["d", "e"]) ? int(x.f[0]) >= 0 : !(self[x].g('h')[1].i("j"))) ? self.size() <= 1 : true)`)
}
