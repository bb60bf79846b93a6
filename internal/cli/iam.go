package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func (a *app) iamCommand() *cobra.Command {
	var cluster iam.Cluster
	var files []string
	cmd := &cobra.Command{
		Use:   "iam --version VERSION --cluster-name NAME --region REGION --account ID",
		Short: "Print the IAM policies that a release's controller needs",
		Long: `Print the IAM policies that a release's controller needs, as a JSON object of policy name to document.

With --from it prints all that must be attached during the move, and says on stderr what changes.
With --check it prints no policy, and fails if yours lacks an action that the release always needs.`,
		Example: `  karpenter-render iam --version 1.14.1 --cluster-name prod --region eu-west-1 --account 111122223333
  karpenter-render iam --from 0.31.5 --version 0.32.10 --cluster-name prod --region eu-west-1 --account 111122223333
  karpenter-render iam --version 1.14.1 --check policy.json`,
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
	flags.StringArrayVar(&files, "check", nil, "Check the policy in this JSON `file`, or - for stdin; repeat it for each policy of the role")
	cmd.MarkFlagsMutuallyExclusive("check", "from")
	cmd.RunE = func(*cobra.Command, []string) error {
		r, given, err := a.pinned(options())
		if err != nil {
			return err
		}
		if len(files) > 0 {
			var usage iam.Usage
			if flags.Changed("queue") {
				usage.Queue = iam.UsedIf(cluster.Queue != "")
			}
			return a.checkPolicies(files, r, usage)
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

// checkPolicies takes the files for the policies of one role.
func (a *app) checkPolicies(files []string, r release.Release, usage iam.Usage) error {
	var policies []iam.Policy
	for _, name := range files {
		file, err := a.readLive(name)
		if err != nil {
			return err
		}
		policy, err := iam.ReadFile(file)
		if err != nil {
			return err
		}
		policies = append(policies, policy)
	}
	policy := iam.Unite(policies)
	findings := policy.Findings(policy.Gaps(r, usage), r)
	for i, f := range findings {
		if f.Severity == finding.Warning {
			findings[i].Severity = finding.Error
		}
	}
	for _, note := range iam.Limits(r) {
		fmt.Fprintln(a.Err, note)
	}
	fmt.Fprint(a.Out, findings)
	if !findings.Failed() {
		fmt.Fprintf(a.Out, "The policy allows every action that Karpenter %s always needs. Its resources are not compared.\n", r)
	}
	return a.conclude(r, findings)
}
