package helm

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

const (
	maxFiles = 100_000
	maxLinks = 5_000
	// maxUnpacked is Helm's own limit for one archive. Here it holds for all of a chart's together.
	maxUnpacked = 100 << 20
	maxNesting  = 20
)

// The files that Helm unpacks or parses, by their paths in a chart. It only copies the others.
var (
	archiveFile = regexp.MustCompile(`^(charts/[^/]+/)*charts/[^/]+\.tgz$`)
	schemaFile  = regexp.MustCompile(`^(charts/[^/]+/)*values\.schema\.json$`)
	yamlFile    = regexp.MustCompile(`^(charts/[^/]+/)*(values\.yaml|(Chart|requirements)\.(yaml|lock)|(templates|crds)/.+)$`)
)

// An inspection reads what Helm is about to read, since Helm can be neither limited nor confined from outside.
type inspection struct {
	Options
	// dir is the folder of the chart that is rendered.
	dir     string
	ignored ignoreRules

	files, links    int
	bytes, unpacked int64
	budget          manifest.Budget

	// collect, if set, is given the chart's YAML files in place of the checks on what they hold.
	collect func(name string, data []byte)
	// broken says that an archive could not be read to its end.
	broken bool
}

// Inspect refuses a chart or values that are past a limit, or that lead outside Root.
// The findings in its errors name a chart's files by their paths from dir.
func (o Options) Inspect(dir string) error {
	in := &inspection{Options: o, dir: dir}
	if err := in.chart(dir); err != nil {
		return err
	}
	for _, file := range o.ValueFiles {
		if err := in.given(file, in.checkYAML); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(o.SetFile)) {
		if err := in.given(o.SetFile[key], nil); err != nil {
			return err
		}
	}
	return in.checkYAML("", []byte(o.Values))
}

