package manifest

import (
	"fmt"
	"slices"
	"strings"
)

// An intent is what one document of a rewritten file has to hold: an object, or the items of a List.
type intent struct {
	object *Object
	items  []*Object
}

// intents describes the documents that take this one's place.
func (d document) intents(objects []*Object) []intent {
	if d.list != nil || d.object.json && len(objects) > 1 {
		items := make([]*Object, 0, len(objects))
		for _, o := range objects {
			if !o.Blank() {
				items = append(items, o)
			}
		}
		return []intent{{object: d.object, items: items}}
	}
	var intents []intent
	for _, o := range objects {
		intents = append(intents, intent{object: o})
	}
	return intents
}

// readBack checks that the whole text of a rewritten file holds what was intended, and nothing else.
func readBack(text string, intended []intent) error {
	intended = slices.DeleteFunc(intended, func(i intent) bool { return i.object.Blank() })
	for d := range split(text, 1) {
		read := &Object{text: d.text, Position: position{Line: d.line}}
		if read.Blank() {
			continue
		}
		if len(intended) == 0 || !intended[0].isMetBy(read) {
			return fmt.Errorf("the document on line %d of the new text would not be read as intended", d.line)
		}
		intended = intended[1:]
	}
	if len(intended) > 0 {
		return fmt.Errorf("the document from line %d would be missing from the new text", intended[0].object.Line)
	}
	return nil
}

func (i intent) isMetBy(read *Object) bool {
	if i.items == nil {
		return readsAs(read, i.object)
	}
	l := splitList(read)
	return l != nil && slices.EqualFunc(l.items, i.items, readsAs)
}

func readsAs(read, intended *Object) bool {
	if read.text == intended.text {
		return true
	}
	want := intended.Root
	if want == nil {
		want = FromText(intended.text).Parsed().Root
	}
	if want == nil {
		// What cannot be parsed is copied, with at most other line ends and indentation.
		return slices.Equal(strings.Fields(read.text), strings.Fields(readableAsYAML(intended.text)))
	}
	return want.Equal(read.Parsed().Root)
}
