package cluster

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// PolicyGaps compares the controller's IAM policies with what the release of the settings needs for this cluster.
func (c Cluster) PolicyGaps(s Settings) (iam.Policy, []iam.Gap) {
	policy := iam.Unite(c.Policies)
	if policy.IsPartial {
		return policy, nil
	}
	return policy, policy.Gaps(s.Release, c.usage(s))
}

func (c Cluster) usage(s Settings) iam.Usage {
	objects := c.Objects()
	setup := s.Setup(c.Installations(), objects)
	classes := manifest.Filter(objects, func(o *manifest.Object) bool { return o.Kind() == karpenter.EC2NodeClass && !o.Fragment })
	inClasses := func(uses func(spec *manifest.Node) bool) iam.Use {
		if len(classes) == 0 {
			return iam.Unknown
		}
		return iam.UsedIf(slices.ContainsFunc(classes, func(o *manifest.Object) bool { return uses(o.Root.Get("spec")) }))
	}
	has := func(field string) iam.Use {
		return inClasses(func(spec *manifest.Node) bool { return !spec.Get(field).Empty() })
	}
	u := iam.Usage{
		Role: has("role"), PlacementGroups: has("placementGroupSelector"), Reservations: has("capacityReservationSelectorTerms"),
		Parameters: inClasses(readsParameter), ZonalShift: setup.switched("ENABLE_ZONAL_SHIFT", "settings.enableZonalShift"),
	}
	if on, known := setup.Gate("ReservedCapacity"); known && !on {
		u.Reservations = iam.Unused
	}
	u.MayReboot, _ = setup.Gate("RebootForRepair")
	u.ClusterDetails = max(inClasses(usesAL2023), setup.switched("EKS_CONTROL_PLANE", "settings.eksControlPlane"))
	if endpoint, known := setup.Setting("CLUSTER_ENDPOINT", "settings.clusterEndpoint"); known && endpoint.Text == "" &&
		setup.written("settings.aws.clusterEndpoint", "clusterEndpoint") == "" && !slices.ContainsFunc(objects, karpenter.IsGlobalSettings) {
		u.ClusterDetails = iam.Used
	}
	queue, known := setup.Setting("INTERRUPTION_QUEUE", "settings.interruptionQueue")
	name := queue.Text + setup.written("settings.interruptionQueue", "settings.aws.interruptionQueueName")
	if known || name != "" {
		u.Queue, u.QueueFromModule = iam.UsedIf(name != ""), strings.Contains(name, "module.")
	}
	isolated := setup.written("settings.isolatedVPC", "settings.aws.isolatedVPC")
	u.IsIsolated = setup.switched("ISOLATED_VPC", "settings.isolatedVPC") == iam.Used || isolated != "" && isolated != "false"
	return u
}

func (s Setup) switched(variable, path string) iam.Use {
	setting, known := s.Setting(variable, path)
	if !known {
		return iam.Unknown
	}
	return iam.UsedIf(setting.Text == "true")
}

// written returns the first of some chart values that is set, even if it is a placeholder or may be overridden.
func (s Setup) written(paths ...string) string {
	for _, in := range s.Installations {
		for _, path := range paths {
			if text := in.Values.At(path).Text(); text != "" {
				return text
			}
		}
	}
	return ""
}

// readsParameter holds for a v1beta1 object with no terms too, which gets its family's newest AMI.
func readsParameter(spec *manifest.Node) bool {
	terms := spec.Get("amiSelectorTerms")
	return terms.Empty() || slices.ContainsFunc(terms.Items(), func(term *manifest.Node) bool {
		return term.Get("alias").Exists() || term.Get("ssmParameter").Exists()
	})
}

func usesAL2023(spec *manifest.Node) bool {
	terms := spec.Get("amiSelectorTerms").Items()
	return spec.Get("amiFamily").Text() == "AL2023" || slices.ContainsFunc(terms, func(term *manifest.Node) bool {
		return strings.HasPrefix(term.Get("alias").Text(), "al2023@")
	})
}
