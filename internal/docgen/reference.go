// Package docgen writes the pages of the docs that list the options and the finding codes, from
// the tables that the program itself uses. Its test keeps them current.
package docgen

//go:generate go test . -update

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

//go:embed options.md.tmpl
var optionsPage string

//go:embed findings.md.tmpl
var findingsPage string

// Options returns docs/options.md.
func Options() (string, error) {
	return page(optionsPage, config.Table())
}

// Findings returns docs/findings.md.
func Findings() (string, error) {
	return page(findingsPage, finding.Entries())
}

func page[Row config.Option | finding.Entry](text string, rows []Row) (string, error) {
	escape := strings.NewReplacer("<", "&lt;", "*", `\*`, "|", `\|`, "$", `\$`).Replace
	parsed, err := template.New("page").Funcs(template.FuncMap{"text": escape, "join": strings.Join}).Parse(text)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	err = parsed.Execute(&b, rows)
	return b.String(), err
}
