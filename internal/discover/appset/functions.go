package appset

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// generated stands for a value that differs on every run, so that both sides of a plan agree.
const generated = "<generated>"

// An instant stands for a time, with the methods that templates call on one.
type instant string

func (instant) Unix() int64          { return 0 }
func (instant) UnixMilli() int64     { return 0 }
func (instant) UnixNano() int64      { return 0 }
func (instant) Year() int            { return 0 }
func (instant) Format(string) string { return generated }
func (i instant) UTC() instant       { return i }

// functions are those of Argo CD's goTemplate, each of which counts against the budget.
func functions(b *budget) template.FuncMap {
	all := sprig.GenericFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	maps.Copy(all, template.FuncMap{
		"normalize": normalize, "slugify": slugify, "toYaml": toYAML, "fromYaml": fromYAML, "fromYamlArray": fromYAMLArray,
		// The built-in functions that make text are listed so that they are counted too.
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	})
	makeRepeatable(all)
	for name, function := range all {
		all[name] = counted(name, function, b)
	}
	return all
}

// makeRepeatable replaces what depends on chance, the clock or the order of a Go map, and the slow cryptography.
func makeRepeatable(all template.FuncMap) {
	for _, name := range strings.Fields(`randAlphaNum randAlpha randAscii randNumeric randBytes uuidv4 shuffle
		ago date dateInZone date_in_zone htmlDate htmlDateInZone durationRound unixEpoch
		bcrypt htpasswd genPrivateKey derivePassword encryptAES`) {
		all[name] = func(...any) string { return generated }
	}
	for _, name := range strings.Fields(`buildCustomCert genCA genCAWithKey
		genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey`) {
		all[name] = func(...any) map[string]string { return map[string]string{"Cert": generated, "Key": generated} }
	}
	for _, name := range strings.Fields("now toDate mustToDate dateModify date_modify mustDateModify must_date_modify") {
		all[name] = func(...any) instant { return generated }
	}
	// This stays a number, for arithmetic.
	all["randInt"] = func(least, _ int) int { return least }
	all["keys"] = func(dicts ...map[string]any) []string {
		keys := []string{}
		for _, dict := range dicts {
			keys = append(keys, slices.Sorted(maps.Keys(dict))...)
		}
		return keys
	}
	all["values"] = func(dict map[string]any) []any {
		values := []any{}
		for _, key := range slices.Sorted(maps.Keys(dict)) {
			values = append(values, dict[key])
		}
		return values
	}
}

var (
	notInName = regexp.MustCompile(`[^-a-z0-9.]`)
	dashes    = regexp.MustCompile(`-+`)
)

// normalize makes a DNS name.
func normalize(name string) string {
	const longest = 253
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes [length [atWord]] name. Argo CD's library for it is configured through global variables, so it is not used here.
func slugify(args ...any) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	name, ok := args[len(args)-1].(string)
	length, atWord := 50, true
	if ok && len(args) > 1 {
		length, ok = args[0].(int)
	}
	if ok && len(args) > 2 {
		atWord, ok = args[1].(bool)
	}
	if !ok {
		return "", errors.New("the arguments must be a length, a boolean and a string")
	}
	name = normalize(name)
	if !atWord {
		name = name[:min(len(name), length)]
	}
	name = strings.Trim(dashes.ReplaceAllString(strings.ReplaceAll(name, ".", "-"), "-"), "-")
	if length <= 0 || len(name) <= length {
		return name, nil
	}
	if end := strings.LastIndexByte(name[:length+1], '-'); end >= 0 {
		return name[:end], nil
	}
	return name[:length], nil
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(text), "\n"), err
}

func fromYAML(text string) (map[string]any, error) {
	n, err := readAs(text, manifest.Map)
	return jsonMap(n), err
}

func fromYAMLArray(text string) ([]any, error) {
	n, err := readAs(text, manifest.List)
	return jsonList(n), err
}

func readAs(text string, kind manifest.Kind) (*manifest.Node, error) {
	n, err := readDocument(text, finding.Position{Line: 1})
	if n.Exists() && !n.Is(kind) {
		return nil, fmt.Errorf("the text holds %s, not %s", n.Kind, kind)
	}
	return n, err
}
