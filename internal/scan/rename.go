package scan

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// RenameValues gives the controller's chart values their new names, where a rename is exact and
// the syntax allows it. It returns the files that changed. Find reports what is left.
func RenameValues(texts map[string]string, target release.Release) (map[string]string, finding.List) {
	installs, changed := discover.Read(texts), map[string]string{}
	pinsOf := installs.ChartPins()
	var findings finding.List
	for file, edits := range possibleRenames(installs, target) {
		var renames []outline.Rename
		for _, e := range edits {
			renames = append(renames, e.rename)
		}
		text, made := file.Rename(renames)
		for i, e := range edits {
			if made[i] {
				changed[file.Path] = text
				findings.Add(renamed(e, pinsOf(e.value)))
			}
		}
	}
	return changed, findings.Sorted()
}

// An edit gives one value its new name.
type edit struct {
	rename outline.Rename
	value  discover.Value
	change release.Change
}

// A slot is a name among the values of one map, or the parameters of one release.
type slot struct {
	scope *manifest.Node
	name  string
}

func possibleRenames(installs *discover.Installs, target release.Release) map[*outline.File][]edit {
	all := installs.Values()
	taken := map[slot]discover.Value{}
	for _, v := range all {
		taken[slot{v.Scope, v.Name}] = v
	}
	edits := map[*outline.File][]edit{}
	for _, v := range all {
		change, ok := target.Removed(release.ChartValue, "", v.Name)
		if !ok || !strings.HasPrefix(change.New, "settings.") || v.Guessed || outline.IsProse(v.File.Path) {
			continue
		}
		if r, ok := rename(v, change.New, taken); ok {
			edits[v.File] = append(edits[v.File], edit{r, v, change})
		}
	}
	return edits
}

// newNamesFrom is the first chart that reads the new names.
const newNamesFrom = release.BetaAPI

// renamed reports an edit. It is a warning if the chart that gets the value is known to be too old for it.
func renamed(e edit, pins []cluster.Pin) finding.Finding {
	f := finding.ValueRenamed.New("The chart value "+e.change.Old+" is now "+e.change.New+".",
		"Apply this with the chart at "+newNamesFrom+" or later: an older one does not read the new name.").At(e.value.Node.Position)
	f.Field, f.Subject = e.change.Old, e.change.Old
	var old []string
	for _, pin := range pins {
		if r, err := release.Resolve(pin.Version); err == nil && r.Before(newNamesFrom) {
			old = append(old, pin.Version+" ("+pin.Place()+")")
		}
	}
	if len(old) > 0 {
		f.Severity = finding.Warning
		f.Message += " The chart is pinned at " + strings.Join(old, " and ") + ", which does not read the new name."
		f.Fix = "Move the pin to " + newNamesFrom + " or later in the same commit."
	}
	return f
}

// rename says how a value gets its new name. If that is taken, an old value that says the same is
// dropped, and one that differs is left for a person.
func rename(v discover.Value, name string, taken map[slot]discover.Value) (outline.Rename, bool) {
	other, isTaken := taken[slot{v.Scope, name}]
	key := name[strings.LastIndexByte(name, '.')+1:]
	switch inAWS := strings.HasPrefix(v.Name, "settings.aws."); {
	case isTaken:
		isRepeat := inAWS && !v.IsParameter() && other.Content.Equal(v.Content)
		return outline.Rename{Node: v.Node, Action: outline.Hoist, Old: v.Node.Key}, isRepeat
	case v.InKey:
		return outline.Rename{Node: v.Content, Action: outline.RespellKey, Old: v.Name, New: name}, true
	case v.IsParameter():
		return outline.Rename{Node: v.Node, Action: outline.RespellValue, Old: v.Name, New: name}, true
	case strings.Contains(v.Node.Key, "."):
		return outline.Rename{}, false // Helm takes a dotted key in a map literally, so this one never worked
	case inAWS:
		return outline.Rename{Node: v.Node, Action: outline.Hoist, Old: v.Node.Key, New: key}, true
	}
	return outline.Rename{Node: v.Node, Action: outline.RespellKey, Old: v.Node.Key, New: key}, true
}
