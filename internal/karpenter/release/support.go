package release

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed support.tsv
var supportTable string

// The subjects of support.tsv that are read here. The generator keeps the others, to tell what a release changes.
const (
	iamAction    = "iam-action"
	kubernetes   = "kubernetes"
	kubeletField = "kubelet-field"
	// assumed has the subjects for which upstream's file was not available, and whose rows are those of an earlier release.
	assumed = "assumed"
)

type supportRow struct {
	value string
	spans []span
}

var support = sync.OnceValue(func() map[string][]supportRow {
	bySubject := map[string][]supportRow{}
	for row := range rows(supportTable) {
		bySubject[row[0]] = append(bySubject[row[0]], supportRow{row[1], parseSpans(row[2])})
	}
	return bySubject
})

// values returns a subject's values in r, sorted.
func (r Release) values(subject string) []string {
	var values []string
	r = r.Nearest()
	for _, row := range support()[subject] {
		if r.within(row.spans) {
			values = append(values, row.value)
		}
	}
	return values
}

func (r Release) assumes(subject string) bool { return slices.Contains(r.values(assumed), subject) }

// TemplateActions returns the IAM actions that upstream's CloudFormation template allows, and the release whose
// template that is. It is an earlier one than r if r's own was not available.
func (r Release) TemplateActions() (actions []string, of Release) {
	for _, earlier := range slices.Backward(known().releases) {
		if earlier.Compare(r) <= 0 && !earlier.assumes(iamAction) {
			return earlier.values(iamAction), earlier
		}
	}
	return nil, Release{}
}

// KubeletFields gives the type of each field that r's open kubelet block may have: a JSON type, duration or any.
// Paths are dotted, with [] for a list's items and * for a map's values.
func (r Release) KubeletFields() map[string]string {
	fields := map[string]string{}
	for _, value := range r.values(kubeletField) {
		path, jsonType, _ := strings.Cut(value, " ")
		fields[path] = jsonType
	}
	return fields
}
