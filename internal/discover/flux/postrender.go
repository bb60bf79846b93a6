package flux

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// postRender applies a release's post-renderers to the objects of its chart. It returns none if one fails.
func (d *delivery) postRender(s *step, r *release, rendered []*manifest.Object, isOurs bool) []*manifest.Object {
	for _, renderer := range s.spec().Get("postRenderers").Items() {
		if source.PlacesPods([]byte(deliver.Text(renderer))) {
			s.app.Workloads = nil // those are from the values of a remote chart
		}
		edits, err := source.ReadFluxEdits(renderer.Get("kustomize"))
		if err == nil {
			rendered, err = source.PostRender(rendered, edits)
		}
		if err != nil {
			if isOurs {
				d.reportPostRenderer(s, r, cmp.Or(renderer.Position, s.app.Position), strings.TrimSuffix(err.Error(), "."))
			}
			return nil
		}
	}
	return rendered
}

func (d *delivery) reportPostRenderer(s *step, r *release, at finding.Position, cause string) {
	chart, _ := r.Tree.Read(path.Join(r.Dir, "Chart.yaml"))
	if strings.Contains(chart, "dependencies:") || r.IsPartial { // its target may be in what was left out
		deliver.NotRead(s.app, at, "a post-renderer fails here. "+cause, deliver.Supply, d.Basis(r.Tree, s.app.Reads, r.valuesText()))
		return
	}
	s.app.Unread.Add(finding.BuildFailed.New(fmt.Sprintf("%s has a post-renderer that fails. %s.", deliver.Subject(s.app), cause),
		"Correct its patches.").At(at))
}

var (
	controllerImage = regexp.MustCompile(`karpenter/controller(:([\w.-]+(@sha256:\w+)?))?`)
	setsEnvironment = regexp.MustCompile(`\b(env|envFrom|args|command)\b`)
)

// postRenderController reads what post-renderers do to Karpenter's own chart, which is not rendered: its image, and its settings.
func postRenderController(s *step) {
	if len(s.app.Installations) == 0 {
		return
	}
	var patches []string
	for _, renderer := range s.spec().Get("postRenderers").Items() {
		for _, edits := range renderer.Get("kustomize").Entries() {
			for _, edit := range edits.Items() {
				text := deliver.Text(edit)
				if match := controllerImage.FindStringSubmatch(text); match != nil {
					setImage(s.app, cmp.Or(edit.Get("newTag").Spelt(), match[2]), edit.Get("digest").Text(), edit.Position)
				}
				if edits.Key != "images" && setsEnvironment.MatchString(text) {
					patches = append(patches, text)
				}
			}
		}
	}
	if len(patches) == 0 {
		return
	}
	for i := range s.app.Installations {
		s.app.Installations[i].IsPartial = true
	}
	f := finding.NotRead.New(deliver.Subject(s.app)+" has a post-renderer that patches the controller's environment or arguments. "+
		"Karpenter's chart is not rendered, so its settings and feature gates are not known.",
		"Set them in the chart's values instead.").At(cmp.Or(s.spec().Get("postRenderers").Position, s.app.Position)).As(finding.Info)
	f.Basis = deliver.Digest(patches...)
	s.app.Unread.Add(f)
}

// setImage gives the controller's pin the version of another image. A digest with no tag is taken to be of the chart's release.
func setImage(app *cluster.App, tag, digest string, at finding.Position) {
	image, isRelease := cluster.ReadPin(manifest.NewString(tag), "image")
	image.Position = cmp.Or(at, app.Position)
	for i, pin := range app.Pins {
		if pin.IsCRDs {
			continue
		}
		if isRelease {
			pin = image
		}
		pin.Digest = cmp.Or(digest, pin.Digest)
		app.Pins[i] = pin
	}
}
