package karpenter

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/karpenter-provider-aws/pkg/fake"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instance"
	awstest "github.com/aws/karpenter-provider-aws/pkg/test"
)

// Each zone has one subnet, so that launching in every zone reaches every subnet.
func zones() []string { return []string{"us-west-2a", "us-west-2b", "us-west-2c"} }

func subnetIn(zone string) string { return "subnet-" + zone[len(zone)-1:] }

// serialEC2 launches one fleet at a time, since the fake's CreateFleet is not safe for concurrent use.
type serialEC2 struct {
	*fake.EC2API
	launching sync.Mutex
}

func (e *serialEC2) CreateFleet(ctx context.Context, in *ec2.CreateFleetInput, opts ...func(*ec2.Options)) (*ec2.CreateFleetOutput, error) {
	e.launching.Lock()
	defer e.launching.Unlock()
	return e.EC2API.CreateFleet(ctx, in, opts...)
}

// fillAccount adds to the instance types and security groups that the fake EC2 has by itself.
func fillAccount(ctx context.Context, t *testing.T, aws *awstest.Environment) {
	aws.InstanceProvider = instance.NewDefaultProvider(ctx, fake.DefaultRegion, aws.EventRecorder, &serialEC2{EC2API: aws.EC2API},
		aws.UnavailableOfferingsCache, aws.SubnetProvider, aws.LaunchTemplateProvider, aws.CapacityReservationProvider,
		aws.PlacementGroupProvider, aws.ZonalShiftProvider, aws.InstanceCache)
	described, err := aws.EC2API.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{})
	check(t, err)
	var offered ec2.DescribeInstanceTypeOfferingsOutput
	for i, zone := range zones() {
		for _, info := range described.InstanceTypes {
			offered.InstanceTypeOfferings = append(offered.InstanceTypeOfferings,
				ec2types.InstanceTypeOffering{InstanceType: info.InstanceType, Location: new(zone)})
		}
		aws.EC2API.Subnets.Store(subnetIn(zone), ec2types.Subnet{
			SubnetId: new(subnetIn(zone)), VpcId: new("vpc-1"), AvailableIpAddressCount: new(int32(1 << 20)),
			AvailabilityZone: new(zone), AvailabilityZoneId: new(fmt.Sprint("usw2-az", i+1)),
			Tags: []ec2types.Tag{{Key: new("tier"), Value: new("private")}, {Key: new("zone"), Value: new(zone)}},
		})
	}
	aws.EC2API.DescribeInstanceTypeOfferingsOutput.Set(&offered)
	check(t, aws.InstanceTypesProvider.UpdateInstanceTypeOfferings(ctx))

	var reservations ec2.DescribeCapacityReservationsOutput
	for i, instanceType := range []string{"m5.large", "c6g.large"} {
		reservations.CapacityReservations = append(reservations.CapacityReservations, ec2types.CapacityReservation{
			CapacityReservationId: new(fmt.Sprint("cr-", i+1)), InstanceType: new(instanceType), AvailabilityZone: new(zones()[0]),
			OwnerId: new("111122223333"), AvailableInstanceCount: new(int32(1 << 20)),
			State: ec2types.CapacityReservationStateActive, InstanceMatchCriteria: ec2types.InstanceMatchCriteriaTargeted,
			ReservationType: ec2types.CapacityReservationTypeDefault,
		})
	}
	aws.EC2API.DescribeCapacityReservationsOutput.Set(&reservations)
	addImages(aws, aws.VersionProvider.Get(ctx))
}

// addImages publishes two versions of AL2023 and Bottlerocket, of which the second is the latest, and two of a custom image.
func addImages(aws *awstest.Environment, kubernetes string) {
	var images ec2.DescribeImagesOutput
	add := func(id, name, arch, month string) {
		if !slices.ContainsFunc(images.Images, func(image ec2types.Image) bool { return *image.ImageId == id }) {
			images.Images = append(images.Images, ec2types.Image{
				ImageId: new(id), Name: new(name), Architecture: ec2types.ArchitectureValues(arch),
				CreationDate: new("2025-" + month + "-01T00:00:00Z"), State: ec2types.ImageStateAvailable,
			})
		}
	}
	aws.SSMAPI.Parameters = map[string]string{}
	publish := func(arch, month string, paths ...string) {
		id := fmt.Sprintf("ami-%.8x", sha256.Sum256([]byte(paths[0])))
		add(id, id, arch, month)
		for _, path := range paths {
			aws.SSMAPI.Parameters[path] = id
		}
	}
	for _, arch := range []string{"x86_64", "arm64"} {
		for _, variant := range []string{"standard", "nvidia", "neuron"} {
			folder := fmt.Sprintf("/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/%s/", kubernetes, arch, variant)
			name := strings.Join([]string{"amazon-eks-node-al2023", arch, variant, kubernetes}, "-")
			publish(arch, "01", folder+name+"-v20250101/image_id")
			publish(arch, "06", folder+name+"-v20250601/image_id", folder+"recommended/image_id")
		}
		for _, variant := range []string{"", "-nvidia"} {
			folder := fmt.Sprintf("/aws/service/bottlerocket/aws-k8s-%s%s/%s/", kubernetes, variant, arch)
			publish(arch, "01", folder+"1.40.0/image_id")
			publish(arch, "06", folder+"1.41.0/image_id", folder+"latest/image_id")
		}
		add("ami-"+arch[:1]+"1", "custom-"+arch+"-1", arch, "01")
		add("ami-"+arch[:1]+"2", "custom-"+arch+"-2", arch, "06")
	}
	aws.EC2API.DescribeImagesOutput.Set(&images)
}
