// Package cluster runs a real kube-apiserver and etcd on loopback, with upstream's converter as the conversion webhook.
package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// A Cluster is an API server with no nodes and no controllers.
type Cluster struct {
	// Kubeconfig is the path of a file that gives kubectl full rights here.
	Kubeconfig string
	Webhook    Webhook

	client *dynamic.DynamicClient
}

const kubeconfig = `apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: tls.crt}}]
users: [{name: test, user: {token: %q}}]
`

// Start runs an empty cluster until the test ends.
func Start(t testing.TB) *Cluster {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, []string{ServiceName + "." + ServiceNamespace + ".svc"})
	must(t, err)
	c := &Cluster{Webhook: startWebhook(t, certificate, key)}

	token, ports := rand.Text(), freePorts(t, 3)
	dir := harness.Tree{
		"tls.crt":    string(certificate),
		"tls.key":    string(key),
		"tokens.csv": token + ",admin,admin,system:masters\n",
		"kubeconfig": fmt.Sprintf(kubeconfig, ports[0], token),
	}.Write(t)
	c.Kubeconfig = filepath.Join(dir, "kubeconfig")

	etcd, peer := fmt.Sprintf("http://127.0.0.1:%d", ports[1]), fmt.Sprintf("http://127.0.0.1:%d", ports[2])
	serve(t, dir, "etcd", "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	serve(t, dir, "kube-apiserver", "--etcd-servers="+etcd, "--secure-port="+strconv.Itoa(ports[0]),
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens.csv",
		"--service-account-issuer=test", "--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
		"--service-cluster-ip-range=127.1.0.0/24", "--enable-priority-and-fairness=false")
	c.connect(t)
	return c
}

// connect waits until the server is ready.
func (c *Cluster) connect(t testing.TB) {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", c.Kubeconfig)
	must(t, err)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	c.client, err = dynamic.NewForConfig(config)
	must(t, err)
	raw, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	must(t, err)
	Eventually(t, "the API server is ready", func() error {
		return raw.Get().AbsPath("/readyz").Do(t.Context()).Error()
	})
}

// Kubectl runs real kubectl against this cluster.
func (c *Cluster) Kubectl(t testing.TB, stdin string, args ...string) harness.Result {
	t.Helper()
	return harness.Command{Stdin: stdin, Env: c.KubectlEnv(t)}.Run(t, "kubectl", args...)
}

// KubectlEnv returns the variables that point kubectl at this cluster, with an empty discovery cache.
func (c *Cluster) KubectlEnv(t testing.TB) []string {
	return []string{"KUBECONFIG=" + c.Kubeconfig, "KUBECACHEDIR=" + t.TempDir()}
}

// Eventually repeats try until it succeeds. The limit is far beyond any healthy wait; it only ends a hung test.
func Eventually(t testing.TB, what string, try func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, 3*time.Minute, true, func(context.Context) (bool, error) {
		last = try()
		return last == nil, nil
	})
	if err != nil {
		t.Fatalf("waiting until %s: %v", what, last)
	}
}

// serve runs a server in dir until the test ends, and shows its log if it died before that.
func serve(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(harness.Program(t, program), args...)
	log, err := os.Create(filepath.Join(dir, program+".log"))
	must(t, err)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	// No inherited proxy may take a webhook call off this machine. Rarer collections speed admission up.
	cmd.Env = []string{"GOGC=300"}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		log.Close()
		if cmd.ProcessState.Exited() {
			t.Errorf("%s stopped by itself:\n%s", program, harness.ReadFile(t, log.Name()))
		}
	})
}

func freePorts(t testing.TB, n int) []int {
	t.Helper()
	ports := make([]int, n)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		// Held until all are chosen, so that they differ.
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
