package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A Link is a symbolic link and the file or folder that it leads to, spelt as File.Path is.
type Link struct{ Path, Target string }

// followLinks runs once all the paths are listed, so that only what the walk did not reach is added, under its real name.
func (w *walk) followLinks(ctx context.Context) {
	for i := 0; i < len(w.links) && ctx.Err() == nil; i++ {
		w.follow(ctx, w.links[i])
	}
}

func (w *walk) follow(ctx context.Context, link string) {
	// Of the links that cannot be followed, those that a render would read are reported.
	isRendered := !isHidden(link) && IsManifestName(link)
	target, absolute, err := Locate(link)
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	isInside := slices.ContainsFunc(w.bounds, func(dir string) bool { return disk.IsBelow(dir, absolute) })
	switch {
	case err != nil && isRendered:
		w.report(unreadable(link, err))
	case err != nil || slices.Contains(strings.Split(filepath.ToSlash(target), "/"), ".git"):
	case !isInside && (isRendered || info.IsDir() && !isHidden(link)):
		w.report(finding.UnreadableOther.New(
			fmt.Sprintf("This link leads outside the repository, to %s. It was not read, but render follows it.", filepath.ToSlash(target)),
			"Give its target as another path, or name the link in .gitignore.").At(finding.Position{File: filepath.ToSlash(link)}))
	case !isInside:
	case info.IsDir():
		w.followed = append(w.followed, Link{filepath.ToSlash(link), filepath.ToSlash(target)})
		w.folder(ctx, w.folderAt(target))
	case info.Mode().IsRegular():
		w.followed = append(w.followed, Link{filepath.ToSlash(link), filepath.ToSlash(target)})
		w.enqueue(target, false)
	}
}

// boundOf returns the folder in which links are followed for a real, absolute path: its repository, else the
// working folder if that holds it, else the path itself.
func boundOf(path string) string {
	if top := gitTop(path); top != "" {
		return top
	}
	if working := disk.Real("."); disk.IsBelow(working, path) {
		return working
	}
	return path
}

// gitTop returns the top of the git repository that holds an absolute path, or "".
func gitTop(path string) string {
	for {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
		if filepath.Dir(path) == path {
			return ""
		}
		path = filepath.Dir(path)
	}
}
