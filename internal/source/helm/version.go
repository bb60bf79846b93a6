package helm

import (
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// A Metadata is the name and version in a Chart.yaml, or in one of its dependencies.
type Metadata struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type chartYAML struct {
	Metadata
	AppVersion   string       `json:"appVersion"`
	Dependencies []Dependency `json:"dependencies"`
}

// readChartFile gives nothing for a file that is missing or broken, which is Helm's to report.
func readChartFile(path ...string) (file chartYAML) {
	if data, err := os.ReadFile(filepath.Join(path...)); err == nil {
		_ = yaml.Unmarshal(data, &file)
	}
	return file
}

// Owner returns the chart that a template belongs to: the one in dir, or one of its dependencies.
// The template's path is as Helm gives it after the chart's name. The version may be empty or a range.
func Owner(dir, template string) Metadata {
	chart := readChartFile(dir, "Chart.yaml")
	below, inDependency := strings.CutPrefix(template, "charts/")
	if !inDependency {
		return chart.Metadata
	}
	name, rest, _ := strings.Cut(below, "/")
	declared := Metadata{Name: name}
	for _, d := range chart.Dependencies {
		if d.Alias == name || d.Alias == "" && d.Name == name {
			declared = d.Metadata
		}
	}
	if !filepath.IsLocal(declared.Name) {
		return Metadata{}
	}
	// Helm renders what is in charts/, whichever version Chart.yaml asks for.
	if unpacked := filepath.Join(dir, "charts", declared.Name); Is(unpacked) {
		return Owner(unpacked, rest)
	}
	if strings.HasPrefix(rest, "charts/") {
		return Metadata{}
	}
	if packed := packedVersions(dir, declared.Name); len(packed) > 0 {
		return Metadata{declared.Name, strings.Join(packed, " || ")}
	}
	for _, locked := range readChartFile(dir, "Chart.lock").Dependencies {
		if locked.Name == declared.Name {
			return locked.Metadata
		}
	}
	return declared
}

// packedVersions reads the names of the archives that helm dependency build leaves.
func packedVersions(dir, name string) []string {
	var versions []string
	entries, _ := os.ReadDir(filepath.Join(dir, "charts")) // there need be no such folder
	for _, entry := range entries {
		rest, named := strings.CutPrefix(entry.Name(), name+"-")
		if version, packed := strings.CutSuffix(rest, ".tgz"); named && packed && strings.IndexAny(version, "v0123456789") == 0 {
			versions = append(versions, version)
		}
	}
	return versions
}
