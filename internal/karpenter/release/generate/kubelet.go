package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

var kubeletRequirement = regexp.MustCompile(`(?m)^(?:require)?\s+k8s\.io/kubelet (v\d+\.\d+\.\d+\S*)`)

// A kubeletLoader returns the file that declares KubeletConfiguration in a version of k8s.io/kubelet.
type kubeletLoader func(version string) ([]byte, error)

// downloadKubelet reads the module's source. It cannot be imported, since it needs a newer Go than this module.
func downloadKubelet(version string) ([]byte, error) {
	download := exec.Command("go", "mod", "download", "-json", "k8s.io/kubelet@"+version)
	download.Dir = os.TempDir() // outside this module, so that go.sum stays as it is
	out, err := download.Output()
	var module struct{ Dir string }
	if err := errors.Join(err, json.Unmarshal(out, &module)); err != nil {
		return nil, fmt.Errorf("download k8s.io/kubelet@%s: %w", version, err)
	}
	return os.ReadFile(filepath.Join(module.Dir, "config", "v1beta1", "types.go"))
}

// hasOpenKubelet reports whether the CRD leaves the kubelet's fields to the controller.
func (r release) hasOpenKubelet() bool {
	const kubelet = "karpenter.k8s.aws/v1\tEC2NodeClass\tspec.kubelet"
	return slices.Contains(r.fields, kubelet+"\t(field)") && !slices.Contains(r.fields, kubelet+".maxPods\t(field)")
}

// rows has the fields of the kubelet that a release is built against, each with its type.
func (load kubeletLoader) rows(goMod []byte, earlier release) ([]string, error) {
	match := kubeletRequirement.FindSubmatch(goMod)
	if match == nil {
		return nil, errors.New("it does not require k8s.io/kubelet")
	}
	version := string(match[1])
	if slices.Contains(earlier.support, row(kubeletModule, version)) {
		return earlier.rows(kubeletField, kubeletModule), nil
	}
	source, err := load(version)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), "types.go", source, 0)
	if err != nil {
		return nil, err
	}
	declared := declarations{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			declared[spec.Name.Name] = spec.Type
		}
	}
	configuration, ok := declared["KubeletConfiguration"].(*ast.StructType)
	if !ok {
		return nil, errors.New("the kubelet's source has no KubeletConfiguration")
	}
	return append(declared.fieldRows("", configuration), row(kubeletModule, version)), nil
}

// declarations are the types of one Go file, by name.
type declarations map[string]ast.Expr

func (d declarations) fieldRows(prefix string, structure *ast.StructType) []string {
	var rows []string
	for _, field := range structure.Fields.List {
		if field.Tag == nil {
			continue
		}
		name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		if name != "" && name != "-" {
			rows = append(rows, d.typeRows(prefix+name, field.Type)...)
		}
	}
	return rows
}

// typeRows writes [] for a list's items and * for a map's values.
func (d declarations) typeRows(path string, goType ast.Expr) []string {
	own := func(jsonType string) []string { return []string{row(kubeletField, path+" "+jsonType)} }
	switch t := goType.(type) {
	case *ast.StarExpr:
		return d.typeRows(path, t.X)
	case *ast.ArrayType:
		return append(own("array"), d.typeRows(path+"[]", t.Elt)...)
	case *ast.MapType:
		return append(own("object"), d.typeRows(path+".*", t.Value)...)
	case *ast.StructType:
		return append(own("object"), d.fieldRows(path+".", t)...)
	}
	switch name := types.ExprString(goType); {
	case d[name] != nil:
		return d.typeRows(path, d[name])
	case name == "bool":
		return own("boolean")
	case name == "string":
		return own("string")
	case name == "metav1.Duration":
		return own("duration")
	case strings.HasPrefix(name, "int"), strings.HasPrefix(name, "uint"):
		return own("integer")
	case strings.HasPrefix(name, "float"):
		return own("number")
	}
	// The fields of another package's type are not known.
	return append(own("object"), row(kubeletField, path+".* any"))
}
