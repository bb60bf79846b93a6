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

func TestChangesNamesEveryDifference(t *testing.T) {
	all := release.All()
	for i, r := range all[1:] {
		differs := !reflect.DeepEqual(policies(t, all[i], release.Release{}, prod).Policies, policies(t, r, release.Release{}, prod).Policies)
		if said := iam.Changes(all[i], r); differs != (len(said) > 0) {
			t.Errorf("from %s to %s, Changes says %q", all[i], r, said)
		}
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
