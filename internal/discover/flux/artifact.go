package flux

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// copiedFrom follows a folder of an ArtifactGenerator's artifact to its source. It is ok only if one whole folder was copied there.
func copiedFrom(generator object, artifact, name string) (from reference, folder string, ok bool) {
	named := func(list, key, value string) *manifest.Node {
		items := generator.spec().Get(list).Items()
		if i := slices.IndexFunc(items, func(n *manifest.Node) bool { return n.Get(key).Text() == value }); i >= 0 {
			return items[i]
		}
		return nil
	}
	count := 0
	for _, step := range named("artifacts", "name", artifact).Get("copy").Items() {
		to, wanted := path.Clean(step.Get("to").Text())+"/", path.Join("@artifact", name)+"/"
		below, isBelow := strings.CutPrefix(wanted, to)
		if !isBelow && !strings.HasPrefix(to, wanted) {
			continue
		}
		count++
		alias, pattern, _ := strings.Cut(strings.TrimPrefix(step.Get("from").Text(), "@"), "/")
		dir, isWhole := strings.CutSuffix("/"+pattern, "/**")
		from, folder = generator.refer(named("sources", "alias", alias)), fromTop(path.Join(dir, below))
		ok = isWhole && isBelow && step.Get("exclude").Empty() && !strings.ContainsAny(dir, "*?[{")
	}
	return from, folder, ok && count == 1
}

// copiedFolders returns the files and folders that an ArtifactGenerator copies from, for one artifact.
func copiedFolders(generator object, artifact string) []string {
	if generator.Object == nil {
		return nil
	}
	var names []string
	for _, made := range generator.spec().Get("artifacts").Items() {
		for _, step := range made.Get("copy").Items() {
			_, pattern, _ := strings.Cut(step.Get("from").Text(), "/")
			if before, _, isGlob := strings.Cut(pattern, "*"); isGlob {
				pattern = path.Dir(before + "_")
			}
			if made.Get("name").Text() == artifact {
				names = append(names, fromTop(pattern))
			}
		}
	}
	return names
}
