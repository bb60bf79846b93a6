package repo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/karpenter-render/karpenter-render/internal/build"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/deadname"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// Plan is the whole migration of some files and folders, short of writing it: their objects, the
// controller's chart values, and a finding for each dead name that would be left.
func (m Migrator) Plan(ctx context.Context, paths []string, progress func()) (Migration, error) {
	keep := func(path string, text []byte) bool { return Matters(path, text) || deadname.Matters(path, text) }
	files, unread, err := Walker{Keep: keep, Progress: progress}.Walk(ctx, paths)
	if err != nil {
		return Migration{}, err
	}
	if err := m.lookAround(ctx, paths, progress); err != nil {
		return Migration{}, err
	}
	j, err := m.start(files)
	j.Findings.Add(unread...)
	if err == nil && !j.Findings.Failed() {
		err = j.followDeadNames(files)
	}
	return j.finish(), err
}

// lookAround finds the kustomizations outside the paths, since one may use a base inside them.
func (m *Migrator) lookAround(ctx context.Context, paths []string, progress func()) error {
	var scopes []string
	for _, given := range paths {
		relative, absolute, err := locate(given)
		if err != nil {
			return err
		}
		m.paths = append(m.paths, filepath.ToSlash(relative))
		if root := repositoryOf(absolute); root != "" && root != absolute {
			scopes = append(scopes, root)
		} else if root == "" && !filepath.IsAbs(given) && filepath.IsLocal(relative) && relative != "." {
			scopes = append(scopes, ".")
		}
	}
	keep := func(path string, _ []byte) bool { return build.IsKustomization(path) }
	files, _, err := Walker{Keep: keep, Progress: progress}.Walk(ctx, slices.Compact(scopes))
	for _, f := range files {
		m.around = append(m.around, f.Path)
	}
	return err
}

// repositoryOf returns the top of the git repository that holds a path, or "".
func repositoryOf(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
	}
	return ""
}

// followDeadNames renames the controller's chart values, and reports what is still old after that.
func (j *job) followDeadNames(files []File) error {
	if len(files) == 0 {
		j.settleBeside(j.paths[0])
	}
	texts, options := map[release.Release]map[string]string{}, map[release.Release]config.Options{}
	for _, f := range files {
		s := j.settleBeside(f.Path)
		if texts[s.Target] == nil {
			texts[s.Target], options[s.Target] = map[string]string{}, s.Options
		}
		texts[s.Target][f.Path] = manifest.Decode(j.current(f.Path))
	}
	for _, target := range j.Releases {
		renamed, findings := deadname.RenameValues(texts[target], target)
		for name, text := range renamed {
			data, err := manifest.Parse(name, j.files[name]).Encode(text)
			if err != nil {
				return err
			}
			j.changed[name], texts[target][name] = data, text
		}
		j.followTemplates(texts[target])
		findings.Add(deadname.Unsaid(deadname.Find(texts[target], target), j.Findings)...)
		j.Findings.Add(render.Judge(findings, options[target])...)
	}
	return nil
}

// followTemplates moves the findings on templates to their lines in the new texts, where a heredoc
// above them may have grown. They are what the user has to edit next.
func (j *job) followTemplates(texts map[string]string) {
	for i, f := range j.Findings {
		text, ours := texts[f.File]
		if f.Code != finding.Template || !ours || j.changed[f.File] == nil {
			continue
		}
		old, offset := manifest.Decode(j.files[f.File]), 0
		for line := range strings.Lines(old) {
			if f.Line--; f.Line > 0 {
				offset += len(line)
			}
		}
		for _, edit := range udiff.Lines(old, text) {
			if edit.End <= offset {
				j.Findings[i].Line += strings.Count(edit.New, "\n") - strings.Count(old[edit.Start:edit.End], "\n")
			}
		}
	}
}
