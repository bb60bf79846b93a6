package lint

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// userDataSyntax parses userData as Karpenter does when it makes a launch template.
func userDataSyntax() Rule {
	return Rule{
		Name: "user_data_syntax", Code: finding.InvalidUserData, Grade: Certain,
		Source: "aws:pkg/providers/amifamily/bootstrap",
		Run:    checkUserDataSyntax,
	}
}

// userDataLimit is EC2's, in bytes before base64.
const userDataLimit = 16 << 10

func checkUserDataSyntax(p *Pass) {
	const effect = "Karpenter will launch no node for this EC2NodeClass."
	for _, class := range p.Classes {
		text, field := class.userData(), at(classUserData)
		if _, err := class.parts(); err != nil && !p.mayGainLines(text) {
			p.Report(class.Object, field, fmt.Sprintf("userData starts as a MIME archive, but %v. %s", err, effect),
				"Complete the archive, or write the script alone with no header.")
			continue
		}
		size := len(text)
		if class.Family == bottlerocket && text != "" {
			var err error
			// Karpenter writes the settings out again, without comments.
			size, err = checkTOML(text)
			if isOtherFormat := strings.HasPrefix(text, "#!") || isMIME(text); err != nil && (isOtherFormat || !p.mayBecomeTOML(text)) {
				p.Report(class.Object, field, fmt.Sprintf("userData is not the TOML that Bottlerocket takes: %v. %s", err, effect),
					"Write TOML settings of the types that Karpenter reads. Bottlerocket runs scripts only in bootstrap containers.")
			}
		}
		// The cluster's certificate alone takes about 1,500 bytes.
		const added = 1500
		if size > userDataLimit {
			p.Report(class.Object, field, fmt.Sprintf("userData has %d bytes, and EC2 takes %d. %s", size, userDataLimit, effect),
				"Move the larger part into the AMI, or download it at boot.")
		} else if size > userDataLimit-added && class.Family != custom {
			p.ReportAs(Likely, class.Object, field,
				fmt.Sprintf("userData has %d bytes, and with what Karpenter adds will exceed the %d that EC2 takes. %s", size, userDataLimit, effect),
				"Move the larger part into the AMI, or download it at boot.")
		}
	}
}

func (p *Pass) mayBecomeTOML(text string) bool {
	return p.hidesText(text) || strings.Contains(text, "%{")
}

// checkTOML returns the size of the settings. Its error quotes no value, since userData may hold credentials.
func checkTOML(text string) (size int, err error) {
	var all struct {
		Settings map[string]any `toml:"settings"`
	}
	if err := toml.Unmarshal([]byte(text), &all); err != nil {
		return 0, fmt.Errorf("%s does not parse", placeInTOML(err))
	}
	var typed struct {
		Settings bottlerocketTypes `toml:"settings"`
	}
	if err := toml.Unmarshal([]byte(text), &typed); err != nil {
		return 0, fmt.Errorf("%s has a value of the wrong type", placeInTOML(err))
	}
	written, _ := toml.Marshal(all) // without it the size is 0, and is not reported
	return min(len(written), len(text)), nil
}

func placeInTOML(err error) string {
	problem, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return "it"
	}
	row, _ := problem.Position()
	if key := problem.Key(); len(key) > 0 {
		return fmt.Sprintf("%s on its line %d", strings.Join(key, "."), row)
	}
	return fmt.Sprintf("its line %d", row)
}
