package discover

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

var (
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

	// A block or a key may be named for the cluster alone, as in eks: {version: "1.33"} or eks: "1.33".
	opensCluster = regexp.MustCompile(`(?i)(^|[\s"'{,:])(eks|k8s|kubernetes|cluster|control_?plane)(_?(cluster|config|props))?["']?` +
		`(: *\w+)?\s*[:=]\s*(\{[^{}]*)?$`)
	opensClusters = regexp.MustCompile(`(?i)(^|[\s"'{,:])(eks_?)?clusters["']?\s*[:=][\s{\[]*$`)
	// A Crossplane claim has it under parameters.
	claimsCluster = regexp.MustCompile(`(?m)^kind: *\w*(Cluster|EKS|Eks)`)
	isKubernetes  = regexp.MustCompile(`(?i)(^|[\s"'{,])(eks|k8s|kubernetes)["']?\s*[:=][\s"']*$`)
	// A constant of any name counts where a file gives it to a cluster, as in version: WANTED or --version "${WANTED}".
	passedAsVersion = regexp.MustCompile(`(?im)(?:(?:^|[\s"'({,]|--)version|(?:eks|k8s|kubernetes|cluster)[_-]?version)[^\w\n]{1,8}` +
		`(?:\w+[.(])*([a-z_]\w*)`)
	assignedName = regexp.MustCompile(`(\w+)["']?(?:: *\w+)?\s*:?[:=][\s"']*$`)

	// isOfProduct matches LINT_VERSION, and isPlainName the words that name no product.
	isOfProduct = regexp.MustCompile(`(?i)[a-z]_?version$`)
	isPlainName = regexp.MustCompile(`(?i)^(target|desired|wanted|default|new|next)_?version$`)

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

// labelLines is how far above a bare value its name may be, and blockLines how far above a key the start of its block.
const labelLines, blockLines = 6, 200

// A statedMinor is a Kubernetes version in the text of a file.
type statedMinor struct {
	version string
	finding.Position
	// isUnnamed marks a value for a variable whose name says nothing of Kubernetes.
	isUnnamed     bool
	isInFileOfEKS func() bool
}

// statedMinors groups versions by the words that lead to them.
type statedMinors map[string][]statedMinor

func (s statedMinors) add(other statedMinors) {
	for label, minors := range other {
		if len(minors) > 0 {
			s[label] = append(s[label], minors...)
		}
	}
}

func minorsIn(file, text string) statedMinors {
	const longest = 500 // a longer line is generated
	stated, lines := statedMinors{}, strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	hasCluster := sync.OnceValue(func() bool { return makesCluster.MatchString(text) })
	isOfEKS := sync.OnceValue(func() bool { return isAboutEKS(file, text) })
	isClaim := sync.OnceValue(func() bool { return claimsCluster.MatchString(text) })
	hasMatrix := strings.Contains(text, "matrix:") // a pipeline that tests against several versions
	passed := sync.OnceValue(func() map[string]bool { return namesPassedAsVersion(text) })
	// EKS takes no patch version, so one is that of a tool or an add-on. Only Cluster API writes it.
	takesPatch := strings.Contains(text, "AWSManagedControlPlane")
	for i, line := range lines {
		if len(line) > longest || !strings.Contains(line, "1.") && !strings.Contains(line, "V1_") {
			continue
		}
		line = comment.ReplaceAllString(line, "")
		for _, match := range minorInText.FindAllStringSubmatchIndex(line, -1) {
			lead := minorInText.ReplaceAllString(strings.TrimRight(line[:match[2]-len("1.")], "vV"), "")
			label, isUnnamed, assigned := lead, false, assignedName.FindStringSubmatch(lead)
			switch {
			case match[4] >= 0 && !takesPatch:
				continue
			case namesVersion.MatchString(lead), isVersion.MatchString(lead) && hasCluster():
			case isKubernetes.MatchString(lead) && !hasMatrix:
			case assigned != nil && hasCluster() && passed()[assigned[1]]:
			case setsVariable.MatchString(lead):
				isUnnamed = true
			case isVersion.MatchString(lead):
				label = clusterAround(lines[max(i-blockLines, 0):i], lead, isClaim())
			case isBareValue.MatchString(lead):
				label = nameAbove(lines[max(i-labelLines, 0):i], lead)
			default:
				continue
			}
			if label = strings.Join(strings.Fields(label), " "); label != "" && !namesOther.MatchString(label) {
				at := finding.Position{File: file, Line: i + 1}
				stated[label] = append(stated[label], statedMinor{"1." + line[match[2]:match[3]], at, isUnnamed, isOfEKS})
			}
		}
	}
	return stated
}

func namesPassedAsVersion(text string) map[string]bool {
	names := map[string]bool{}
	for _, match := range passedAsVersion.FindAllStringSubmatch(text, -1) {
		names[match[1]] = !isOfProduct.MatchString(match[1]) || isPlainName.MatchString(match[1])
	}
	return names
}

// clusterAround puts the names of a key's blocks before the key. It is empty if they are not those of a cluster.
func clusterAround(above []string, lead string, isClaim bool) string {
	blocks := append(blocksAround(above, lead), "", "")
	inner, outer := blocks[0], blocks[1]
	switch {
	case opensCluster.MatchString(lead):
		return lead
	case opensCluster.MatchString(inner), opensClusters.MatchString(inner), opensClusters.MatchString(outer),
		opensCluster.MatchString(outer) && isBareValue.MatchString(inner),
		isClaim && strings.TrimSpace(inner) == "parameters:":
		return inner + " " + lead
	}
	return ""
}

// blocksAround returns the lines that open the blocks which a line is in, by their indentation. The innermost is first.
func blocksAround(above []string, line string) []string {
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	var blocks []string
	for _, other := range slices.Backward(above) {
		if other = comment.ReplaceAllString(other, ""); strings.TrimSpace(other) != "" && indentOf(other) < indentOf(line) {
			blocks, line = append(blocks, other), other
		}
	}
	return blocks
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

// isAboutEKS reports whether a Kubernetes version in a file is likely to be that of an EKS cluster.
func isAboutEKS(file, text string) bool {
	whole := file + "\n" + text
	return makesCluster.MatchString(whole) || !isOfOther.MatchString(whole) &&
		(mentionsEKS.MatchString(whole) || isInfrastructure.MatchString(file) || strings.Contains(whole, "TF_VAR_"))
}
