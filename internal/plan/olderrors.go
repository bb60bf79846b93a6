package plan

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/lint"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// excuseOldErrors makes a warning of each error on an object that the base has too, since the change is not its cause.
// The object can then be compared if the API server only drops the field, or if the change leaves it alone.
func (p *planner) excuseOldErrors(start *state) error {
	isOnObject := func(f finding.Finding) bool { return p.refuses(f) && !f.Code.IsSafeguard() && f.Resource.Name != "" }
	if p.base == nil || !slices.ContainsFunc(p.findings, isOnObject) {
		return nil
	}
	layers := cluster.Layers{Defaults: p.layers.Defaults, Overrides: slices.Clip(p.layers.Overrides).With("version", p.from.String())}
	request := p.renderRequest(layers.Overrides)
	request.Objects, request.Pins, request.AsWritten = p.pair.base.Objects(), p.pair.base.Pins, p.asWritten(p.pair.base, p.from)
	_, earlier, err := render.Convert(request, p.pair.base.Settings(layers))
	type fault struct {
		code           finding.Code
		resource       finding.Resource
		field, message string
	}
	faultOf := func(f finding.Finding) fault {
		return fault{f.Code, f.Resource, f.Field, strings.NewReplacer(p.from.String(), "", p.to.String(), "").Replace(f.Message)}
	}
	isOld := map[fault]bool{}
	for _, f := range earlier {
		isOld[faultOf(f)] = f.Severity == finding.Error
	}
	before := objectSetOf(request.Objects)
	isComparable := map[id]bool{}
	for i, f := range p.findings {
		object, isDropped := id{f.Resource.Kind, f.Resource.Name}, f.Code == finding.UnknownField || f.Code == finding.OldField
		path := strings.NewReplacer("[", ".", "]", "").Replace(f.Field)
		isCompared := before[object] != nil || p.written[object] != nil
		if !isOnObject(f) || !isOld[faultOf(f)] || isCompared && !isDropped && !isSameAt(path, before[object], p.written[object]) {
			continue
		}
		p.findings[i].Severity, p.findings[i].Message = finding.Warning, f.Message+" The base has this fault too."
		was, isSeen := isComparable[object]
		isComparable[object] = (was || !isSeen) && (isDropped || isSameAt("spec", before[object], p.written[object]))
	}
	for object, ok := range isComparable {
		start.unknown[object] = !ok
	}
	p.findings = slices.DeleteFunc(p.findings, func(f finding.Finding) bool {
		return f.Code == finding.StartUnknown && isComparable[id{f.Resource.Kind, f.Resource.Name}]
	})
	return err
}

func isSameAt(path string, a, b *manifest.Object) bool {
	return a != nil && b != nil && a.Root.At(path).Equal(b.Root.At(path))
}

// excuseOldUnread keeps what is wrong with an app's build in the base too from failing the change. A build that fails
// still leaves the plan incomplete, and is still an error if the user has named it.
func (p *planner) excuseOldUnread() {
	unread := slices.Clone(p.pair.head.Unread)
	for i, f := range unread {
		failsAlike := func(old finding.Finding) bool { return old.Code == f.Code && p.base.now(old.File) == f.File }
		switch {
		case f.Code == finding.VariableEmptied && p.options.Strict && lint.Inherited(f, p.pair.base.Unread):
			unread[i].Severity = finding.Info
		case f.Code == finding.BuildFailed && p.isWholeChange() && slices.ContainsFunc(p.pair.base.Unread, failsAlike):
			unread[i].Severity = finding.Warning
		}
	}
	p.pair.head.Unread = unread
}

// isWholeChange reports whether a change is reviewed in all of a repository, where nobody has picked sound apps.
func (p *planner) isWholeChange() bool {
	return p.base != nil && slices.Equal(p.request.Manifests.Paths, []string{"."})
}

// isInBase reports whether the base has an object with the same spec.
func (p *planner) isInBase(o *manifest.Object) bool {
	isSame := func(old *manifest.Object) bool { return idOf(old) == idOf(o) && isSameAt("spec", old, o) }
	return slices.ContainsFunc(p.pair.base.Objects(), isSame)
}
