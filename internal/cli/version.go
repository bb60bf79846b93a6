package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// buildVersion is set by the linker for archives and images. Other builds have the module's version.
var buildVersion string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print this tool's version, and the newest Karpenter version that it knows",
		Example: "  karpenter-render version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			info, _ := debug.ReadBuildInfo()
			_, err := fmt.Fprintf(a.Out, "karpenter-render %s\nNewest known Karpenter release: %s\n",
				describeBuild(buildVersion, cmp.Or(info, &debug.BuildInfo{})), release.Newest())
			return err
		},
	}
}

func describeBuild(stamped string, info *debug.BuildInfo) string {
	version := cmp.Or(stamped, info.Main.Version)
	if version == "" || version == "(devel)" {
		version = "devel"
	}
	commit := ""
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = fmt.Sprintf("commit %.12s, ", setting.Value)
		}
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)", version, commit, info.GoVersion, runtime.GOOS, runtime.GOARCH)
}
