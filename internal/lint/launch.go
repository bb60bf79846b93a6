package lint

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// launch covers the values that Karpenter passes to EC2 unchecked.
func launch() Rule {
	return Rule{
		Name: "launch", Code: finding.LaunchFails, Grade: Likely,
		Source: "aws:pkg/providers/launchtemplate/types.go, pkg/utils/utils.go; EC2's tag restrictions",
		Run:    checkLaunch,
	}
}

func checkLaunch(p *Pass) {
	const refused = " EC2 will refuse each launch."
	// EC2 takes 50, and Karpenter adds four at launch.
	const mostTags = 46
	for _, class := range p.Classes {
		tags := class.Root.At("spec.tags").Entries()
		if len(tags) > mostTags {
			p.Report(class.Object, at("spec.tags"), fmt.Sprintf("There are %d tags, and with Karpenter's own that is over 50.", len(tags))+refused,
				"Remove some.")
		}
		for _, tag := range tags {
			switch field := at("spec.tags", tag.Key); {
			case strings.HasPrefix(strings.ToLower(tag.Key), "aws:"):
				p.Report(class.Object, field, fmt.Sprintf("The tag %s has the prefix aws:, which AWS reserves.", tag.Key)+refused, "Remove it.")
			case !p.hides(tag) && (utf8.RuneCountInString(tag.Key) > 128 || utf8.RuneCountInString(tag.Value) > 256):
				p.Report(class.Object, field, "The tag's key has over 128 characters, or its value over 256."+refused, "Shorten it.")
			}
		}
		if profile := class.Root.At("spec.instanceProfile").Text(); strings.HasPrefix(profile, "arn:") {
			p.Report(class.Object, at("spec.instanceProfile"), fmt.Sprintf("instanceProfile takes a name, and %q is an ARN.", profile)+refused,
				"Write only the part after the last slash.")
		}
		const endpoint = "spec.metadataOptions.httpEndpoint"
		if class.Root.At(endpoint).Text() == "disabled" && class.Family != custom {
			p.Report(class.Object, at(endpoint),
				"httpEndpoint is disabled. A node will get no user data or credentials, and will not join the cluster.",
				"Enable it. To keep pods from the metadata service, set httpPutResponseHopLimit: 1.")
		}
	}
}
