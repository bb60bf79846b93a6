package kustomize

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// maxItems is lower than a run's limit on nodes, since kustomize needs more than a kilobyte for each.
const maxItems = 1_000_000

// A budget holds the YAML of one build to the limits on its sum.
type budget struct {
	run   manifest.Budget
	items int
}

func (b *budget) admit(name, text string) *finding.Finding {
	if b.items += max(strings.Count(text, "\n"), strings.Count(text, ",")); b.items > maxItems {
		return &pastLimit(finding.Position{File: name}, "The build's YAML has more than the limit of 1,000,000 lines or commas in all.",
			"Split the build, or pipe kustomize build into karpenter-render render -.").Finding
	}
	return b.run.AdmitAll(name, text)
}

// screen parses YAML that kustomize is about to read, and returns the finding that keeps it from kustomize, if any.
func screen(total *budget, name string, data []byte) (*manifest.File, *finding.Finding) {
	if past := total.admit(name, manifest.Decode(data)); past != nil {
		return nil, past
	}
	file := manifest.Parse(name, data)
	for _, o := range file.Objects {
		if problem := o.Dangerous(); problem != nil {
			return nil, problem
		}
	}
	return file, dropped(name, string(data))
}

// separator is where kustomize cuts a file. Of each piece it reads the first document, and ignores the rest.
var separator = regexp.MustCompile(`\n---.*\n`)

const (
	// maxCommas bounds a piece before it is parsed, since each item of a list in brackets costs kustomize over a kilobyte.
	maxCommas = 500_000
	// maxAliased is the size past which package manifest does not parse a document, and so cannot count its aliases.
	maxAliased = 2 << 20
)

// dropped finds a part of a file that kustomize would skip in silence, or that is too large to look at.
// kustomize reports invalid YAML itself.
func dropped(name, text string) *finding.Finding {
	const joinFix = "Put --- on a line of its own between the documents, and save the file as UTF-8 with LF or CRLF line ends."
	first, lists := 1, 0
	problem := func(code finding.Code, line int, message, fix string) *finding.Finding {
		return new(code.New(message, fix).At(finding.Position{File: name, Line: first + line - 1}))
	}
	for _, piece := range separator.Split(strings.ReplaceAll(text, "\r\n", "\n"), -1) {
		if strings.Count(piece, ",") > maxCommas {
			return problem(finding.LimitExceeded, 1, "The document has more than the limit of 500,000 commas.", "Make it smaller, or split it.")
		}
		var document yaml.Node
		if decoder := yaml.NewDecoder(strings.NewReader(piece + "\n")); decoder.Decode(&document) == nil {
			root := document.Content[0]
			if len(piece) > maxAliased && hasAlias(root) {
				return problem(finding.LimitExceeded, 1, "The document has aliases, and is larger than the limit of 2 MiB.",
					"Make it smaller, or split it.")
			}
			if key := repeatedHeader(root); key != nil {
				message := fmt.Sprintf("The key %q appears twice in one document. "+
					"kustomize would leave out the second, and its objects could be pruned.", key.Value)
				return problem(finding.RepeatedKey, key.Line, message, joinFix)
			}
			if hasMore(decoder) {
				return problem(finding.InvalidYAML, 1,
					"Another document follows this one with no --- line between them. "+
						"kustomize would leave it out, and its objects could be pruned.", joinFix)
			}
			if root.Kind == yaml.SequenceNode {
				lists++
			}
		}
		if lists > 1 {
			return problem(finding.InvalidYAML, 1, "This is the second list in the file, and kustomize would apply only the first.",
				"Remove the --- line between the lists, or give each its own file.")
		}
		first += strings.Count(piece, "\n") + 2
	}
	return nil
}

func hasAlias(n *yaml.Node) bool {
	return n.Kind == yaml.AliasNode || slices.ContainsFunc(n.Content, hasAlias)
}

// repeatedHeader returns the key that shows two objects or Lists to be joined.
func repeatedHeader(root *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		key := root.Content[i]
		if seen[key.Value] && (key.Value == "kind" || key.Value == "items") {
			return key
		}
		seen[key.Value] = true
	}
	return nil
}

// hasMore reports whether anything but empty documents is left.
func hasMore(decoder *yaml.Decoder) bool {
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); err != nil {
			return !errors.Is(err, io.EOF)
		} else if next.Content[0].Tag != yaml.NodeTagNull {
			return true
		}
	}
}
