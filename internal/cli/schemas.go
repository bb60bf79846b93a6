package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

func (a *app) schemasCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "schemas --version VERSION --output-dir DIR",
		Short: "Write a release's JSON Schemas for kubeconform and editors",
		Long:  "Write a strict JSON Schema for each kind and version that a release serves, and one for the KarpenterRender object.",
		Example: `  karpenter-render schemas --version 1.14.1 --output-dir schemas
  kubeconform -schema-location 'schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json' pools.yaml`,
		Args: cobra.NoArgs,
	}
	flags := optionFlags(cmd, nil, "version", "crdDigest")
	cmd.Flags().StringVar(&dir, "output-dir", "", "The folder to write <group>/<kind>_<version>.json into")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		r, options, err := a.pinned(flags())
		if err != nil {
			return err
		}
		if dir == "" {
			return errors.New("name the folder to write with --output-dir")
		}
		files, err := a.admin.store.Loader(cmd.Context())(r, options.CRDDigest)
		if err != nil {
			return err
		}
		schemas, err := validate.JSONSchemas(files)
		if err != nil {
			return err
		}
		own, err := validate.ConfigSchema()
		if err != nil {
			return err
		}
		if err := a.writeSchemas(dir, append(schemas, own)); err != nil {
			return fmt.Errorf("writing the schemas: %w", err)
		}
		for _, path := range staleSchemas(dir, r) {
			fmt.Fprintf(a.Err, "warning: %s is from another release. Delete it, or it will pass objects that %s does not serve.\n", path, r)
		}
		return nil
	}
	return cmd
}

func (a *app) writeSchemas(dir string, schemas []validate.JSONSchema) error {
	for _, schema := range schemas {
		path := filepath.Join(dir, schema.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, schema.Data, 0o644); err != nil {
			return err
		}
		fmt.Fprintln(a.Out, path)
	}
	return nil
}

// staleSchemas returns the files in dir that describe what only other releases serve.
// They are not deleted, since the folder may be a collection that is meant to hold them.
func staleSchemas(dir string, r release.Release) []string {
	var paths []string
	for _, other := range release.All() {
		for _, c := range other.CRDs() {
			for _, version := range c.Served {
				if apiVersion := c.Group + "/" + version; !r.Serves(apiVersion, c.Kind) {
					paths = append(paths, filepath.Join(dir, validate.SchemaPath(apiVersion, c.Kind)))
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
