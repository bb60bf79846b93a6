package iam_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// Each release's policies grant what upstream's CloudFormation template grants at that tag.
func TestPoliciesMatchUpstream(t *testing.T) {
	for _, path := range testenv.Glob(t, filepath.Join(testenv.UpstreamData(t), "v*", "cloudformation.yaml")) {
		r := at(filepath.Base(filepath.Dir(path)))
		want := upstreamGrants(t, path)
		var got []string
		for name, document := range policies(t, r, release.Release{}, prod).Policies {
			text, err := json.Marshal(document)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, grants(t, name, text)...)
		}
		for _, grant := range want {
			if !slices.Contains(got, grant) {
				t.Errorf("%s lacks %s", r, grant)
			}
		}
		for _, grant := range got {
			if !slices.Contains(want, grant) {
				t.Errorf("%s adds %s", r, grant)
			}
		}
	}
}

func upstreamGrants(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const queue = "arn:aws:sqs:eu-west-1:111122223333:prod"
	filled := strings.NewReplacer(
		"!Sub", "", "${ClusterName}", prod.Name, "${AWS::Partition}", "aws", "${AWS::Region}", prod.Region, "${AWS::AccountId}", prod.Account,
		"${KarpenterInterruptionQueue.Arn}", queue, "!GetAtt KarpenterInterruptionQueue.Arn", queue,
		"${KarpenterNodeRole.Arn}", "arn:aws:iam::111122223333:role/KarpenterNodeRole-prod",
	).Replace(string(text))
	var template struct {
		Resources map[string]struct {
			Type       string
			Properties struct {
				ManagedPolicyName string
				PolicyDocument    json.RawMessage
			}
		}
	}
	if err := yaml.Unmarshal([]byte(filled), &template); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	var all []string
	for _, resource := range template.Resources {
		if resource.Type != "AWS::IAM::ManagedPolicy" {
			continue
		}
		// Later templates hold the document as a string of JSON.
		document := resource.Properties.PolicyDocument
		var inString string
		if json.Unmarshal(document, &inString) == nil {
			document = []byte(inString)
		}
		all = append(all, grants(t, resource.Properties.ManagedPolicyName, document)...)
	}
	if len(all) == 0 {
		t.Fatalf("%s grants nothing", path)
	}
	return all
}

// grants has a line for each action on each resource, so that order and grouping do not count.
func grants(t *testing.T, policy string, text []byte) []string {
	t.Helper()
	var document struct {
		Statement []struct {
			Sid, Effect      string
			Action, Resource oneOrMany
			Condition        map[string]map[string]oneOrMany
		}
	}
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, s := range document.Statement {
		for _, action := range s.Action {
			for _, resource := range s.Resource {
				lines = append(lines, fmt.Sprintln(policy, s.Sid, s.Effect, action, resource, s.Condition))
			}
		}
	}
	return lines
}

type oneOrMany iam.Values

func (v *oneOrMany) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	err := json.Unmarshal(data, (*[]string)(v))
	slices.Sort(*v)
	return err
}
