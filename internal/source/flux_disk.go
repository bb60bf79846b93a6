package source

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// fluxIgnored is what source-controller leaves out of an artifact by default.
const fluxIgnored = ".git/ .gitignore .gitmodules .gitattributes *.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip " +
	".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml " +
	"**/.goreleaser.yml **/.sops.yaml **/.flux.yaml"

// A fluxDisk is a source as source-controller packs it: without the files that it ignores.
type fluxDisk struct {
	filesys.FileSystem
	options Options
	// top is the real path of the source.
	top string
	// own are the rules of spec.ignore, which win. byFolder has those that hold in each folder, by its path from top.
	own      []gitignore.Pattern
	byFolder map[string][]gitignore.Pattern
}

func newFluxDisk(options Options, settings Flux) *fluxDisk {
	return &fluxDisk{
		FileSystem: cmp.Or(options.Build.FS, filesys.MakeFsOnDisk()), options: options, top: disk.Real(cmp.Or(settings.Root, ".")),
		own: fluxPatterns(settings.Ignore, nil), byFolder: map[string][]gitignore.Pattern{},
	}
}

func fluxPatterns(text string, folder []string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(strings.TrimRight(line, "\r\n"), folder))
		}
	}
	return patterns
}

func (d *fluxDisk) rules(folder []string) []gitignore.Pattern {
	key := filepath.Join(folder...)
	rules, isKnown := d.byFolder[key]
	if isKnown {
		return rules
	}
	if len(folder) == 0 {
		rules = fluxPatterns(strings.ReplaceAll(fluxIgnored, " ", "\n"), nil)
	} else {
		rules = d.rules(folder[:len(folder)-1])
	}
	data, _ := d.readSmall(filepath.Join(d.top, key, ".sourceignore")) // most folders have none
	d.byFolder[key] = slices.Concat(rules, fluxPatterns(manifest.Decode(data), folder))
	return d.byFolder[key]
}

// readSmall reads a file that is not read through kustomize's guards.
func (d *fluxDisk) readSmall(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > maxIgnoreFile) {
		return nil, &fs.PathError{Op: "open", Path: filepath.Base(name), Err: fs.ErrInvalid}
	}
	if !d.options.root().Holds(name) {
		return nil, &fs.PathError{Op: "open", Path: filepath.Base(name), Err: fs.ErrPermission}
	}
	return d.FileSystem.ReadFile(name)
}

// ignores decides for files only: a rule can take a file back from a folder that is ignored.
func (d *fluxDisk) ignores(name string) bool {
	below, err := filepath.Rel(d.top, disk.Real(name))
	if err != nil || !filepath.IsLocal(below) || d.IsDir(name) {
		return false
	}
	path := strings.Split(below, string(filepath.Separator))
	return gitignore.NewMatcher(slices.Concat(d.rules(path[:len(path)-1]), d.own)).Match(path, false)
}

func (d *fluxDisk) Exists(name string) bool {
	return d.FileSystem.Exists(name) && !d.ignores(name)
}

func (d *fluxDisk) ReadFile(name string) ([]byte, error) {
	if d.ignores(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	data, err := d.FileSystem.ReadFile(name)
	if filepath.Base(name) == "gotk-components.yaml" {
		// Every cluster has these schemas, and they would be most of the time that its build takes.
		data = withoutSchemas(data)
	}
	return data, err
}

// withoutSchemas cuts the spec out of each of Flux's CRDs in the file that flux bootstrap writes.
func withoutSchemas(data []byte) []byte {
	var kept []byte
	for {
		before, spec, found := bytes.Cut(data, []byte("\nspec:\n  group: "))
		group, _, _ := bytes.Cut(spec, []byte("\n"))
		if !found || !bytes.HasSuffix(group, []byte(".fluxcd.io")) {
			return append(kept, data...)
		}
		kept = append(kept, before...)
		end := bytes.Index(spec, []byte("\n---"))
		if end < 0 {
			return append(kept, '\n')
		}
		data = spec[end:]
	}
}
