package preview

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"google.golang.org/protobuf/encoding/protowire"
	strictjson "sigs.k8s.io/json"
)

// A source is Argo CD 2.14's, with the fields that later releases added.
type source struct {
	v1alpha1.ApplicationSource
	newer newerFields
}

// newerFields came with Argo CD 3.0 and, for tagPrefix, 3.5.
type newerFields struct {
	ignoreMissingComponents, labelIncludeTemplates bool
	tagPrefix                                      string
}

// writtenSource is a source as an Application has it.
type writtenSource struct {
	v1alpha1.ApplicationSource
	TagPrefix string `json:"tagPrefix"`
	Kustomize *struct {
		v1alpha1.ApplicationSourceKustomize
		IgnoreMissingComponents bool `json:"ignoreMissingComponents"`
		LabelIncludeTemplates   bool `json:"labelIncludeTemplates"`
	} `json:"kustomize"`
}

func (w writtenSource) source() source {
	s := source{ApplicationSource: w.ApplicationSource, newer: newerFields{tagPrefix: w.TagPrefix}}
	if k := w.Kustomize; k != nil {
		s.Kustomize = &k.ApplicationSourceKustomize
		s.newer.ignoreMissingComponents, s.newer.labelIncludeTemplates = k.IgnoreMissingComponents, k.LabelIncludeTemplates
	}
	return s
}

// writtenSpec leaves raw what has no part in a render, so that any field may appear there.
type writtenSpec struct {
	Source         *writtenSource  `json:"source"`
	Sources        []writtenSource `json:"sources"`
	SourceHydrator *struct {
		DrySource  writtenSource   `json:"drySource"`
		SyncSource json.RawMessage `json:"syncSource"`
		HydrateTo  json.RawMessage `json:"hydrateTo"`
	} `json:"sourceHydrator"`

	Project              json.RawMessage `json:"project"`
	Destination          json.RawMessage `json:"destination"`
	SyncPolicy           json.RawMessage `json:"syncPolicy"`
	IgnoreDifferences    json.RawMessage `json:"ignoreDifferences"`
	Info                 json.RawMessage `json:"info"`
	RevisionHistoryLimit json.RawMessage `json:"revisionHistoryLimit"`
}

// readSources returns what an Application's spec renders. It refuses a field that both renders would go without.
func readSources(spec json.RawMessage) ([]source, error) {
	if len(spec) == 0 {
		return nil, nil
	}
	var written writtenSpec
	unknown, err := strictjson.UnmarshalStrict(spec, &written, strictjson.DisallowUnknownFields)
	if err != nil {
		return nil, err
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("its spec has fields that the preview cannot send, so the diff could be wrong:\n%w\n"+
			"Correct the names, or remove the fields from a copy of the file if they do not change the render", errors.Join(unknown...))
	}
	switch {
	// The hydrator renders the dry source, and the app syncs the result as it is.
	case written.SourceHydrator != nil:
		return []source{written.SourceHydrator.DrySource.source()}, nil
	case len(written.Sources) == 0 && written.Source != nil:
		return []source{written.Source.source()}, nil
	}
	var sources []source
	for _, one := range written.Sources {
		sources = append(sources, one.source())
	}
	return sources, nil
}

// throughPlugin is ThroughPlugin, with the newer kustomize options as parameters too.
func (s source) throughPlugin(settings map[string]string) (source, error) {
	all := map[string]string{}
	if s.newer.ignoreMissingComponents {
		all["kustomize.ignoreMissingComponents"] = "true"
	}
	if s.newer.labelIncludeTemplates {
		all["kustomize.labelIncludeTemplates"] = "true"
	}
	maps.Copy(all, settings)
	adopted, err := ThroughPlugin(s.ApplicationSource, all)
	return source{adopted, newerFields{tagPrefix: s.newer.tagPrefix}}, err
}

// Field numbers in Argo CD's repository.proto and generated.proto.
const (
	requestSourceField           = 10
	sourceKustomizeField         = 8
	sourceTagPrefixField         = 15
	ignoreMissingComponentsField = 17
	labelIncludeTemplatesField   = 18
)

// encode returns the fields as the tail of a ManifestRequest. A protobuf reader merges
// a message that occurs twice, and a server that lacks a field skips it.
func (n newerFields) encode() []byte {
	var kustomize, source []byte
	if n.ignoreMissingComponents {
		kustomize = appendTrue(kustomize, ignoreMissingComponentsField)
	}
	if n.labelIncludeTemplates {
		kustomize = appendTrue(kustomize, labelIncludeTemplatesField)
	}
	source = appendBytes(source, sourceKustomizeField, kustomize)
	source = appendBytes(source, sourceTagPrefixField, []byte(n.tagPrefix))
	return appendBytes(nil, requestSourceField, source)
}

func appendTrue(message []byte, field protowire.Number) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), protowire.EncodeBool(true))
}

// appendBytes leaves out an empty value, since even an empty block decides the kind of a source.
func appendBytes(message []byte, field protowire.Number, value []byte) []byte {
	if len(value) == 0 {
		return message
	}
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}
