package argocd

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
)

// skipMarker hides a file from Argo CD 3.1 and later.
const skipMarker = "+argocd:skip-file-rendering"

// loadDirectory picks the files that Argo CD would, which differ from those of
// `render`: hidden folders count, and subfolders only on request.
func (l *loader) loadDirectory() error {
	err := filepath.WalkDir(l.checkout.app, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != l.checkout.app && !l.directory.recurse:
			return fs.SkipDir
		case entry.IsDir() || !l.selects(l.checkout.show(path)):
			return nil
		}
		return l.loadFile(path)
	})
	// No file is parsed until all are known to be within the limits.
	for _, file := range l.files {
		l.addManifests(finding.Position{File: file.name}, file.text)
	}
	return err
}

// A textFile is a file of a directory source that is still to be parsed.
type textFile struct{ name, text string }

// selects matches with no separators, so * crosses folders.
func (l *loader) selects(name string) bool {
	include, exclude := l.directory.include, l.directory.exclude
	return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, filepath.Ext(name)) &&
		(include == "" || l.matches("directory.include", include, name)) &&
		(exclude == "" || !l.matches("directory.exclude", exclude, name))
}

// matches uses Argo CD's glob library, which compiles empty or unclosed braces and then panics on some names.
func (l *loader) matches(parameter, pattern, name string) bool {
	defer func() {
		if recover() != nil {
			l.findings.Add(about(parameter, finding.InvalidOption, fmt.Sprintf("The glob %q cannot be matched.", pattern), "Close its braces, and leave none empty."))
		}
	}()
	return glob.MustCompile(pattern).Match(name)
}

func (l *loader) loadFile(path string) error {
	at := finding.Position{File: l.checkout.show(path)}
	if !l.checkout.holds(path) {
		l.findings.Add(outside("", at.File).At(at))
		return nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	if filepath.Ext(path) == ".jsonnet" {
		l.findings.Add(finding.UnsupportedOption.New("The plugin does not evaluate Jsonnet, and this file's objects would be pruned.", jsonnetFix).At(at))
		return nil
	}
	if err != nil {
		return err
	}
	if l.bytesRead += info.Size(); l.bytesRead > manifest.MaxInput {
		return l.giveUp(manifest.InputTooLarge(at.File))
	}
	data, err := l.checkout.read(path)
	if err != nil {
		return err
	}
	text := manifest.Decode(data)
	if strings.Contains(text, skipMarker) && !l.Env.isVersion2() {
		return nil
	}
	if past := l.budget.Admit(at.File, text); past != nil {
		return l.giveUp(*past)
	}
	l.files = append(l.files, textFile{at.File, text})
	return nil
}

func (l *loader) giveUp(past finding.Finding) error {
	l.findings.Add(past)
	l.files = nil
	return fs.SkipAll
}

// addManifests passes over YAML that is something else, such as a values file, by Argo CD's rule.
func (l *loader) addManifests(at finding.Position, text string) {
	at.Line = 1
	objects := manifest.ParseText(text, at).Objects
	// Argo CD's reader, which counts the objects, expands the aliases of every document.
	for _, o := range objects {
		if problem := o.Dangerous(); problem != nil {
			l.findings.Add(*problem)
			return
		}
	}
	read, err := countObjects(text)
	looksLikeOne := strings.Contains(text, "apiVersion:") && strings.Contains(text, "kind:") && strings.Contains(text, "metadata:")
	if err != nil && read == 0 && !looksLikeOne && filepath.Ext(at.File) != ".json" {
		return
	}
	l.objects = append(l.objects, objects...)
	if err == nil {
		return
	}
	// Argo CD would refuse the output as a whole, so find the document and say where it is.
	for _, o := range objects {
		document, _ := o.YAML()
		if _, err := countObjects(document); err != nil && !o.LooksLikeKarpenter() {
			l.findings.Add(notAnObject(o, err))
		}
	}
}

func notAnObject(o *manifest.Object, err error) finding.Finding {
	// Kubernetes' message goes on to quote the whole document, which may be a secret.
	cause, _, _ := strings.Cut(err.Error(), " in '")
	cause = strings.TrimPrefix(cause, "error unmarshaling JSON: while decoding JSON: ")
	return finding.InvalidYAML.New(fmt.Sprintf("Argo CD cannot read this document as an object: %s.", cause),
		"Mend it, or leave the file out with directory.exclude.").At(o.Position)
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
