package preview

import (
	"context"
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
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A repo-server holds no credentials: its callers send them with each request.
const (
	usernameVariable = "KARPENTER_RENDER_REPO_USERNAME"
	passwordVariable = "KARPENTER_RENDER_REPO_PASSWORD"
)

// greetingTimeout covers the client's three attempts at a server that refuses.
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
	tls, err := o.tls()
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
	server.Closer, server.client, err = apiclient.NewRepoServerClientset(o.server, 0, tls).NewRepoServerClient()
	if err != nil {
		return nil, fmt.Errorf("cannot reach the repo-server at %s: %w", o.server, err)
	}
	if err := server.findPlugin(ctx); err != nil {
		server.Close()
		return nil, err
	}
	return server, nil
}

// tls verifies only against a given authority. So do Argo CD's own components,
// because a repo-server makes up a certificate at each start unless it is given one.
func (o options) tls() (apiclient.TLSConfiguration, error) {
	config := apiclient.TLSConfiguration{DisableTLS: o.plaintext}
	if o.caFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(o.caFile)
	if err != nil {
		return config, fmt.Errorf("reading --ca-file: %w", err)
	}
	config.StrictValidation, config.Certificates = true, x509.NewCertPool()
	if !config.Certificates.AppendCertsFromPEM(pem) {
		return config, fmt.Errorf("%s holds no PEM certificate", o.caFile)
	}
	return config, nil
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

func (s *repoServer) render(ctx context.Context, app v1alpha1.Application, source v1alpha1.ApplicationSource) (objects, error) {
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
		ApplicationSource:  &source,
		HasMultipleSources: app.Spec.HasMultipleSources(),
		RefSources:         references,
		KubeVersion:        strings.TrimPrefix(s.opts.kubeVersion, "v"),
		ApiVersions:        s.opts.apiVersions,
		KustomizeOptions:   &v1alpha1.KustomizeOptions{BuildOptions: s.opts.buildOptions},
		HelmOptions:        &v1alpha1.HelmOptions{ValuesFileSchemes: []string{"https", "http"}},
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
	case strings.Contains(answer.Message(), "couldn't find cmp-server plugin"):
		return fmt.Errorf("the %s sidecar has a socket but does not answer: read its container's log", pluginName)
	}
	if match := pluginOutput.FindStringSubmatch(answer.Message()); match != nil {
		return refusal{fmt.Errorf("the render was refused\n%s", match[1])}
	}
	return refusal{errors.New(answer.Message())}
}
