package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/karpenter-render/karpenter-render/internal/source/outline"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

const (
	// A file is scanned a window at a time, so that a large one that does not matter is never held whole.
	window = 1 << 20
	// Windows overlap, so that no name is cut in two.
	overlap = 256
	// binaryPrefix is how far git looks for a NUL byte to call a file binary.
	binaryPrefix = 8000
	// parsedWhole is the size up to which every document of a manifest is parsed, to look for old names.
	parsedWhole = 1 << 20
)

var errNotText = errors.New("it holds NUL bytes")

// mayHoldManifests reports whether objects would be missed if the file were not read.
func (e entry) mayHoldManifests() bool {
	return e.named || IsManifestName(e.path) || kustomize.IsKustomization(e.path) || terraform.Is(e.path) || IsTemplateName(e.path)
}

// unread is the finding for a file that could not be read.
func (e entry) unread(err error) finding.Finding {
	switch {
	case errors.Is(err, errNotText):
		return manifest.NotText(finding.Position{File: e.path})
	case e.mayHoldManifests():
		return unreadable(e.path, err).As(finding.Error)
	}
	return unreadable(e.path, err)
}

func unreadable(path string, err error) finding.Finding {
	return finding.UnreadableOther.New(fmt.Sprintf("This was not read: %v.", Cause(err)),
		"Make it readable, or name it in .gitignore.").At(finding.Position{File: filepath.ToSlash(path)})
}

// A scanner decides which files matter, with buffers that one goroutine uses again and again.
type scanner struct {
	keep   func(path string, text []byte) bool
	raw    *bufio.Reader
	window []byte
}

func newScanner(keep func(path string, text []byte) bool) *scanner {
	return &scanner{keep: keep, raw: bufio.NewReaderSize(nil, 64<<10), window: make([]byte, window)}
}

// scan returns nil for a file that does not matter.
func (s *scanner) scan(e entry) (fs.FileInfo, error) {
	// The flag means nothing for a regular file. Without it, Go spends four system calls on setting and clearing it.
	file, err := os.OpenFile(e.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s.raw.Reset(file)
	if kept, err := s.matters(e, manifest.Decoding(s.raw)); !kept {
		return nil, err
	}
	return file.Stat()
}

func (s *scanner) matters(e entry, in io.Reader) (bool, error) {
	isManifest := e.mayHoldManifests()
	for carried := 0; ; carried = copy(s.window, s.window[window-overlap:]) {
		n, err := io.ReadFull(in, s.window[carried:])
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return false, err
		}
		switch text := s.window[:carried+n]; {
		case !isManifest && carried == 0 && bytes.IndexByte(text[:min(n, binaryPrefix)], 0) >= 0:
			return false, nil
		case isManifest && bytes.IndexByte(text, 0) >= 0:
			// An encrypted file or a macOS ._ file can have a manifest's name too, and holds nothing of Karpenter's.
			if kustomize.IsKustomization(e.path) || MentionsKarpenter(bytes.ReplaceAll(text, []byte{0}, nil)) {
				return false, errNotText
			}
		case s.keep(e.path, text):
			return true, nil
		}
		if err != nil {
			return false, nil
		}
	}
}

// load reads the kept files in order of path, or none if together they are past a limit.
func (w *walk) load() []File {
	slices.SortFunc(w.kept, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	w.kept = slices.CompactFunc(w.kept, func(a, b entry) bool { return a.path == b.path })
	if !w.fitsInput() {
		return nil
	}
	var files []File
	budget := manifest.Budget{ParsedTwice: true} // once to convert it, and once to look for old names
	for _, e := range w.kept {
		e.named = w.seen[filepath.FromSlash(e.path)]
		data, err := os.ReadFile(e.path)
		text := manifest.Decode(data)
		if err == nil && e.mayHoldManifests() && strings.Contains(text, "\x00") {
			err = errNotText
		}
		if err != nil {
			w.report(e.unread(err))
			continue
		}
		if past := e.admit(&budget, text); past != nil {
			w.report(*past)
			return nil
		}
		files = append(files, newFile(e.path, data))
	}
	return files
}

// fitsInput checks the sum of the sizes before anything is loaded. Its finding is on the largest file.
func (w *walk) fitsInput() bool {
	var total int64
	for _, e := range w.kept {
		total += e.info.Size()
	}
	if total <= manifest.MaxInput {
		return true
	}
	largest := slices.MaxFunc(w.kept, func(a, b entry) int { return cmp.Compare(a.info.Size(), b.info.Size()) })
	message := fmt.Sprintf("The files that have to be read come to %d MiB, and the limit is 256 MiB. This is the largest, with %d MiB.",
		(total+1<<20-1)>>20, (largest.info.Size()+1<<20-1)>>20)
	w.report(finding.LimitExceeded.New(message, "Name logs and dumps in .gitignore, or give fewer folders to one run.").
		At(finding.Position{File: largest.path}))
	return false
}

func (e entry) admit(budget *manifest.Budget, text string) *finding.Finding {
	if !e.mayHoldManifests() {
		return budget.AdmitText(e.path, text)
	}
	admit := budget.Admit
	if len(text) <= parsedWhole && !terraform.Is(e.path) {
		admit = budget.AdmitAll
	}
	if past := admit(e.path, text); past != nil {
		return past
	}
	if terraform.Is(e.path) {
		return admitHeredocs(budget, e.path, text)
	}
	return admitTemplate(budget, e.path, text)
}

var (
	anchor = regexp.MustCompile(`&[^\s&]`)
	alias  = regexp.MustCompile(`\*[^\s*]`)
)

func mayHaveAliases(text string) bool { return anchor.MatchString(text) && alias.MatchString(text) }

// admitHeredocs counts those that may have aliases, since each is parsed as YAML by itself.
func admitHeredocs(budget *manifest.Budget, path, text string) *finding.Finding {
	if !strings.Contains(text, "<<") || !mayHaveAliases(text) {
		return nil
	}
	for _, h := range terraform.Heredocs(path, text, mayHaveAliases) {
		if past := cmp.Or(budget.AdmitAll(path, h.YAML), admitTemplate(budget, path, h.YAML)); past != nil {
			return new(past.At(h.Position))
		}
	}
	return nil
}

// admitTemplate counts the aliases of text that is YAML only once its template actions are masked, as the search for old names does.
func admitTemplate(budget *manifest.Budget, path, text string) *finding.Finding {
	if !mayHaveAliases(text) {
		return nil
	}
	if masked := outline.MaskTemplate(text); masked != text {
		return budget.Admit(path, masked)
	}
	return nil
}
