package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/karpenter-render/karpenter-render/internal/argocd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

func (a *app) adoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "adopt FILE|-",
		Short: "Rewrite an Application or ApplicationSet to use the plugin",
		Long: `Adopt moves each source's helm, kustomize or directory options into the plugin's parameters, adds
the options given here, and has Argo CD ignore the caBundle that Karpenter before 1.1 writes into
its CRDs. Comments stay. On an app that already uses the plugin, it only updates those options.
For an ApplicationSet, an option may be a template.`,
		Example: `  karpenter-render argocd adopt application.yaml --version 1.14.1
  karpenter-render argocd adopt application.yaml --version 1.0.14 --crds always --in-place
  karpenter-render argocd adopt applicationset.yaml --version '{{.karpenterVersion}}'`,
		Args: cobra.ExactArgs(1),
	}
	inPlace := cmd.Flags().BoolP("in-place", "i", false, "Rewrite the file, in place of printing it")
	position := cmd.Flags().Int("source", 0, "Adopt only the source at this position in spec.sources, from 1")
	options := optionFlags(cmd, argocd.Defaults())
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if option, ok := f.Value.(*optionFlag); ok {
			f.Value = templateFlag{option}
		}
	})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		path := args[0]
		if *inPlace && path == source.Stdin {
			return errors.New("--in-place needs a file")
		}
		name, data, err := a.readApplications(path)
		if err != nil {
			return err
		}
		how := argocd.Adoption{Options: options(), Source: *position}
		adopted, findings, err := argocd.Adopt(name, data, how)
		if err != nil {
			return err
		}
		if err := a.present(release.Release{}, append(findings, how.Check()...)); err != nil {
			return err
		} else if *inPlace {
			return replaceContents(cmd.Context(), path, data, adopted)
		}
		_, err = a.Out.Write(adopted)
		return err
	}
	return cmd
}

// A templateFlag is an option that also takes an ApplicationSet's template, as text.
type templateFlag struct{ *optionFlag }

func (f templateFlag) Set(value string) error {
	if !argocd.IsTemplate(f.Name, value) {
		return f.optionFlag.Set(value)
	}
	f.value = value
	return nil
}

// readApplications reads one byte past the limit, so that Adopt can name it.
func (a *app) readApplications(path string) (name string, data []byte, err error) {
	name, in := "stdin", a.In
	if path != source.Stdin {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, err
		}
		defer file.Close()
		name, in = path, file
	}
	data, err = io.ReadAll(io.LimitReader(in, manifest.MaxInput+1))
	return name, data, err
}

// replaceContents writes through a link, which a rename would replace.
func replaceContents(ctx context.Context, path string, before, after []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return migrate.Write(ctx, []migrate.Change{{Path: target, Before: before, After: after}})
}
