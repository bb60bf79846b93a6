package source

import (
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A File is a text file of a workspace. Its copies share one decoded text and one parse.
type File struct {
	// Path is relative to the working folder, with forward slashes and links followed.
	Path string
	// Data is the file as it is saved.
	Data []byte

	text   func() string
	parsed func() *manifest.File
}

func newFile(path string, data []byte) File {
	return File{
		Path: path, Data: data,
		text:   sync.OnceValue(func() string { return manifest.Decode(data) }),
		parsed: sync.OnceValue(func() *manifest.File { return manifest.Parse(path, data) }),
	}
}

// Text returns the file as UTF-8, without a byte order mark.
func (f File) Text() string { return f.text() }

// Parse returns the file's documents. They are shared, so change only the copies that Edit gives.
func (f File) Parse() *manifest.File { return f.parsed() }
