package render_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// generatedObjects draws a stream of one class, a few pools and a non-Karpenter resource, in alpha or beta, with comments
// and blank lines strewn through it.
func generatedObjects(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	kubelet := func(key, indent string) string {
		block := pick("", "", "K: {}\n", "K:\n  maxPods: 20\n", "K: {maxPods: 30, cpuCFSQuota: no}\n",
			"K:\n  kubeReserved:\n    cpu: 1\n    memory: 1Gi\n  systemReserved: {}\n", "K:\n  clusterDNS:\n  - 10.0.0.10\n  maxPods: 0x14\n")
		return indented(strings.Replace(block, "K", key, 1), indent)
	}
	taints := func(indent string) string {
		return indented(pick("", "taints: []\n", "taints:\n- key: a\n  effect: NoSchedule\n", "taints:\n  - {key: a, value: 'on', effect: NoExecute}\n"), indent)
	}
	requirement := "[{key: kubernetes.io/arch, operator: In, values: [arm64]}]\n"
	classTail := pick("", "  tags: {}\n", "  tags:\n    team: 'no'\n") +
		pick("", "  detailedMonitoring: false\n") +
		pick("", "  metadataOptions:\n    httpTokens: optional\n", "  metadataOptions: {httpPutResponseHopLimit: 3}\n") +
		pick("", "  userData: ''\n", "  userData: >\n    a\n      b\n    c\n", "  userData: |+\n    a\n\n", "  userData: |2-\n      a \n    \tb\n", "  userData: \"a\\n\n    \\U0001F680\"\n")

	docs := []string{"apiVersion: v1\nkind:  ConfigMap\nmetadata: {name: other}\n"}
	isAlpha := rapid.Bool().Draw(t, "alpha")
	if isAlpha {
		docs = append(docs, "apiVersion: karpenter.k8s.aws/v1alpha1\nkind: AWSNodeTemplate\nmetadata:\n  name: shared\nspec:\n  instanceProfile: nodes\n"+
			pick("", "  amiFamily: Bottlerocket\n", "  amiFamily: Ubuntu\n  amiSelector:\n    aws-ids: ami-1\n")+
			"  subnetSelector:\n"+pick("    aws-ids: subnet-1, subnet-2\n", "    tier: a,b\n    env: 'x'\n")+
			"  securityGroupSelector: {purpose: nodes}\n"+classTail)
	} else {
		docs = append(docs, "apiVersion: karpenter.k8s.aws/v1beta1\nkind: EC2NodeClass\nmetadata:\n  name: shared\nspec:\n  role: nodes\n"+
			pick("  amiFamily: AL2\n", "  amiFamily: Ubuntu\n  amiSelectorTerms:\n    - id: ami-1\n      owner: self\n    - name: x\n", "  amiSelectorTerms: []\n  amiFamily: Windows2022\n")+
			"  subnetSelectorTerms: &terms\n    - tags: {a: b}\n  securityGroupSelectorTerms: *terms\n"+classTail)
	}
	for i := range rapid.IntRange(1, 4).Draw(t, "pools") {
		metadata := fmt.Sprintf("metadata:\n  name: pool-%d\nspec:\n", i)
		if isAlpha {
			docs = append(docs, "apiVersion: karpenter.sh/v1alpha5\nkind: Provisioner\n"+metadata+
				pick("", "  labels: {}\n", "  labels:\n    team: \"1\"\n")+pick("", "  annotations:\n    karpenter.sh/do-not-consolidate: \"true\"\n")+
				pick("", "  requirements: "+requirement)+taints("  ")+kubelet("kubeletConfiguration", "  ")+
				pick("  providerRef:\n    name: shared\n", "  provider:\n    instanceProfile: own\n    subnetSelector:\n      a: b\n    securityGroupSelector: {a: b}\n")+
				pick("", "  limits:\n    resources:\n      cpu: 1_000\n", "  limits:\n    resources: {}\n")+
				pick("", "  ttlSecondsAfterEmpty: 30\n", "  consolidation:\n    enabled: yes\n")+pick("", "  ttlSecondsUntilExpired: 86400\n"))
			continue
		}
		docs = append(docs, "apiVersion: karpenter.sh/v1beta1\nkind: NodePool\n"+metadata+
			pick("", "  disruption:\n    expireAfter: 1h\n", "  disruption:\n    consolidationPolicy: WhenEmpty\n    consolidateAfter: 1m\n", "  disruption: {consolidateAfter: Never}\n")+
			"  template:\n"+pick("", "    metadata:\n      labels: {}\n")+"    spec:\n      requirements: "+requirement+taints("      ")+kubelet("kubelet", "      ")+
			"      nodeClassRef:\n        name: shared\n"+pick("", "        kind: AWSNodeTemplate\n", "        apiVersion: karpenter.k8s.aws/v1beta1\n"))
	}
	return strewComments(t, strings.Join(rapid.Permutation(docs).Draw(t, "order"), "---\n"))
}

func indented(text, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(indent + line)
	}
	return b.String()
}

// strewComments stays out of userData, which ends its document.
func strewComments(t *rapid.T, text string) string {
	var b strings.Builder
	inUserData, n := false, 0
	for line := range strings.Lines(text) {
		n++
		inUserData = (inUserData || strings.Contains(line, "userData")) && line != "---\n"
		switch margin := line[:len(line)-len(strings.TrimLeft(line, " "))]; {
		case inUserData || line == "---\n":
		case rapid.IntRange(0, 5).Draw(t, "above") == 5:
			fmt.Fprintf(&b, "\n%s# above %d.\n", margin, n)
		case rapid.IntRange(0, 5).Draw(t, "beside") == 5 && margin != "":
			line = fmt.Sprintf("%s  # beside %d.\n", strings.TrimSuffix(line, "\n"), n)
		}
		b.WriteString(line)
	}
	return b.String()
}
