// Package chart renders a Helm chart folder by running the helm program the way
// Argo CD does, and returns what it prints.
//
// The chart's folder is never written to: missing dependencies are fetched into
// a temporary copy.
package chart

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Options are the inputs of `helm template`. The zero value renders the chart's
// defaults, its crds folder included.
type Options struct {
	// ReleaseName defaults to Helm's own "release-name".
	ReleaseName string
	Namespace   string
	KubeVersion string
	APIVersions []string

	// ValueFiles are URLs, or paths from the working directory. Later ones win.
	ValueFiles []string
	// Values is YAML that wins over ValueFiles.
	Values string
	// Set and SetString hold assignments in the syntax of Helm's --set.
	Set, SetString []string
	// SetFile maps a value's key to the path of the file that holds its text.
	SetFile map[string]string

	SkipCRDs, SkipTests, SkipSchemaValidation bool

	// Offline refuses a chart whose dependencies would have to be downloaded.
	Offline bool
	// Confine, if set, is asked about each link in the chart and each file://
	// dependency, and returns an error for a path that may not be read.
	Confine func(path string) error
}

// An Error means that the chart or its values are at fault. Any other error
// from this package means that Helm could not be run.
type Error struct {
	Message string
}

func (e *Error) Error() string { return e.Message }

// Is reports whether dir holds a chart.
func Is(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil && !info.IsDir()
}

// Template renders the chart in dir to a YAML stream.
func Template(ctx context.Context, dir string, opts Options) ([]byte, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("locating the chart: %w", err)
	}
	if err := opts.confineTree(dir); err != nil {
		return nil, err
	}
	flags, err := opts.flags()
	if err != nil {
		return nil, err
	}
	// Argo CD passes the name as --name-template, which can read the environment.
	args := append(append([]string{"template"}, flags...), "--", cmp.Or(opts.ReleaseName, "release-name"), ".")

	out, err := helm{dir: dir, stdin: opts.Values}.run(ctx, args...)
	if !lacksDependencies(err) {
		return out, err
	}
	scratch, err := os.MkdirTemp("", "karpenter-render-chart-")
	if err != nil {
		return nil, fmt.Errorf("making room for the chart's dependencies: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	complete, err := buildDependencies(ctx, dir, scratch, opts)
	if err != nil {
		return nil, err
	}
	return helm{dir: complete, stdin: opts.Values}.run(ctx, args...)
}

func lacksDependencies(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal) && strings.Contains(refusal.Message, "but missing in charts")
}

// helm is one setting in which to run the program.
type helm struct {
	dir   string
	stdin string
	env   []string
}

func (h helm) run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "helm", args...)
	cmd.Dir = h.dir
	cmd.Env = append(cmd.Environ(), h.env...)
	cmd.Stdin = strings.NewReader(h.stdin)
	cmd.Stderr = &stderr

	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return out, nil
	case errors.As(err, &exit) && exit.Exited():
		return nil, &Error{Message: fmt.Sprintf("helm %s: %s", args[0], cause(stderr.String()))}
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("rendering a chart needs Helm 3 or 4 on PATH: %w", err)
	default:
		return nil, fmt.Errorf("running helm %s: %w", args[0], err)
	}
}

// cause drops the log lines before Helm's error, and its advice about a flag
// that our users cannot pass.
func cause(stderr string) string {
	if _, after, found := strings.Cut("\n"+stderr, "\nError: "); found {
		stderr = after
	}
	stderr, _, _ = strings.Cut(stderr, "Use --debug flag")
	return strings.TrimSpace(stderr)
}
