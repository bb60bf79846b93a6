package iam

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A Use says whether a cluster uses a feature.
type Use int

// The uses. Of several, the greatest counts.
const (
	Unused  Use = -1
	Unknown Use = 0
	Used    Use = 1
)

// UsedIf is the use of a feature whose state is known.
func UsedIf(used bool) Use {
	if used {
		return Used
	}
	return Unused
}

// A Usage is the features that decide which actions a controller calls. With the zero value nothing is known.
type Usage struct {
	// Role, Reservations, PlacementGroups and Parameters are about the EC2NodeClasses. An alias is an SSM parameter too.
	Role, Reservations, PlacementGroups, Parameters Use
	// ClusterDetails is for AL2023, eksControlPlane, and a controller with no clusterEndpoint.
	ClusterDetails, ZonalShift, Queue Use
	// QueueFromModule says that the queue's name is a module's output, which is null if that makes no queue.
	QueueFromModule       bool
	IsIsolated, MayReboot bool
}

// A need is an action that a release may call.
type need struct {
	action string
	use    Use
	// feature is what calls for it, if it is not always needed, and effect what happens without it.
	feature, effect string
}

const (
	listProfiles   = "iam:ListInstanceProfiles"
	getProfile     = "iam:GetInstanceProfile"
	instanceStatus = "ec2:DescribeInstanceStatus"
	reservations   = "ec2:DescribeCapacityReservations"
	placement      = "ec2:DescribePlacementGroups"
	zonalShift     = "arc-zonal-shift:GetManagedResource"

	profilesCollectedAt = "1.7"   // the controller lists instance profiles, even if it makes none
	isolatedProfilesAt  = "1.8.3" // and no longer in an isolated VPC
	noLaunch            = "nodes fail to launch"
)

func isProfileAction(action string) bool { return strings.HasSuffix(action, "InstanceProfile") }

func needs(r release.Release, u Usage) []need {
	var all []need
	for _, action := range allActions(statements(r, anyCluster())) {
		all = append(all, needOf(action, r, u))
	}
	if u.MayReboot && r.AtLeast(release.RebootForRepair) {
		all = append(all, need{rebootAction, Used, "the feature gate rebootForRepair", "unhealthy nodes are not rebooted"})
	}
	return slices.DeleteFunc(all, func(n need) bool { return n.use == Unused })
}

// needOf follows the provider's operator, its list of controllers, and those of the EC2NodeClass.
func needOf(action string, r release.Release, u Usage) need {
	collects := r.AtLeast(profilesCollectedAt) && (!u.IsIsolated || r.Before(isolatedProfilesAt))
	switch {
	case action == listProfiles && !collects, action == "pricing:GetProducts" && u.IsIsolated,
		action == "ec2:DescribeAvailabilityZones" && r.AtLeast(release.V1API):
		return need{use: Unused}
	case action == listProfiles, action == getProfile && collects && u.Role != Used:
		return need{action, Used, "", "old instance profiles stay and deleting an EC2NodeClass hangs"}
	case isProfileAction(action):
		return need{action, u.Role, "an EC2NodeClass with role", noLaunch}
	case strings.HasPrefix(action, "sqs:"):
		return need{action, u.Queue, "interruptionQueue", "interruptions are not handled"}
	}
	switch action {
	case instanceStatus:
		return need{action, Used, "", "instance health checks stop"}
	case reservations:
		return need{action, u.Reservations, "capacityReservationSelectorTerms", "capacity reservations are not found"}
	case placement:
		return need{action, u.PlacementGroups, "placementGroupSelector", "the EC2NodeClass is not Ready"}
	case zonalShift:
		return need{action, u.ZonalShift, "enableZonalShift", "the controller panics at start"}
	case "eks:DescribeCluster":
		return need{action, max(u.ClusterDetails, u.ZonalShift), "AL2023, eksControlPlane or an unset clusterEndpoint",
			"the controller does not start or launches no node"}
	case "ssm:GetParameter":
		return need{action, u.Parameters, "an AMI alias or ssmParameter", "no AMI is found"}
	case "pricing:GetProducts":
		return need{action, Used, "", "Karpenter uses its built-in prices"}
	case "ec2:DescribeSpotPriceHistory":
		return need{action, Used, "", "spot prices are not updated"}
	case "ec2:TerminateInstances":
		return need{action, Used, "", "nodes are not terminated"}
	case "ec2:DeleteLaunchTemplate":
		return need{action, Used, "", "launch templates are not deleted"}
	}
	return need{action, Used, "", noLaunch}
}
