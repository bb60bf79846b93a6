package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A difference is the rows that a release gains and loses.
type difference struct{ gained, lost []string }

func differ(before, after []string) difference {
	return difference{without(after, before), without(before, after)}
}

func without(all, some []string) []string {
	rest := slices.DeleteFunc(slices.Clone(all), func(row string) bool { return slices.Contains(some, row) })
	return slices.Compact(slices.Sorted(slices.Values(rest)))
}

func (d difference) isEmpty() bool { return len(d.gained)+len(d.lost) == 0 }

// describe prints what a release changes, and the hand edits that this calls for.
func describe(out io.Writer, before, r release, gaps []string) {
	crds := differ(before.served(), r.served())
	fields := differ(before.schema(isField), r.schema(isField))
	values := differ(before.schema(isEnumValue), r.schema(isEnumValue))
	support := func(subject string) difference { return differ(before.values(subject), r.values(subject)) }

	fmt.Fprintf(out, "Karpenter %s, compared with %s\n\n", r.version, before.version)
	for _, section := range []struct {
		title string
		difference
	}{
		{"CRDs (name, kind, served, stored, conversion)", crds},
		{"CRD files", differ(before.digests(), r.digests())},
		{"Fields", fields},
		{"Required fields", differ(before.schema(isRequired), r.schema(isRequired))},
		{"Enum values", values},
		{"Labels", differ(before.schema(isLabel), r.schema(isLabel))},
		{"Kubelet settings", support(kubeletField)},
		{"Chart values", support(chartValue)},
		{"Feature gates", support(featureGate)},
		{"IAM actions", support(iamAction)},
		{"Kubernetes", support(kubernetes)},
	} {
		if section.isEmpty() {
			fmt.Fprintf(out, "%s: no change\n", section.title)
			continue
		}
		fmt.Fprintf(out, "%s:\n", section.title)
		printEach(out, "  - ", section.lost)
		printEach(out, "  + ", section.gained)
	}
	if len(gaps) > 0 {
		fmt.Fprintln(out, "\nNot read:")
		printEach(out, "  ", gaps)
	}

	var edits []string
	need := func(applies bool, edit string) {
		if applies {
			edits = append(edits, edit)
		}
	}
	for _, field := range fields.gained {
		need(strings.Contains(field, " NodePool spec.") || strings.Contains(field, " EC2NodeClass spec."),
			"internal/plan/effects.go: say what a change of "+field+" does to nodes.")
	}
	need(len(crds.lost) > 0, "internal/render/convert: a CRD or its API versions changed. See \"Add an option or an API boundary\".")
	need(len(fields.lost)+len(values.lost)+len(support(chartValue).lost)+len(differ(before.gates(), r.gates()).lost) > 0,
		"internal/karpenter/release/changes.go: add a row for each name that was removed.")
	need(!support(iamAction).isEmpty(), "internal/karpenter/iam/table.go: follow the template's new statements.")
	need(r.version.Major() == 0 || r.version.Major() == 1 && r.version.Minor() == 0,
		"Tests and docs: upgrade paths stop at the last patch of a line up to 1.0, and name it.")
	if len(edits) == 0 {
		fmt.Fprintln(out, "\nHand edits: none.")
	} else {
		fmt.Fprintln(out, "\nHand edits:")
		printEach(out, "  ", edits)
	}
	fmt.Fprint(out, "This does not show behaviour, the drift hash, metrics or the scope of IAM statements: read the release notes.\n\n")
}

func printEach(out io.Writer, prefix string, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(out, prefix+line)
	}
}

func isField(value string) bool     { return value == "(field)" }
func isRequired(value string) bool  { return value == "(required)" }
func isLabel(value string) bool     { return value == "(label)" }
func isEnumValue(value string) bool { return !strings.HasPrefix(value, "(") }

// schema returns the rows of fields.tsv that have some sort of value, as words.
func (r release) schema(wanted func(value string) bool) []string {
	var lines []string
	for _, row := range r.fields {
		cells := strings.Split(row, "\t")
		switch value := cells[fieldCells-1]; {
		case !wanted(value):
		case isEnumValue(value):
			lines = append(lines, strings.Join(cells, " "))
		case !strings.HasSuffix(cells[2], "[]"):
			lines = append(lines, strings.TrimPrefix(strings.Join(cells[:fieldCells-1], " "), "* "))
		}
	}
	return lines
}

func (r release) served() []string {
	var lines []string
	for _, row := range r.crds {
		lines = append(lines, strings.Join(strings.Split(row, "\t")[:crdCells-1], " "))
	}
	return lines
}

// digests show a change that no other section does, such as a new CEL rule or default.
func (r release) digests() []string {
	var lines []string
	for _, row := range r.crds {
		cells := strings.Split(row, "\t")
		lines = append(lines, fmt.Sprintf("%s sha256:%.12s", fileOf(cells[0]), cells[crdCells-1]))
	}
	return lines
}

func (r release) values(subject string) []string {
	var values []string
	for _, row := range r.rows(subject) {
		values = append(values, strings.TrimPrefix(row, subject+"\t"))
	}
	return values
}

func (r release) gates() []string {
	var names []string
	for _, gate := range r.values(featureGate) {
		name, _, _ := strings.Cut(gate, "=")
		names = append(names, name)
	}
	return names
}
