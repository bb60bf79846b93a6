package deadname

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/install"
	"github.com/karpenter-render/karpenter-render/internal/outline"
	"github.com/karpenter-render/karpenter-render/internal/release"
)

// RenameValues gives the controller's chart values their new names, where a rename is exact and
// the syntax allows it. It returns the files that changed. Find reports what is left.
func RenameValues(texts map[string]string, target release.Release) (map[string]string, finding.List) {
	survey, changed := install.Read(texts), map[string]string{}
	var findings finding.List
	edits := possibleRenames(survey, target)
	for _, e := range edits {
		findings.Add(renamed(e, survey.ChartPins(e.value)))
	}
	// An edit moves the lines below it, so each round makes one edit in each file.
	for ; len(edits) > 0; edits = possibleRenames(survey, target) {
		round := map[string]string{}
		for _, e := range slices.Backward(edits) {
			round[e.value.File.Path] = e.text
		}
		maps.Copy(changed, round)
		survey = survey.With(round)
	}
	return changed, findings.Sorted()
}

// An edit is a file's text with one value renamed.
type edit struct {
	text  string
	value install.Value
	dead  Dead
}

func possibleRenames(survey *install.Survey, target release.Release) []edit {
	var edits []edit
	all, t := survey.Values(), values()
	for _, v := range all {
		dead, ok := t.judge(v.Name, target)
		if !ok || !strings.HasPrefix(dead.Successor, "settings.") || v.Guessed || outline.IsProse(v.File.Path) {
			continue
		}
		if text := rename(v, dead.Successor, all); text != v.File.Text {
			edits = append(edits, edit{text, v, dead})
		}
	}
	return edits
}

// newNamesFrom is the first chart that reads the new names.
const newNamesFrom = "0.32"

// renamed reports an edit. It is a warning if the chart that gets the value is known to be too old for it.
func renamed(e edit, pins []install.Pin) finding.Finding {
	f := finding.ValueRenamed.New("The chart value "+e.dead.Name+" is now "+e.dead.Successor+".",
		"Apply this with the chart at "+newNamesFrom+" or later: an older one does not read the new name.").At(e.value.Node.Position)
	f.Field = e.dead.Name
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

// rename returns the file's text with one value under its new name. If that is taken, an old
// value that says the same is dropped, and one that differs is left for a person.
func rename(v install.Value, name string, all []install.Value) string {
	i := slices.IndexFunc(all, func(other install.Value) bool { return other.Scope == v.Scope && other.Name == name })
	key := name[strings.LastIndexByte(name, '.')+1:]
	switch inAWS := strings.HasPrefix(v.Name, "settings.aws."); {
	case i >= 0 && inAWS && !v.IsParameter() && all[i].Content.Equal(v.Content):
		return v.File.Hoist(v.Node, "")
	case i >= 0:
		return v.File.Text
	case v.IsParameter():
		return v.File.Respell(v.Node, v.Name, name)
	case strings.Contains(v.Node.Key, "."):
		return v.File.Text // Helm takes a dotted key in a map literally, so this one never worked
	case inAWS:
		return v.File.Hoist(v.Node, key)
	}
	return v.File.Respell(v.Node, v.Node.Key, key)
}
