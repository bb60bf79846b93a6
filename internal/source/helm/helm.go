package helm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// maxMessage is how much of Helm's stderr is kept, in bytes.
const maxMessage = 1 << 20

// Helm is one setting in which to run the program.
type Helm struct {
	Dir   string
	Stdin string
	// Env is added to this process's variables.
	Env []string
}

// Run returns what Helm prints, and stops it once that is past the limit on input.
func (h Helm) Run(ctx context.Context, args ...string) ([]byte, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &capture{room: manifest.MaxInput, stop: stop}, &capture{room: maxMessage}
	cmd := exec.CommandContext(ctx, "helm", args...)
	cmd.Dir = h.Dir
	cmd.Env = append(cmd.Environ(), h.Env...)
	cmd.Stdin = strings.NewReader(h.Stdin)
	cmd.Stdout, cmd.Stderr = stdout, stderr

	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case stdout.room < 0:
		return nil, pastLimit(manifest.InputTooLarge(""))
	case err == nil:
		return stdout.bytes(), nil
	case errors.As(err, &exit) && exit.Exited():
		return nil, &Error{Message: fmt.Sprintf("helm %s: %s", args[0], cause(string(stderr.bytes())))}
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("rendering a chart needs Helm 3 or 4 on PATH: %w", err)
	default:
		return nil, fmt.Errorf("running helm %s: %w", args[0], err)
	}
}

// A capture keeps what is written to it until it has no room, and then calls stop, if that is set.
// It keeps the pieces apart, since a growing buffer would need three times the limit.
type capture struct {
	pieces [][]byte
	room   int
	stop   func()
}

func (c *capture) Write(piece []byte) (int, error) {
	if c.room >= 0 {
		c.pieces = append(c.pieces, slices.Clone(piece))
		c.room -= len(piece)
	}
	if c.room < 0 && c.stop != nil {
		c.stop()
	}
	return len(piece), nil
}

func (c *capture) bytes() []byte {
	return slices.Concat(c.pieces...)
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
