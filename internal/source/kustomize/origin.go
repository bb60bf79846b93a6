package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// tracePrefix starts the top-level key that a traced build adds to each object and merge patch that it reads.
// The rest is an index into view.traced. An annotation would not do, since patches often replace all of them.
const tracePrefix = "karpenterRenderSource"

// place gives each field of the built objects its position in the files.
//
// Where renaming leaves a doubt, the kustomization is built again with every object marked. That build's
// objects are only looked at, so the marks cannot change the output.
func (v *view) place(file string, objects []*manifest.Object) {
	var traced map[finding.Resource][]*manifest.Object
	if !v.readsOnce && !v.hasRemote && v.namesAreInDoubt(objects) {
		traced = v.trace()
	}
	for _, o := range objects {
		sources := traced[o.Resource()]
		if sources == nil {
			sources, _ = v.byName(o)
		}
		o.Relocate(file, sources...)
	}
}

func (v *view) namesAreInDoubt(objects []*manifest.Object) bool {
	claimed := map[*manifest.Object]bool{}
	for _, o := range objects {
		if o.Root == nil {
			continue
		}
		sources, isSure := v.byName(o)
		if !isSure || len(sources) > 0 && claimed[sources[0]] {
			return true
		}
		if len(sources) > 0 {
			claimed[sources[0]] = true
		}
	}
	return false
}

// byName returns the written objects of a built one's kind and name, or else the only one whose name a prefix
// or suffix could have turned into it. Where there are several it returns none, since no place is better than a wrong one.
func (v *view) byName(o *manifest.Object) (sources []*manifest.Object, isSure bool) {
	written, builtName := v.written[o.Kind()], o.Name()
	if exact := written[builtName]; exact != nil || len(written) == 0 {
		return exact, true
	}
	for name, objects := range written {
		if !strings.Contains(builtName, name) {
			continue
		}
		if sources != nil {
			return nil, false
		}
		sources = objects
	}
	return sources, len(sources) == 1
}

// trace returns the written objects that each built one was merged from, in the order in which they were read.
func (v *view) trace() map[finding.Resource][]*manifest.Object {
	again := newView(v.dir, v.Options)
	again.isTraced = true
	resources, err := again.runAlone(v.dir)
	if err != nil {
		return nil
	}
	objects, _ := v.objectsOf(v.dir, resources) // without them, names decide
	sources := map[finding.Resource][]*manifest.Object{}
	for _, o := range objects {
		var indexes []int
		for _, entry := range o.Root.Entries() {
			number, isMark := strings.CutPrefix(entry.Key, tracePrefix)
			if i, err := strconv.ParseUint(number, 10, 31); isMark && err == nil && int(i) < len(again.traced) {
				indexes = append(indexes, int(i))
			}
		}
		slices.Sort(indexes)
		for _, i := range indexes {
			sources[o.Resource()] = append(sources[o.Resource()], again.traced[i])
		}
	}
	return sources
}

// mark returns an object as a traced build is to see it.
func (v *view) mark(o *manifest.Object) *manifest.Object {
	if !v.isTraced || o.Kind() == "" || o.APIVersion() == konfig.BuiltinPluginApiVersion || config.IsObject(o) || len(v.building) > 0 {
		return o
	}
	marked := o.Edit()
	marked.Root.Set(tracePrefix+strconv.Itoa(len(v.traced)), manifest.NewString("x"))
	v.traced = append(v.traced, o)
	return marked
}
