//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// writeFile streams a file, so that this process stays small.
func writeFile(dir, name string, write func(io.Writer)) error {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	write(w)
	return errors.Join(w.Flush(), file.Close())
}

// provisioners is one stream of so many Provisioners, each with its own template.
func provisioners(name string, teams int) func(dir string) error {
	return func(dir string) error {
		return writeFile(dir, name, func(w io.Writer) {
			for i := range teams {
				writeTeam(w, i)
			}
		})
	}
}

// app is a kustomization of ten objects in five files.
func app(dir string) error {
	var err error
	kustomization := "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"
	for i := range 5 {
		name := fmt.Sprintf("team-%d.yaml", i)
		kustomization += "  - " + name + "\n"
		err = errors.Join(err, writeFile(dir, "app/"+name, func(w io.Writer) { writeTeam(w, i) }))
	}
	return errors.Join(err, writeFile(dir, "app/kustomization.yaml", func(w io.Writer) { fmt.Fprint(w, kustomization) }))
}

// helmRelease is a stream of 50,000 other documents, with ten of Karpenter's spread through it.
func helmRelease(dir string) error {
	return writeFile(dir, "release.yaml", func(w io.Writer) {
		for i := range 50_000 {
			if i%10_000 == 5_000 {
				writeTeam(w, i)
			}
			writeOtherResource(w, i)
		}
	})
}

// repository is a tree of 20,000 files, 20 to a folder, of some 2 KiB each. One in 200 is Karpenter's.
func repository(dir string) error {
	for i := range 20_000 {
		name, write := repositoryFile(i)
		if err := writeFile(dir, fmt.Sprintf("repository/group-%d/service-%d/%d-%s", i/1000, i/20, i, name), write); err != nil {
			return err
		}
	}
	return nil
}

func repositoryFile(i int) (name string, write func(io.Writer)) {
	repeated := func(line string) func(io.Writer) {
		return func(w io.Writer) { fmt.Fprint(w, strings.Repeat(line, 2048/len(line))) }
	}
	switch {
	case i%200 == 0:
		return "pools.yaml", func(w io.Writer) { writeTeam(w, i) }
	case i%20 == 1:
		return "logo.png", repeated("\x89PNG\x00\x00\x01")
	case i%4 == 2:
		return "server.go", repeated("func serve(port int) error { return listen(port) }\n")
	case i%4 == 3:
		return "README.md", repeated("This service answers requests on port 8080.\n")
	}
	return "manifests.yaml", func(w io.Writer) {
		for j := range 9 {
			writeOtherResource(w, i*9+j)
		}
	}
}

// writeTeam writes a Provisioner and its template. Their values vary, so that no cache of results can stand in for the work.
func writeTeam(w io.Writer, i int) {
	fmt.Fprintf(w, `---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: team-%[1]d
spec:
  labels:
    example.com/team: team-%[1]d
  taints:
    - key: example.com/team
      value: team-%[1]d
      effect: NoSchedule
  requirements:
    - key: karpenter.sh/capacity-type
      operator: In
      values: [spot, on-demand]
    - key: karpenter.k8s.aws/instance-category
      operator: In
      values: [c, m, r]
    - key: kubernetes.io/arch
      operator: In
      values: [amd64]
  kubeletConfiguration:
    maxPods: %[2]d # one address for each pod
  limits:
    resources:
      cpu: "%[3]d"
  consolidation:
    enabled: true
  ttlSecondsUntilExpired: 604800
  providerRef:
    name: team-%[1]d
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: team-%[1]d
spec:
  amiFamily: Bottlerocket
  instanceProfile: team-%[1]d-nodes
  subnetSelector:
    karpenter.sh/discovery: production
  securityGroupSelector:
    karpenter.sh/discovery: production
  blockDeviceMappings:
    - deviceName: /dev/xvdb
      ebs:
        volumeSize: %[2]dGi
        volumeType: gp3
        encrypted: true
  tags:
    team: team-%[1]d
`, i, 30+i%80, 100+i)
}

// writeOtherResource writes a Deployment, a Service or a ConfigMap that has nothing to do with Karpenter.
func writeOtherResource(w io.Writer, i int) {
	fmt.Fprintf(w, [...]string{`---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: service-%[1]d
spec:
  replicas: 3
  selector:
    matchLabels:
      app: service-%[1]d
  template:
    metadata:
      labels:
        app: service-%[1]d
    spec:
      containers:
        - name: server
          image: example.com/service:%[1]d
          resources:
            requests: {cpu: 100m, memory: 128Mi}
`, `---
apiVersion: v1
kind: Service
metadata:
  name: service-%[1]d
spec:
  selector:
    app: service-%[1]d
  ports:
    - port: 80
      targetPort: 8080
`, `---
apiVersion: v1
kind: ConfigMap
metadata:
  name: service-%[1]d
data:
  server.toml: |
    name = "service-%[1]d"
    port = 8080
`}[i%3], i)
}

// overlay is a base of so many teams, and an overlay with a patch for each.
func overlay(name string, teams int) func(dir string) error {
	patches := func(w io.Writer) {
		fmt.Fprint(w, "resources: [../base]\npatches:\n")
		for i := range teams {
			fmt.Fprintf(w, "  - target: {kind: Provisioner, name: team-%d}\n", i)
			fmt.Fprintf(w, "    patch: |-\n      - {op: replace, path: /spec/ttlSecondsUntilExpired, value: %d}\n", 3600*(i+1))
		}
	}
	return func(dir string) error {
		return errors.Join(
			provisioners(name+"/base/teams.yaml", teams)(dir),
			writeFile(dir, name+"/base/kustomization.yaml", func(w io.Writer) { fmt.Fprint(w, "resources: [teams.yaml]\n") }),
			writeFile(dir, name+"/live/kustomization.yaml", patches),
		)
	}
}

// helmReleases is one file of so many HelmReleases, each with three chart values that have been renamed.
func helmReleases(name string, clusters int) func(dir string) error {
	return func(dir string) error {
		return writeFile(dir, name+"/releases.yaml", func(w io.Writer) {
			for i := range clusters {
				fmt.Fprintf(w, `---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: karpenter
  namespace: cluster-%[1]d
spec:
  chart:
    spec:
      chart: karpenter
  values:
    settings:
      aws:
        clusterName: cluster-%[1]d
        clusterEndpoint: https://cluster-%[1]d.example.com
        interruptionQueueName: events-%[1]d
`, i)
			}
		})
	}
}

// heredocs is one Terraform file of so many teams, with each object in a heredoc of its own.
func heredocs(name string, teams int) func(dir string) error {
	return func(dir string) error {
		return writeFile(dir, name+"/main.tf", func(w io.Writer) {
			for i := range teams {
				fmt.Fprintf(w, `resource "kubectl_manifest" "pool_%[1]d" {
  upgrade_api_version = true
  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata:
      name: team-%[1]d
    spec:
      template:
        spec:
          kubelet:
            maxPods: %[2]d
          nodeClassRef:
            name: team-%[1]d
          requirements:
            - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  YAML
}

resource "kubectl_manifest" "class_%[1]d" {
  upgrade_api_version = true
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata:
      name: team-%[1]d
    spec:
      amiFamily: Bottlerocket
      role: ${aws_iam_role.team_%[1]d.name}
      subnetSelectorTerms:
        - tags: {tier: private}
      securityGroupSelectorTerms:
        - tags: {tier: private}
  YAML
}

`, i, 30+i%80)
			}
		})
	}
}
