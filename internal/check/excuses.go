package check

import (
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

var bareToken = regexp.MustCompile(`_*\b_*[A-Z][A-Z0-9_]{2,}\b`)

// bareTokens finds the words in capitals, such as JOB_ID, in the manifests that ConfigMaps hold.
func (c *checker) bareTokens() map[finding.Position]string {
	tokens := map[finding.Position]string{}
	for _, b := range c.found.Manifests.Blocks {
		at := b.Start
		for line := range strings.Lines(b.Text) {
			_, value, _ := strings.Cut(line, ":")
			tokens[at] = bareToken.FindString(value)
			at.Line++
		}
	}
	return tokens
}

// excuseTokens lowers the errors on such words. The text is not applied as it stands: whatever reads the ConfigMap may replace them.
func (c *checker) excuseTokens(findings finding.List) {
	for i, f := range findings {
		if token := c.tokens[f.Position]; token != "" && f.Code == finding.InvalidField {
			findings[i].Severity = finding.Warning
			findings[i].Fix = "If " + token + " is replaced before this ConfigMap's text is applied, name it with --placeholders " + token +
				". Otherwise correct the value."
		}
	}
}
