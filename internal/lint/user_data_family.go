package lint

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// userDataFamily finds userData that parses, and is written for another AMI family.
func userDataFamily() Rule {
	return Rule{
		Name: "user_data_family", Code: finding.UserDataIgnored, Grade: Likely,
		Source: "aws:pkg/providers/amifamily/bootstrap",
		Run:    checkUserDataFamily,
	}
}

var (
	tomlSettings   = regexp.MustCompile(`^(\s*#[^!].*\n|\s*\n)*\s*\[settings[.\]]`)
	bootstrapCall  = regexp.MustCompile(`(?m)^(sudo +)?/etc/eks/bootstrap\.sh\s`)
	nodeConfigKind = regexp.MustCompile(`(?m)^\s*kind:\s*"?NodeConfig\b`)
)

func checkUserDataFamily(p *Pass) {
	for _, class := range p.Classes {
		if problem, fix := p.familyProblem(class); problem != "" {
			p.Report(class.Object, at(classUserData), problem, fix)
		}
	}
}

func (p *Pass) familyProblem(class *Class) (problem, fix string) {
	text := class.userData()
	start := strings.TrimSpace(text)
	otherFamily := func(format string) (string, string) {
		return fmt.Sprintf("userData holds %s, which a node of the AMI family %s does not read. It has no effect, or the node will not join.",
			format, class.Family), "Rewrite it for " + class.Family + ", or change the AMI family."
	}
	parts, err := class.parts()
	switch {
	case class.Family == custom && class.Alias != "" && start == "":
		return "amiFamily is Custom, so Karpenter writes no user data, and there is no userData. Nodes will not join the cluster.",
			"Remove amiFamily, or bootstrap the node in userData."
	case class.Family == "" || class.Family == custom || class.Family == bottlerocket || start == "" || err != nil:
		return "", ""
	case isEncoded(start):
		return "userData is in base64, which Karpenter does not decode. It has no effect.", "Write it as plain text."
	case class.Family == al2 && bootstrapCall.MatchString(text):
		return "userData runs /etc/eks/bootstrap.sh, and Karpenter runs it again afterwards. " +
				"The node may join without its NodePool's labels and taints, and ignore the kubelet settings.",
			"Remove the call and use the EC2NodeClass's kubelet, or set amiFamily: Custom."
	case tomlSettings.MatchString(text):
		return otherFamily("Bottlerocket's TOML")
	case class.isWindows() && (strings.HasPrefix(start, "#!/") || isMIME(text)):
		return otherFamily("a Linux script or MIME archive")
	case class.isWindows() && strings.HasPrefix(start, "<powershell>"):
		return "userData starts with <powershell>, and Karpenter puts it inside such a block. The node's bootstrap command will be cut off.",
			"Remove the <powershell> tags."
	case class.isWindows():
		return "", ""
	case strings.HasPrefix(start, "<powershell>"):
		return otherFamily("PowerShell")
	case strings.HasPrefix(start, "#cloud-config"):
		return "userData is a bare cloud-config, which Karpenter labels as a script or a NodeConfig. cloud-init will not apply it.",
			"Put it in a MIME archive, as a part with Content-Type: text/cloud-config."
	case len(parts) == 0 && !p.mayGainLines(text):
		return "userData is a MIME archive with no part, since no line matches its boundary. Karpenter will drop all of it.",
			"Start each part with two dashes and the boundary from the Content-Type header."
	}
	for _, part := range parts {
		// A script may write a NodeConfig to a file.
		isMislabelled := part.contentType == shellScript && nodeConfigKind.MatchString(part.text) && !strings.Contains(part.text, "#!") &&
			!p.hidesText(part.text)
		if class.Family == al2 && (part.contentType == nodeConfigType || isMislabelled) {
			return otherFamily("a NodeConfig")
		}
		if isMislabelled {
			return "userData holds a NodeConfig that will be run as a shell script, and have no effect.",
				"Make it valid YAML, and in a MIME archive give its part Content-Type: " + nodeConfigType + "."
		}
	}
	return "", ""
}

func isEncoded(text string) bool {
	decoded, err := base64.StdEncoding.DecodeString(text)
	plain := string(decoded)
	return err == nil && (strings.HasPrefix(plain, "#") || isMIME(plain) || nodeConfigKind.MatchString(plain))
}
