package iam_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

var (
	at   = release.MustParse
	prod = iam.Cluster{Name: "prod", Region: "eu-west-1", Account: "111122223333"}
)

func policies(t *testing.T, r, from release.Release, cluster iam.Cluster) iam.Set {
	t.Helper()
	set, err := iam.Policies(r, from, cluster)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// bySid returns the JSON of each statement. Those without an id are joined under "".
func bySid(set iam.Set) map[string]string {
	texts := map[string]string{}
	for _, document := range set.Policies {
		for _, s := range document.Statement {
			data, _ := json.Marshal(s)
			texts[s.Sid] += string(data)
		}
	}
	return texts
}

func TestEachChangeOfStatement(t *testing.T) {
	const (
		access   = "AllowScopedEC2InstanceAccessActions"
		early    = "AllowScopedEC2InstanceActions"
		withTags = "AllowScopedEC2InstanceActionsWithTags"
		creation = "AllowScopedResourceCreationTagging"
		tagging  = "AllowScopedResourceTagging"
		regional = "AllowRegionalReadActions"
		zonal    = "AllowZonalShiftStatusReadOnly"
		eksTag   = `"aws:RequestTag/eks:eks-cluster-name":"prod"`
		profiles = `"arn:aws:iam::111122223333:instance-profile/*"`
	)
	// A statement holds the text in exactly the given releases.
	for _, c := range []struct{ sid, text, releases string }{
		{"", "ec2:TerminateInstances", "<0.29"},
		{"", "sqs:GetQueueAttributes", "<0.29"},
		{"", "eks:DescribeCluster", "0.25 - 0.28"},
		{early, `"arn:aws:ec2:eu-west-1::snapshot/*"`, "0.29 - 0.33"},
		{early, "launch-template/*", "0.29 - 0.33"},
		{early, "spot-instances-request/*", "0.29 - 0.32"},
		{access, `"arn:aws:ec2:eu-west-1:*:subnet/*"`, ">=0.34"},
		{access, "launch-template/*", "<0.1"},
		{access, "capacity-reservation/*", ">=1.3"},
		{access, "placement-group/*", ">=1.11"},
		{"AllowScopedEC2LaunchTemplateAccessActions", "aws:ResourceTag/karpenter.sh/nodepool", ">=0.34"},
		{"AllowScopedEC2LaunchTemplateActions", "aws:RequestTag/karpenter.sh/provisioner-name", "0.29 - 0.30"},
		{withTags, "ec2:CreateLaunchTemplate", ">=0.31"},
		{withTags, "launch-template/*", ">=0.31"},
		{withTags, "spot-instances-request/*", ">=0.33"},
		{withTags, "capacity-reservation/*", "1.3 - 1.8"},
		{withTags, "aws:RequestTag/karpenter.sh/provisioner-name", "0.29 - 0.31"},
		{withTags, "aws:RequestTag/karpenter.sh/nodepool", ">=0.32"},
		{withTags, eksTag, ">=1.0"},
		{creation, "launch-template/*", ">=0.29"},
		{creation, "spot-instances-request/*", ">=0.33"},
		{creation, eksTag, ">=1.0"},
		{"AllowMachineMigrationTagging", `"aws:RequestTag/karpenter.sh/managed-by":"prod"`, "0.29 - 0.31"},
		{tagging, `"aws:TagKeys":["karpenter.sh/nodeclaim","Name"]`, "0.32 - 0.37"},
		{tagging, `"aws:TagKeys":["eks:eks-cluster-name","karpenter.sh/nodeclaim","Name"]`, ">=1.0"},
		{tagging, `"StringEqualsIfExists":{` + eksTag, ">=1.0"},
		{"AllowScopedDeletion", "aws:ResourceTag/karpenter.sh/provisioner-name", "0.29 - 0.31"},
		{"AllowScopedDeletion", "aws:ResourceTag/karpenter.sh/nodepool", ">=0.32"},
		{regional, "DescribeAvailabilityZones", "0.29 - 1.0"},
		{regional, "DescribeCapacityReservations", ">=1.3"},
		{regional, "DescribePlacementGroups", ">=1.11"},
		{regional, "DescribeInstanceStatus", ">=1.13"},
		{"AllowUnscopedEC2DescribeInstanceStatus", "ec2:DescribeInstanceStatus", "1.12"},
		{"AllowGlobalReadActions", "ssm:GetParameter", "0.29 - 0.30"},
		{"AllowSSMReadActions", "arn:aws:ssm:eu-west-1::parameter/aws/service/*", ">=0.31"},
		{"AllowPricingReadActions", "pricing:GetProducts", ">=0.31"},
		{"AllowInterruptionQueueActions", "arn:aws:sqs:eu-west-1:111122223333:prod", ">=0.29"},
		{"AllowInterruptionQueueActions", "sqs:GetQueueAttributes", "0.29 - 0.32"},
		{"AllowAPIServerEndpointDiscovery", "arn:aws:eks:eu-west-1:111122223333:cluster/prod", ">=0.29"},
		{zonal, `"Resource":"arn:aws:eks:eu-west-1:111122223333:cluster/prod"}`, "1.12"},
		{zonal, `"Resource":"*","Condition":{"StringEquals":{"arc-zonal-shift:ResourceIdentifier":"arn:aws:eks:`, ">=1.13"},
		{"AllowPassingInstanceRole", "arn:aws:iam::111122223333:role/KarpenterNodeRole-prod", ">=0.29"},
		{"AllowPassingInstanceRole", "ec2.amazonaws.com.cn", ">=1.1"},
		{"AllowScopedInstanceProfileCreationActions", `"Resource":"*"`, "0.32 - 0.37"},
		{"AllowScopedInstanceProfileCreationActions", eksTag, ">=1.0"},
		{"AllowScopedInstanceProfileTagActions", "aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass", ">=0.32"},
		{"AllowScopedInstanceProfileTagActions", eksTag, ">=1.0"},
		{"AllowScopedInstanceProfileActions", profiles, ">=1.0"},
		{"AllowInstanceProfileReadActions", profiles, ">=1.0"},
		{"AllowUnscopedInstanceProfileListAction", "iam:ListInstanceProfiles", ">=1.7"},
	} {
		for _, r := range release.All() {
			if r != r.LastPatch() {
				continue
			}
			if got := strings.Contains(bySid(policies(t, r, release.Release{}, prod))[c.sid], c.text); got != r.Satisfies(c.releases) {
				t.Errorf("%s: statement %q holds %s: %t", r, c.sid, c.text, got)
			}
		}
	}
}

func TestLinesAtWhichThePolicyChanges(t *testing.T) {
	var changed []string
	all := release.All()
	for i, r := range all[1:] {
		differs := !reflect.DeepEqual(policies(t, all[i], release.Release{}, prod).Policies, policies(t, r, release.Release{}, prod).Policies)
		if differs {
			changed = append(changed, r.String())
		}
		if said := iam.Changes(all[i], r); differs != (len(said) > 0) {
			t.Errorf("from %s to %s, Changes says %q", all[i], r, said)
		}
	}
	want := "0.25.0 0.29.0 0.31.0 0.32.0 0.33.0 0.34.0 1.0.0 1.1.0 1.3.0 1.7.0 1.9.0 1.11.0 1.12.0 1.13.0"
	if got := strings.Join(changed, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWholePolicies(t *testing.T) {
	for _, version := range []string{"0.27.6", "0.31.5", "1.14.1"} {
		var text strings.Builder
		set := policies(t, at(version), release.Release{}, prod)
		for _, name := range slices.Sorted(maps.Keys(set.Policies)) {
			fmt.Fprintln(&text, name, set.Policies[name].Version)
			for _, s := range set.Policies[name].Statement {
				data, _ := json.Marshal(s)
				fmt.Fprintf(&text, "  %s\n", data)
			}
		}
		testenv.Golden(t, "testdata/"+version+".txt", []byte(text.String()))
	}
}

func TestTransition(t *testing.T) {
	for _, c := range []struct {
		from, to string
		both     bool
		kept     string
	}{
		{"0.31.5", "0.32.10", true, "AllowScopedEC2InstanceActionsWithTags AllowScopedDeletion AllowScopedResourceCreationTagging AllowMachineMigrationTagging"},
		{"1.0.14", "0.37.8", true, "AllowScopedResourceTagging"},
		{"1.6.8", "1.7.6", false, ""},
		{"1.7.6", "1.6.8", false, "AllowUnscopedInstanceProfileListAction"},
		{"0.34.0", "0.37.8", false, ""},
	} {
		set := policies(t, at(c.to), at(c.from), prod)
		var kept []string
		for _, s := range set.Policies["KarpenterControllerTransitionPolicy-prod"].Statement {
			kept = append(kept, s.Sid)
		}
		if strings.Join(kept, " ") != c.kept || iam.NeedsBoth(at(c.from), at(c.to)) != c.both {
			t.Errorf("%+v: kept %v", c, kept)
		}
		if said := strings.Contains(strings.Join(set.Notes, " "), "Added KarpenterControllerTransitionPolicy-prod"); said != (kept != nil) {
			t.Errorf("%+v: the notes are %q", c, set.Notes)
		}
	}
}

func TestPartitions(t *testing.T) {
	for region, partition := range map[string]string{"cn-north-1": "aws-cn", "us-gov-west-1": "aws-us-gov", "us-west-2": "aws"} {
		cluster := prod
		cluster.Region = region
		all := fmt.Sprint(bySid(policies(t, at("0.32.10"), release.Release{}, cluster)))
		if strings.Count(all, `"arn:`) != strings.Count(all, `"arn:`+partition+":") || strings.Contains(all, "amazonaws.com.cn") != (partition == "aws-cn") {
			t.Errorf("%s: %s", region, all)
		}
	}
}

func TestEveryBadInputIsNamed(t *testing.T) {
	_, err := iam.Policies(at("1.14.1"), release.Release{}, iam.Cluster{
		Name: "prod*", Region: "eu-west-1a", Account: "1234", Partition: "aws-cn",
		Queue: "arn:aws:sqs:eu-west-1:111122223333:prod", NodeRoles: []string{"nodes"},
	})
	for _, flag := range []string{"--cluster-name", "--region", "--account", "--partition", "--queue", "--node-role-arn"} {
		if err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s is not named in %v", flag, err)
		}
	}
}

func TestLimits(t *testing.T) {
	long := prod
	long.Name = strings.Repeat("c", 90)
	set := policies(t, at("1.0.14"), release.Release{}, long)
	for name, document := range set.Policies {
		if data, _ := json.Marshal(document); len(data) > 6144 {
			t.Errorf("%s has %d characters", name, len(data))
		}
	}
	if len(set.Policies) != 2 || len(bySid(set)) != 16 {
		t.Errorf("want 16 statements in two policies, got %d in %d", len(bySid(set)), len(set.Policies))
	}
	if _, err := iam.Policies(at("1.14.1"), release.Release{}, long); err == nil || !strings.Contains(err.Error(), "128") {
		t.Errorf("a name over the limit gives %v", err)
	}

	crowded := prod
	for i := range 200 {
		crowded.NodeRoles = append(crowded.NodeRoles, fmt.Sprintf("arn:aws:iam::111122223333:role/nodes-%d", i))
	}
	if _, err := iam.Policies(at("1.14.1"), release.Release{}, crowded); err == nil || !strings.Contains(err.Error(), "6144") {
		t.Errorf("a statement over the limit gives %v", err)
	}
}
