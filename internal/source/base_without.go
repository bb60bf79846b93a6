package source

import "path/filepath"

// Without returns the base's workspace less a file of the present one, and less its earlier form.
func (b *Base) Without(file string) *Workspace {
	if file == "" {
		return b.Workspace
	}
	places := []string{file}
	for _, path := range b.paths {
		if within, inside := pathWithin(path, file); inside && b.places[path] != "" {
			places = append(places, filepath.Join(b.places[path], within))
		}
	}
	rest, _ := b.Workspace.Without(places...)
	return rest
}
