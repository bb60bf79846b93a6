package karpenter

// ownEdits are those that the generator is unlikely to reach, and the selectors whose result no account can change.
func ownEdits() []edit {
	const (
		bottlerocket = "{alias: bottlerocket@v1.40.0}"
		oldIDs       = "{id: ami-x1}, {id: ami-a1}"
		subnets      = "{id: subnet-a}, {id: subnet-b}"
		onlyReserved = "In, values: [reserved]"
		gpus         = "{key: karpenter.k8s.aws/instance-gpu-count, operator: NotIn, values: ['4']}"
	)
	custom := func(amis string) slots { return slots{"amiFamily": "AL2023", "amis": amis} }
	return []edit{
		{Edit: slots{}},
		{Edit: slots{"amis": "{alias: al2023@v20250601}"}},
		{Edit: slots{"amis": "{alias: al2023@latest}"}, Open: true},
		{Edit: slots{"amis": "{alias: al2023@20250601}"}, Open: true},
		{Edit: slots{"amis": bottlerocket}},
		{Edit: slots{"amiFamily": "AL2023"}},
		{Base: slots{"amis": "{alias: al2023@latest}"}, Edit: slots{"amis": "{alias: al2023@v20250601}"}, Open: true},
		{Base: slots{"amis": bottlerocket}, Edit: slots{"amis": "{alias: bottlerocket@1.40.0}"}},
		{Base: slots{"amis": bottlerocket}, Edit: slots{"amis": "{alias: bottlerocket@1.41.0}"}},
		{Base: slots{"amiFamily": "Custom"}, Edit: slots{"amis": bottlerocket}},
		{Base: custom(oldIDs), Edit: custom("{id: ami-x2}, {id: ami-a2}")},
		{Base: custom(oldIDs), Edit: custom("{id: ami-a1}, {id: ami-x1}, {id: ami-x1}")},
		{Base: custom(oldIDs), Edit: custom("{id: ami-x2}, {id: ami-a1}")},
		{Base: custom(oldIDs), Edit: custom(oldIDs + ", {id: ami-x2}")},
		{Base: custom("{name: custom-x86_64-1}"), Edit: custom("{name: custom-x86_64-2}")},
		{Base: custom("{id: ami-x1}"), Edit: custom("{name: custom-x86_64-1}"), Open: true},

		{Base: slots{"subnets": subnets}, Edit: slots{"subnets": "{id: subnet-c}"}},
		{Base: slots{"subnets": subnets}, Edit: slots{"subnets": "{id: subnet-a}"}},
		{Base: slots{"subnets": subnets}, Edit: slots{"subnets": subnets + ", {tags: {tier: private}}"}},
		{Base: slots{"subnets": "{tags: {tier: private, zone: us-west-2a}}"}, Edit: slots{"subnets": ""}},
		{Edit: slots{"subnets": "{tags: {tier: '*'}}"}},
		{Edit: slots{"subnets": "{tags: {tier: private, zone: us-west-2a}}"}},
		{Edit: slots{"groups": "{id: sg-test1}, {id: sg-test2}"}},
		{Edit: slots{"groups": "{id: sg-test1}, {id: sg-test1}"}},
		{Edit: slots{"groups": "{name: securityGroup-test1}"}, Open: true},
		{Base: slots{"groups": "{name: securityGroup-test1}"}, Edit: slots{"groups": "{name: securityGroup-test2}"}},
		{Base: slots{"groups": "{id: sg-test1}, {id: sg-test2}"}, Edit: slots{"groups": ""}},
		{Base: slots{"groups": "{tags: {foo: bar}}"}, Edit: slots{"groups": "{tags: {foo: bar}}, {tags: {foo: bar, Name: test-security-group-1}}"}},

		{Edit: slots{"reservations": "{id: cr-1}"}},
		{Base: slots{"reservations": "{id: cr-1}"}, Edit: slots{"reservations": ""}},
		{Base: slots{"reservations": "{id: cr-1}"}, Edit: slots{"capacity": "In, values: [spot, on-demand]"}},
		{Base: slots{"reservations": "{id: cr-1}", "capacity": "In, values: [spot]"}, Edit: slots{"reservations": ""}},
		{Base: slots{"reservations": "{id: cr-1}", "capacity": onlyReserved}, Edit: slots{"reservations": "{id: cr-2}"}},
		{Base: slots{"reservations": "{id: cr-1}", "capacity": onlyReserved}, Edit: slots{"reservations": "{id: cr-1}, {id: cr-2}"}},
		{Edit: slots{"require": "{key: karpenter.k8s.aws/capacity-reservation-id, operator: DoesNotExist}"}},
		{Edit: slots{"require": "{key: karpenter.k8s.aws/capacity-reservation-id, operator: Exists}"}},
		{Edit: slots{"require": "{key: karpenter.k8s.aws/placement-group-id, operator: Exists}"}},

		{Edit: slots{"require": "{key: node.kubernetes.io/windows-build, operator: DoesNotExist}"}},
		{Edit: slots{"require": "{key: karpenter.k8s.aws/instance-tenancy, operator: In, values: [default]}"}, Open: true},
		{Edit: slots{"require": "{key: karpenter.k8s.aws/ec2nodeclass, operator: Exists}"}},
		{Edit: slots{"require": "{key: karpenter.k8s.aws/ec2nodeclass, operator: In, values: [other]}"}},
		{Edit: slots{"require": "{key: topology.k8s.aws/zone-id, operator: Exists}"}},
		{Edit: slots{"require": "{key: topology.kubernetes.io/region, operator: In, values: [us-west-2]}"}, Open: true},
		{Base: slots{"zone": "In, values: [us-west-2a]"}, Edit: slots{"zone": "In, values: [us-west-2b]"}},
		{Base: slots{"zone": "In, values: [us-west-2a]"}, Edit: slots{"zone": "", "require": "{key: topology.ebs.csi.aws.com/zone, operator: In, values: [us-west-2a]}"}},
		{Base: slots{"arch": "In, values: [arm64]"}, Edit: slots{"arch": "", "require": "{key: beta.kubernetes.io/arch, operator: In, values: [arm64]}"}},
		{Base: slots{"metadata": "{labels: {kubernetes.io/arch: arm64}}"}, Edit: slots{"arch": "In, values: [arm64]"}},
		{Base: slots{"metadata": "{labels: {tier: a}}"}, Edit: slots{"tier": "In, values: [a, b]"}},
		{Base: slots{"metadata": "{labels: {tier: a}}"}, Edit: slots{"tier": "NotIn, values: [a]"}},
		{Base: slots{"gpus": "Lt, values: ['9']", "require": gpus}, Edit: slots{"require": ""}},
		{Base: slots{"gpus": "Lt, values: ['9']", "require": gpus}, Edit: slots{"gpus": ""}},
		{Base: slots{"tier": "In, values: [a]", "require": "{key: tier, operator: In, values: [b]}"}, Edit: slots{"require": ""}},
		{Base: slots{"tier": "In, values: [a]"}, Edit: slots{"require": "{key: tier, operator: In, values: [b]}"}},
		{Edit: slots{"tier": "In, values: [a]", "require": "{key: tier, operator: In, values: [b]}"}},
		{Edit: slots{"arch": "In, values: [amd64]", "category": "In, values: [c]"}},
		{Base: slots{"arch": "In, values: [arm64]"}, Edit: slots{"arch": "", "family": "In, values: [c6g, t4g]"}},
		{Edit: slots{"family": "Exists, minValues: 2"}},

		{Edit: slots{"identity": "role: other"}},
		{Edit: slots{"noClass": "yes"}},
		{Edit: slots{"pool": "replicas: 2"}},
		{Edit: slots{"reference": "{group: eks.amazonaws.com, kind: NodeClass, name: default}"}},
		{Base: slots{"node": "expireAfter: Never"}, Edit: slots{"node": "expireAfter: 0s"}},
		{Edit: slots{"node": "terminationGracePeriod: 0s"}},
	}
}

