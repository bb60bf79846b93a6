package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func (a *app) iamCommand() *cobra.Command {
	var cluster iam.Cluster
	cmd := &cobra.Command{
		Use:   "iam --version VERSION --cluster-name NAME --region REGION --account ID",
		Short: "Print the IAM policies that a release's controller needs",
		Long: `Print the IAM policies that a release's controller needs, as a JSON object of policy name to document.

With --from it prints all that must be attached during the move, and says on stderr what changes.`,
		Example: `  karpenter-render iam --version 1.14.1 --cluster-name prod --region eu-west-1 --account 111122223333
  karpenter-render iam --from 0.31.5 --version 0.32.10 --cluster-name prod --region eu-west-1 --account 111122223333`,
		Args: cobra.NoArgs,
	}
	options := optionFlags(cmd, nil, "version", "from")
	flags := cmd.Flags()
	flags.StringVar(&cluster.Name, "cluster-name", "", "The EKS cluster's name")
	flags.StringVar(&cluster.Region, "region", "", "The cluster's region")
	flags.StringVar(&cluster.Account, "account", "", "The cluster's AWS account id")
	flags.StringVar(&cluster.Partition, "partition", "", "The AWS partition, such as aws-cn (default the region's)")
	flags.StringArrayVar(&cluster.NodeRoles, "node-role-arn", nil,
		"A role that nodes run as; repeat it for several (default KarpenterNodeRole-<cluster name>)")
	flags.StringVar(&cluster.Queue, "queue", "", `The interruption queue's name, or "" for none (default the cluster's name)`)
	cmd.RunE = func(*cobra.Command, []string) error {
		r, given, err := a.pinned(options())
		if err != nil {
			return err
		}
		if stops := release.Stops(given.From, r); len(stops) > 0 {
			return fmt.Errorf("the move from %s to %s must run %s first, and each step has its own policies: use --version %[3]s",
				given.From, r, stops[0])
		}
		cluster.NoQueue = flags.Changed("queue") && cluster.Queue == ""
		set, err := iam.Policies(r, given.From, cluster)
		if err != nil {
			return err
		}
		for _, note := range set.Notes {
			fmt.Fprintln(a.Err, note)
		}
		encoder := json.NewEncoder(a.Out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(set.Policies)
	}
	return cmd
}
