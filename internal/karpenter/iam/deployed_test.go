package iam_test

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestUpstreamsTemplateLacksNothing(t *testing.T) {
	every := iam.Usage{
		Role: iam.Used, Reservations: iam.Used, PlacementGroups: iam.Used, Parameters: iam.Used, ClusterDetails: iam.Used,
		ZonalShift: iam.Used, Queue: iam.Used,
	}
	for _, name := range testenv.Glob(t, filepath.Join(testenv.UpstreamData(t), "v*", "cloudformation.yaml")) {
		r, err := release.Parse(filepath.Base(filepath.Dir(name)))
		if err != nil || r.Before("0.19") {
			continue
		}
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		policy, err := iam.ReadFile(manifest.Parse(name, data))
		if gaps := policy.Gaps(r, every); err != nil || len(gaps) > 0 {
			t.Errorf("%s: %v %s", r, err, policy.Findings(gaps, r))
		}
	}
}

func TestFormsOfAPolicyFile(t *testing.T) {
	const document = "{\n\t\"Statement\": [{\"Effect\": \"Allow\", \"NotAction\": \"iam:PassRole\", \"Resource\": \"*\"}]\n}"
	for text, isRead := range map[string]bool{
		document: true,
		`{"PolicyVersion": {"Document": ` + document + `}}`:                        true,
		`{"RoleName": "a", "PolicyDocument": "` + url.QueryEscape(document) + `"}`: true,
		``: false, `{}`: false, `{"Statement": [`: false, `{"Statement": [{"Action": "${action}"}]}`: false,
		`{"Statement": {"Principal": "*", "Action": "*"}}`: false,
	} {
		policy, err := iam.ReadFile(manifest.Parse("policy.json", []byte(text)))
		if gaps := policy.Gaps(release.Newest(), iam.Usage{}); (err == nil) != isRead || isRead && len(gaps) != 1 {
			t.Errorf("%s: got %d gaps and the error %v", text, len(gaps), err)
		}
	}
}
