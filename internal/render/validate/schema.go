package validate

import (
	"fmt"
	"reflect"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"
)

// A kindSchema is one served version of a CRD.
type kindSchema struct {
	root       *node
	namespaced bool
	hasStatus  bool // status is a subresource
}

// A node is the schema of one value. Its checks look at that value alone, and are built on first use.
type node struct {
	props      *apiextensions.JSONSchemaProps
	structural *schema.Structural
	isRoot     bool

	fields map[string]*node // of an object
	each   *node            // a list's items or a map's values

	openAPI  func() (*openapi.SchemaValidator, error)
	rules    func() ([]rule, error)
	allRules func() func(value any) bool
	// onlyTyped says that the schema asks nothing of the value itself but its type.
	onlyTyped func() bool
	// passed holds the digests of values that met the rules. A large input repeats most of its values,
	// and CEL is the costliest check.
	passed sync.Map
}

func newKindSchema(definition *apiextensionsv1.CustomResourceDefinition,
	version apiextensionsv1.CustomResourceDefinitionVersion) (*kindSchema, error) {
	var props apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil)
	if err != nil {
		return nil, fmt.Errorf("read the schema of %s: %w", definition.Name, err)
	}
	structural, err := schema.NewStructural(&props)
	if err != nil {
		return nil, fmt.Errorf("read the schema of %s: %w", definition.Name, err)
	}
	root := newNode(&props, structural)
	root.isRoot = true
	return &kindSchema{
		root:       root,
		namespaced: definition.Spec.Scope == apiextensionsv1.NamespaceScoped,
		hasStatus:  version.Subresources != nil && version.Subresources.Status != nil,
	}, nil
}

func newNode(props *apiextensions.JSONSchemaProps, structural *schema.Structural) *node {
	n := &node{props: props, structural: structural, fields: map[string]*node{}}
	for name, field := range props.Properties {
		n.fields[name] = newNode(&field, new(structural.Properties[name]))
	}
	switch {
	case structural.Items != nil:
		n.each = newNode(props.Items.Schema, structural.Items)
	case structural.AdditionalProperties != nil && structural.AdditionalProperties.Structural != nil:
		n.each = newNode(props.AdditionalProperties.Schema, structural.AdditionalProperties.Structural)
	}
	n.openAPI = sync.OnceValues(n.compileOpenAPI)
	n.rules = sync.OnceValues(n.compileRules)
	n.allRules = sync.OnceValue(n.compileAllRules)
	n.onlyTyped = sync.OnceValue(n.asksOnlyType)
	return n
}

// asksOnlyType clears what other checks see to, so that a keyword which is not named here counts as a demand.
func (n *node) asksOnlyType() bool {
	rest := *n.props
	rest.Type, rest.Description, rest.Default = "", "", nil
	rest.Properties, rest.Items, rest.AdditionalProperties, rest.Required, rest.XValidations = nil, nil, nil, nil, nil
	return reflect.ValueOf(rest).IsZero()
}

func (n *node) compileOpenAPI() (*openapi.SchemaValidator, error) {
	alone := *n.props
	alone.Properties, alone.Items, alone.AdditionalProperties = nil, nil, nil
	alone.Required = nil // see check.required
	_, converted, err := validation.NewSchemaValidator(&alone)
	if err != nil {
		return nil, fmt.Errorf("compile a schema: %w", err)
	}
	return openapi.NewSchemaValidator(converted, nil, "", strfmt.Default), nil
}

// isObject tells a value with named fields from a map, whose keys are the user's.
func (n *node) isObject() bool {
	return n.props.Type == "object" && n.structural.AdditionalProperties == nil
}

// child returns the schema of the value under a key, or nil if there is none to check.
func (n *node) child(key string) *node {
	switch {
	case n.isRoot && (key == "metadata" || key == "apiVersion" || key == "kind"), n.props.Type != "object":
		return nil
	case n.isObject():
		return n.fields[key]
	}
	return n.each
}
