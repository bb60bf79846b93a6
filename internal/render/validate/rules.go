package validate

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// A rule is one compiled entry of x-kubernetes-validations.
type rule struct {
	program celgo.Program
	message string
	tests   []string // the fields whose presence it tests
	reads   []string // the fields whose values it reads
	forAll  bool     // it has the form self.all(...) and looks at one entry at a time
}

// CEL's cost tracking is quadratic in a loop's length, and some maps, such as tags, have no bound.
const longLoop = 256

var errHidden = errors.New("a placeholder hides this value")

var (
	presenceTest = regexp.MustCompile(`\bhas\(\w+\.(\w+)\)`)
	selection    = regexp.MustCompile(`\.\??(\w+)`)
)

func (n *node) celSchema() *schema.Structural {
	if n.isRoot {
		return model.WithTypeAndObjectMeta(n.structural)
	}
	return n.structural
}

// rulesOnCreate leaves out the rules that compare with the stored object.
func (n *node) rulesOnCreate() apiextensionsv1.ValidationRules {
	var rules apiextensionsv1.ValidationRules
	for _, v := range n.structural.XValidations {
		if !strings.Contains(v.Rule, "oldSelf") || v.OptionalOldSelf != nil {
			rules = append(rules, v)
		}
	}
	return rules
}

func (n *node) compileRules() ([]rule, error) {
	own := *n.structural
	own.XValidations = n.rulesOnCreate()
	compiled, err := cel.Compile(&own, model.SchemaDeclType(n.structural, n.isRoot), celconfig.PerCallLimit,
		baseEnvironment(), cel.StoredExpressionsEnvLoader())
	if err != nil {
		return nil, fmt.Errorf("compile the CRD's rules: %w", err)
	}
	var rules []rule
	for i, result := range compiled {
		source := own.XValidations[i]
		if result.Error != nil {
			return nil, fmt.Errorf("compile the CRD's rule %q: %w", source.Rule, result.Error)
		}
		if result.Program == nil {
			continue
		}
		rules = append(rules, rule{
			program: result.Program,
			message: cmp.Or(strings.TrimSpace(source.Message), "fails the rule "+source.Rule),
			tests:   captures(presenceTest, source.Rule),
			reads:   captures(selection, presenceTest.ReplaceAllString(source.Rule, "")),
			forAll:  strings.HasPrefix(source.Rule, "self.all(") && strings.Count(source.Rule, "self") == 1+strings.Count(source.Rule, "self["),
		})
	}
	return rules, nil
}

func captures(pattern *regexp.Regexp, text string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// rules runs the CEL rules of one value. It is vague if it holds a placeholder, and broken if a
// problem has been found in it, which explains why a rule cannot be evaluated.
func (c *check) rules(n *node, value any, vague, broken bool) {
	if len(n.structural.XValidations) == 0 || value == nil {
		return
	}
	encoded, err := json.Marshal(value)
	digest, cacheable := sha256.Sum256(encoded), err == nil && !vague && !broken
	if _, seen := n.passed.Load(digest); seen && cacheable {
		return
	}
	if entries, _ := value.(map[string]any); cacheable && len(entries) <= longLoop && n.allRules()(value) {
		n.passed.Store(digest, true)
		return
	}
	rules, err := n.rules()
	if err != nil {
		c.fail(err)
	}
	for _, r := range rules {
		fails := func(value any) bool { return c.fails(r, n, value, vague, broken || c.meant != nil) }
		if !c.holds(r, value, fails) {
			cacheable = false
		}
	}
	if cacheable && c.meant == nil && err == nil {
		n.passed.Store(digest, true)
	}
}

func (c *check) fails(r rule, n *node, value any, vague, broken bool) bool {
	var self ref.Val
	if vague {
		self = c.withUnknowns(r, n, value, true)
	} else {
		self = cel.UnstructuredToVal(value, n.celSchema())
	}
	result, _, err := r.program.Eval(map[string]any{cel.ScopedVarName: self, cel.OldScopedVarName: types.OptionalNone})
	if err != nil {
		return !broken && !errors.Is(err, errHidden)
	}
	return result == types.False
}

// withUnknowns converts a value for CEL with each placeholder as an error. CEL drops an error that
// cannot change the outcome, so a rule is then false only if it fails whatever the placeholders become.
// CEL's own unknown values will not do: has() takes any field of one to be present.
func (c *check) withUnknowns(r rule, n *node, value any, isSelf bool) ref.Val {
	unknown := types.WrapErr(errHidden)
	switch value := value.(type) {
	case []any:
		if n.each == nil {
			return unknown
		}
		items := make([]ref.Val, len(value))
		for i, item := range value {
			items[i] = c.withUnknowns(r, n.each, item, false)
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	case map[string]any:
		// A hidden key could be any, which matters to all but a rule that takes a map's keys one by one.
		if c.hasHiddenKey(n, value) && (!isSelf || !r.forAll) {
			return unknown
		}
		entries := map[ref.Val]ref.Val{}
		for key, child := range value {
			switch schema := n.child(key); {
			case schema == nil || (!n.isObject() && c.isPlaceholder(key)):
			case n.isObject() && !slices.Contains(r.reads, key):
				entries[types.String(key)] = types.True // has() of an error is an error, though the field is surely there
			default:
				entries[types.String(key)] = c.withUnknowns(r, schema, child, false)
			}
		}
		return types.NewRefValMap(types.DefaultTypeAdapter, entries)
	}
	if c.hidden(value) {
		return unknown
	}
	return cel.UnstructuredToVal(value, n.structural)
}

// holds runs a rule, and reports a failure at the entries that fail it alone, or else at the whole value.
func (c *check) holds(r rule, value any, fails func(any) bool) bool {
	entries, _ := value.(map[string]any)
	piecewise := r.forAll && len(entries) > longLoop
	if !piecewise && !fails(value) {
		return true
	}
	var culprits []string
	if r.forAll {
		culprits = failingEntries(value, fails)
	}
	if piecewise && len(culprits) == 0 {
		return true
	}
	for _, step := range culprits {
		if !c.explained(r, step) {
			c.report(Invalid, r.message, "", step)
		}
	}
	if len(culprits) == 0 && !c.explained(r) {
		c.report(Invalid, r.message, "")
	}
	return false
}

func failingEntries(value any, fails func(any) bool) []string {
	var steps []string
	switch value := value.(type) {
	case []any:
		for i := range value {
			if fails(value[i : i+1]) {
				steps = append(steps, strconv.Itoa(i))
			}
		}
	case map[string]any:
		for key := range value {
			if fails(map[string]any{key: value[key]}) {
				steps = append(steps, key)
			}
		}
	}
	return steps
}

// explained reports whether a rule misses a field only because an unknown one stood in its place.
func (c *check) explained(r rule, below ...string) bool {
	at := c.here(below...)
	return c.emptied[at] || slices.ContainsFunc(c.meant[at], func(name string) bool { return slices.Contains(r.tests, name) })
}
