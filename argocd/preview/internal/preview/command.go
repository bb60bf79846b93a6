// Package preview asks a repo-server to render an Application twice, as it
// stands and through the plugin, and prints the difference.
//
// It lives in a module of its own because Argo CD holds Kubernetes' libraries at
// an older release than the plugin needs. It knows nothing about Karpenter: all
// that it prints comes from the server.
package preview

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

type options struct {
	server, caFile    string
	certFile, keyFile string
	plaintext         bool
	timeout           time.Duration

	version, revision string
	parameters        []string
	source            int

	kubeVersion  string
	apiVersions  []string
	buildOptions string
	sshKeyFile   string

	color    string
	showCRDs bool
}

// A refusal is the server's answer that a source does not render.
type refusal struct{ error }

// Main runs the command and returns its exit code: 0 when the preview was
// printed, 1 when the app does not render, and 2 for anything else.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	cmd := newCommand()
	cmd.SetArgs(args)
	cmd.SetIn(stdin)
	cmd.SetOut(stdout)
	cmd.SetErr(stderr)
	err := cmd.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintf(stderr, "karpenter-render-preview: %v\n", err)
	if errors.As(err, &refusal{}) {
		return 1
	}
	return 2
}

func newCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "karpenter-render-preview APP.yaml --server ADDRESS",
		Short: "Show what the karpenter-render plugin would change in an Argo CD Application",
		Long: `Has a running repo-server render the Application as it stands and through the
karpenter-render plugin, and prints the difference. Nothing is synced or stored.

For a private repository, set ` + usernameVariable + ` and
` + passwordVariable + `, or pass --ssh-private-key-path.`,
		Example: `  kubectl -n argocd port-forward service/argocd-repo-server 8081 &
  karpenter-render-preview app.yaml --server localhost:8081 --version 1.0.14
  argocd app get pools -o yaml | karpenter-render-preview - --server localhost:8081 --version 1.14.1`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one file that holds an Application, or - for stdin; --help has examples")
			}
			return nil
		},
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.Context(), args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.server, "server", "", "the repo-server's `address`, as host:port")
	f.BoolVar(&o.plaintext, "plaintext", false, "connect without TLS")
	f.StringVar(&o.caFile, "ca-file", "", "verify the server's certificate against this PEM `file`")
	f.StringVar(&o.certFile, "client-cert", "", "the PEM `file` with a client certificate, for a server that requires mutual TLS")
	f.StringVar(&o.keyFile, "client-key", "", "the PEM `file` with that certificate's key")
	f.DurationVar(&o.timeout, "timeout", time.Minute, "how long one render may take")
	f.StringVar(&o.version, "version", "", "the Karpenter `release` to render for")
	f.StringArrayVar(&o.parameters, "parameter", nil, "a further option for the plugin, as `name=value`; repeatable")
	f.StringVar(&o.revision, "revision", "", "render this branch, tag or commit instead of the app's targetRevision")
	f.IntVar(&o.source, "source", 0, "preview only the source at this `position` in spec.sources, from 1")
	f.StringVar(&o.kubeVersion, "kube-version", "", "the destination cluster's Kubernetes version")
	f.StringSliceVar(&o.apiVersions, "api-versions", nil, "the API versions that the destination cluster serves")
	f.StringVar(&o.buildOptions, "kustomize-build-options", "", "kustomize.buildOptions from argocd-cm, for the native render")
	f.StringVar(&o.sshKeyFile, "ssh-private-key-path", "", "the `file` with the key for a repository reached over SSH")
	f.StringVar(&o.color, "color", "auto", "auto, always or never")
	f.BoolVar(&o.showCRDs, "show-crds", false, "print the changes to CRDs in full")
	_ = cmd.MarkFlagRequired("server")
	cmd.MarkFlagsMutuallyExclusive("plaintext", "ca-file")
	cmd.MarkFlagsMutuallyExclusive("plaintext", "client-cert")
	cmd.MarkFlagsRequiredTogether("client-cert", "client-key")
	return cmd
}

func (o options) run(ctx context.Context, file string, stdin io.Reader, stdout io.Writer) error {
	out, err := newPrinter(o.color, o.showCRDs)
	if err != nil {
		return err
	}
	settings, err := o.settings()
	if err != nil {
		return err
	}
	apps, err := readApplications(file, stdin)
	if err != nil {
		return err
	}
	server, err := connect(ctx, o)
	if err != nil {
		return err
	}
	defer server.Close()

	for _, app := range apps {
		before, after, err := o.renderBoth(ctx, server, app, settings)
		if err != nil {
			return fmt.Errorf("application %s: %w", app.Name, err)
		}
		out.application(app.Name, before, after)
	}
	_, err = io.WriteString(stdout, out.String())
	return err
}

// settings returns the plugin's own options from the command line.
func (o options) settings() (map[string]string, error) {
	settings := map[string]string{}
	for _, parameter := range o.parameters {
		name, value, ok := strings.Cut(parameter, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--parameter %q is not name=value", parameter)
		}
		settings[name] = value
	}
	if o.version != "" {
		settings["version"] = o.version
	}
	return settings, nil
}

func (o options) renderBoth(
	ctx context.Context, server *repoServer, app application, settings map[string]string,
) (before, after objects, err error) {
	sources, err := chooseSources(app, o.source, o.revision)
	if err != nil {
		return nil, nil, err
	}
	before, after = objects{}, objects{}
	for _, source := range sources {
		adopted, err := source.throughPlugin(settings)
		if err != nil {
			return nil, nil, err
		}
		current, err := server.render(ctx, app, source)
		if err != nil {
			return nil, nil, fmt.Errorf("as it stands: %w", err)
		}
		proposed, err := server.render(ctx, app, adopted)
		if err != nil {
			return nil, nil, fmt.Errorf("through the plugin: %w", err)
		}
		// As in Argo CD, the last source to hold an object wins.
		maps.Copy(before, current)
		maps.Copy(after, proposed)
	}
	return before, after, nil
}
