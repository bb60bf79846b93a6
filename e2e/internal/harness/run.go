package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Command says how to run a program. The zero value runs it in the test's folder, with empty input.
type Command struct {
	Dir   string
	Stdin string
	// Env holds NAME=value pairs that are added to the test's environment.
	Env []string
}

// A Result is what a finished program left behind.
type Result struct {
	Args           []string
	Stdout, Stderr string
	Exit           int
}

// Run runs a program, found as by [Program]. Any exit code is a result.
func (c Command) Run(t testing.TB, program string, args ...string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), Program(t, program), args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatalf("running %s: %v", program, err)
	}
	return Result{Args: cmd.Args, Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
}

// Product runs the binary under test.
func (c Command) Product(t testing.TB, args ...string) Result {
	t.Helper()
	return c.Run(t, Binary(), args...)
}

// OK returns stdout, and ends the test unless the program exited 0.
func (r Result) OK(t testing.TB) string {
	t.Helper()
	if r.Exit != 0 {
		// check, plan and test runners give the cause on stdout.
		end := r.Stdout[max(0, len(r.Stdout)-4000):]
		t.Fatalf("%s exited %d:\n%.2000s\nstdout ends with:\n%s", strings.Join(r.Args, " "), r.Exit, r.Stderr, end)
	}
	return r.Stdout
}

// A Finding is one entry of the report that --report writes.
type Finding struct {
	Code, Severity, Impact, Message, Fix, Field, File string
	Line                                              int
	Resource                                          struct{ APIVersion, Kind, Name, Namespace string }
}

// A Rendering is the result of the render command, with its report.
type Rendering struct {
	Result
	Version  string
	Findings []Finding
}

// Render runs the render command. Findings are a result; a run that broke ends the test.
func (c Command) Render(t testing.TB, args ...string) Rendering {
	t.Helper()
	report := filepath.Join(t.TempDir(), "report.json")
	rendering := Rendering{Result: c.Product(t, append([]string{"render", "--report", report}, args...)...)}
	if rendering.Exit != 1 {
		rendering.OK(t)
	}
	data, err := os.ReadFile(report)
	if err == nil {
		err = json.Unmarshal(data, &rendering)
	}
	if err != nil {
		t.Fatalf("reading the report: %v\n%s", err, rendering.Stderr)
	}
	return rendering
}

// ErrorCodes returns the codes of the error findings, sorted, each once.
func (r Rendering) ErrorCodes() []string {
	var codes []string
	for _, f := range r.Findings {
		if f.Severity == "error" {
			codes = append(codes, f.Code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// Replaced returns the names of the NodePools whose nodes a finding says are replaced, sorted, each once.
func (r Rendering) Replaced() []string {
	var pools []string
	for _, f := range r.Findings {
		if f.Impact == "replaces-nodes" && f.Resource.Kind == "NodePool" {
			pools = append(pools, f.Resource.Name)
		}
	}
	slices.Sort(pools)
	return slices.Compact(pools)
}
