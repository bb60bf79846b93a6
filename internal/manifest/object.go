package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// An Object is one document of a file, or one item of a List.
type Object struct {
	// Root is nil for a document that was not parsed, or that holds only comments.
	// It must not be changed except on a copy that Edit returned.
	Root *Node
	finding.Position
	// Problem says why a document that mentions Karpenter has no Root.
	Problem *finding.Finding
	// Repeats are the keys that occur twice in one map. Root holds the last of each.
	Repeats finding.List
	// Tree groups the objects that can refer to each other, where one input holds several clusters'.
	Tree string
	// Fragment marks a patch, which looks like an object but is never converted or validated as one.
	Fragment bool
	// Chart is nil unless this program ran Helm to get the object.
	Chart *Chart

	// text is the object as written, and is empty on a copy.
	text string
	json bool
	// marker is the --- line before the document, with its comment.
	marker string
	list   *list
	source *Object
	// origin is where a built object is written, if that is known.
	origin finding.Position
	// filled are the placeholders that its delivery tool is certain to substitute.
	filled []string
}

// New returns an object that no file holds yet.
func New(root *Node) *Object {
	return &Object{Root: root}
}

// FromText returns an object that is printed as the given document, which is not parsed.
func FromText(text string) *Object {
	return &Object{text: text}
}

