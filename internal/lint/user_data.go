package lint

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"

	"sigs.k8s.io/yaml"
)

// The content types that a node acts on.
const (
	shellScript    = "text/x-shellscript"
	nodeConfigType = "application/node.eks.aws"
)

// A part is one piece of the user data of an AL2 or AL2023 node.
type part struct{ contentType, text string }

func (c *Class) userData() string { return c.Root.At(classUserData).Text() }

func isMIME(userData string) bool {
	start := strings.TrimSpace(userData)
	return strings.HasPrefix(start, "MIME-Version:") || strings.HasPrefix(start, "Content-Type:")
}

// parts splits the user data of an AL2 or AL2023 node as Karpenter does.
func (c *Class) parts() ([]part, error) {
	text := c.userData()
	switch {
	case text == "" || !c.isAmazonLinux():
		return nil, nil
	case isMIME(text):
		return readArchive(text)
	case c.Family == al2023 && isYAMLMap(text):
		return []part{{nodeConfigType, text}}, nil
	}
	return []part{{shellScript, text}}, nil
}

func isYAMLMap(text string) bool {
	return len(text) <= userDataLimit && yaml.Unmarshal([]byte(text), &map[string]any{}) == nil
}

// readArchive's errors quote no line, since userData may hold credentials.
func readArchive(text string) ([]part, error) {
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return nil, errors.New("its header does not parse: it must start the text, and end with an empty line")
	}
	mediaType, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil || !strings.HasPrefix(mediaType, "multipart/") {
		return nil, fmt.Errorf("its Content-Type is %q, not multipart/mixed with a boundary", message.Header.Get("Content-Type"))
	}
	var parts []part
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		next, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts, nil
		}
		if err != nil {
			return parts, fmt.Errorf("the header of its part %d does not parse", len(parts)+1)
		}
		content, err := io.ReadAll(next)
		if err != nil {
			return parts, fmt.Errorf("it does not end with the line --%s--", parameters["boundary"])
		}
		contentType, _, _ := mime.ParseMediaType(next.Header.Get("Content-Type")) // a part without one is of no known type
		if next.Header.Get("Content-Transfer-Encoding") == "base64" {
			contentType = ""
		}
		parts = append(parts, part{contentType, string(content)})
	}
}

// mayGainLines reports whether a placeholder stands where it could become a header, a boundary or a whole part.
// Elsewhere $NAME is more often a script's own variable.
func (p *Pass) mayGainLines(userData string) bool {
	for line := range strings.Lines(userData) {
		line = strings.TrimSpace(line)
		isStructure := strings.HasPrefix(line, "--") && !strings.Contains(line, " ") || strings.HasPrefix(line, "Content-Type:")
		isAlone := p.placeholders.Replace(line, "") == "" || strings.HasPrefix(line, "{{") ||
			p.placeholders.Extra != nil && p.placeholders.Extra.ReplaceAllString(line, "") == ""
		if strings.HasPrefix(line, "%{") || (isStructure || isAlone) && p.hidesText(line) {
			return true
		}
	}
	return false
}
