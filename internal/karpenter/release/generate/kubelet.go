package main

import (
	"bytes"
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
	"slices"
	"strings"
)

// kubeletModule is the kubelet's API that the newest Karpenter release is built against. It needs a
// newer Go than this module, so its source is read and not imported.
const kubeletModule = "k8s.io/kubelet@v0.37.0"

// kubeletSource returns the file that declares KubeletConfiguration.
func kubeletSource() ([]byte, error) {
	download := exec.Command("go", "mod", "download", "-json", kubeletModule)
	download.Dir = os.TempDir() // outside this module, so that go.sum stays as it is
	out, err := download.Output()
	var module struct{ Dir string }
	if err := errors.Join(err, json.Unmarshal(out, &module)); err != nil {
		return nil, fmt.Errorf("download %s: %w", kubeletModule, err)
	}
	return os.ReadFile(filepath.Join(module.Dir, "config", "v1beta1", "types.go"))
}

// kubeletTable has one row for each field of KubeletConfiguration, with its JSON type.
func kubeletTable(source []byte) ([]byte, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "types.go", source, 0)
	if err != nil {
		return nil, err
	}
	declared := map[string]ast.Expr{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			declared[spec.Name.Name] = spec.Type
		}
	}
	configuration, ok := declared["KubeletConfiguration"].(*ast.StructType)
	if !ok {
		return nil, errors.New("the kubelet's source has no KubeletConfiguration")
	}
	var rows []string
	for _, field := range configuration.Fields.List {
		if field.Tag == nil {
			continue
		}
		name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		if name != "" {
			rows = append(rows, name+"\t"+jsonType(field.Type, declared)+"\n")
		}
	}
	slices.Sort(rows)
	out := bytes.NewBufferString(header + "# The fields of KubeletConfiguration in " + kubeletModule + ".\n# name\ttype\n")
	out.WriteString(strings.Join(rows, ""))
	return out.Bytes(), nil
}

func jsonType(goType ast.Expr, declared map[string]ast.Expr) string {
	switch t := goType.(type) {
	case *ast.StarExpr:
		return jsonType(t.X, declared)
	case *ast.ArrayType:
		return "array"
	}
	switch name := types.ExprString(goType); {
	case declared[name] != nil:
		return jsonType(declared[name], declared)
	case name == "bool":
		return "boolean"
	case name == "string", name == "metav1.Duration":
		return "string"
	case strings.HasPrefix(name, "int"), strings.HasPrefix(name, "uint"):
		return "integer"
	case strings.HasPrefix(name, "float"):
		return "number"
	}
	return "object"
}
