package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// GitHub writes the findings as GitHub Actions workflow commands, which become annotations.
func GitHub(w io.Writer, findings finding.List) error {
	// Without these escapes, a name in a manifest could end the line and issue a command of its own.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "notice"}
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "::%s ", commands[f.Severity])
		if f.File != "" {
			fmt.Fprintf(&out, "file=%s,", finding.Printable(property.Replace(f.File)))
		}
		if f.Line > 0 {
			fmt.Fprintf(&out, "line=%d,", f.Line)
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property.Replace(string(f.Code)), data.Replace(describe(f)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// describe gives all of a finding but its code and place.
func describe(f finding.Finding) string {
	text := f.Says()
	if resource := f.Resource.String(); resource != "" {
		text = resource + ": " + text
	}
	if f.Impact != finding.None {
		text += " Impact: " + string(f.Impact) + "."
	}
	// A repository's only cluster is often just its folder.
	if f.Clusters != "" && f.Clusters != finding.NamesOf(".") {
		text += " Clusters: " + f.Clusters.String() + "."
	}
	return finding.Printable(text) + "\nFix: " + finding.Printable(f.Fix)
}
