package cluster

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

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
		t.names = newTree(t.objects, karpenter.CurrentKind).names
	}
	return joinFriends(append(own, below...))
}

func newTree(objects []*manifest.Object, kind func(*manifest.Object) string) *tree {
	t := &tree{objects: objects, names: map[string]bool{}}
	for _, o := range objects {
		switch {
		case config.IsObject(o), karpenter.IsGlobalSettings(o):
			t.names[o.Kind()] = true
		case karpenter.IsAnyProvider(o):
			t.names[kind(o)+"/"+o.Name()] = true
		}
	}
	return t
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

// joinClasses joins each tree to those that hold the classes it lacks.
func joinClasses(trees []*tree) []*tree {
	home := map[*manifest.Object]*tree{}
	classes := map[string][]*manifest.Object{}
	for _, t := range trees {
		for _, o := range t.objects {
			if home[o] = t; karpenter.CurrentKind(o) == karpenter.EC2NodeClass {
				classes[o.Name()] = append(classes[o.Name()], o)
			}
		}
	}
	var links [][2]*manifest.Object
	for _, t := range trees {
		for _, pool := range t.objects {
			if name := karpenter.NodeClassName(pool); name != nil && !t.names[karpenter.EC2NodeClass+"/"+name.Value] {
				for _, class := range classesFor(pool, classes[name.Value], home) {
					links = append(links, [2]*manifest.Object{pool, class})
				}
			}
		}
	}
	for _, link := range links {
		if t, other := home[link[0]], home[link[1]]; t != other {
			for _, o := range other.objects {
				home[o] = t
			}
			t.absorb(other)
		}
	}
	return slices.DeleteFunc(trees, func(t *tree) bool { return len(t.objects) == 0 })
}

// classesFor chooses among the classes of the name that a pool refers to, none of which is in its
// tree. Several that are equally near matter only if a kubelet has to move; the engine then reports
// the reference as ambiguous.
func classesFor(pool *manifest.Object, classes []*manifest.Object, home map[*manifest.Object]*tree) []*manifest.Object {
	classes = slices.DeleteFunc(slices.Clone(classes), func(class *manifest.Object) bool { return home[pool].rivals(home[class]) })
	classes = Nearest(pool.File, classes)
	if len(classes) > 1 && !hasKubelet(pool) &&
		!slices.ContainsFunc(classes, func(class *manifest.Object) bool { return slices.ContainsFunc(home[class].objects, hasKubelet) }) {
		return nil
	}
	return classes
}

func (t *tree) rivals(other *tree) bool {
	for name := range t.names {
		if other.names[name] {
			return true
		}
	}
	return false
}

func hasKubelet(pool *manifest.Object) bool {
	return !pool.Root.At("spec.kubeletConfiguration").Empty() || !pool.Root.At("spec.template.spec.kubelet").Empty() ||
		pool.Annotation(karpenter.KubeletAnnotation) != nil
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
