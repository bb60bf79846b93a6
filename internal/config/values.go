package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// Type is the form of an option's value.
type Type string

// The forms. Each is given as text in a flag, a ConfigMap or a parameter; a list has commas.
const (
	String  Type = "string"
	Version Type = "version"
	Bool    Type = "bool"
	Int     Type = "int"
	List    Type = "list"
)

// An Option is one row of the table.
type Option struct {
	Name, Default, Help string
	Type                Type
	// Choices are the values of an option that takes one of a few words.
	Choices []string

	set func(*Options, string) error
}

// Flag returns the option's name on the command line: instance-profile for instanceProfile.
func (o Option) Flag() string {
	var b strings.Builder
	for _, r := range o.Name {
		if unicode.IsUpper(r) {
			b.WriteByte('-')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// Check says why the option does not take a value.
func (o Option) Check(value string) error {
	return o.set(&Options{}, value)
}

// A form reads one type of value.
type form[T any] struct {
	kind    Type
	choices []string
	parse   func(string) (T, error)
}

func option[T any](name, byDefault, help string, f form[T], field func(*Options) *T) Option {
	set := func(o *Options, value string) error {
		parsed, err := f.parse(strings.TrimSpace(value))
		if err == nil {
			*field(o) = parsed
		}
		return err
	}
	return Option{Name: name, Default: byDefault, Help: help, Type: f.kind, Choices: f.choices, set: set}
}

func checked(kind Type, check func(string) error) form[string] {
	return form[string]{kind: kind, parse: func(value string) (string, error) { return value, check(value) }}
}

func text() form[string] {
	return checked(String, func(value string) error {
		if strings.ContainsFunc(value, unicode.IsControl) {
			return errors.New("it must be one line of text")
		}
		return nil
	})
}

var dnsLabel = regexp.MustCompile(`^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?|\$\{[\w.]+\})$`)

func label() form[string] {
	return checked(String, func(value string) error {
		if !dnsLabel.MatchString(value) {
			return errors.New("it must be a name of at most 63 lower-case letters, digits and dashes")
		}
		return nil
	})
}

// constraint leaves unknown releases to the render, which reports them with the rest.
func constraint() form[string] {
	return checked(Version, func(value string) error {
		if _, err := semver.NewConstraint(value); err != nil {
			return errors.New("it must be a release such as 1.14.1, or a constraint such as ~1.0")
		}
		return nil
	})
}

func running() form[release.Release] {
	return form[release.Release]{kind: Version, parse: release.Resolve}
}

func kubernetes() form[string] {
	return checked(Version, func(value string) error {
		_, err := release.Newest().SupportsKubernetes(value)
		return err
	})
}

func choice(words ...string) form[string] {
	f := checked(String, func(value string) error {
		if !slices.Contains(words, value) {
			return fmt.Errorf("it must be one of %s", strings.Join(words, ", "))
		}
		return nil
	})
	f.choices = words
	return f
}

func crdMode() form[string] {
	words := choice(CRDsAuto, CRDsAlways, CRDsNever)
	f := words
	f.parse = func(value string) (string, error) {
		if always, err := boolean().parse(value); err != nil {
			return words.parse(value)
		} else if always {
			return CRDsAlways, nil
		}
		return CRDsNever, nil
	}
	return f
}

func boolean() form[bool] {
	return form[bool]{kind: Bool, parse: func(value string) (bool, error) {
		switch strings.ToLower(value) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
		return false, errors.New("it must be true or false")
	}}
}

func between(low, high int) form[int] {
	return form[int]{kind: Int, parse: func(value string) (int, error) {
		n, err := strconv.Atoi(value)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", low, high)
		}
		return n, nil
	}}
}

func pattern() form[*regexp.Regexp] {
	return form[*regexp.Regexp]{kind: String, parse: func(value string) (*regexp.Regexp, error) {
		compiled, err := regexp.Compile(value)
		if err == nil && compiled.MatchString("") {
			return nil, errors.New("it matches empty text, which would exempt every value from validation")
		}
		return compiled, err
	}}
}

func codes() form[[]finding.Code] {
	return form[[]finding.Code]{kind: List, parse: func(value string) ([]finding.Code, error) {
		var list []finding.Code
		for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			entry, err := LookUpCode(name)
			if err != nil {
				return nil, err
			}
			if entry.Severity == finding.Error && entry.Allowed == "" {
				return nil, fmt.Errorf("%s cannot be allowed: the output would be wrong", name)
			}
			list = append(list, entry.Code)
		}
		return list, nil
	}}
}

// LookUpCode returns the entry of a code that a user typed, or suggests the nearest code.
func LookUpCode(name string) (finding.Entry, error) {
	entry, ok := finding.Code(name).Entry()
	if ok {
		return entry, nil
	}
	var names []string
	for _, e := range finding.Entries() {
		names = append(names, string(e.Code))
	}
	return entry, fmt.Errorf("there is no finding code %q; the nearest is %s", name, Nearest(name, names))
}
