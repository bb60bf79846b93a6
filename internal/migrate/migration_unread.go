package migrate

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// noteBroken records the documents that mention Karpenter and do not parse. The render reports
// Karpenter's own, if it gets to run. A workload among the others may have old keys that are not rewritten.
func (j *job) noteBroken(objects []*manifest.Object) {
	for _, o := range objects {
		if o.Problem == nil {
			continue
		}
		text, _ := o.YAML() // an object that was read has its own text
		switch {
		case o.LooksLikeKarpenter():
			j.broken = append(j.broken, o)
		case manifest.MentionsKarpenter(text) && o.LooksLikeManifest() && !templateAction.MatchString(text):
			message := "The document is left as it is, unread. " + o.Problem.Message
			j.unread.Add(finding.UnreadableOther.New(message, o.Problem.Fix).At(o.Problem.Position))
		}
	}
}

// reportUnread adds the findings on what no render has seen.
func (j *job) reportUnread() {
	j.Findings.Add(j.judge(j.unread)...)
	said := map[finding.Position]bool{}
	for _, f := range j.Findings {
		said[f.Position] = said[f.Position] || f.Severity == finding.Error
	}
	brokenPin := false
	for _, o := range j.broken {
		if !said[o.Problem.Position] {
			j.Findings.Add(*o.Problem)
		}
		text, _ := o.YAML() // an object that was read has its own text
		brokenPin = brokenPin || strings.Contains(text, config.Group+"/v")
	}
	if brokenPin {
		j.Findings = slices.DeleteFunc(j.Findings, func(f finding.Finding) bool { return f.Code == finding.NoVersion })
	}
}

// judge weighs each finding by the options of its file.
func (j *job) judge(findings finding.List) finding.List {
	var judged finding.List
	for _, f := range findings {
		judged.Add(j.settleAlone(f.File).Options.Policy().Apply(finding.List{f})...)
	}
	return judged
}
