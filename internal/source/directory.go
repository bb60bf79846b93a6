package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// skipMarker hides a file from Argo CD 3.1 and later.
const skipMarker = "+argocd:skip-file-rendering"

// JsonnetFix says what to do with Jsonnet, which is never evaluated.
const JsonnetFix = "Keep the Jsonnet in an app or source of its own, " +
	"or pipe its output to `karpenter-render render -` in a plugin of your own."

// A directoryReader reads one folder as Argo CD does.
type directoryReader struct {
	*reader
	Directory
	files []textFile
}

func (r *reader) directory(dir string, settings Directory) error {
	if !r.admits(dir) {
		return nil
	}
	d := &directoryReader{reader: r, Directory: settings}
	top := disk.Real(dir)
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(top, path) // the walk starts at top
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != top && !d.Recurse:
			return fs.SkipDir
		case entry.IsDir() || !d.selects(filepath.ToSlash(name)):
			return nil
		}
		return d.loadFile(filepath.Join(dir, name))
	})
	// No file is parsed until all are known to be within the limits.
	for _, file := range d.files {
		d.addManifests(finding.Position{File: file.name}, file.text)
	}
	return err
}

// A textFile is a file of a directory source that is still to be parsed.
type textFile struct{ name, text string }

// Reads reports whether a file is read, by its path from the folder.
func (d Directory) Reads(name string) bool {
	return (d.Recurse || !strings.Contains(name, "/")) && (&directoryReader{reader: &reader{}, Directory: d}).selects(name)
}

// selects matches with no separators, so * crosses folders.
func (d *directoryReader) selects(name string) bool {
	include, exclude := d.Include, d.Exclude
	return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, filepath.Ext(name)) &&
		(include == "" || d.matches("directory.include", include, name)) &&
		(exclude == "" || !d.matches("directory.exclude", exclude, name))
}

// matches uses Argo CD's glob library, which compiles empty or unclosed braces and then panics on some names.
func (d *directoryReader) matches(parameter, pattern, name string) bool {
	defer func() {
		if recover() != nil {
			f := finding.InvalidOption.New(fmt.Sprintf("The glob %q cannot be matched.", pattern), "Close its braces, and leave none empty.")
			f.Field = parameter
			d.findings.Add(f)
		}
	}()
	return glob.MustCompile(pattern).Match(name)
}

func (d *directoryReader) loadFile(path string) error {
	at := finding.Position{File: filepath.ToSlash(path)}
	if !d.root().Holds(path) {
		d.findings.Add(Outside(at.File).At(at))
		return nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	if filepath.Ext(path) == ".jsonnet" {
		d.findings.Add(finding.UnsupportedOption.New("The plugin does not evaluate Jsonnet, and this file's objects would be pruned.",
			JsonnetFix).At(at))
		return nil
	}
	if err != nil {
		return err
	}
	d.unread -= info.Size()
	if d.unread < 0 {
		return d.giveUp(manifest.InputTooLarge(at.File))
	}
	data, err := d.root().ReadFile(path)
	if err != nil {
		return err
	}
	text := manifest.Decode(data)
	if strings.Contains(text, skipMarker) && !d.NoSkipMarker {
		return nil
	}
	if past := d.budget.Admit(at.File, text); past != nil {
		return d.giveUp(*past)
	}
	d.files = append(d.files, textFile{at.File, text})
	return nil
}

func (d *directoryReader) giveUp(past finding.Finding) error {
	d.findings.Add(past)
	d.files = nil
	return fs.SkipAll
}

// addManifests skips YAML that is something else, such as a values file, by Argo CD's rule.
func (d *directoryReader) addManifests(at finding.Position, text string) {
	at.Line = 1
	objects := manifest.ParseText(text, at).Objects
	// Argo CD's reader, which counts the objects, expands the aliases of every document.
	for _, o := range objects {
		if problem := o.Dangerous(); problem != nil {
			d.findings.Add(*problem)
			return
		}
	}
	read, err := countObjects(text)
	looksLikeOne := strings.Contains(text, "apiVersion:") && strings.Contains(text, "kind:") && strings.Contains(text, "metadata:")
	if err != nil && read == 0 && !looksLikeOne && filepath.Ext(at.File) != ".json" {
		return
	}
	d.add(part{objects: objects}, nil)
	if err == nil {
		return
	}
	// Argo CD would refuse the output as a whole, so find the document and say where it is.
	for _, o := range objects {
		document, _ := o.YAML()
		if _, err := countObjects(document); err != nil && !o.LooksLikeKarpenter() {
			d.findings.Add(notAnObject(o, err))
		}
	}
}

func notAnObject(o *manifest.Object, err error) finding.Finding {
	// Kubernetes' message goes on to quote the whole document, which may be a secret.
	cause, _, _ := strings.Cut(err.Error(), " in '")
	cause = strings.TrimPrefix(cause, "error unmarshaling JSON: while decoding JSON: ")
	return finding.InvalidYAML.New(fmt.Sprintf("Argo CD cannot read this document as an object: %s.", cause),
		"Correct the document, or leave the file out with directory.exclude.").At(o.Position)
}

// countObjects reads a stream as Argo CD does, up to its first fault.
func countObjects(text string) (int, error) {
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096)
	for count := 0; ; {
		var object *unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
		if object != nil {
			count++
		}
	}
}
