package discover

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A control plane's version is often set where nothing is evaluated: in a pipeline, in CDK or Pulumi, in a patch, or outside the paths.
// The text of a change still shows it.

var (
	notApplied = regexp.MustCompile(`(?i)(\.(md|mdx|rst|adoc|txt|html|svg|ipynb|lock|snap|example|sample|bak)|_test\.go|` +
		`\.(test|spec)\.\w+|\.tftest\.hcl|(^|/)Chart\.yaml)$|(^|/)(docs?|node_modules|vendor|testdata)/`)

	// A minorInText is 1.33, v1.33.0, or CDK's V1_33, and not the end of another version or an address.
	minorInText = regexp.MustCompile(`(?:(?:^|[^\w.])v?1\.|\bV1_)([2-5]\d)(\.\d+)?\b`)
	comment     = regexp.MustCompile(`(^|\s)(#|//).*`)

	namesVersion = regexp.MustCompile(`(?i)[\w.-]*(eks|k8s|kube|kubernetes|cluster|control.?plane)[_.:-]?(minor[_-]?)?versions?[\w-]*|` +
		`/spec/(forProvider/)?version`)
	namesOther = regexp.MustCompile(`(?i)kubectl|kubelet|autoscaler|add_?on|node.?group|worker|chart|schema|helm|` +
		`(^|[^a-z])(min[^o]|max|kind)|[<>~^]=?\s*$|\bkubeVersion\W*$`)
	// A bare value has its name on an earlier line, as a variable's default and the entries of a map by environment have.
	isBareValue = regexp.MustCompile(`(?i)^[\s"'-]*(default|value|ParameterValue|[\w-]*(dev|prod|prd|stag|stg|test|qa|uat)[\w-]*)` +
		`["']?\s*[:=]\W*$`)
	isVersion = regexp.MustCompile(`(?i)(^|[\s"'({,]|--)version\W*(pulumi\.String\W*)?$`)

	setsVariable = regexp.MustCompile(`(TF_VAR_|-var[ =]\W?)[\w-]+\W*$`)

	makesCluster = regexp.MustCompile(`resource\s+"aws_eks_cluster"|(?i:eks)\.(New|Cfn)?Cluster\b|eks:(index:|index/cluster:)?Cluster|` +
		`eksctl(\.io/| +(create|upgrade) +cluster)|eks +(create-cluster|update-cluster-version)|AWS::EKS::Cluster|aws\.eks_cluster|` +
		`kind: *(X?(EKS|Eks)\w*|AWSManagedControlPlane)|eks\.(services\.k8s\.aws|aws\.)`)
	mentionsEKS = regexp.MustCompile(`(^|[^a-zA-Z])(eks|EKS)|Eks`)
	// Their Kubernetes version is that of a test, or of another cloud.
	isOfOther = regexp.MustCompile(`(?i)kubeconform|kubeval|pluto|envtest|kindest|kind-action|minikube|k3[ds]\b|talos|` +
		`azurerm|google_container|(^|[^a-z])(aks|gke)([^a-z]|$)`)
	isInfrastructure = regexp.MustCompile(`\.(tf|tofu|tfvars|hcl)(\.json)?$|(^|/)(Pulumi\.[^/]*|cdk\.json)$`)
)

// labelLines is how far above a bare value its name may be.
const labelLines = 6

// KubernetesEdits returns the lines of a change that give a Kubernetes version another minor, in any file of the repository.
func KubernetesEdits(base *source.Base, now *source.Workspace) []cluster.KubernetesEdit {
	var edits []cluster.KubernetesEdit
	for _, f := range base.Edited(now, func(name string) bool { return !notApplied.MatchString(name) }) {
		edits = append(edits, kubernetesEditsIn(f)...)
	}
	return edits
}

func kubernetesEditsIn(f source.Edited) []cluster.KubernetesEdit {
	var edits []cluster.KubernetesEdit
	isOfEKS := sync.OnceValue(func() bool { return isAboutEKS(f) })
	before, after := statedMinors(f.Before), statedMinors(f.After)
	for _, label := range slices.Sorted(maps.Keys(after)) {
		old, now := without(before[label], after[label]), without(after[label], before[label])
		for i := range min(len(old), len(now)) {
			edits = append(edits, cluster.KubernetesEdit{
				From: old[i].version, To: now[i].version, Label: label, Position: finding.Position{File: f.Path, Line: now[i].line},
				IsOfEKS: !now[i].isUnnamed && (mentionsEKS.MatchString(label) || isOfEKS()),
			})
		}
	}
	return edits
}

// isAboutEKS reports whether a Kubernetes version in a file is likely to be that of an EKS cluster.
func isAboutEKS(f source.Edited) bool {
	whole := f.Path + "\n" + f.After
	return makesCluster.MatchString(whole) || !isOfOther.MatchString(whole) &&
		(mentionsEKS.MatchString(whole) || isInfrastructure.MatchString(f.Path) || strings.Contains(whole, "TF_VAR_"))
}

type statedMinor struct {
	version string
	line    int
	// isUnnamed marks a value for a variable whose name says nothing of Kubernetes.
	isUnnamed bool
}

// statedMinors groups the Kubernetes versions in a text by the words that lead to them.
func statedMinors(text string) map[string][]statedMinor {
	const longest = 500 // a longer line is generated
	stated := map[string][]statedMinor{}
	lines, hasCluster := strings.Split(text, "\n"), sync.OnceValue(func() bool { return makesCluster.MatchString(text) })
	// EKS takes no patch version, so one is that of a tool or an add-on. Only Cluster API writes it.
	takesPatch := strings.Contains(text, "AWSManagedControlPlane")
	for i, line := range lines {
		if len(line) > longest || !strings.Contains(line, "1.") && !strings.Contains(line, "V1_") {
			continue
		}
		line = comment.ReplaceAllString(line, "")
		for _, match := range minorInText.FindAllStringSubmatchIndex(line, -1) {
			lead := minorInText.ReplaceAllString(strings.TrimRight(line[:match[2]-len("1.")], "vV"), "")
			label, isUnnamed := lead, false
			switch {
			case match[4] >= 0 && !takesPatch:
				continue
			case namesVersion.MatchString(lead), isVersion.MatchString(lead) && hasCluster():
			case setsVariable.MatchString(lead):
				isUnnamed = true
			case isBareValue.MatchString(lead):
				label = nameAbove(lines[max(i-labelLines, 0):i], lead)
			default:
				continue
			}
			if label = strings.Join(strings.Fields(label), " "); label != "" && !namesOther.MatchString(label) {
				stated[label] = append(stated[label], statedMinor{"1." + line[match[2]:match[3]], i + 1, isUnnamed})
			}
		}
	}
	return stated
}

var startsEntry = regexp.MustCompile(`^\s*(variable\b|[})]|-? *"?(name|path|ParameterKey)"?\s*[:=])`)

// nameAbove puts the name of a bare value before its own words. It is empty if that is not the name of a Kubernetes version.
func nameAbove(above []string, lead string) string {
	for _, line := range slices.Backward(above) {
		if name := namesVersion.FindString(comment.ReplaceAllString(line, "")); name != "" && !minorInText.MatchString(line) {
			return name + " " + lead
		}
		if startsEntry.MatchString(line) {
			break
		}
	}
	return ""
}

// without takes one entry out for each of the others that has its version.
func without(all, others []statedMinor) []statedMinor {
	counts := map[string]int{}
	for _, other := range others {
		counts[other.version]++
	}
	var left []statedMinor
	for _, one := range all {
		if counts[one.version]--; counts[one.version] < 0 {
			left = append(left, one)
		}
	}
	return left
}
