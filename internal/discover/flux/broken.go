package flux

import (
	"context"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// brokenOf returns the documents that would steer Flux, and are neither YAML nor templates. A build reports such
// a document itself, but an entry's plain file is not built.
func brokenOf(objects []*manifest.Object) []*manifest.Object {
	var broken []*manifest.Object
	for _, o := range objects {
		if text := textOf(o); source.IsFluxInput(text) && !strings.Contains(text, "{{") {
			if parsed := o.ParsedCopy(); parsed.Problem != nil {
				broken = append(broken, parsed)
			}
		}
	}
	return broken
}

func looksLikeKustomization(o *manifest.Object) bool {
	return strings.Contains(textOf(o), kustomizeGroup+"/v") && strings.Contains(textOf(o), "sourceRef")
}

// noteBroken reports the Kustomizations of an entry that do not parse, if they seem to lead to Karpenter.
func (d *delivery) noteBroken(ctx context.Context, s *step, objects []*manifest.Object) {
	for _, o := range brokenOf(objects) {
		d.broken = append(d.broken, o)
		if !looksLikeKustomization(o) {
			continue
		}
		var reach deliver.Reach
		for _, dir := range pathsInText(textOf(o)) {
			reach = reach.With(d.at(ctx, s.entry.file, dir))
		}
		reach = reach.With(d.beyond(ctx, s.place.tree, reach.Files))
		for _, name := range reach.Files {
			d.reached[name] = true
		}
		if reach.Mentions {
			d.Claim(s.app, s.place.tree, reach)
			s.app.Unread.Add(*o.Problem)
		}
	}
}

// brokenAs returns the finding on an object that was not found, if that is because it does not parse.
func (d *delivery) brokenAs(ref reference, found object) *finding.Finding {
	for _, o := range d.broken {
		if text := textOf(o); found.Object == nil && strings.Contains(text, "kind: "+ref.kind+"\n") && strings.Contains(text, ref.name) {
			// The parser's own message may quote a Secret's value.
			return new(finding.InvalidYAML.New("The "+ref.String()+" is not valid YAML, so Flux will not get its values.",
				"Fix the YAML at or just before this line.").At(o.Problem.Position))
		}
	}
	return nil
}
