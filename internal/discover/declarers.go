package discover

import (
	"os"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/argo"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A file of Applications that nothing delivers is taken for a root app. Only the base shows that a change has switched it off instead.

// A declarer is the app or the kustomization that delivers a file.
type declarer struct {
	file string
	// cascades says that removing it deletes what it delivers.
	cascades bool
	// apps are the kinds and names of the Applications and ApplicationSets in the file that it delivers.
	// A build does not say which file each comes from, so there they are all of them.
	apps []string
}

func appID(o *manifest.Object) string { return o.Kind() + " " + o.Name() }

func (s search) declarers(delivered []*cluster.App) map[string]declarer {
	declarers := map[string]declarer{}
	add := func(d declarer, reads []string, objects []*manifest.Object) {
		apps, built := map[string][]string{}, []string(nil)
		for _, o := range manifest.Filter(objects, argo.IsApp) {
			if at := o.Origin(); at.Line > 0 {
				apps[at.File] = append(apps[at.File], appID(o))
			} else {
				built = append(built, appID(o))
			}
		}
		for _, name := range reads {
			if d.apps = apps[name]; d.apps == nil {
				d.apps = built
			}
			declarers[name] = d
		}
	}
	for _, root := range s.workspace.Kustomizations() {
		if start, isStart := s.starts[root.Path]; isStart {
			others := slices.DeleteFunc(slices.Clone(root.Reads), func(name string) bool { return name == root.Path })
			add(declarer{file: root.Path}, others, declarationsIn(start.built.Objects))
		}
	}
	for _, app := range delivered {
		if slices.ContainsFunc(app.Objects, argo.IsApp) {
			add(declarer{file: app.File, cascades: !app.KeepsObjects}, app.Reads, app.Objects)
		}
	}
	return declarers
}

func (s search) listed() map[string]bool {
	listed := map[string]bool{}
	for _, f := range s.declaring {
		listed[f.Path] = s.workspace.Kustomized(f.Path)
	}
	return listed
}

// isDropped finds a file that a kustomization listed, and that the one beside it no longer does.
func (s search) isDropped(file string) bool {
	if !s.earlier.declaring[file] || s.workspace.Kustomized(file) {
		return false
	}
	_, isBeside := s.builder.Here(file).Kustomization(path.Dir(file))
	return isBeside
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// isSwitchedOff finds a file that an app delivered, if that app is still there, or is pruned together with what it delivered.
// Where nothing delivers the file now, it is no root app.
func (e Earlier) isSwitchedOff(file string) bool {
	d, wasRead := e.declarers[file]
	if !wasRead || d.file == file {
		return false
	}
	return exists(d.file) || d.cascades && e.prunes(d.file)
}

// prunes reports whether removing a file deletes its apps: what delivered it is still there, or was one of those apps.
func (e Earlier) prunes(file string) bool {
	d, wasRead := e.declarers[file]
	return wasRead && (d.file == file || exists(d.file))
}

// movedAway returns the apps, by appID, whose files were delivered and are gone. One that is found in a plain file has been put aside.
func (e Earlier) movedAway() map[string]bool {
	moved := map[string]bool{}
	for file, d := range e.declarers {
		if len(d.apps) > 0 && !exists(file) && exists(d.file) {
			for _, id := range d.apps {
				moved[id] = true
			}
		}
	}
	return moved
}
