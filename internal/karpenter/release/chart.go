package release

import (
	"slices"
	"strings"
)

// The subjects of support.tsv that come from the chart's values.yaml.
const (
	chartValue  = "chart-value"
	featureGate = "feature-gate"
)

// A FeatureGate is one switch of the controller.
type FeatureGate struct {
	// Name is the gate as Variable lists it, such as StaticCapacity.
	Name string
	// Variable is FEATURE_GATES or AWS_FEATURE_GATES.
	Variable string
	// Value is the chart value that sets it.
	Value string
	// Default is "true" or "false", and "null" where other settings decide.
	Default string
}

// FeatureGates returns the gates that r's chart sets.
func (r Release) FeatureGates() []FeatureGate {
	var gates []FeatureGate
	for _, row := range r.values(featureGate) {
		path, standard, _ := strings.Cut(row, "=")
		cut := strings.LastIndexByte(path, '.') + 1
		parent, key := path[:cut], path[cut:]
		// The values.yaml of 1.8.0 has one key in upper case, which its template reads in lower case.
		gate := FeatureGate{
			Name: strings.ToUpper(key[:1]) + key[1:], Variable: "FEATURE_GATES", Value: parent + strings.ToLower(key[:1]) + key[1:],
			Default: standard,
		}
		if strings.Contains(parent, "awsFeatureGates") {
			gate.Variable, gate.Name = "AWS_FEATURE_GATES", strings.Replace(gate.Name, "Dra", "DRA", 1)
		}
		gates = append(gates, gate)
	}
	return gates
}

// ChartValues returns the dotted paths of the values that r's chart reads, or nothing if they are not known.
// Before 0.33 the templates also read values that values.yaml does not list.
func (r Release) ChartValues() []string {
	if !r.Known() || r.assumes(chartValue) || r.Before(AlphaRemoved) {
		return nil
	}
	var paths []string
	for _, path := range r.values(chartValue) {
		parts := strings.Split(path, ".")
		end := 1
		for end < len(parts) && readsByKey(strings.Join(parts[:end], ".")) {
			end++
		}
		paths = append(paths, strings.Join(parts[:end], "."))
	}
	for _, gate := range r.FeatureGates() {
		paths = append(paths, gate.Value)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// readsByKey is true for the maps whose keys the templates name one by one. Any other, such as affinity, is taken to be passed on whole.
func readsByKey(path string) bool {
	return slices.Contains([]string{
		"controller", "controller.healthProbe", "controller.image", "controller.metrics", "controller.securityContext", "podDisruptionBudget",
		"service", "serviceAccount", "serviceMonitor", "settings", "webhook", "webhook.metrics",
	}, path)
}

// FirstReading returns the first release after r whose chart reads a value, or values below it.
func (r Release) FirstReading(path string) (first Release, ok bool) {
	var spans []span
	for _, row := range slices.Concat(support()[chartValue], support()[featureGate]) {
		if name, _, _ := strings.Cut(row.value, "="); strings.HasPrefix(name+".", path+".") {
			spans = append(spans, row.spans...)
		}
	}
	return r.firstLater(func(later Release) bool { return later.within(spans) })
}
