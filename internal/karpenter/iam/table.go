package iam

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const (
	scopedAt = "0.29" // statements get ids and conditions
	splitAt  = "1.9"  // the one policy becomes several
)

// A table gives the statements of one release for one cluster. No policy changes within a line.
type table struct {
	Cluster
	r release.Release
}

func (t table) since(line string) bool { return t.r.AtLeast(line) }

// during is true from the first line up to, but not including, the end.
func (t table) during(first, end string) bool { return t.r.AtLeast(first) && t.r.Before(end) }

func statements(r release.Release, cluster Cluster) []Statement {
	t := table{cluster, r}
	all := t.unscoped()
	if t.since(scopedAt) {
		all = slices.Concat(t.launching(), t.tagging(), t.reading(), t.services(), t.identities())
	}
	for i := range all {
		all[i].Effect = "Allow"
	}
	return all
}

func (t table) unscoped() []Statement {
	return slices.Concat(
		always(Statement{
			Action: slices.Concat(
				actions("ec2", "CreateFleet", "CreateLaunchTemplate", "CreateTags", "DeleteLaunchTemplate", "RunInstances", "TerminateInstances"),
				t.describeActions(),
				Values{"pricing:GetProducts", "ssm:GetParameter"}),
			Resource: Values{"*"},
		}),
		when(!t.NoQueue, Statement{Action: t.queueActions(), Resource: t.queue()}),
		always(Statement{Action: Values{"iam:PassRole"}, Resource: t.NodeRoles}),
		when(t.since("0.25"), Statement{Action: Values{"eks:DescribeCluster"}, Resource: t.eks()}),
	)
}

func (t table) launching() []Statement {
	launch := actions("ec2", "RunInstances", "CreateFleet")
	return inPart("NodeLifecycle",
		always(Statement{
			Sid:    either(t.since("0.34"), instanceAccess, instanceAccessBefore),
			Action: launch,
			Resource: slices.Concat(t.ec2("image", "snapshot", "security-group", "subnet"),
				when(!t.since("0.34"), t.ec2("launch-template")...),
				when(!t.since("0.33"), t.ec2("spot-instances-request")...),
				when(t.since("1.3"), t.ec2("capacity-reservation")...),
				when(t.since("1.11"), t.ec2("placement-group")...)),
		}),
		when(t.since("0.34"), Statement{
			Sid: "AllowScopedEC2LaunchTemplateAccessActions", Action: launch,
			Resource: t.ec2("launch-template"), Condition: t.owned(),
		}),
		when(!t.since("0.31"), Statement{
			Sid: "AllowScopedEC2LaunchTemplateActions", Action: Values{"ec2:CreateLaunchTemplate"},
			Resource: t.ec2("launch-template"), Condition: t.requested(),
		}),
		always(Statement{
			Sid:    "AllowScopedEC2InstanceActionsWithTags",
			Action: slices.Concat(launch, when(t.since("0.31"), "ec2:CreateLaunchTemplate")),
			Resource: slices.Concat(t.ec2("fleet", "instance", "volume", "network-interface"),
				when(t.since("0.31"), t.ec2("launch-template")...),
				when(t.since("0.33"), t.ec2("spot-instances-request")...),
				when(t.during("1.3", "1.9"), t.ec2("capacity-reservation")...)),
			Condition: t.requested(),
		}),
		always(Statement{
			Sid: "AllowScopedDeletion", Action: actions("ec2", "TerminateInstances", "DeleteLaunchTemplate"),
			Resource: t.ec2("instance", "launch-template"), Condition: t.owned(),
		}),
	)
}

func (t table) tagging() []Statement {
	tag := Values{"ec2:CreateTags"}
	return inPart("NodeLifecycle",
		always(Statement{
			Sid: "AllowScopedResourceCreationTagging", Action: tag,
			Resource: slices.Concat(t.ec2("fleet", "instance", "volume", "network-interface", "launch-template"),
				when(t.since("0.33"), t.ec2("spot-instances-request")...)),
			Condition: allOf(t.requested(), equals("ec2:CreateAction", "RunInstances", "CreateFleet", "CreateLaunchTemplate")),
		}),
		when(!t.since("0.32"), Statement{
			Sid: "AllowMachineMigrationTagging", Action: tag, Resource: t.ec2("instance"),
			Condition: allOf(t.inCluster(resourceTag), equals(requestTag+"karpenter.sh/managed-by", t.Name), present(requestTag+t.ownerKey()),
				onlyTags(t.ownerKey(), "karpenter.sh/managed-by")),
		}),
		when(t.since("0.32"), Statement{
			Sid: "AllowScopedResourceTagging", Action: tag, Resource: t.ec2("instance"),
			Condition: allOf(t.owned(), t.eksTag("StringEqualsIfExists"),
				onlyTags(slices.Concat(when(t.since("1.0"), eksClusterKey), Values{"karpenter.sh/nodeclaim", "Name"})...)),
		}),
	)
}

