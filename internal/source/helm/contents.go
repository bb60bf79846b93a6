package helm

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// A Content is one chart as it is stored, unrendered.
type Content struct {
	Metadata
	AppVersion string
	// Dir is its folder. An archive counts as one, as in platform/charts/pools-0.1.0.tgz/charts/base.
	Dir string
	// ValuesPrefix leads to its values from those of the outermost chart, as in "pools.base.".
	ValuesPrefix    string
	Templates, CRDs []File
}

// A File is one of a chart's, by its path in the chart.
type File struct {
	Name string
	Data []byte
}

// contentFile captures the part of a path that leads to a dependency, and the rest.
var contentFile = regexp.MustCompile(`^((?:charts/[^/]+/)*)(Chart\.yaml|(?:templates|crds)/.+)$`)

// IsArchive reports whether a file is where Helm looks for a packed dependency.
func IsArchive(name string) bool {
	return strings.HasSuffix(name, ".tgz") && filepath.Base(filepath.Dir(name)) == "charts" && Is(filepath.Dir(filepath.Dir(name)))
}

// Contents lists the chart in a folder or an archive, and its vendored dependencies at any depth, within the limits of
// Inspect. It does not run Helm. What is broken or past a limit is left out, and the list is then not whole.
func (o Options) Contents(location string) (contents []Content, whole bool) {
	byDir, chartFiles := map[string]*Content{}, map[string]chartYAML{}
	in := &inspection{Options: o, dir: location}
	collect := func(name string, data []byte) {
		match := contentFile.FindStringSubmatch(strings.TrimPrefix(name, "/"))
		if match == nil {
			return
		}
		dir := path.Join(location, match[1])
		if byDir[dir] == nil {
			byDir[dir] = &Content{Dir: dir}
		}
		switch c, file := byDir[dir], (File{match[2], data}); {
		case strings.HasPrefix(file.Name, "templates/"):
			c.Templates = append(c.Templates, file)
		case strings.HasPrefix(file.Name, "crds/"):
			c.CRDs = append(c.CRDs, file)
		default:
			var chart chartYAML
			in.broken = in.checkYAML(name, data) != nil || yaml.Unmarshal(data, &chart) != nil || in.broken
			c.Metadata, c.AppVersion, chartFiles[dir] = chart.Metadata, chart.AppVersion, chart
		}
	}
	in.collect = collect
	info, err := os.Stat(location)
	switch {
	case err != nil || in.confine(location) != nil:
		return nil, false
	case info.IsDir():
		err = in.chart(location)
	case info.Mode().IsRegular():
		err = in.archiveOnDisk(location, "", info.Size())
	}
	for dir, c := range byDir {
		c.ValuesPrefix = valuesPrefix(dir, chartFiles)
		contents = append(contents, *c)
	}
	slices.SortFunc(contents, func(a, b Content) int { return strings.Compare(a.Dir, b.Dir) })
	return contents, err == nil && !in.broken && len(contents) > 0
}

// valuesPrefix reads from the disk the Chart.yaml files that it is not given.
func valuesPrefix(dir string, chartFiles map[string]chartYAML) string {
	chartAt := func(dir string) chartYAML {
		if chart, ok := chartFiles[dir]; ok {
			return chart
		}
		return readChartFile(dir, "Chart.yaml")
	}
	var prefix string
	for ; path.Base(path.Dir(dir)) == "charts"; dir = path.Dir(path.Dir(dir)) {
		name, parent := chartAt(dir).Name, chartAt(path.Dir(path.Dir(dir)))
		if parent.Name == "" {
			break
		}
		key := name
		for _, d := range parent.Dependencies {
			if d.Name == name {
				key = cmp.Or(d.Alias, name)
			}
		}
		prefix = key + "." + prefix
	}
	return prefix
}
