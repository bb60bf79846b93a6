package repo

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/build"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/overlay"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// translate migrates each group of kustomizations. Their objects are judged as the outermost
// layers build them, so each of those is a unit.
func (j *job) translate(groups []*overlay.Group) (translations []*overlay.Translation, units []unit) {
	j.reportUnfinished(groups)
	for _, g := range groups {
		all, agreed := j.settleRoots(g)
		if !agreed {
			continue
		}
		t := g.Translate(all[0].Engine)
		t.Flags = overlay.Flags{Unrestricted: j.Unrestricted, Helm: j.Helm, Offline: j.Offline}
		translations = append(translations, t)
		crds := crdWriter{translation: t, objects: g.Objects()}
		for i, root := range g.Roots {
			objects := slices.DeleteFunc(t.Built(root, j.build), func(o *manifest.Object) bool { return isUnrelated(o) || config.IsObject(o) || render.IsCRD(o) })
			own := filter(crds.objects, func(o *manifest.Object) bool { return render.IsCRD(o) && root.Reads(o.File) })
			units = append(units, unit{settings: all[i], objects: append(objects, own...), take: crds.take})
		}
	}
	return translations, units
}

// settleRoots returns the settings of each root, and whether they have one target.
func (j *job) settleRoots(g *overlay.Group) (all []settings, agreed bool) {
	for _, root := range g.Roots {
		built := root.Before(j.build)
		if built.Err != nil {
			built.Objects = filter(g.Objects(), func(o *manifest.Object) bool { return root.Reads(o.File) })
		}
		s := j.settle(root.Path, built.Objects)
		switch all = append(all, s); {
		case s.Target.IsZero():
			j.Findings.Add(s.problems...)
			return nil, false
		case s.Target != all[0].Target:
			j.Findings.Add(finding.ConflictingSetup.New(
				fmt.Sprintf("This kustomization is for %s and %s is for %s, but they share files.", s.Target, g.Roots[0].Dir, all[0].Target),
				"Give both the same pin, or keep the files as they are and render each for its own release.").At(finding.Position{File: root.Path}))
			return nil, false
		}
	}
	return all, true
}

// A crdWriter puts rendered CRDs into a group's files.
type crdWriter struct {
	translation *overlay.Translation
	objects     []*manifest.Object
	added       bool
}

func (w *crdWriter) take(made map[*manifest.Object][]*manifest.Object, newCRDs []byte) {
	for _, o := range filter(w.objects, render.IsCRD) {
		if made[o] != nil {
			w.translation.Replace(o, made[o])
		}
	}
	if home := crdHome(w.objects); newCRDs != nil && home != nil && !w.added {
		w.translation.CreateBeside(home, crdFile, newCRDs)
		w.added = true
	}
}

func (j *job) prove(t *overlay.Translation) error {
	if err := t.Prove(j.build); err != nil {
		return err
	}
	if j.Survey {
		t.Findings = slices.DeleteFunc(t.Findings, func(f finding.Finding) bool { return f.Code == finding.OverlayUnproven })
		t.ReportUnbuilt(j.build, finding.Error)
	} else {
		// The proof refuses a build that reaches a changed file. Any other is no reason to stop.
		t.ReportUnbuilt(j.build, finding.Warning)
	}
	j.Findings.Add(render.Judge(t.Findings, t.Engine.Options)...)
	changed, err := t.Files()
	maps.Copy(j.changed, changed)
	return err
}

func (j *job) build(l *overlay.Layer, changed map[string][]byte) overlay.Build {
	disk := changedDisk{FileSystem: filesys.MakeFsOnDisk(), changed: map[string][]byte{}}
	for name, data := range changed {
		disk.changed[disk.absolute(name)] = data
	}
	objects, err := build.Kustomization(filepath.FromSlash(l.Dir), build.Options{
		FS: disk, Unrestricted: j.Unrestricted, Helm: j.Helm, Offline: j.Offline,
	})
	return overlay.Build{Objects: objects, Err: err}
}

// A changedDisk is the disk as it will be once some files are written.
type changedDisk struct {
	filesys.FileSystem
	// changed is by absolute path, with nil for a file that is deleted.
	changed map[string][]byte
}

// absolute follows the links to a file's folder. The file itself may not exist yet.
func (d changedDisk) absolute(name string) string {
	dir, _, err := d.FileSystem.CleanedAbs(filepath.Dir(name))
	if err != nil {
		return name
	}
	return dir.Join(filepath.Base(name))
}

func (d changedDisk) ReadFile(name string) ([]byte, error) {
	resolved := d.absolute(name)
	if dir, file, err := d.FileSystem.CleanedAbs(name); err == nil {
		resolved = dir.Join(file)
	}
	data, changed := d.changed[resolved]
	switch {
	case !changed:
		return d.FileSystem.ReadFile(name)
	case data == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return data, nil
}

func (d changedDisk) Exists(name string) bool {
	return d.changed[d.absolute(name)] != nil || d.FileSystem.Exists(name)
}

func (d changedDisk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	if resolved := d.absolute(name); d.changed[resolved] != nil {
		return filesys.ConfirmedDir(filepath.Dir(resolved)), filepath.Base(resolved), nil
	}
	return d.FileSystem.CleanedAbs(name)
}
