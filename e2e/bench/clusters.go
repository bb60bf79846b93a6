//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
)

// helmLoop is what a team would run in place of check, less any checking.
const helmLoop = `set -e
for cluster in clusters/*; do
	helm template nodepools chart --values "$cluster/values.yaml"
done
`

// clusters is a git repository in which one ApplicationSet gives so many clusters the same chart, each with other values.
func clusters(name string, count int) func(dir string) error {
	return func(dir string) error {
		dir = filepath.Join(dir, name)
		write := func(name, text string) error {
			return writeFile(dir, name, func(w io.Writer) { fmt.Fprint(w, text) })
		}
		err := errors.Join(
			write("loop.sh", helmLoop),
			write("applicationset.yaml", applicationSet),
			write("chart/Chart.yaml", "apiVersion: v2\nname: nodepools\nversion: 1.0.0\n"),
			write("chart/values.yaml", "clusterName: example\ncpuLimit: 100\n"),
			write("chart/templates/nodes.yaml", nodesTemplate),
		)
		for i := range count {
			cluster := fmt.Sprintf("cluster-%d", i)
			err = errors.Join(err,
				write("clusters/"+cluster+"/config.yaml", "name: "+cluster+"\nkarpenterVersion: 1.14.1\n"),
				write("clusters/"+cluster+"/values.yaml", fmt.Sprintf("clusterName: %s\ncpuLimit: %d\n", cluster, 100+i)),
			)
		}
		return errors.Join(err, exec.Command("git", "init", "--quiet", dir).Run())
	}
}

const applicationSet = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: karpenter
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: HEAD
        files:
          - path: clusters/*/config.yaml
  template:
    metadata:
      name: karpenter-{{ .name }}
    spec:
      project: default
      destination:
        name: "{{ .name }}"
        namespace: kube-system
      sources:
        - repoURL: public.ecr.aws/karpenter
          chart: karpenter
          targetRevision: "{{ .karpenterVersion }}"
        - repoURL: https://git.example.com/platform.git
          targetRevision: HEAD
          path: chart
          helm:
            valueFiles: ["/{{ .path.path }}/values.yaml"]
`

const nodesTemplate = `apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: general
spec:
  role: KarpenterNodeRole-{{ .Values.clusterName }}
  amiSelectorTerms:
    - alias: al2023@v20250915
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: {{ .Values.clusterName }}
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: {{ .Values.clusterName }}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
spec:
  limits:
    cpu: {{ .Values.cpuLimit | quote }}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}
`