func (in *inspection) chart(dir string) error {
	rules := filepath.Join(dir, ".helmignore")
	if err := cmp.Or(in.confine(dir), in.confine(rules)); err != nil {
		return err
	}
	if info, err := os.Stat(rules); err == nil && info.Mode().IsRegular() {
		err = in.file(rules, ".helmignore", info.Size(), func(_ string, data []byte) error {
			in.ignored = parseIgnoreRules(string(data))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return in.folder(dir, "", nil)
}

func (in *inspection) confine(path string) error {
	if in.Root.Holds(path) {
		return nil
	}
	if relative, err := filepath.Rel(in.dir, path); err == nil {
		path = relative
	}
	return &Error{Message: filepath.ToSlash(path) + " leads outside the repository"}
}

// folder follows links as Helm does, so a folder counts once for each path that leads to it.
// What cannot be read is left for Helm to report.
func (in *inspection) folder(dir, name string, above []string) error {
	dir = disk.Real(dir)
	if slices.Contains(above, dir) {
		return limitError(name, "This link leads to a folder that holds it, so the chart has no end.",
			"Remove the link, or list it in .helmignore.")
	}
	above = append(above, dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if err := in.entry(filepath.Join(dir, entry.Name()), path.Join(name, entry.Name()), entry, above); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) entry(location, name string, entry fs.DirEntry, above []string) error {
	if entry.Type()&fs.ModeSymlink != 0 {
		if in.links++; in.links > maxLinks {
			return limitError("", "The chart has more than the limit of 5,000 links, counted once for each path that leads to them.", smallerFix)
		}
		if err := in.confine(location); err != nil {
			return err
		}
	}
	info, err := os.Stat(location)
	if err != nil || in.ignored.match(name, info.IsDir()) {
		return nil //nolint:nilerr // A dangling link leads nowhere, and Helm says so if it matters.
	}
	if err := in.count(); err != nil {
		return err
	}
	switch {
	case info.IsDir():
		return in.folder(location, name, above)
	case !info.Mode().IsRegular():
		return nil
	case archiveFile.MatchString(name):
		return in.archiveOnDisk(location, name, info.Size())
	}
	return in.file(location, name, info.Size(), in.checkFor(name))
}

const smallerFix = "Make the chart smaller, or list what it does not need in .helmignore."

func (in *inspection) count() error {
	if in.files++; in.files > maxFiles {
		return limitError("", "The chart has more than the limit of 100,000 files and folders.", smallerFix)
	}
	return nil
}

func (in *inspection) spend(name string, size int64) error {
	if in.bytes += size; in.bytes > manifest.MaxInput {
		return pastLimit(manifest.InputTooLarge(name))
	}
	return nil
}

// A check refuses a file for what it holds.
type check func(name string, data []byte) error

// checkFor returns nil for a file whose size is all that matters.
func (in *inspection) checkFor(name string) check {
	switch {
	case yamlFile.MatchString(name) && in.collect != nil:
		return func(name string, data []byte) error {
			in.collect(name, data)
			return nil
		}
	case in.collect != nil:
	case yamlFile.MatchString(name):
		return in.checkYAML
	case schemaFile.MatchString(name) && in.Root != "" && !in.SkipSchemaValidation:
		return checkSchema
	}
	return nil
}

func (in *inspection) file(location, name string, size int64, check check) error {
	if err := in.spend(name, size); err != nil || check == nil {
		return err
	}
	data, err := os.ReadFile(location)
	if err != nil {
		return nil //nolint:nilerr // Helm cannot read it either, and says so.
	}
	return check(name, data)
}

// given checks a file that an option names. A pipe can be read only once, so it is left to Helm.
func (in *inspection) given(file string, check check) error {
	location, err := locate(file)
	if err != nil {
		return err
	}
	info, err := os.Stat(location)
	switch {
	case err == nil && info.Mode().IsRegular():
		return in.file(location, location, info.Size(), check)
	case err == nil && info.Mode()&fs.ModeDevice != 0:
		if null, _ := os.Stat(os.DevNull); !os.SameFile(info, null) && file != os.Stdin.Name() {
			return limitError(location, "This is a device, which may have no end.", "Name a regular file.")
		}
	}
	return nil
}

func (in *inspection) archiveOnDisk(location, name string, size int64) error {
	if err := in.spend(name, size); err != nil {
		return err
	}
	file, err := os.Open(location)
	if err != nil {
		return nil //nolint:nilerr // Helm cannot read it either, and says so.
	}
	defer file.Close()
	return in.archive(file, name, 1)
}

// archive reads a packed subchart. Helm refuses a broken one, so only the part before the fault matters.
func (in *inspection) archive(packed io.Reader, name string, depth int) error {
	if depth > maxNesting {
		return limitError(name, "Packed charts are nested deeper than the limit of 20 levels.", smallerFix)
	}
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		in.broken = true
		return nil //nolint:nilerr // as above
	}
	tooLarge := limitError(name, "The chart's archives unpack to more than the limit of 100 MiB.", smallerFix)
	files := tar.NewReader(meter{unzipped, &in.unpacked})
	for {
		header, err := files.Next()
		if in.unpacked > maxUnpacked || err == nil && header.Size > maxUnpacked-in.unpacked {
			return tooLarge
		} else if err != nil {
			in.broken = in.broken || !errors.Is(err, io.EOF)
			return nil //nolint:nilerr // as above
		}
		// A sparse file is larger than its part of the stream.
		if err := errors.Join(in.count(), in.spend(name, header.Size)); err != nil {
			return err
		}
		if err := in.packedFile(files, name, pathInChart(header.Name), depth); err != nil {
			return err
		}
	}
}

func (in *inspection) packedFile(file io.Reader, archive, name string, depth int) error {
	if archiveFile.MatchString(name) {
		return in.archive(file, archive+"/"+name, depth+1)
	}
	check := in.checkFor(name)
	if check == nil {
		return nil
	}
	data, _ := io.ReadAll(file)
	return check(archive+"/"+name, data)
}

// pathInChart drops an archive's top folder, by Helm's rule.
func pathInChart(name string) string {
	separator := "/"
	if strings.Contains(name, `\`) {
		separator = `\`
	}
	_, rest, _ := strings.Cut(name, separator)
	return path.Clean(strings.ReplaceAll(rest, separator, "/"))
}

// A meter adds what is read to a total, and ends the stream once that is past maxUnpacked.
type meter struct {
	io.Reader
	total *int64
}

func (m meter) Read(into []byte) (int, error) {
	if *m.total > maxUnpacked {
		return 0, io.ErrUnexpectedEOF
	}
	n, err := m.Reader.Read(into)
	*m.total += int64(n)
	return n, err
}

func (in *inspection) checkYAML(name string, data []byte) error {
	if past := in.budget.Admit(name, manifest.Decode(data)); past != nil {
		return pastLimit(*past)
	}
	for _, o := range manifest.Parse(name, data).Objects {
		if problem := o.Dangerous(); problem != nil {
			return pastLimit(*problem)
		}
	}
	return nil
}

func limitError(name, message, fix string) *Error {
	return pastLimit(finding.LimitExceeded.New(message, fix).At(finding.Position{File: name}))
}
