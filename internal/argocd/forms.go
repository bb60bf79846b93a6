package argocd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gobwas/glob"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// The collection types of Argo CD, which are also the keys of a parameter's value.
const (
	stringShape = "string"
	arrayShape  = "array"
	mapShape    = "map"
)

// A form reads one type of parameter into its field.
type form struct {
	// shape is empty for an option that is refused in any shape.
	shape   string
	boolean bool
	set     func(parameter) error
}

// An unsupportedError is a value that Argo CD takes and a plugin cannot honour.
type unsupportedError struct{ reason, fix string }

func (e unsupportedError) Error() string { return e.reason }

func unsupported(reason, fix string) form {
	return form{set: func(p parameter) error {
		if p.text() == "false" {
			return nil
		}
		return unsupportedError{reason, fix}
	}}
}

func scalar(set func(string) error) form {
	return form{shape: stringShape, set: func(p parameter) error { return set(p.text()) }}
}

func text(field *string) form {
	return scalar(func(value string) error {
		*field = value
		return nil
	})
}

func flag(field *bool) form {
	f := scalar(func(value string) (err error) {
		if *field, err = strconv.ParseBool(strings.TrimSpace(value)); err != nil {
			return fmt.Errorf("%q is neither true nor false", value)
		}
		return nil
	})
	f.boolean = true
	return f
}

// pattern refuses a broken glob, which Argo CD takes to match nothing.
func pattern(field *string) form {
	return scalar(func(value string) error {
		*field = value
		if _, err := glob.Compile(value); err != nil {
			return fmt.Errorf("%q is not a glob: %w", value, err)
		}
		return nil
	})
}

// A limitError is YAML in a parameter that is past a limit.
type limitError struct{ finding.Finding }

func (e limitError) Error() string { return e.Message }

// checkLimits comes before any library expands the text's aliases.
func checkLimits(text string) error {
	for _, o := range manifest.Parse("", []byte(text)).Objects {
		if problem := o.Dangerous(); problem != nil {
			return limitError{*problem}
		}
	}
	return nil
}

func yamlText(field *string) form {
	return scalar(func(value string) error {
		*field = value
		return checkLimits(value)
	})
}

func patches(field *[]types.Patch) form {
	return scalar(func(value string) error {
		if err := checkLimits(value); err != nil {
			return err
		}
		if err := yaml.UnmarshalStrict([]byte(value), field); err != nil {
			return fmt.Errorf("it is not a YAML list of kustomize patches: %w", err)
		}
		return nil
	})
}

func helmVersion() form {
	return scalar(func(value string) error {
		if value != "v3" && value != "v4" {
			return unsupportedError{fmt.Sprintf("the sidecar has one Helm, and cannot switch to %q", value), "Remove it."}
		}
		return nil
	})
}

// list drops blank items, which the UI's form leaves behind.
func list(field *[]string, check func(item string) error) form {
	return form{shape: arrayShape, set: func(p parameter) error {
		for _, item := range p.Array {
			if item == "" {
				continue
			}
			*field = append(*field, item)
			if err := check(item); err != nil {
				return err
			}
		}
		return nil
	}}
}

func pairs(field *map[string]string, check func(key, value string) error) form {
	return form{shape: mapShape, set: func(p parameter) error {
		*field = p.Map
		for _, key := range slices.Sorted(maps.Keys(p.Map)) {
			if err := check(key, p.Map[key]); err != nil {
				return err
			}
		}
		return nil
	}}
}

// ownFile refuses $name/path, which names a file of another source. Left to
// variable expansion, it would become a path in this repository.
func ownFile(path string) error {
	name, isVariable := strings.CutPrefix(path, "$")
	if !isVariable || strings.HasPrefix(name, "$") || strings.HasPrefix(name, "{") || strings.HasPrefix(name, buildVariablePrefix) {
		return nil
	}
	return unsupportedError{
		fmt.Sprintf("%q is in another source, and Argo CD sends a plugin only the files of its own", path),
		"Put the values in helm.values, or keep them beside a chart of your own that has this one as a dependency.",
	}
}

func anyItem(string) error { return nil }

func anyPair(_, _ string) error { return nil }

func helmKey(key, _ string) error {
	return helm.CheckKey(key)
}

func helmFile(key, path string) error {
	return errors.Join(helm.CheckKey(key), ownFile(path))
}

func replicaCount(name, count string) error {
	if n, err := strconv.Atoi(count); err != nil || n < 0 {
		return fmt.Errorf("the count for %s is %q, not a whole number", name, count)
	}
	return nil
}
