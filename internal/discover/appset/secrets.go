package appset

import (
	"encoding/base64"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	secretTypeLabel   = "argocd.argoproj.io/secret-type" //nolint:gosec // The name of a label.
	secretTypeCluster = "cluster"
	// lastApplied holds a copy of the Secret's data.
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

// A Cluster is the part of an Argo CD cluster Secret that is not secret.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string

	written origin
}

// Clusters finds Argo CD's cluster Secrets among objects, and the SealedSecrets and ExternalSecrets that become one.
// unreadable counts those of which a field that generators use is encrypted or comes from a secret store.
func Clusters(objects []*manifest.Object) (clusters []Cluster, unreadable int) {
	for _, o := range objects {
		roots := []*manifest.Node{o.Parsed().Root}
		if strings.HasSuffix(o.Kind(), "List") {
			roots = o.Root.Get("items").Items()
		}
		for _, root := range roots {
			s, found := findSecret(root, o.Kind() == "SecretList")
			if !found {
				continue
			}
			if c, ok := s.cluster(); ok {
				clusters = append(clusters, c)
			} else {
				unreadable++
			}
		}
	}
	return clusters, unreadable
}

// A secret is a Secret, or the template of one.
type secret struct {
	metadata *manifest.Node
	// clear, encoded and sealed hold the data as text, as base64 and encrypted.
	clear, encoded, sealed *manifest.Node
	// isTemplate says that an operator fills in {{ }} and adds keys of its own.
	isTemplate bool
}

func findSecret(root *manifest.Node, isSecret bool) (secret, bool) {
	var s secret
	switch kind := root.Get("kind").Text(); {
	case kind == "Secret" || isSecret:
		s = secret{metadata: root.Get("metadata"), clear: root.Get("stringData"), encoded: root.Get("data")}
	case kind == "SealedSecret":
		template := root.At("spec.template")
		s = secret{metadata: template.Get("metadata"), clear: template.Get("data"), sealed: root.At("spec.encryptedData"), isTemplate: true}
	case kind == "ExternalSecret":
		template := root.At("spec.target.template")
		s = secret{metadata: template.Get("metadata"), clear: template.Get("data"), isTemplate: true}
		if !template.Exists() {
			// With no template, the Secret gets the ExternalSecret's own labels.
			s.metadata = root.Get("metadata")
		}
	}
	label := s.metadata.Get("labels", secretTypeLabel).Text()
	// With its label encrypted too, only its keys tell a cluster from a repository.
	hasServer := s.clear.Get("server").Exists() || s.encoded.Get("server").Exists()
	return s, label == secretTypeCluster || isEncrypted(label) && hasServer
}

func isEncrypted(text string) bool {
	return strings.HasPrefix(text, "ENC[")
}

func (s secret) isHidden(text string) bool {
	return isEncrypted(text) || s.isTemplate && strings.Contains(text, "{{")
}

func (s secret) cluster() (Cluster, bool) {
	name, hasName := s.field("name")
	server, hasServer := s.field("server")
	project, hasProject := s.field("project")
	labels, hasLabels := s.texts("labels")
	annotations, hasAnnotations := s.texts("annotations")
	if !hasName || !hasLabels || !hasAnnotations || s.isTemplate && name == "" {
		return Cluster{}, false
	}
	// The name is enough to tell clusters apart, so the others become placeholders.
	if !hasServer || s.isTemplate && server == "" {
		server = "<server of " + normalize(name) + ">"
	}
	if !hasProject {
		project = "<project of " + normalize(name) + ">"
	}
	written := origin{}
	for _, fields := range []*manifest.Node{s.metadata.Get("labels"), s.metadata.Get("annotations")} {
		for _, n := range fields.Entries() {
			if n.Key != lastApplied && n.Value != "" && n.File != "" {
				written[n.Value] = append(written[n.Value], n)
			}
		}
	}
	return Cluster{Name: name, Server: server, Project: project, Labels: labels, Annotations: annotations, written: written}, true
}

func (s secret) field(key string) (text string, readable bool) {
	if n := s.clear.Get(key); n.Exists() {
		return n.Value, !s.isHidden(n.Value)
	}
	decoded, err := base64.StdEncoding.DecodeString(s.encoded.Get(key).Text())
	return string(decoded), err == nil && !s.sealed.Get(key).Exists()
}

func (s secret) texts(key string) (texts map[string]string, readable bool) {
	texts = map[string]string{}
	for _, n := range s.metadata.Get(key).Entries() {
		if n.Key == lastApplied {
			continue
		}
		if s.isHidden(n.Value) {
			return nil, false
		}
		texts[n.Key] = n.Value
	}
	return texts, true
}
