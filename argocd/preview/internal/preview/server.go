package preview

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A repo-server holds no credentials: its callers send them with each request.
const (
	usernameVariable = "KARPENTER_RENDER_REPO_USERNAME"
	passwordVariable = "KARPENTER_RENDER_REPO_PASSWORD"
)

// greetingTimeout bounds the wait for a server that accepts the connection and says nothing.
const greetingTimeout = 10 * time.Second

// pluginOutput finds the plugin's own words behind the prefixes that each of Argo CD's layers adds.
var pluginOutput = regexp.MustCompile("(?s)argocd generate` failed exit status \\d+: (.*)")

type repoServer struct {
	io.Closer
	client apiclient.RepoServerServiceClient
	opts   options
	sshKey string
}

// connect returns a server that answers and has the plugin.
func connect(ctx context.Context, o options) (*repoServer, error) {
	transport, err := o.transport()
	if err != nil {
		return nil, err
	}
	server := &repoServer{opts: o}
	if o.sshKeyFile != "" {
		key, err := os.ReadFile(o.sshKeyFile)
		if err != nil {
			return nil, fmt.Errorf("reading the SSH key: %w", err)
		}
		server.sshKey = string(key)
	}
	// Argo CD 2.14's own dialler cannot present a client certificate.
	connection, err := grpc.NewClient("passthrough:///"+o.server, grpc.WithTransportCredentials(transport),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(apiclient.MaxGRPCMessageSize)))
	if err != nil {
		return nil, fmt.Errorf("cannot reach the repo-server at %s: %w", o.server, err)
	}
	server.Closer, server.client = connection, apiclient.NewRepoServerServiceClient(connection)
	if err := server.findPlugin(ctx); err != nil {
		server.Close()
		return nil, err
	}
	return server, nil
}

// transport verifies only against a given authority. So do Argo CD's own components,
// because a repo-server makes up a certificate at each start unless it is given one.
func (o options) transport() (credentials.TransportCredentials, error) {
	if o.plaintext {
		return insecure.NewCredentials(), nil
	}
	config := &tls.Config{InsecureSkipVerify: o.caFile == ""}
	if o.caFile != "" {
		pem, err := os.ReadFile(o.caFile)
		if err != nil {
			return nil, fmt.Errorf("reading --ca-file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", o.caFile)
		}
	}
	if o.certFile != "" {
		pair, err := tls.LoadX509KeyPair(o.certFile, o.keyFile)
		if err != nil {
			return nil, fmt.Errorf("reading --client-cert and --client-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return credentials.NewTLS(config), nil
}

func (s *repoServer) findPlugin(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, min(greetingTimeout, s.opts.timeout))
	defer cancel()
	list, err := s.client.ListPlugins(ctx, &emptypb.Empty{})
	// A repo-server that never had a sidecar may lack the folder for their sockets.
	if err != nil && !strings.Contains(err.Error(), "failed to get plugins from dir") {
		return s.unreachable(err)
	}
	var others []string
	for _, plugin := range list.GetItems() {
		if plugin.Name == pluginName {
			return nil
		}
		others = append(others, plugin.Name)
	}
	has := "it has no plugins"
	if len(others) > 0 {
		has = "it has " + strings.Join(others, ", ")
	}
	return fmt.Errorf("the %s sidecar is not registered with the repo-server at %s (%s)\nAdd the sidecar to argocd-repo-server, and "+
		"check that its container is running",
		pluginName, s.opts.server, has)
}

func (s *repoServer) unreachable(err error) error {
	cause := status.Convert(err).Message()
	hint := "Check the address, or run: kubectl -n argocd port-forward service/argocd-repo-server 8081"
	switch {
	case strings.Contains(cause, "does not look like a TLS handshake"):
		hint = "The server does not use TLS: pass --plaintext"
	case strings.Contains(cause, "x509"):
		hint = "Its certificate does not match --ca-file and the name in --server"
	case s.opts.plaintext && !strings.Contains(cause, "Error while dialing"):
		hint = "If the server uses TLS, as it does by default, leave out --plaintext"
	// A server that wants a client certificate may only hang up, so the cause does not tell.
	case !s.opts.plaintext:
		hint += "\nIf the server requires mutual TLS, pass a --client-cert and --client-key that it trusts"
	}
	return fmt.Errorf("cannot reach the repo-server at %s: %s\n%s", s.opts.server, cause, hint)
}

func (s *repoServer) repository(_ context.Context, url, _ string) (*v1alpha1.Repository, error) {
	return &v1alpha1.Repository{
		Repo:          url,
		Username:      os.Getenv(usernameVariable),
		Password:      os.Getenv(passwordVariable),
		SSHPrivateKey: s.sshKey,
	}, nil
}

func (s *repoServer) render(ctx context.Context, app application, source source) (objects, error) {
	ctx, cancel := context.WithTimeout(ctx, s.opts.timeout)
	defer cancel()
	references, err := argo.GetRefSources(ctx, app.Spec.GetSources(), app.Spec.Project, s.repository, nil, false)
	if err != nil {
		return nil, err
	}
	repo, _ := s.repository(ctx, source.RepoURL, app.Spec.Project)
	response, err := s.client.GenerateManifest(ctx, &apiclient.ManifestRequest{
		Repo:               repo,
		Revision:           source.TargetRevision,
		NoCache:            true,
		NoRevisionCache:    true,
		AppName:            app.Name,
		Namespace:          app.Spec.Destination.Namespace,
		ProjectName:        app.Spec.Project,
		ProjectSourceRepos: []string{"*"},
		ApplicationSource:  &source.ApplicationSource,
		HasMultipleSources: app.Spec.HasMultipleSources(),
		RefSources:         references,
		KubeVersion:        strings.TrimPrefix(s.opts.kubeVersion, "v"),
		ApiVersions:        s.opts.apiVersions,
		KustomizeOptions:   &v1alpha1.KustomizeOptions{BuildOptions: s.opts.buildOptions},
		HelmOptions:        &v1alpha1.HelmOptions{ValuesFileSchemes: []string{"https", "http"}},
		XXX_unrecognized:   source.newer.encode(),
	})
	if err != nil {
		return nil, s.explain(err)
	}
	return parseObjects(response.Manifests)
}

func (s *repoServer) explain(err error) error {
	answer := status.Convert(err)
	switch {
	case answer.Code() == codes.Unavailable:
		return s.unreachable(err)
	case answer.Code() == codes.DeadlineExceeded:
		return fmt.Errorf("no answer within %s: raise --timeout", s.opts.timeout)
	}
	if match := pluginOutput.FindStringSubmatch(answer.Message()); match != nil {
		return refusal{fmt.Errorf("the render was refused\n%s", match[1])}
	}
	// The server gives this no code, and its releases word the rest of the sentence differently.
	if strings.Contains(answer.Message(), fmt.Sprintf("cmp-server plugin with name %q", pluginName)) {
		return fmt.Errorf("the %s sidecar has a socket but does not answer: read its container's log", pluginName)
	}
	return refusal{errors.New(answer.Message())}
}