func (t table) reading() []Statement {
	anywhere := Values{"*"}
	return inPart("ResourceDiscovery",
		always(Statement{
			Sid: "AllowRegionalReadActions", Action: t.describeActions(),
			Resource: anywhere, Condition: equals("aws:RequestedRegion", t.Region),
		}),
		when(t.during("1.12", "1.13"), Statement{
			Sid: "AllowUnscopedEC2DescribeInstanceStatus", Action: Values{"ec2:DescribeInstanceStatus"}, Resource: anywhere,
		}),
		when(!t.since("0.31"), Statement{
			Sid: "AllowGlobalReadActions", Action: Values{"pricing:GetProducts", "ssm:GetParameter"}, Resource: anywhere,
		}),
		when(t.since("0.31"),
			Statement{
				Sid: "AllowSSMReadActions", Action: Values{"ssm:GetParameter"},
				Resource: t.arn("ssm", t.Region, "", "parameter/aws/service/*"),
			},
			Statement{Sid: "AllowPricingReadActions", Action: Values{"pricing:GetProducts"}, Resource: anywhere}),
		when(t.since("0.32"), Statement{
			Sid: "AllowInstanceProfileReadActions", Action: Values{"iam:GetInstanceProfile"}, Resource: t.profiles(),
		}),
		when(t.since("1.7"), Statement{
			Sid: "AllowUnscopedInstanceProfileListAction", Action: Values{"iam:ListInstanceProfiles"}, Resource: anywhere,
		}),
	)
}

func (t table) services() []Statement {
	return slices.Concat(
		when(!t.NoQueue, Statement{part: "Interruption", Sid: "AllowInterruptionQueueActions", Action: t.queueActions(), Resource: t.queue()}),
		always(Statement{
			part: "EKSIntegration", Sid: "AllowAPIServerEndpointDiscovery",
			Action: Values{"eks:DescribeCluster"}, Resource: t.eks(),
		}),
		when(t.since("1.12"), Statement{
			part: "ZonalShift", Sid: "AllowZonalShiftStatusReadOnly", Action: Values{"arc-zonal-shift:GetManagedResource"},
			Resource:  either(t.since("1.13"), Values{"*"}, t.eks()),
			Condition: either(t.since("1.13"), equals("arc-zonal-shift:ResourceIdentifier", t.eks()...), nil),
		}),
	)
}

func (t table) identities() []Statement {
	// Upstream's template names China's service only from 1.1, but every release needs it there.
	services := slices.Concat(Values{"ec2.amazonaws.com"}, when(t.since("1.1") || t.Partition == "aws-cn", "ec2.amazonaws.com.cn"))
	requested := allOf(t.profileTags(requestTag), t.eksTag("StringEquals"))
	return inPart("IAMIntegration",
		always(Statement{
			Sid: "AllowPassingInstanceRole", Action: Values{"iam:PassRole"},
			Resource: t.NodeRoles, Condition: equals("iam:PassedToService", services...),
		}),
		when(t.since("0.32"),
			Statement{
				Sid: "AllowScopedInstanceProfileCreationActions", Action: Values{"iam:CreateInstanceProfile"},
				Resource: t.profiles(), Condition: requested,
			},
			Statement{
				Sid: "AllowScopedInstanceProfileTagActions", Action: Values{"iam:TagInstanceProfile"},
				Resource: t.profiles(), Condition: allOf(t.profileTags(resourceTag), requested),
			},
			Statement{
				Sid:      "AllowScopedInstanceProfileActions",
				Action:   actions("iam", "AddRoleToInstanceProfile", "RemoveRoleFromInstanceProfile", "DeleteInstanceProfile"),
				Resource: t.profiles(), Condition: t.profileTags(resourceTag),
			}),
	)
}

func (t table) describeActions() Values {
	return slices.Sorted(slices.Values(slices.Concat(
		actions("ec2", "DescribeImages", "DescribeInstances", "DescribeInstanceTypeOfferings", "DescribeInstanceTypes",
			"DescribeLaunchTemplates", "DescribeSecurityGroups", "DescribeSpotPriceHistory", "DescribeSubnets"),
		when(!t.since("1.1"), "ec2:DescribeAvailabilityZones"),
		when(t.since("1.3"), "ec2:DescribeCapacityReservations"),
		when(t.since("1.11"), "ec2:DescribePlacementGroups"),
		when(t.since("1.13"), "ec2:DescribeInstanceStatus"))))
}

func (t table) queueActions() Values {
	return slices.Concat(actions("sqs", "DeleteMessage", "GetQueueUrl", "ReceiveMessage"), when(!t.since("0.33"), "sqs:GetQueueAttributes"))
}

func (t table) profiles() Values {
	return either(t.since("1.0"), t.arn("iam", "", t.Account, "instance-profile/*"), Values{"*"})
}

// The one statement whose id changed, at 0.34.
const (
	instanceAccess       = "AllowScopedEC2InstanceAccessActions"
	instanceAccessBefore = "AllowScopedEC2InstanceActions"
)

func always(s Statement) []Statement { return []Statement{s} }

func when[T Statement | string](applies bool, items ...T) []T {
	if !applies {
		return nil
	}
	return items
}

func either[T string | Values | Condition](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func actions(service string, names ...string) Values {
	var all Values
	for _, name := range names {
		all = append(all, service+":"+name)
	}
	return all
}

func inPart(part string, rows ...[]Statement) []Statement {
	all := slices.Concat(rows...)
	for i := range all {
		all[i].part = part
	}
	return all
}
