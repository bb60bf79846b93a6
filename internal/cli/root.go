// Package cli is the command line: one file a command, each of which reads a source, calls the
// package that does the work, and presents the findings.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

//go:generate go test . -run TestPluginConfig -update

// Streams are a process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// app is what the commands of one run share.
type app struct {
	Streams
	admin adminSettings
}

// errReported ends a run with exit code 1, once its findings have been shown.
var errReported = errors.New("the findings include errors")

// Run runs one command and returns the exit code: 0 when done, 1 when the input has error
// findings, and 2 for bad usage or a run that broke.
func Run(ctx context.Context, args []string, streams Streams) int {
	a := &app{Streams: streams}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	addCompletion(root)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	}
	a.admin.findReport(cmd, args)
	a.showError(errors.Join(err, a.reportError(err)))
	return 2
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "karpenter-render",
		Short: "Review changes to Karpenter, and render its manifests and CRDs for one version",
		Long: `karpenter-render checks a repository's Karpenter objects, and says what a change or an upgrade does to nodes.
It also converts them for one Karpenter version, and outputs that version's CRDs.

With no arguments it is a KRM function: it reads a ResourceList on stdin and writes one on stdout.`,
		Example: `  karpenter-render check
  karpenter-render plan --base main
  karpenter-render render ./karpenter --version 1.14.1`,
		RunE:          a.runFunction,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	a.admin.register(root)
	root.AddCommand(
		a.renderCommand(),
		a.argoCDCommand(),
		a.postRenderCommand(),
		a.checkCommand(),
		a.migrateCommand(),
		a.planCommand(),
		a.crdsCommand(),
		a.schemasCommand(),
		a.iamCommand(),
		a.releasesCommand(),
		a.explainCommand(),
		a.versionCommand(),
	)
	return root
}

// addCompletion adds cobra's own command now, to give it examples.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  source <(karpenter-render completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = "  " + shell.CommandPath() + " > karpenter-render." + shell.Name()
	}
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isTyped reports whether stdin is a terminal, and so holds no input.
func (s Streams) isTyped() bool {
	file, ok := s.In.(*os.File)
	return ok && isTerminal(file)
}

// isColoured reports whether what is written to a stream should have colour.
func isColoured(stream io.Writer) bool {
	return isTerminal(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
