package cluster

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

// The webhook's certificate is valid for this Service, as well as for 127.0.0.1.
const (
	ServiceName      = "autoscaler"
	ServiceNamespace = "node-system"
)

// A Webhook is upstream's converter, served on loopback.
type Webhook struct {
	URL  string
	Port int
	// CABundle is in base64, as a CRD holds it.
	CABundle string
}

func startWebhook(t testing.TB, certificate, key []byte) Webhook {
	t.Helper()
	pair, err := tls.X509KeyPair(certificate, key)
	must(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(upstream.Webhook))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return Webhook{URL: server.URL, Port: server.Listener.Addr().(*net.TCPAddr).Port, CABundle: base64.StdEncoding.EncodeToString(certificate)}
}

// CreateService makes the name that rendered CRDs give their webhook resolve to loopback.
func (c *Cluster) CreateService(t testing.TB) {
	t.Helper()
	c.Kubectl(t, "", "create", "namespace", ServiceNamespace).OK(t)
	c.Kubectl(t, "", "create", "service", "externalname", ServiceName, "--namespace", ServiceNamespace, "--external-name", "127.0.0.1").OK(t)
}

// InjectCABundle completes the CRDs' spec.conversion under a field manager of its own, as Karpenter's controller does.
func (c *Cluster) InjectCABundle(t testing.TB, crds harness.Objects) {
	t.Helper()
	patch := fmt.Appendf(nil, `{"spec": {"conversion": {"webhook": {"clientConfig": {"caBundle": %q, "service": {"path": "/"}}}}}}`,
		c.Webhook.CABundle)
	for _, crd := range crds {
		if harness.Field(crd, "spec.conversion.webhook") != nil {
			_, err := c.crds().Patch(t.Context(), crd.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "karpenter"})
			must(t, err)
		}
	}
}
