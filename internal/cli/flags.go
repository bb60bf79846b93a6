package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// optionFlag is an option of the table as a flag. A bad value is bad usage.
type optionFlag struct {
	config.Option
	value string
}

func (f *optionFlag) String() string { return f.value }

func (f *optionFlag) Type() string {
	switch {
	case len(f.Choices) > 0:
		return strings.Join(f.Choices, "|")
	case f.Option.Type == config.List:
		return "codes"
	}
	return string(f.Option.Type)
}

func (f *optionFlag) Set(value string) error {
	if value == "" {
		return nil
	}
	if err := f.Check(value); err != nil {
		return err
	}
	if f.Option.Type == config.List && f.value != "" {
		value = f.value + "," + value
	}
	f.value = value
	return nil
}

// optionFlags gives a command the named options as flags, or all of them. The function that it
// returns gives the ones that were set. The help shows the integration's defaults where it has its own.
func optionFlags(cmd *cobra.Command, defaults config.Layer, names ...string) func() config.Layer {
	var flags []*optionFlag
	cmd.Flags().SortFlags = false
	for _, row := range config.Table() {
		if len(names) > 0 && !slices.Contains(names, row.Name) {
			continue
		}
		if i := slices.IndexFunc(defaults, func(s config.Setting) bool { return s.Name == row.Name }); i >= 0 {
			row.Default = defaults[i].Value
		}
		help := row.Help
		if row.Default != "" && row.Default != "false" {
			help += fmt.Sprintf(" (default %s)", row.Default)
		}
		f := &optionFlag{Option: row}
		flag := cmd.Flags().VarPF(f, row.Flag(), "", help)
		if row.Type == config.Bool {
			flag.NoOptDefVal = "true"
		}
		// The error is for a flag that does not exist.
		_ = cmd.RegisterFlagCompletionFunc(row.Flag(), cobra.FixedCompletions(row.Choices, cobra.ShellCompDirectiveNoFileComp))
		flags = append(flags, f)
	}
	return func() config.Layer {
		var layer config.Layer
		for _, f := range flags {
			if f.value != "" {
				layer = layer.With(f.Name, f.value)
			}
		}
		return layer
	}
}

// kubeVersionFlag gives a command a flag that takes a Kubernetes version.
func kubeVersionFlag(cmd *cobra.Command, version *string, name, usage string) {
	cmd.Flags().Func(name, usage, func(value string) error {
		if *version = value; value == "" {
			return nil
		}
		_, err := release.Newest().SupportsKubernetes(value)
		return err
	})
}

// environmentDefaults are the defaults that every integration takes from its environment.
func environmentDefaults() config.Layer {
	return config.Layer{}.With("kubeVersion", clusterVersion())
}

// clusterVersion ignores a value that is not a version: CI systems use the same variable for other things.
func clusterVersion() string {
	version := os.Getenv("KUBE_VERSION")
	if _, err := release.Newest().SupportsKubernetes(version); err != nil {
		return ""
	}
	return version
}
