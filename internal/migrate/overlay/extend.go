package overlay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// extend gives a layer the patches and resources that make up the differences.
func (t *Translation) extend(l *Layer, differences []difference) error {
	root := l.draft.Root
	prefix, suffix := root.Get("namePrefix").Text(), root.Get("nameSuffix").Text()
	for _, d := range pairRenamed(differences) {
		// Patches and resources come before the layer's own prefix and suffix.
		name := strings.TrimSuffix(strings.TrimPrefix(cmp.Or(d.got, d.want).Name(), prefix), suffix)
		var err error
		switch {
		case d.got == nil:
			err = t.addResource(l, d, name)
		case d.want == nil || d.want.Name() == d.got.Name():
			err = t.addPatch(l, d, name)
		}
		if built := prefix + name + suffix; err == nil && d.want != nil && built != d.want.Name() {
			err = addRename(l, d.want, built)
		}
		if err != nil {
			return fmt.Errorf("extending %s: %w", l.Path, err)
		}
		t.edits.touch(l)
		t.Findings.Add(d.finding(l, finding.OverlayExtended,
			"Added a patch or resource to this kustomization so that the object builds with the same settings as before.",
			"Commit the new entry with the overlay."))
	}
	return nil
}

// pairRenamed joins a missing object with a surplus one that only has another name. An EC2NodeClass is
// named after its NodePool or its original, so a suffix ends up in the middle of the wanted name.
func pairRenamed(differences []difference) []difference {
	for i, missing := range differences {
		for j, surplus := range differences {
			if differences[i].got == nil && missing.want != nil && surplus.want == nil && surplus.got != nil &&
				surplus.got.Kind() == missing.want.Kind() && effectiveFields(surplus.got).Get("spec").Equal(effectiveFields(missing.want).Get("spec")) {
				differences[i].got, differences[j].got = surplus.got, nil
			}
		}
	}
	return slices.DeleteFunc(differences, func(d difference) bool { return d == difference{} })
}

// addRename uses a transformer, because those run after the prefix and the suffix.
func addRename(l *Layer, want *manifest.Object, built string) error {
	rename, err := manifest.NewList(manifest.NewMap(entry("op", "replace"), entry("path", "/metadata/name"),
		entry("value", want.Name()))).YAML()
	if err != nil {
		return err
	}
	transformer, err := manifest.NewMap(
		entry("apiVersion", konfig.BuiltinPluginApiVersion), entry("kind", "PatchTransformer"),
		manifest.NewMap(entry("name", "name-"+want.Name())).Named("metadata"), targetOf(want, built), entry("patch", rename),
	).YAML()
	l.list("transformers").Append(manifest.NewString(transformer))
	return err
}

func targetOf(o *manifest.Object, name string) *manifest.Node {
	return manifest.NewMap(entry("group", o.Group()), entry("kind", o.Kind()), entry("name", name)).Named("target")
}

func entry(key, value string) *manifest.Node {
	return manifest.NewString(value).Named(key)
}

func (t *Translation) addPatch(l *Layer, d difference, name string) error {
	body := mergeDiff(effectiveFields(d.got), effectiveFields(d.want), nil)
	body.At("metadata.name").SetText(name)
	t.copyComments(body)
	if removesMetadata(body) {
		body = manifest.NewList(operations(effectiveFields(d.got), effectiveFields(d.want), nil, nil)...)
	}
	added := manifest.NewMap(targetOf(d.got, name))
	l.list(anyPatches).Append(added)
	return setInline(added, body)
}

func (t *Translation) addResource(l *Layer, d difference, name string) error {
	root := d.want.Root.Bare()
	root.At("metadata.name").SetText(name)
	t.copyComments(root)
	text, err := root.YAML()
	t.create(l, strings.ToLower(d.want.Kind())+"-"+name, []byte(text))
	return err
}

// CreateBeside adds a file to the innermost layer that reads an object.
func (t *Translation) CreateBeside(o *manifest.Object, stem string, data []byte) {
	layers := t.layers()
	t.create(layers[slices.IndexFunc(layers, func(l *Layer) bool { return l.Reads(o.File) })], stem, data)
}

// create adds a file to a layer's folder and to its resources, under a name that is free.
func (t *Translation) create(l *Layer, stem string, data []byte) {
	name := t.graph.FreeName(l.Dir, stem, t.edits.created)
	t.edits.created[name] = data
	l.list("resources").Append(manifest.NewString(path.Base(name)))
	t.edits.touch(l)
}

// FreeName returns the path of a YAML file that neither exists nor is among those to be made.
func (g *Graph) FreeName(dir, stem string, planned map[string][]byte) string {
	stem = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:$<>{}*?"|`, r) {
			return '_'
		}
		return r
	}, stem)
	name := path.Join(dir, stem+".yaml")
	for n := 2; g.file(name) != nil || planned[name] != nil; n++ {
		name = path.Join(dir, fmt.Sprintf("%s-%d.yaml", stem, n))
	}
	return name
}

func (l *Layer) list(field string) *manifest.Node {
	l.draft.Root.Default(field, manifest.NewList())
	return l.draft.Root.Get(field)
}
