package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const ownRepository = "repoURL: 'https://git.example.com/fleet.git'"

func application(name, destination string, sources ...string) string {
	return fmt.Sprintf("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: %s\n"+
		"  finalizers: [resources-finalizer.argocd.argoproj.io]\nspec:\n  destination: {%s}\n  sources:\n    - {%s}\n",
		name, destination, strings.Join(sources, "}\n    - {"))
}

func fromHere(path string, more ...string) string {
	return strings.Join(append([]string{ownRepository, "path: " + path}, more...), ", ")
}

func controllerAt(version string) string {
	return "repoURL: public.ecr.aws/karpenter, chart: karpenter, targetRevision: " + version
}

const (
	toProd, toDev = "name: prod", "name: dev"
	toItself      = "server: 'https://kubernetes.default.svc'"
)

func nodesWithRole(role string) string {
	return documents(agreedPool("a"), strings.Replace(agreedClass, "role: node", "role: "+role, 1))
}

const betaNodes = `apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: a}
spec: {template: {spec: {nodeClassRef: {name: default}, requirements: []}}}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata: {name: default}
spec: {amiFamily: AL2023, role: node, subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}
`

// scripted has two scripts that install different versions.
func scripted(version string) checkout {
	return checkout{"nodes/all.yaml": nodesWithRole("node"), "old.sh": "KARPENTER_VERSION=1.0.8\n", "new.sh": "KARPENTER_VERSION=" + version + "\n"}
}

// poolsChart takes its role from the values, and prod runs 1.8.8.
func poolsChart() checkout {
	return checkout{
		"chart/Chart.yaml": "apiVersion: v2\nname: pools\nversion: 1.0.0\n", "chart/values.yaml": "role: node\n",
		"chart/templates/all.yaml": nodesWithRole("{{ .Values.role }}"),
		"apps/controller.yaml":     application("karpenter", toProd, controllerAt("1.8.8")),
	}
}

func plainNodes() checkout {
	return checkout{
		"nodes/all.yaml": nodesWithRole("node"), "apps/nodes.yaml": application("nodes", toProd, fromHere("nodes")),
		"apps/controller.yaml": application("karpenter", toProd, controllerAt("1.8.8")),
	}
}

func declaring(clusters ...string) string {
	return "apiVersion: karpenter-render.dev/v1\nkind: KarpenterClusters\nclusters:\n  - {" + strings.Join(clusters, "}\n  - {") + "}\n"
}

// verdicts gives each cluster as name@version: pool=verdict, and then the codes of the errors and of what was not read.
func (a answer) verdicts(t *testing.T) string {
	t.Helper()
	var planned struct {
		Clusters []struct {
			Name, From, Version string
			Pools               []struct {
				Name      string
				Impact    finding.Impact
				Uncertain bool
			}
		}
	}
	if err := json.Unmarshal([]byte(a.stdout), &planned); err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, c := range planned.Clusters {
		words = append(words, c.Name+"@"+strings.Join(slices.Compact([]string{c.From, c.Version}), ">"))
		for _, pool := range c.Pools {
			verdict := map[finding.Impact]string{finding.None: "kept", finding.ReplacesNodes: "replaced", finding.DeletesNodes: "deleted"}[pool.Impact]
			if pool.Uncertain {
				verdict = "may"
			}
			words = append(words, pool.Name+"="+verdict)
		}
	}
	for _, f := range a.Findings {
		if f.Severity == finding.Error || f.Severity == finding.Warning && slices.Contains([]finding.Code{finding.NotRead, finding.NoVersion, finding.PinsDisagree}, f.Code) {
			words = append(words, string(f.Code))
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

type change struct {
	before, edits checkout
	want          string
}

func planEach(t *testing.T, changes map[string]change) {
	t.Helper()
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			enterChange(t, c.before, c.before.with(c.edits))
			planned := ask(t, "plan", "--base", "HEAD", "--format=json")
			if got := planned.verdicts(t); got != c.want {
				t.Errorf("got  %s\nwant %s\n%s", got, c.want, planned.Findings)
			}
		})
	}
}
