package argocd

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"
	"sigs.k8s.io/kustomize/api/types"
)

// buildOptions is what argocd-cm's kustomize.buildOptions changes in a build.
type buildOptions struct {
	helm, unrestricted, managedByLabel bool
	kubeVersion                        string
	apiVersions                        []string
	// passesCapabilities is whether Argo CD adds flags for the cluster's version and API versions.
	passesCapabilities bool
}

// parseBuildOptions takes every flag of `kustomize build`, since Argo CD passes on whatever it is given.
func parseBuildOptions(text string) (buildOptions, error) {
	o := buildOptions{passesCapabilities: strings.Contains(text, "--enable-helm")}
	flags := pflag.NewFlagSet(buildOptionsVariable, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.helm, "enable-helm", false, "")
	flags.StringVar(&o.kubeVersion, "helm-kube-version", "", "")
	flags.StringArrayVar(&o.apiVersions, "helm-api-versions", nil, "")
	flags.BoolVar(&o.managedByLabel, "enable-managedby-label", false, "")
	plugins := flags.Bool("enable-alpha-plugins", false, "")
	restrictor := flags.String("load-restrictor", "", "")
	output := flags.StringP("output", "o", "", "")

	// These change no object here: Argo CD keeps no order, no function is ever run,
	// and --helm-command names a program in the repo-server's container, not in the sidecar.
	for _, name := range []string{"as-current-user", "enable-exec", "helm-debug", "network", "stack-trace"} {
		flags.Bool(name, false, "")
	}
	for _, name := range []string{"helm-command", "mount", "network-name", "reorder"} {
		flags.String(name, "", "")
	}
	flags.StringP("env", "e", "", "")

	if err := flags.Parse(strings.Fields(text)); err != nil {
		return o, err
	}
	if *output != "" {
		return o, errors.New("--output sends the objects to a file, where Argo CD does not read them: remove it")
	}
	// kustomize counts its Helm generator among the plugins.
	o.helm = o.helm || *plugins
	o.unrestricted = *restrictor == types.LoadRestrictionsNone.String() || *restrictor == "none"
	return o, nil
}
