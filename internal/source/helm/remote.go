package helm

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// A Dependency is an entry of a Chart.yaml's dependencies.
type Dependency struct {
	Metadata
	Alias      string `json:"alias"`
	Repository string `json:"repository"`
}

// IsMissing reports whether a dependency of the chart in dir would have to be downloaded.
func (d Dependency) IsMissing(dir string) bool {
	isLocal := d.Repository == "" || strings.HasPrefix(d.Repository, "file://")
	if isLocal || !filepath.IsLocal(d.Name) || len(packedVersions(dir, d.Name)) > 0 {
		return false
	}
	folders, _ := os.ReadDir(filepath.Join(dir, "charts")) // there need be no such folder
	return !slices.ContainsFunc(folders, func(e os.DirEntry) bool {
		return readChartFile(dir, "charts", e.Name(), "Chart.yaml").Name == d.Name
	})
}

// Key is the key of the dependency's values.
func (d Dependency) Key() string { return cmp.Or(d.Alias, d.Name) }

// dependencyFiles are the files that list a chart's dependencies.
var dependencyFiles = []string{"Chart.yaml", "requirements.yaml"}

func lacksRemote(dir string) bool {
	return slices.ContainsFunc(dependencyFiles, func(name string) bool {
		return slices.ContainsFunc(readChartFile(dir, name).Dependencies, func(d Dependency) bool { return d.IsMissing(dir) })
	})
}

// dropRemote takes the dependencies that would have to be downloaded out of a copy of a chart.
func dropRemote(dir string) error {
	for _, name := range dependencyFiles {
		listed := readChartFile(dir, name).Dependencies
		if len(listed) == 0 {
			continue
		}
		var file map[string]any // Helm's other fields pass through
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || yaml.Unmarshal(data, &file) != nil {
			return err
		}
		entries, _ := file["dependencies"].([]any)
		var kept []any
		for i, entry := range entries {
			if !listed[i].IsMissing(dir) {
				kept = append(kept, entry)
			}
		}
		file["dependencies"] = kept
		if data, err = yaml.Marshal(file); err != nil {
			return err
		}
		// The lock no longer matches.
		_ = os.Remove(filepath.Join(dir, strings.TrimSuffix(name, ".yaml")+".lock"))
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
