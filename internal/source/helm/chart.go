// Package helm renders a Helm chart folder by running the helm program the way
// Argo CD does, and returns what it prints.
//
// The chart's folder is never written to: missing dependencies are fetched into
// a temporary copy.
package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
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
	// SkipRemote renders such a chart without those dependencies.
	SkipRemote bool
	// Root, if set, is a folder that no link in the chart and no file:// dependency may leave.
	// With it, a values schema may refer to nothing outside itself.
	Root disk.Root
}

// An Error means that the chart or its values are at fault. Any other error
// from this package means that Helm could not be run.
type Error struct {
	Message string
	// Limit is set if the fault is a limit. Its file is absolute, a path from the chart's folder, or empty.
	Limit *finding.Finding
	// Offline says that the chart only lacks dependencies, which an offline run does not download.
	Offline bool
}

func (e *Error) Error() string { return e.Message }

func pastLimit(limit finding.Finding) *Error {
	return &Error{Message: strings.TrimSpace(fmt.Sprintf("%s %s: %s", limit.Code, limit.File, limit.Message)), Limit: &limit}
}

// Finding reports the fault for the chart in dir.
func (e *Error) Finding(dir string) finding.Finding {
	at := finding.Position{File: filepath.Join(dir, "Chart.yaml")}
	if e.Limit == nil {
		message := "The chart does not render: " + strings.TrimSuffix(strings.Join(strings.Fields(e.Message), " "), ".") + "."
		return finding.BuildFailed.New(message, "Correct the chart or its values until helm template succeeds.").At(at)
	}
	if name := e.Limit.File; name != "" {
		absolute, _ := filepath.Abs(dir)
		if relative, err := filepath.Rel(absolute, name); err == nil {
			name = relative
		}
		at = finding.Position{File: filepath.Join(dir, name), Line: e.Limit.Line}
	}
	return e.Limit.At(at)
}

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
	if err := opts.Inspect(dir); err != nil {
		return nil, err
	}
	flags, err := opts.flags()
	if err != nil {
		return nil, err
	}
	// Argo CD passes the name as --name-template, which can read the environment.
	args := append(append([]string{"template"}, flags...), "--", cmp.Or(opts.ReleaseName, "release-name"), ".")

	if !opts.SkipRemote || !lacksRemote(dir) {
		if out, err := (Helm{Dir: dir, Stdin: opts.Values}).Run(ctx, args...); !lacksDependencies(err) {
			return out, err
		}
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
	if opts.Root != "" {
		opts.Root = disk.Root(scratch)
	}
	if err := opts.Inspect(complete); err != nil {
		return nil, err
	}
	return Helm{Dir: complete, Stdin: opts.Values}.Run(ctx, args...)
}

func lacksDependencies(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal) && strings.Contains(refusal.Message, "but missing in charts")
}
