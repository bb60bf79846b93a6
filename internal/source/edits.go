package source

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kustomize/v5/commands/edit"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// options adds the settings to those of the workspace.
func (s Kustomize) options(options kustomize.Options) kustomize.Options {
	options.KubeVersion = cmp.Or(s.KubeVersion, options.KubeVersion)
	if len(s.APIVersions) > 0 {
		options.APIVersions = s.APIVersions
	}
	if len(s.Edits)+len(s.Patches)+len(s.Components) > 0 || s.ManagedByLabel {
		options.Edit = s.edit
	}
	return options
}

// edit does in memory what Argo CD does to the file before it builds.
func (s Kustomize) edit(k *types.Kustomization) error {
	if err := runEdits(k, s.Edits); err != nil {
		return err
	}
	if s.ManagedByLabel && !slices.Contains(k.BuildMetadata, types.ManagedByLabelOption) {
		k.BuildMetadata = append(k.BuildMetadata, types.ManagedByLabelOption)
	}
	k.Patches = append(k.Patches, s.Patches...)
	for _, component := range s.Components {
		if !slices.Contains(k.Components, component) {
			k.Components = append(k.Components, component)
		}
	}
	return nil
}

// runEdits applies kustomize's own edit commands in memory, so that their rules
// for merging images and labels hold exactly.
func runEdits(k *types.Kustomization, commands [][]string) error {
	if len(commands) == 0 {
		return nil
	}
	files, name := filesys.MakeFsInMemory(), konfig.DefaultKustomizationFileName()
	data, err := yaml.Marshal(k)
	if err == nil {
		err = files.WriteFile(name, data)
	}
	if err != nil {
		return err
	}
	tools := provider.NewDefaultDepProvider()
	for _, args := range commands {
		cmd := edit.NewCmdEdit(files, tools.GetFieldValidator(), tools.GetResourceFactory(), io.Discard)
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs(args)
		if err := cmd.Execute(); err != nil {
			return fmt.Errorf("kustomize edit %s %s: %w", args[0], args[1], err)
		}
	}
	if data, err = files.ReadFile(name); err != nil {
		return err
	}
	*k = types.Kustomization{}
	return k.Unmarshal(data)
}
