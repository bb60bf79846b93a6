package crd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// An Adaptation is what a cluster needs changed in upstream's CRD.
type Adaptation struct {
	// Webhook keeps spec.conversion. Without it v1 goes too, since the API server would
	// serve it unconverted. It means nothing for a CRD that has none.
	Webhook bool
	// Service, Namespace and Port locate the webhook. Upstream's value stands where one is empty.
	Service, Namespace string
	Port               int
	// Wave is the Argo CD sync wave.
	Wave int
	// Annotations and Labels are added. Upstream's own, the wave and the protection win over them.
	Annotations, Labels map[string]string
}

type metadata struct {
	Annotations map[string]text `yaml:"annotations,omitempty"`
	Labels      map[string]text `yaml:"labels,omitempty"`
	Name        string          `yaml:"name"`
}

type conversion struct {
	Strategy string `yaml:"strategy"`
	Webhook  struct {
		ConversionReviewVersions []string `yaml:"conversionReviewVersions"`
		ClientConfig             struct {
			Service struct {
				Name      text `yaml:"name"`
				Namespace text `yaml:"namespace"`
				Port      int  `yaml:"port"`
			} `yaml:"service"`
		} `yaml:"clientConfig"`
	} `yaml:"webhook"`
}

// Adapt returns f as one YAML document, ready to apply. Its spec is upstream's, but for the
// spec.conversion. The schema, which is nearly all of the file, is copied without being parsed.
func Adapt(f File, a Adaptation) ([]byte, error) {
	out := make([]byte, 0, len(f.Data)+1024)
	var adapted int
	for _, b := range split(f.Data, "") {
		var err error
		switch b.key() {
		case "---", "status": // early releases carry an empty status, which would show as a difference forever
			continue
		case "metadata":
			b, err = rewrite(b, "", a.metadata)
			adapted++
		case "spec":
			b, err = a.spec(b)
			adapted++
		}
		if err != nil {
			return nil, fmt.Errorf("adapt CRD %s: %w", f.Name, err)
		}
		out = append(out, b...)
	}
	if adapted != 2 {
		return nil, fmt.Errorf("adapt CRD %s: it does not have one metadata and one spec in block style", f.Name)
	}
	return out, nil
}

func (a Adaptation) metadata(m *metadata) {
	annotations := Protect(a.Annotations)
	annotations[syncWave] = strconv.Itoa(a.Wave)
	m.Annotations = merge(a.Annotations, m.Annotations, annotations)
	m.Labels = merge(a.Labels, m.Labels, nil)
	// It describes the CRD that this one replaces.
	delete(m.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
}

func merge(extra map[string]string, upstream map[string]text, ours map[string]string) map[string]text {
	merged := map[string]text{}
	for key, value := range extra {
		merged[key] = text(value)
	}
	maps.Copy(merged, upstream)
	for key, value := range ours {
		merged[key] = text(value)
	}
	return merged
}

func (a Adaptation) spec(spec block) (block, error) {
	const indent = "  "
	fields := split(spec, indent)
	conversion := slices.IndexFunc(fields, func(b block) bool { return b.key() == "conversion" })
	if conversion < 0 {
		return spec, nil
	}
	var err error
	if a.Webhook {
		fields[conversion], err = rewrite(fields[conversion], indent, a.locate)
		return slices.Concat(fields...), err
	}
	fields[conversion] = nil
	for i, b := range fields {
		if b.key() == "versions" {
			fields[i], err = withoutV1(b)
		}
	}
	return slices.Concat(fields...), err
}

func (a Adaptation) locate(c *conversion) {
	service := &c.Webhook.ClientConfig.Service
	service.Name = cmp.Or(text(a.Service), service.Name)
	service.Namespace = cmp.Or(text(a.Namespace), service.Namespace)
	service.Port = cmp.Or(a.Port, service.Port)
}

func withoutV1(versions block) (block, error) {
	entries := split(versions, "    ")
	for i, entry := range entries {
		if !bytes.HasPrefix(entry, []byte("    - name: v1\n")) && !bytes.Contains(entry, []byte("\n      name: v1\n")) {
			continue
		}
		if bytes.Contains(entry, []byte("\n      storage: true\n")) {
			return nil, errors.New("this release stores v1, so its conversion webhook cannot be turned off")
		}
		return slices.Concat(slices.Delete(entries, i, i+1)...), nil
	}
	return nil, errors.New("it has spec.conversion but no version v1")
}

// rewrite parses one small block, edits its value and prints it again.
func rewrite[T metadata | conversion](b block, indent string, edit func(*T)) (block, error) {
	var parsed map[string]*T
	if err := yaml.Unmarshal(b, &parsed); err != nil {
		return nil, err
	}
	if parsed[b.key()] == nil {
		return nil, fmt.Errorf("its %s is empty", b.key())
	}
	edit(parsed[b.key()])

	var printed bytes.Buffer
	encoder := yaml.NewEncoder(&printed)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(parsed), encoder.Close()); err != nil {
		return nil, err
	}
	var out block
	for line := range bytes.Lines(printed.Bytes()) {
		out = append(append(out, indent...), line...)
	}
	return out, nil
}
