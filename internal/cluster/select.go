package cluster

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Select says which clusters the values of --cluster choose, which is all of them if there is none.
// A glob matches names. If it matches no name, it matches folders, and the last elements of names that are paths.
func Select(clusters []Cluster, globs []string) ([]bool, error) {
	chosen := slices.Repeat([]bool{len(globs) == 0}, len(clusters))
	for _, glob := range globs {
		matched := false
		for _, keysOf := range []func(Cluster) []string{func(c Cluster) []string { return []string{c.Name} }, Cluster.aliases} {
			if matched {
				break
			}
			for i, c := range clusters {
				if slices.ContainsFunc(keysOf(c), func(key string) bool { return matches(glob, key) }) {
					matched, chosen[i] = true, true
				}
			}
		}
		switch {
		case matched:
		case !doublestar.ValidatePattern(glob):
			return nil, fmt.Errorf("--cluster %s: %w", glob, path.ErrBadPattern)
		case len(clusters) == 0:
			return nil, fmt.Errorf("--cluster %s matches nothing: no cluster was found", glob)
		default:
			return nil, fmt.Errorf("--cluster %s matches none of the clusters: %s", glob, Names(clusters))
		}
	}
	return chosen, nil
}

// matches allows for a name that itself holds a glob's characters, and for a folder as a shell completes it.
func matches(glob, name string) bool {
	return glob == name || doublestar.MatchUnvalidated(glob, name) || glob != "" && doublestar.MatchUnvalidated(path.Clean(glob), name)
}

func (c Cluster) aliases() []string {
	return append(c.Folders(), path.Base(c.Name))
}

// Folders returns the folders by which delivery tools know the cluster.
func (c Cluster) Folders() []string {
	var folders []string
	for _, app := range c.Apps {
		if folder := app.Destination.Folder; folder != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Names lists the clusters for a message.
func Names(clusters []Cluster) string {
	const most = 50
	var names []string
	for _, c := range clusters[:min(len(clusters), most)] {
		names = append(names, c.Name)
	}
	if len(clusters) > most {
		names = append(names, fmt.Sprintf("and %d more", len(clusters)-most))
	}
	return strings.Join(names, ", ")
}

// AsWritten returns the objects that nothing converts on their way to the cluster.
func (c Cluster) AsWritten() map[*manifest.Object]bool {
	written := map[*manifest.Object]bool{}
	for _, app := range c.Apps {
		for _, o := range app.Objects {
			if app.AsWritten {
				written[o] = true
			}
		}
	}
	return written
}
