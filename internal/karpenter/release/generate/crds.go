package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

var awsLabel = regexp.MustCompile(`"(karpenter\.k8s\.aws/[^"]+)"`)

func (r *release) addCRD(file string, data []byte) error {
	d := &apiextensionsv1.CustomResourceDefinition{}
	if err := yaml.Unmarshal(data, d); err != nil {
		return err
	}
	lacksSchema := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Schema == nil || v.Schema.OpenAPIV3Schema == nil
	}
	if len(d.Spec.Versions) == 0 || slices.ContainsFunc(d.Spec.Versions, lacksSchema) {
		return errors.New("it is not a CRD with a schema for each version")
	}
	// releases.tsv holds only the CRD's name, from which the file's is derived.
	if want := fileOf(d.Name); file != want {
		return fmt.Errorf("the file of this CRD should be named %s", want)
	}
	if !isDraft(r.version, d) {
		r.crds = append(r.crds, crdRow(d, sha256.Sum256(data)))
		r.fields = append(r.fields, factsOf(d)...)
	}
	return nil
}

func fileOf(crdName string) string {
	plural, group, _ := strings.Cut(crdName, ".")
	return group + "_" + plural + ".yaml"
}

func (r release) crdFiles() []string {
	var files []string
	for _, row := range r.crds {
		name, _, _ := strings.Cut(row, "\t")
		files = append(files, fileOf(name))
	}
	return files
}

// isDraft picks out the beta CRDs that lie in upstream's tree at 0.30 and 0.31, but that no chart shipped.
func isDraft(version *semver.Version, d *apiextensionsv1.CustomResourceDefinition) bool {
	return version.Major() == 0 && version.Minor() < 32 && !strings.HasPrefix(d.Spec.Versions[0].Name, "v1alpha")
}

func crdRow(d *apiextensionsv1.CustomResourceDefinition, digest [sha256.Size]byte) string {
	var served []string
	var storage string
	for _, v := range d.Spec.Versions {
		if v.Served {
			served = append(served, v.Name)
		}
		if v.Storage {
			storage = v.Name
		}
	}
	conversion := apiextensionsv1.NoneConverter
	if d.Spec.Conversion != nil {
		conversion = d.Spec.Conversion.Strategy
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%x", d.Name, d.Spec.Names.Kind, strings.Join(served, ","), storage, conversion, digest)
}

// factsOf returns the first four columns of the rows of fieldsTable that a CRD has.
func factsOf(d *apiextensionsv1.CustomResourceDefinition) []string {
	var facts []string
	kind := d.Spec.Names.Kind
	for _, v := range d.Spec.Versions {
		add := func(apiVersion, path, value string) {
			facts = append(facts, strings.Join([]string{apiVersion, kind, path, value}, "\t"))
		}
		apiVersion := d.Spec.Group + "/" + v.Name
		visit := func(path string, schema apiextensionsv1.JSONSchemaProps) {
			add(apiVersion, path, "(field)")
			for _, name := range schema.Required {
				add(apiVersion, path+"."+name, "(required)")
			}
			for _, value := range schema.Enum {
				add(apiVersion, path, "(enum)")
				add(apiVersion, path, strings.Trim(string(value.Raw), `"`))
			}
			if kind == "NodePool" && v.Storage {
				for _, key := range labelKeys(schema) {
					add("*", key, "(label)")
				}
			}
		}
		for _, root := range []string{"spec", "status"} {
			if schema, ok := v.Schema.OpenAPIV3Schema.Properties[root]; ok {
				walk(root, schema, visit)
			}
		}
	}
	return facts
}

// labelKeys returns the keys of the AWS provider's domain that a field's CEL rules let through.
func labelKeys(schema apiextensionsv1.JSONSchemaProps) []string {
	var keys []string
	for _, validation := range schema.XValidations {
		for _, match := range awsLabel.FindAllStringSubmatch(validation.Rule, -1) {
			keys = append(keys, match[1])
		}
	}
	return keys
}

func walk(path string, schema apiextensionsv1.JSONSchemaProps, visit func(string, apiextensionsv1.JSONSchemaProps)) {
	visit(path, schema)
	for name, property := range schema.Properties {
		walk(path+"."+name, property, visit)
	}
	if schema.Items != nil && schema.Items.Schema != nil {
		walk(path+"[]", *schema.Items.Schema, visit)
	}
}
