package argocd

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// maxLinkedFolders bounds a search, since two links in a circle give ** more paths than it could ever visit.
const maxLinkedFolders = 1000

// glob searches only below the root, so that no message can name a file beyond it. A broken pattern matches nothing.
func (l *loader) glob(parameter, full string) []string {
	pattern, _ := filepath.Rel(l.checkout.root, full)
	s := &search{FS: os.DirFS(l.checkout.root), checkout: l.checkout, parameter: parameter}
	matches, _ := doublestar.Glob(s, filepath.ToSlash(pattern))
	if s.refusal != nil {
		l.findings.Add(*s.refusal)
		return nil
	}
	for i, match := range matches {
		matches[i] = filepath.Join(l.checkout.root, match)
	}
	return matches
}

// A search is the checkout as one glob sees it. Like Argo CD's, it follows links.
type search struct {
	fs.FS
	checkout  checkout
	parameter string
	linked    int
	refusal   *finding.Finding
}

func (s *search) ReadDir(name string) ([]fs.DirEntry, error) {
	full := filepath.Join(s.checkout.root, name)
	if target := disk.Real(full); target != full && s.refusal == nil {
		if s.linked++; s.linked > maxLinkedFolders {
			s.refusal = new(about(s.parameter, finding.LimitExceeded,
				fmt.Sprintf("A glob follows links into more than the limit of 1,000 folders, such as %s.", s.checkout.show(target)),
				"Remove the links that lead in a circle, or make the glob narrower."))
		} else if !s.checkout.holds(full) {
			s.refusal = new(outside(s.parameter, s.checkout.show(full)))
		}
	}
	if s.refusal != nil {
		return nil, fs.ErrPermission
	}
	return fs.ReadDir(s.FS, name)
}
