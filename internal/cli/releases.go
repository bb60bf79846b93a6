package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A releaseRow is one release as the releases command gives it.
type releaseRow struct {
	Version       string   `json:"version"`
	Serves        []string `json:"serves"`
	Stores        string   `json:"stores"`
	Webhook       bool     `json:"conversionWebhook"`
	MinKubernetes string   `json:"minKubernetes,omitempty"`
	MaxKubernetes string   `json:"maxKubernetes,omitempty"`
	CRDs          []string `json:"crds"`
	Note          string   `json:"note,omitempty"`
}

func (a *app) releasesCommand() *cobra.Command {
	var format, kubeVersion string
	cmd := &cobra.Command{
		Use:   "releases [CONSTRAINT]",
		Short: "List the known Karpenter releases",
		Long:  "List the known Karpenter releases, oldest first, with the API versions of their NodePools and their range of Kubernetes.",
		Example: `  karpenter-render releases
  karpenter-render releases 1.0
  karpenter-render releases --kube-version 1.34
  karpenter-render releases '>=0.37 <1.2' --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			releases, err := matchingReleases(strings.Join(args, ""))
			if err != nil {
				return err
			}
			rows := []releaseRow{}
			for _, r := range releases {
				if kubeVersion == "" || r.ListsKubernetes(kubeVersion) {
					rows = append(rows, describeRelease(r))
				}
			}
			if len(rows) == 0 {
				fmt.Fprintf(a.Err, "None of these releases lists Kubernetes %s.\n", strings.TrimSpace(kubeVersion))
			}
			return a.printReleases(rows, format)
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text or json")
	kubeVersionFlag(cmd, &kubeVersion, "kube-version", "List only the releases that support this Kubernetes `version`")
	return cmd
}

// matchingReleases returns every release for an empty constraint, and names the neighbours of a version that has no tag.
func matchingReleases(constraint string) ([]release.Release, error) {
	if !release.IsExact(constraint) {
		return release.Matching(cmp.Or(constraint, "*"))
	}
	r, err := release.Parse(constraint)
	return []release.Release{r}, err
}

func describeRelease(r release.Release) releaseRow {
	row := releaseRow{Version: r.String()}
	row.MinKubernetes, row.MaxKubernetes = r.Kubernetes()
	row.Stores = path.Base(cmp.Or(r.Storage("NodePool"), r.Storage("Provisioner")))
	for _, c := range r.CRDs() {
		row.CRDs = append(row.CRDs, c.Name)
		row.Webhook = row.Webhook || c.Conversion
		if c.Kind == "NodePool" || c.Kind == "Provisioner" {
			row.Serves = append(row.Serves, c.Served...)
		}
	}
	slices.Sort(row.Serves)
	if defects := r.Defects(); len(defects) > 0 && defects[0].Bad {
		row.Note = fmt.Sprintf("Use %s instead. %s", defects[0].Use, defects[0].Text)
	}
	if !r.Known() {
		row.Note = fmt.Sprintf("Newer than this build knows: these are the facts of %s.", r.Nearest())
	}
	return row
}

func (a *app) printReleases(rows []releaseRow, format string) error {
	switch format {
	case "json":
		encoder := json.NewEncoder(a.Out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(rows)
	case "text":
		w := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(w, "RELEASE\tSERVES\tSTORES\tKUBERNETES\tCRDS")
		for _, row := range rows {
			line := fmt.Sprintf("%s\t%s\t%s\t%s-%s\t%d  %s",
				row.Version, strings.Join(row.Serves, ","), row.Stores, row.MinKubernetes, row.MaxKubernetes, len(row.CRDs), row.Note)
			fmt.Fprintln(w, strings.TrimSpace(line))
		}
		return w.Flush()
	}
	return fmt.Errorf("--format must be text or json, not %q", format)
}
