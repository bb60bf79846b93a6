package cluster

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

// The webhook's certificate is valid for this Service, as well as for 127.0.0.1.
const (
	ServiceName      = "autoscaler"
	ServiceNamespace = "node-system"
)

// A Webhook is upstream's converter, served on loopback.
type Webhook struct {
	URL      string
	Port     int
	CABundle []byte
}

func startWebhook(t testing.TB, certificate, key []byte) Webhook {
	t.Helper()
	pair, err := tls.X509KeyPair(certificate, key)
	must(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(upstream.Webhook))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return Webhook{URL: server.URL, Port: server.Listener.Addr().(*net.TCPAddr).Port, CABundle: certificate}
}
