package validate

import (
	"errors"
	"fmt"
	"strings"

	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
)

// openAPI checks one value's type, enum, pattern and bounds, and reports whether the type is right.
func (c *check) openAPI(n *node, value any) (typed bool) {
	if n.hasPlainType(value) && n.onlyTyped() {
		return true
	}
	validator, err := n.openAPI()
	if err != nil {
		c.fail(err)
		return false
	}
	result := validator.Validate(value)
	if result.IsValid() {
		return true
	}
	var faults []*openapierrors.Validation
	for _, err := range result.Errors {
		if fault, ok := errors.AsType[*openapierrors.Validation](err); ok {
			faults = append(faults, fault)
		}
	}
	for _, fault := range faults {
		if fault.Code() == openapierrors.InvalidTypeCode && !n.hasType(value) {
			c.report(Invalid, wrongType(n.wanted(), value), "")
			return false
		}
	}
	for _, fault := range faults {
		if fault.Code() == openapierrors.MaxItemsFailCode || fault.Code() == openapierrors.TooManyPropertiesCode {
			c.oversized++
		}
		message, suggestion := n.explain(fault, value)
		c.report(Invalid, message, suggestion)
	}
	// The library's other errors mostly sum up an anyOf or allOf, and come with the fault that caused them.
	if len(faults) == 0 {
		c.report(Invalid, fmt.Sprintf("cannot be %s: %v", describe(value), result.Errors[0]), "")
	}
	return true
}

func (n *node) explain(fault *openapierrors.Validation, value any) (message, suggestion string) {
	switch fault.Code() {
	case openapierrors.EnumFailCode:
		var allowed []string
		for _, v := range fault.Values {
			allowed = append(allowed, fmt.Sprint(v))
		}
		return fmt.Sprintf("must be one of %s, not %s", strings.Join(allowed, ", "), describe(value)), nearest(fmt.Sprint(value), allowed)
	case openapierrors.PatternFailCode:
		_, pattern, _ := strings.Cut(fault.Error(), "should match ")
		return fmt.Sprintf("%s does not match the pattern %s", describe(value), strings.Trim(pattern, "'")), ""
	case openapierrors.InvalidTypeCode:
		return fmt.Sprintf("%s is not a valid %s", describe(value), n.props.Format), ""
	}
	// Such as " in body should be less than or equal to 100".
	_, limit, _ := strings.Cut(fault.Error(), "in body ")
	return strings.Replace(limit, "should", "must", 1), ""
}

// hasPlainType leaves numbers and null to the library.
func (n *node) hasPlainType(value any) bool {
	switch value.(type) {
	case string:
		return n.props.Type == "string"
	case bool:
		return n.props.Type == "boolean"
	case []any:
		return n.props.Type == "array"
	case map[string]any:
		return n.props.Type == "object"
	}
	return false
}

// hasType tells a string in the wrong format from a value of the wrong type, which the library reports alike.
func (n *node) hasType(value any) bool {
	_, isString := value.(string)
	return isString && n.props.Type == "string"
}

func (n *node) wanted() string {
	if n.props.XIntOrString {
		return "a whole number or a string"
	}
	return map[string]string{
		"string": "a string", "integer": "a whole number", "number": "a number",
		"boolean": "true or false", "array": "a list", "object": "a map",
	}[n.props.Type]
}

func wrongType(wanted string, value any) string {
	message := fmt.Sprintf("must be %s, not %s", wanted, describe(value))
	switch value.(type) {
	case bool, int64, float64:
		if strings.HasSuffix(wanted, "a string") {
			return message + "; put it in quotes"
		}
	}
	return message
}

// describe names a value in a message, cut short because it may be a whole script.
func describe(value any) string {
	const shown = 60
	switch value := value.(type) {
	case nil:
		return "null"
	case map[string]any:
		return "a map"
	case []any:
		return "a list"
	case bool:
		return fmt.Sprintf("the boolean %t", value)
	case string:
		if len(value) > shown {
			return fmt.Sprintf("%.*q...", shown, value)
		}
		return fmt.Sprintf("%q", value)
	}
	return fmt.Sprintf("the number %v", value)
}
