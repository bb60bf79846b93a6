package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// queue is only likely, since SQS is what refuses the value. Karpenter passes it to GetQueueUrl as the queue's name.
func queue() Rule {
	return Rule{
		Name: "queue", Code: finding.InvalidSetting, Grade: Likely, Releases: ">=" + release.AlphaRemoved,
		Source: "aws:pkg/providers/sqs/sqs.go; pkg/controllers/controllers.go at v1.0.8",
		Run:    checkQueue,
	}
}

func checkQueue(p *Pass) {
	s, isKnown := p.Setup.Setting("INTERRUPTION_QUEUE", "settings.interruptionQueue")
	if isKnown && (strings.HasPrefix(s.Text, "arn:") || strings.HasPrefix(s.Text, "https://")) {
		p.ReportAt(Likely, s.Position, s.Name,
			fmt.Sprintf("%s takes a queue's name, and %q is an ARN or URL. The controller will drain no node before an interruption, "+
				"and older releases will not start.", s.Name, s.Text),
			fmt.Sprintf("Write %s.", s.Text[strings.LastIndexAny(s.Text, ":/")+1:]))
	}
}
