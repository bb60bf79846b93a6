package karpenter

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/karpenter-provider-aws/pkg/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	v1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
	"sigs.k8s.io/karpenter/pkg/controllers/dynamicresources/deviceallocation"
	"sigs.k8s.io/karpenter/pkg/controllers/nodeclaim/disruption"
	"sigs.k8s.io/karpenter/pkg/controllers/nodeclaim/lifecycle"
	"sigs.k8s.io/karpenter/pkg/controllers/provisioning"
	"sigs.k8s.io/karpenter/pkg/controllers/provisioning/scheduling"
	"sigs.k8s.io/karpenter/pkg/controllers/state"
	"sigs.k8s.io/karpenter/pkg/state/virtualpods"
)

// everyKind returns node selectors for each instance type with each capacity type. They take turns with the zones and the tiers.
func (c *cluster) everyKind() []map[string]string {
	instanceTypes, err := c.cloud.GetInstanceTypes(c.ctx, c.pool())
	check(c.t, err)
	allowed := scheduling.NewNodeClaimTemplate(c.pool()).Requirements
	offered := map[[2]string][]string{}
	for _, instanceType := range instanceTypes {
		for _, offering := range instanceType.Offerings.Available().Compatible(allowed) {
			if instanceType.Requirements.Intersects(allowed) == nil {
				kind := [2]string{instanceType.Name, offering.CapacityType()}
				offered[kind] = append(offered[kind], offering.Zone())
			}
		}
	}
	var tiers []string
	if tier := allowed.Get("tier"); tier.Operator() == corev1.NodeSelectorOpIn {
		tiers = slices.Sorted(slices.Values(tier.Values()))
	}
	kinds := slices.SortedFunc(maps.Keys(offered), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	var selectors []map[string]string
	// Six turns reach every zone and tier even if there is one kind.
	for turn := 0; len(kinds) > 0 && turn < max(len(kinds), 6); turn++ {
		kind := kinds[turn%len(kinds)]
		slices.Sort(offered[kind])
		selector := map[string]string{
			corev1.LabelInstanceTypeStable: kind[0], v1.CapacityTypeLabelKey: kind[1],
			corev1.LabelTopologyZone: offered[kind][turn%len(offered[kind])],
		}
		if len(tiers) > 0 {
			selector["tier"] = tiers[turn%len(tiers)]
		}
		selectors = append(selectors, selector)
	}
	return selectors
}

// launch has the scheduler place a pod for each node selector, and the cloud provider launch the NodeClaims that it asks for.
func (c *cluster) launch(selectors ...map[string]string) []*v1.NodeClaim {
	var pods []*corev1.Pod
	for i, selector := range selectors {
		pods = append(pods, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("pod-", i), Namespace: "default", UID: types.UID(fmt.Sprint(i))},
			Spec:       corev1.PodSpec{NodeSelector: selector, Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}}},
		})
	}
	provisioner := provisioning.NewProvisioner(c.memory, c.aws.EventRecorder, c.cloud, state.NewCluster(c.aws.Clock, c.memory, c.cloud),
		c.aws.Clock, deviceallocation.NewController(c.memory), virtualpods.NewVirtualPodCache(c.memory))
	scheduler, err := provisioner.NewScheduler(c.ctx, pods, nil, nil)
	if err != nil {
		return nil
	}
	results, err := scheduler.Solve(c.ctx, pods)
	check(c.t, err)
	// The provider waits to batch its calls, so they are made together.
	claims := make([]*v1.NodeClaim, len(results.NewNodeClaims))
	var group sync.WaitGroup
	for i, planned := range results.NewNodeClaims {
		group.Go(func() {
			claim := planned.ToNodeClaim()
			claim.Name, claim.UID = fmt.Sprint("node-", i), types.UID(fmt.Sprint(c.name, "-", i))
			if launched, err := c.cloud.Create(c.ctx, claim); err == nil {
				claims[i] = lifecycle.PopulateNodeClaimDetails(claim, launched)
			}
		})
	}
	group.Wait()
	claims = slices.DeleteFunc(claims, func(claim *v1.NodeClaim) bool { return claim == nil })
	for _, claim := range claims {
		claim.StatusConditions().SetTrue(v1.ConditionTypeLaunched)
		check(c.t, c.memory.Create(c.ctx, claim.DeepCopy()))
		c.attach(claim)
	}
	c.aws.InstanceCache.Flush()
	return claims
}

// attach gives an instance the subnet, security groups and reservation that EC2 would, and that the fake leaves out.
func (c *cluster) attach(claim *v1.NodeClaim) {
	id, err := utils.ParseInstanceID(claim.Status.ProviderID)
	check(c.t, err)
	stored, _ := c.aws.EC2API.Instances.Load(id)
	instance := stored.(ec2types.Instance)
	instance.SubnetId = new(subnetIn(claim.Labels[corev1.LabelTopologyZone]))
	for _, group := range c.class().Status.SecurityGroups {
		instance.SecurityGroups = append(instance.SecurityGroups, ec2types.GroupIdentifier{GroupId: new(group.ID)})
	}
	if reservation, isReserved := claim.Labels[cloudprovider.ReservationIDLabel]; isReserved {
		instance.CapacityReservationId = new(reservation)
		instance.CapacityReservationSpecification = &ec2types.CapacityReservationSpecificationResponse{
			CapacityReservationPreference: ec2types.CapacityReservationPreferenceCapacityReservationsOnly,
		}
	}
	c.aws.EC2API.Instances.Store(id, instance)
}

// drifted asks the drift controller about each NodeClaim, and returns "none", "some" or "all".
func (c *cluster) drifted(claims []*v1.NodeClaim) string {
	// Only after an hour does it ask whether the instance type is still offered.
	c.aws.Clock.Step(2 * time.Hour)
	controller := disruption.NewController(c.aws.Clock, c.memory, c.cloud)
	drifts := make([]bool, len(claims))
	var group sync.WaitGroup
	for i, claim := range claims {
		group.Go(func() {
			claim := claim.DeepCopy()
			// It sets the condition on this copy before it tries to store it. An error leaves the node as it is.
			_, _ = controller.Reconcile(c.ctx, claim)
			drifts[i] = claim.StatusConditions().IsTrue(v1.ConditionTypeDrifted)
		})
	}
	group.Wait()
	switch {
	case !slices.Contains(drifts, true):
		return "none"
	case slices.Contains(drifts, false):
		return "some"
	}
	return "all"
}