func ownObjects() []slots {
	const bottlerocket = "{alias: bottlerocket@v1.40.0}"
	budget := func(schedule string) slots {
		return slots{"pool": "disruption: {consolidateAfter: 1m, budgets: [{nodes: '2'}, {nodes: '0', duration: 1h, schedule: '" + schedule + "'}]}"}
	}
	return []slots{
		{},
		{"capacity": "In, values: [Spot]"},
		{"capacity": "In, values: [reserved]"},
		{"capacity": "In, values: [reserved]", "reservations": "{id: cr-1}"},
		{"category": "In, values: ['m c']"},
		{"family": "Exists, minValues: 3"},
		{"family": "Exists, minValues: 30"},
		{"require": "{key: karpenter.k8s.aws/instance-tenancy, operator: In, values: [shared]}"},
		{"require": "{key: karpenter.k8s.aws/instance-memory, operator: Lt, values: ['64']}"},
		{"require": "{key: node.kubernetes.io/windows-build, operator: Exists}"},
		{"metadata": "{labels: {'a b': c}}"},
		{"metadata": "{labels: {tier: a}}", "tier": "In, values: [b]"},
		{"metadata": "{labels: {tier: a}}", "tier": "DoesNotExist"},
		{"metadata": "{labels: {kubernetes.io/arch: arm64}}", "arch": "In, values: [amd64]"},
		{"node": "taints: [{key: a, value: b, effect: NoSchedule}, {key: a, value: c, effect: NoSchedule}]"},
		{"node": "taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoExecute}]"},
		{"pool": "limits: {cpu: 1}"},
		{"pool": "limits: {memory: 100Mi}"},
		{"pool": "limits: {cpu: 100, memory: 400Gi}"},
		budget("0 9 * * MON-FRI"),
		budget("@weekly"),
		budget("0 0 9 * * 1"),
		budget("0 24 * * *"),
		budget("0 9 * * 5-1"),
		budget("0 9 L * *"),
		{"class": "kubelet: {maxPods: 0}"},
		{"class": "kubelet: {kubeReserved: {memory: 9000Gi}}"},
		{"class": "kubelet: {evictionHard: {memory.available: 5%}}"},
		{"class": "kubelet: {evictionHard: {memory.available: ''}}"},
		{"class": "kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 1d}}"},
		{"class": `userData: "#!/bin/bash\necho hello"`},
		{"class": `userData: "MIME-Version: 1.0\nContent-Type: text/plain\n\nhello"`},
		{"class": `userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--B--\n"`},
		{"class": `userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n"`},
		{"amis": bottlerocket, "class": `userData: "[settings.kubernetes]\nkube-api-qps = 30"`},
		{"amis": bottlerocket, "class": `userData: "[settings.kubernetes]\nkube-api-qps = 'many'"`},
		{"amis": bottlerocket, "class": `userData: "[settings"`},
		{"amis": "{alias: al2023@20250101}"},
	}
}
