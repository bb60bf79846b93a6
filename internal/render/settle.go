package render

import (
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/release"
)

// Settle returns the release and the options that Run would use, for a host that has work to do
// first. Where the release is zero, the findings say why.
func Settle(request Request) (release.Release, config.Options, finding.List) {
	r := &run{Request: request, controllers: findControllers(request.Objects)}
	r.readOptions()
	target := r.chooseRelease()
	return target, r.options, r.judged()
}

// Judge weighs a host's own findings by the options strict and allow.
func Judge(findings finding.List, options config.Options) finding.List {
	return (&run{findings: findings, options: options}).judged()
}
