package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// Name is the journal of a folder whose files may be half-written.
	Name     = "karpenter-render-unfinished.yaml"
	idleName = ".karpenter-render-journal"
	// stagedName holds a file's next bytes until they are renamed into place.
	stagedName = ".karpenter-render-new"
)

// header makes the journal a manifest that does not parse, so that whatever applies the folder
// stops there, and does not prune against half of it.
const header = `# karpenter-render was stopped while it changed this folder. Run the same command again.
# This file holds the old contents. It is invalid on purpose, so that the folder is not applied.
apiVersion: karpenter-render.dev/v1
kind: Unfinished
metadata: [
`

// A record is the journal of one folder.
type record struct {
	// Run is the same throughout a ring.
	Run string `json:"run"`
	// Next is the next folder of the ring, relative to this one.
	Next  string  `json:"next"`
	Files []entry `json:"files"`

	// dir is absolute and has no links.
	dir    string
	active bool
}

// An entry is one file of the record's folder. Nil bytes mean that there is no file.
type entry struct {
	Name   string      `json:"name"`
	Mode   fs.FileMode `json:"mode"`
	Before []byte      `json:"before"`
	After  []byte      `json:"after"`
}

func (r *record) path(name string) string {
	return filepath.Join(r.dir, name)
}

func (r *record) encode() ([]byte, error) {
	data, err := json.Marshal(r)
	return append([]byte(header), data...), err
}

var errDamaged = errors.New("it is not a journal that karpenter-render wrote")

// readRecord returns a folder's journal, or nil if it has none. An idle one that was cut short counts as none.
func readRecord(dir string) (*record, error) {
	r := &record{dir: dir, active: IsUnfinished(dir)}
	name := idleName
	if r.active {
		name = Name
	}
	err := r.decode(r.path(name))
	switch {
	case err == nil:
		return r, nil
	case !r.active && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged)):
		return nil, nil
	}
	return nil, fmt.Errorf("reading %s: %w", shown(r.path(name)), cause(err))
}

func (r *record) decode(path string) error {
	const largest = 1 << 30
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return errDamaged
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !tryLock(file) {
		return errors.New("another run of karpenter-render is writing here")
	}
	text := bufio.NewReader(file)
	start := make([]byte, len(header))
	if _, err := io.ReadFull(text, start); err != nil || string(start) != header || json.NewDecoder(text).Decode(r) != nil {
		return errDamaged
	}
	for _, e := range r.Files {
		if !isPlainName(e.Name) {
			return errDamaged
		}
	}
	return nil
}

// isPlainName accepts a file of the folder itself, other than git's and the journal's own.
func isPlainName(name string) bool {
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return false
	}
	// Windows ignores dots and spaces at the end of a name.
	switch strings.ToLower(strings.TrimRight(name, ". ")) {
	case "", ".git", Name, idleName, stagedName:
		return false
	}
	return true
}

// IsUnfinished reports whether a folder's files may be half-written.
func IsUnfinished(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, Name))
	return err == nil
}

// resolve makes a path absolute and follows its links.
func resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	return filepath.Join(working, resolved), err
}

// shown quotes a resolved path for a message, as seen from the working folder.
func shown(path string) string {
	if working, err := resolve("."); err == nil {
		if relative, err := filepath.Rel(working, path); err == nil {
			path = relative
		}
	}
	return fmt.Sprintf("%q", path)
}

// cause strips the system call and the raw paths from an error, for a message that names the file itself.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}