// Filter returns the objects for which keep holds, in order.
func Filter(objects []*Object, keep func(*Object) bool) []*Object {
	var kept []*Object
	for _, o := range objects {
		if keep(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

// Parsed returns the object with a Root, even if it does not mention Karpenter.
func (o *Object) Parsed() *Object {
	if o.Root == nil && o.Problem == nil {
		o.parse()
	}
	return o
}

// ParsedCopy is Parsed for an object that other goroutines share. It leaves that one as it is.
func (o *Object) ParsedCopy() *Object {
	if o.Root != nil || o.Problem != nil {
		return o
	}
	parsed := new(*o).Parsed()
	// A built object's own lines are in no file.
	if o.Line == 0 {
		parsed.Relocate(o.File)
	}
	return parsed
}

func (o *Object) parse() {
	err := checkSize(o.text, o.Position)
	o.json = err == nil && isJSON(o.text)
	if o.json {
		r := newJSONReader(o.text, o.Position)
		o.Root, err = r.node(0)
		o.Repeats = r.repeats
	} else if err == nil {
		o.Root, o.Repeats, err = readYAML(o.text, o.Position)
	}
	if err != nil {
		p := newProblem(finding.InvalidYAML, o.Position, err.Error(), "Fix the document.")
		errors.As(err, &p)
		o.Root, o.Problem = nil, &p.Finding
	}
	for i := range o.Repeats {
		o.Repeats[i].Resource = o.Resource()
	}
}

// Edit returns a copy to change, which takes the object's place or stands beside it in its file.
func (o *Object) Edit() *Object {
	return o.Beside(o.Root.Clone())
}

// Beside returns a new object that belongs in the same place as this one.
func (o *Object) Beside(root *Node) *Object {
	return &Object{Root: root, Position: o.Position, Tree: o.Tree, source: o.Source()}
}

// Replace returns an unparsed document that takes the object's place.
func (o *Object) Replace(text string) *Object {
	return &Object{text: text, Position: o.Position, source: o.Source()}
}

// Source returns the object that this one was made from, or the object itself.
func (o *Object) Source() *Object {
	if o.source != nil {
		return o.source
	}
	return o
}

// Edited reports whether the object was made from another one.
func (o *Object) Edited() bool {
	return o.source != nil
}

// Blank reports whether the document holds nothing but comments.
func (o *Object) Blank() bool {
	for text := range strings.Lines(o.text) {
		if !isMargin(text) {
			return false
		}
	}
	return o.Root == nil
}

// YAML returns the document: its own bytes, unless it is new, edited, or JSON that YAML cannot read.
func (o *Object) YAML() (string, error) {
	if o.text != "" || o.Root == nil {
		return readableAsYAML(o.text), nil
	}
	text, err := o.Root.YAML()
	if err != nil {
		return "", fmt.Errorf("%s: %w", o.Resource(), err)
	}
	return text, nil
}

// APIVersion returns the object's apiVersion.
func (o *Object) APIVersion() string { return o.Root.Get("apiVersion").Text() }

// Kind returns the object's kind.
func (o *Object) Kind() string { return o.Root.Get("kind").Text() }

// Name returns the object's name.
func (o *Object) Name() string { return o.Root.Get("metadata", "name").Text() }

// Namespace returns the object's namespace.
func (o *Object) Namespace() string { return o.Root.Get("metadata", "namespace").Text() }

// Group returns the part of the apiVersion before the slash.
func (o *Object) Group() string {
	apiVersion := o.APIVersion()
	return apiVersion[:max(strings.IndexByte(apiVersion, '/'), 0)]
}

// Version returns the part of the apiVersion after the slash.
func (o *Object) Version() string {
	apiVersion := o.APIVersion()
	return apiVersion[strings.IndexByte(apiVersion, '/')+1:]
}

// Annotation returns one of the object's own annotations, or nil.
func (o *Object) Annotation(key string) *Node {
	return o.Root.Get("metadata", "annotations", key)
}

// Annotate sets one of the object's own annotations.
func (o *Object) Annotate(key, value string) {
	if old := o.Annotation(key); old != nil {
		old.SetText(value)
		return
	}
	o.Root.Ensure("metadata.annotations").Set(key, NewString(value))
}

// Unannotate removes the object's annotations whose keys match, and their map if that empties it.
func (o *Object) Unannotate(match func(key string) bool) bool {
	removed := o.Root.At("metadata.annotations").RemoveFunc(func(n *Node) bool { return match(n.Key) })
	if removed {
		o.Root.DropEmpty("metadata.annotations")
	}
	return removed
}

// Resource names the object for a finding.
func (o *Object) Resource() finding.Resource {
	return finding.Resource{APIVersion: o.APIVersion(), Kind: o.Kind(), Name: o.Name(), Namespace: o.Namespace()}
}

// Finding returns a finding about the field at a dotted path, or about the whole object.
func (o *Object) Finding(code finding.Code, path, message, fix string) finding.Finding {
	return o.FindingAt(code, strings.FieldsFunc(path, func(r rune) bool { return r == '.' }), message, fix)
}

// FindingAt is Finding for a path of keys and indexes. It is placed at the field, or at the nearest
// node above it that has a line.
func (o *Object) FindingAt(code finding.Code, path []string, message, fix string) finding.Finding {
	f := code.New(message, fix).At(o.Position)
	f.Resource = o.Resource()
	n := o.Root
	if n != nil && n.Line > 0 {
		f.Position = n.Position
	}
	for _, key := range path {
		switch {
		case n.Is(List):
			f.Field += "[" + key + "]"
		case strings.ContainsAny(key, "./ "):
			f.Field += "[" + strconv.Quote(key) + "]"
		default:
			f.Field = strings.TrimPrefix(f.Field+"."+key, ".")
		}
		n = n.Get(key)
		if n != nil && n.Line > 0 {
			f.Position = n.Position
		}
	}
	return f
}

// Origin is the document that defines the object, which for a built one is not the file that built it.
func (o *Object) Origin() finding.Position {
	return cmp.Or(o.origin, o.Position)
}

// Relocate says that the object was built by a file, such as a kustomization, so that its own lines
// mean nothing to the user. Each field is placed in the last of the sources that has its value,
// or else in the first that has the field.
func (o *Object) Relocate(file string, sources ...*Object) {
	o.Position = position{File: file}
	if len(sources) > 0 {
		o.origin = sources[0].Position
	}
	for path, n := range o.Root.Walk() {
		n.Position = o.Position
		for _, source := range sources {
			if written := source.Root.Get(path...); written != nil && (n.Line == 0 || n.Kind < Map && n.Equal(written)) {
				n.Position = written.Position
			}
		}
	}
	for i := range o.Repeats {
		o.Repeats[i].Position = o.Position
	}
	if o.Problem != nil {
		o.Problem.Position = o.Position
	}
}

var (
	karpenterHeader    = regexp.MustCompile(`(?m)^["']?apiVersion\W{1,8}karpenter`)
	karpenterAPIAnyway = regexp.MustCompile(`apiVersion\W{1,8}karpenter`)
)

// LooksLikeKarpenter reports whether the text has one of Karpenter's API versions. It tells a
// broken Karpenter object from any other broken resource.
func (o *Object) LooksLikeKarpenter() bool {
	if len(o.text) > maxObject && !strings.HasPrefix(strings.TrimSpace(o.text), "{") && !hasListKind(o.text) {
		return karpenterHeader.MatchString(o.text[:maxObject]) || strings.Contains(o.text, "\napiVersion: karpenter")
	}
	return karpenterAPIAnyway.MatchString(o.text)
}

// IsBrokenKarpenter reports whether the document has one of Karpenter's API versions, and could not be parsed.
func (o *Object) IsBrokenKarpenter() bool {
	return o.Problem != nil && o.LooksLikeKarpenter()
}

// LooksLikeManifest tells a Kubernetes object from other YAML, such as a values file, without parsing it.
func (o *Object) LooksLikeManifest() bool {
	if o.Root != nil {
		return o.Root.Get("apiVersion") != nil || o.Root.Get("kind") != nil
	}
	return strings.Contains(o.text, "apiVersion") && strings.Contains(o.text, "kind") || o.Binary() ||
		o.IsBrokenKarpenter()
}

// refuse records why the object is not read.
func (o *Object) refuse(why finding.Finding) {
	o.Root, o.Repeats, o.Problem = nil, nil, &why
}

// MentionsKarpenter decides what is parsed. CapacityBuffer is in another project's API group, and
// compute.k8s.aws is a mistake for Karpenter's.
func MentionsKarpenter(text string) bool {
	return strings.Contains(text, "karpenter") || strings.Contains(text, "CapacityBuffer") || strings.Contains(text, "compute.k8s.aws") ||
		strings.Contains(text, "eks.amazonaws.com/v1") && strings.Contains(text, "NodeClass") // of EKS Auto Mode
}

// RenameFiles gives other names to the files that the object's positions are in.
func (o *Object) RenameFiles(rename func(string) string) {
	o.File, o.origin.File = rename(o.File), rename(o.origin.File)
	for _, n := range o.Root.Walk() {
		n.File = rename(n.File)
	}
	for i := range o.Repeats {
		o.Repeats[i].File = rename(o.Repeats[i].File)
	}
	if o.Problem != nil {
		o.Problem.File = rename(o.Problem.File)
	}
}
