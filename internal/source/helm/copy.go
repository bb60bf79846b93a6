package helm

import (
	"os"
	"path"
	"path/filepath"
	"slices"
)

// copyFolder follows links, as Helm does when it loads a chart; os.CopyFS would
// copy them as links that no longer lead anywhere. Name is the path in the chart.
// What the chart ignores was not inspected, and is not copied.
func (in *inspection) copyFolder(from, to, name string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"", ".helmignore"}, name) && in.ignored.match(name, info.IsDir()) {
		return nil
	}
	if info.Mode().IsRegular() {
		data, err := in.Root.ReadFile(from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, data, 0o600)
	}
	if !info.IsDir() || info.Name() == ".git" {
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		child := entry.Name()
		if err := in.copyFolder(filepath.Join(from, child), filepath.Join(to, child), path.Join(name, child)); err != nil {
			return err
		}
	}
	return nil
}
