package overlay

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

var karpenterKind = regexp.MustCompile(`\b(Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)\b`)

// IsKarpenter reports whether an object is in one of Karpenter's API groups.
func IsKarpenter(o *manifest.Object) bool {
	return strings.HasPrefix(o.Group(), "karpenter.") || o.Kind() == "CapacityBuffer"
}

// IsSettings reports whether an object is the ConfigMap from which alpha objects took defaults.
func IsSettings(o *manifest.Object) bool {
	return o.Kind() == "ConfigMap" && o.Name() == "karpenter-global-settings"
}

// A tree is files that can be applied to one cluster.
type tree struct {
	objects []*manifest.Object
	// names holds what there can be only one of in a cluster.
	names map[string]bool
	// rival says that another tree has one of those names, so that the two are different clusters.
	rival bool
}

// Trees divides the objects of plain folders into the sets that can refer to each other. Folders
// join from the inside out, unless they hold objects of the same name. A pool whose class is then
// in another tree joins the nearest that has it.
func Trees(objects []*manifest.Object) [][]*manifest.Object {
	byFile := map[string][]*manifest.Object{}
	for _, o := range objects {
		byFile[o.File] = append(byFile[o.File], o)
	}
	trees := joinClasses(folderTrees(byFile, slices.Sorted(maps.Keys(byFile)), 0))
	sets := make([][]*manifest.Object, len(trees))
	for i, t := range trees {
		sets[i] = t.objects
	}
	return sets
}

// folderTrees returns the trees of the files whose paths agree up to an offset.
func folderTrees(byFile map[string][]*manifest.Object, paths []string, offset int) []*tree {
	var own, below []*tree
	for len(paths) > 0 {
		slash := strings.IndexByte(paths[0][offset:], '/')
		if slash < 0 {
			// Both generations of one pool may lie side by side in a folder.
			own, paths = append(own, newTree(byFile[paths[0]], (*manifest.Object).Kind)), paths[1:]
			continue
		}
		folder, end := paths[0][:offset+slash+1], 1
		for end < len(paths) && strings.HasPrefix(paths[end], folder) {
			end++
		}
		below, paths = append(below, folderTrees(byFile, paths[:end], len(folder))...), paths[end:]
	}
	own = joinFriends(own)
	for _, t := range own {
		t.names = newTree(t.objects, role).names
	}
	return joinFriends(append(own, below...))
}

func newTree(objects []*manifest.Object, kind func(*manifest.Object) string) *tree {
	t := &tree{objects: objects, names: map[string]bool{}}
	for _, o := range objects {
		switch {
		case config.IsObject(o), IsSettings(o):
			t.names[o.Kind()] = true
		case IsKarpenter(o):
			t.names[kind(o)+"/"+o.Name()] = true
		}
	}
	return t
}

// role is the kind, with an alpha kind counted as its successor.
func role(o *manifest.Object) string {
	switch o.Kind() {
	case "Provisioner":
		return "NodePool"
	case "AWSNodeTemplate":
		return "EC2NodeClass"
	}
	return o.Kind()
}

// joinFriends makes one tree of those that have no rival.
func joinFriends(trees []*tree) []*tree {
	count := map[string]int{}
	for _, t := range trees {
		for name := range t.names {
			count[name]++
		}
	}
	var apart []*tree
	joined := &tree{names: map[string]bool{}}
	for _, t := range trees {
		for name := range t.names {
			t.rival = t.rival || count[name] > 1
		}
		if t.rival {
			apart = append(apart, t)
		} else {
			joined.absorb(t)
		}
	}
	if len(joined.objects) > 0 {
		apart = append(apart, joined)
	}
	return apart
}

func (t *tree) absorb(other *tree) {
	t.objects = append(t.objects, other.objects...)
	maps.Copy(t.names, other.names)
	other.objects, other.names = nil, nil
}

// joinClasses joins each tree to those that hold the classes it lacks. Where two are equally near
// it joins both, and the engine reports the reference as ambiguous.
func joinClasses(trees []*tree) []*tree {
	home := map[*manifest.Object]*tree{}
	classes := map[string][]*manifest.Object{}
	var strays []*manifest.Object
	for _, t := range trees {
		for _, o := range t.objects {
			home[o] = t
			if role(o) == "EC2NodeClass" {
				classes[o.Name()] = append(classes[o.Name()], o)
			} else if name := classReference(o); name != nil && !t.names["EC2NodeClass/"+name.Text()] {
				strays = append(strays, o)
			}
		}
	}
	for _, pool := range strays {
		for _, class := range Nearest(pool.File, classes[classReference(pool).Text()]) {
			if t, other := home[pool], home[class]; t != other {
				for _, o := range other.objects {
					home[o] = t
				}
				t.absorb(other)
			}
		}
	}
	return slices.DeleteFunc(trees, func(t *tree) bool { return len(t.objects) == 0 })
}

// classReference returns the name of a pool's class, and nil for any other object.
func classReference(o *manifest.Object) *manifest.Node {
	switch {
	case o.Group() != "karpenter.sh":
		return nil
	case o.Kind() == "Provisioner":
		return o.Root.At("spec.providerRef.name")
	}
	return o.Root.At("spec.template.spec.nodeClassRef.name")
}

// Nearest returns the objects whose files have the most leading folders in common with a file, and
// among those the most names anywhere in their paths, as pools/prod and classes/prod have.
func Nearest(file string, objects []*manifest.Object) []*manifest.Object {
	from := strings.Split(file, "/")
	var nearest []*manifest.Object
	var best []int
	for _, o := range objects {
		score := []int{0, 0}
		for i, name := range strings.Split(o.File, "/") {
			if i == score[0] && i < len(from) && name == from[i] {
				score[0]++
			}
			if slices.ContainsFunc(from, func(other string) bool { return stem(other) == stem(name) }) {
				score[1]++
			}
		}
		switch order := slices.Compare(score, best); {
		case order > 0:
			nearest, best = []*manifest.Object{o}, score
		case order == 0:
			nearest = append(nearest, o)
		}
	}
	return nearest
}

func stem(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}
