package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// The subjects of support.tsv. Package release reads them by the same names.
const (
	chartValue    = "chart-value"
	featureGate   = "feature-gate"
	iamAction     = "iam-action"
	kubernetes    = "kubernetes"
	kubeletModule = "kubelet-module"
	kubeletField  = "kubelet-field"
	// assumed has the subjects whose rows are those of an earlier release.
	assumed = "assumed"
)

const (
	valuesFile   = "charts/karpenter/values.yaml"
	versionFile  = "pkg/providers/version/version.go"
	templateFile = "website/content/en/preview/getting-started/getting-started-with-karpenter/cloudformation.yaml"
)

var (
	kubernetesLimit = regexp.MustCompile(`\b(Min|Max)K8sVersion\s*=\s*"(\d{1,4}\.\d{1,4})"`)
	actionName      = regexp.MustCompile(`^[a-z0-9-]+:[A-Za-z0-9*]+$`)
)

// A part is one file of a tag, and the subjects that it gives.
type part struct {
	files    []string
	subjects []string
	parse    func(data []byte) (rows []string, err error)
	// sameInLine says that a patch release is not expected to change it.
	sameInLine bool
}

// readSupport reads what the CRDs do not tell.
func (u upstream) readSupport(r *release, fallback release) (gaps []string, err error) {
	parts := []part{
		{files: []string{valuesFile}, subjects: []string{chartValue, featureGate}, parse: chartRows},
		{files: []string{templateFile, "cloudformation.yaml"}, subjects: []string{iamAction}, parse: actionRows},
		{files: []string{versionFile}, subjects: []string{kubernetes}, parse: kubernetesRows, sameInLine: true},
	}
	if r.hasOpenKubelet() {
		parse := func(goMod []byte) ([]string, error) { return u.kubelet.rows(goMod, fallback) }
		parts = append(parts, part{files: []string{"go.mod"}, subjects: []string{kubeletField, kubeletModule}, parse: parse, sameInLine: true})
	}
	for _, p := range parts {
		data, err := u.read(r.version, p.files...)
		if errors.Is(err, fs.ErrNotExist) {
			r.inherit(p, fallback)
			gaps = append(gaps, fmt.Sprintf("The source lacks %s, so the tables assume that of %s.", p.files[0], fallback.version))
			continue
		}
		var rows []string
		if err == nil {
			rows, err = p.parse(data)
		}
		if err == nil && len(rows) == 0 {
			err = fmt.Errorf("it gives no %s", p.subjects[0])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.files[0], err)
		}
		r.support = append(r.support, rows...)
	}
	return gaps, nil
}

func (r *release) inherit(p part, from release) {
	r.support = append(r.support, from.rows(p.subjects...)...)
	marker := row(assumed, p.subjects[0])
	holds := r.version.Equal(from.version) || p.sameInLine && r.sameLine(from)
	if !holds || slices.Contains(from.support, marker) {
		r.support = append(r.support, marker)
	}
}

func (r release) sameLine(other release) bool {
	return r.version.Major() == other.version.Major() && r.version.Minor() == other.version.Minor()
}

func row(subject, value string) string { return subject + "\t" + value }

func (r release) rows(subjects ...string) []string {
	return slices.DeleteFunc(slices.Clone(r.support), func(row string) bool {
		subject, _, _ := strings.Cut(row, "\t")
		return !slices.Contains(subjects, subject)
	})
}

// chartRows has the path of each value, and each feature gate with its default.
func chartRows(values []byte) ([]string, error) {
	root, err := yaml.YAMLToJSON(values)
	return valueRows("", root), err
}

func valueRows(path string, value json.RawMessage) []string {
	var below map[string]json.RawMessage
	switch isMap := json.Unmarshal(value, &below) == nil && len(below) > 0; {
	case !isMap && path == "":
		return nil
	case !isMap && strings.Contains(strings.ToLower(path), "featuregates."):
		return []string{row(featureGate, path[1:]+"="+string(value))}
	case !isMap:
		return []string{row(chartValue, path[1:])}
	}
	var rows []string
	for key, child := range below {
		rows = append(rows, valueRows(path+"."+key, child)...)
	}
	return rows
}

func kubernetesRows(source []byte) ([]string, error) {
	limits := map[string]string{}
	for _, match := range kubernetesLimit.FindAllStringSubmatch(string(source), -1) {
		limits[match[1]] = match[2]
	}
	if len(limits) != 2 {
		return nil, errors.New("it does not set MinK8sVersion and MaxK8sVersion")
	}
	return []string{row(kubernetes, limits["Min"]+" to "+limits["Max"])}, nil
}

// actionRows has the actions that the managed policies of a CloudFormation template allow.
func actionRows(text []byte) ([]string, error) {
	var template struct {
		Resources map[string]struct {
			Type       string
			Properties struct{ PolicyDocument json.RawMessage }
		}
	}
	if err := yaml.Unmarshal(text, &template); err != nil {
		return nil, err
	}
	var rows []string
	for name, resource := range template.Resources {
		if resource.Type != "AWS::IAM::ManagedPolicy" {
			continue
		}
		actions, err := allowedActions(resource.Properties.PolicyDocument)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, action := range actions {
			if !actionName.MatchString(action) {
				return nil, fmt.Errorf("%s: %q is not an action", name, action)
			}
			rows = append(rows, row(iamAction, action))
		}
	}
	return rows, nil
}

func allowedActions(document json.RawMessage) ([]string, error) {
	// Later templates hold the document as a string of JSON.
	var inString string
	if json.Unmarshal(document, &inString) == nil {
		document = []byte(inString)
	}
	var policy struct {
		Statement []struct {
			Effect string
			Action json.RawMessage
		}
	}
	if err := json.Unmarshal(document, &policy); err != nil {
		return nil, err
	}
	var all []string
	for _, s := range policy.Statement {
		if s.Effect != "Allow" {
			continue
		}
		actions := []string{""}
		if json.Unmarshal(s.Action, &actions[0]) != nil {
			if err := json.Unmarshal(s.Action, &actions); err != nil {
				return nil, err
			}
		}
		all = append(all, actions...)
	}
	return all, nil
}
