package migrate

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/scan"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// Plan is the whole migration of some files and folders, short of writing it: their objects, the
// controller's chart values, and a finding for each removed name that would be left.
func (m Migrator) Plan(ctx context.Context, paths []string, progress func()) (Migration, error) {
	matters := func(path string, text []byte) bool {
		return kustomize.IsKustomization(path) || source.MentionsKarpenter(text) || scan.Matters(path, text) ||
			m.Live != nil && bytes.Contains(text, []byte("@latest"))
	}
	keep := func(path string, text []byte) bool { return terraform.Is(path) || matters(path, text) }
	workspace := source.Open(ctx, paths, source.Options{Keep: keep, Progress: progress})
	if m.Live != nil {
		workspace, _ = workspace.Without(m.Live.Path)
	}
	files, unread, err := workspace.Files()
	if err != nil {
		return Migration{}, err
	}
	j := newJob(m)
	j.keepTerraform(files)
	files = slices.DeleteFunc(slices.Clone(files), func(f source.File) bool {
		return terraform.Is(f.Path) && !matters(f.Path, []byte(f.Text()))
	})
	pastLimit, err := j.lookAround(ctx, paths, progress)
	if err != nil || len(pastLimit) > 0 {
		return Migration{Findings: append(unread, pastLimit...).Sorted()}, err
	}
	err = j.convert(files)
	j.report(unread)
	if err == nil && !j.result.Findings.Failed() {
		err = j.complete(files)
	}
	return j.finish(), err
}

// complete checks the new files, and deals with the text around the objects.
func (j *job) complete(files []source.File) error {
	if err := j.readBack(); err != nil {
		return err
	}
	if err := j.followRemovedNames(files); err != nil {
		return err
	}
	j.reportUnpinned(files)
	j.guardTerraform()
	j.warnOfHandEdits()
	return nil
}

// keepTerraform notes the Terraform files. One that applies a manifest need not mention Karpenter.
func (j *job) keepTerraform(files []source.File) {
	for _, f := range files {
		if terraform.Is(f.Path) {
			j.terraform[f.Path] = f.Text()
		}
	}
}

// lookAround finds the kustomizations and Terraform files outside the paths, since one may use a file inside them.
// It returns a finding if they are past a limit, in which case none was read.
func (j *job) lookAround(ctx context.Context, paths []string, progress func()) (finding.List, error) {
	var scopes []string
	for _, given := range paths {
		relative, absolute, err := source.Locate(given)
		if err != nil {
			return nil, err
		}
		j.paths = append(j.paths, filepath.ToSlash(relative))
		if root := repositoryOf(absolute); root != "" && root != absolute {
			scopes = append(scopes, root)
		} else if root == "" && !filepath.IsAbs(given) && filepath.IsLocal(relative) && relative != "." {
			scopes = append(scopes, ".")
		}
	}
	keep := func(path string, _ []byte) bool { return kustomize.IsKustomization(path) || terraform.Is(path) }
	files, findings, err := source.Open(ctx, slices.Compact(scopes), source.Options{Keep: keep, Progress: progress}).Files()
	j.keepTerraform(files)
	for _, f := range files {
		if kustomize.IsKustomization(f.Path) {
			j.around = append(j.around, f.Path)
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Code != finding.LimitExceeded }), err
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

// followRemovedNames renames the controller's chart values, and reports what is still old after that.
func (j *job) followRemovedNames(files []source.File) error {
	if len(files) == 0 {
		j.accept(j.settingsAt(j.paths[0]))
	}
	texts := map[release.Release]map[string]string{}
	for _, f := range files {
		s := j.settingsAt(f.Path)
		if !j.accept(s) {
			continue
		}
		if texts[s.Release] == nil {
			texts[s.Release] = map[string]string{}
		}
		texts[s.Release][f.Path] = manifest.Decode(j.current(f.Path))
	}
	for _, target := range j.result.Releases {
		renamed, findings := scan.RenameValues(texts[target], target)
		for name, text := range renamed {
			data, err := manifest.Parse(name, j.files[name]).Encode(text)
			if err != nil {
				return err
			}
			j.changed[name], texts[target][name] = data, text
		}
		j.followTemplates(texts[target])
		findings.Add(scan.Unsaid(scan.Find(texts[target], target), j.result.Findings)...)
		j.report(findings)
	}
	return nil
}

// followTemplates moves the findings on templates to their lines in the new texts, where a heredoc
// above them may have grown. They are what the user has to edit next.
func (j *job) followTemplates(texts map[string]string) {
	shifts := map[string][]int{}
	for i, f := range j.result.Findings {
		text, ours := texts[f.File]
		if f.Code != finding.Template || !ours || j.changed[f.File] == nil {
			continue
		}
		if shifts[f.File] == nil {
			shifts[f.File] = lineShifts(manifest.Decode(j.files[f.File]), text)
		}
		if f.Line < len(shifts[f.File]) {
			j.result.Findings[i].Line += shifts[f.File][f.Line]
		}
	}
}

// lineShifts says, by line number, how far down each line of a text has moved.
func lineShifts(old, text string) []int {
	shifts, edits := []int{0}, udiff.Lines(old, text)
	shift, offset := 0, 0
	for line := range strings.Lines(old) {
		for ; len(edits) > 0 && edits[0].End <= offset; edits = edits[1:] {
			shift += strings.Count(edits[0].New, "\n") - strings.Count(old[edits[0].Start:edits[0].End], "\n")
		}
		shifts, offset = append(shifts, shift), offset+len(line)
	}
	return shifts
}
