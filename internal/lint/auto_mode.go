package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// autoMode looks at each NodePool by itself, since both controllers can share a cluster. Auto Mode's CRD is not published.
// Only what its API server is known to refuse is Certain.
func autoMode() Rule {
	return Rule{
		Name: "auto_mode", Code: finding.AutoModeLimit, Grade: Certain,
		Source: "awsdocs/amazon-eks-user-guide:latest/ug/automode/automode.adoc, create-node-pool.adoc, December 2024",
		Run:    checkAutoMode,
	}
}

const (
	autoModeLifetime = 21 * 24 * time.Hour
	autoModePrefix   = karpenter.AutoModeGroup + "/"
)

// autoModeLabels are those of the guide, without their prefix. More have come since.
func autoModeLabels() []string {
	labels := []string{"compute-type"}
	for name := range strings.FieldsSeq("category family generation size cpu cpu-manufacturer memory hypervisor " +
		"encryption-in-transit-supported ebs-bandwidth network-bandwidth local-nvme gpu-name gpu-manufacturer gpu-count gpu-memory") {
		labels = append(labels, "instance-"+name)
	}
	return labels
}

func checkAutoMode(p *Pass) {
	p.checkAutoModeCluster()
	for _, pool := range p.Pools {
		if !pool.isAutoMode() {
			continue
		}
		p.checkLifetime(pool)
		p.checkAutoModeReference(pool)
		for _, term := range pool.Terms {
			p.checkAutoModeTerm(pool, term)
		}
	}
}

// checkAutoModeCluster only gives a notice, since Karpenter may be installed beside Auto Mode from elsewhere.
func (p *Pass) checkAutoModeCluster() {
	c := p.cluster
	if c == nil || len(c.ControlPlanes) != 1 || !c.ControlPlanes[0].HasAutoMode || len(c.Pins)+len(c.Installations()) > 0 {
		return
	}
	for _, pool := range p.AWSPools {
		p.ReportAs(Deliberate, pool.Object, at(poolSpec, "nodeClassRef"),
			fmt.Sprintf("The control plane at %s enables EKS Auto Mode, which launches no node for an EC2NodeClass, "+
				"and the repository installs no Karpenter there.", c.ControlPlanes[0].Place()),
			"Refer to a NodeClass in the group eks.amazonaws.com, unless Karpenter is installed from elsewhere.")
	}
}

func (p *Pass) checkAutoModeReference(pool *Pool) {
	if kind := pool.Root.At(poolSpec + ".nodeClassRef.kind").Text(); kind == karpenter.EC2NodeClass {
		p.ReportAs(Likely, pool.Object, at(poolSpec, "nodeClassRef", "kind"),
			"The group eks.amazonaws.com has no kind EC2NodeClass, so no controller will launch nodes for this NodePool.",
			"Write kind: NodeClass for EKS Auto Mode, or group: karpenter.k8s.aws for Karpenter.")
	}
}

func (p *Pass) checkLifetime(pool *Pool) {
	expiry, grace := pool.Root.At(poolSpec+".expireAfter"), pool.Root.At(poolSpec+".terminationGracePeriod")
	expiryText, graceText := cmp.Or(expiry.Text(), karpenter.AutoModeExpiry), cmp.Or(grace.Text(), karpenter.AutoModeGracePeriod)
	if expiryText == "Never" {
		// It is not known whether this is refused.
		p.ReportAs(Deliberate, pool.Object, at(poolSpec, "expireAfter"),
			"expireAfter is Never, and EKS Auto Mode keeps a node for at most 21 days.", "Write at most 480h.")
	}
	life, lifeErr := time.ParseDuration(expiryText)
	drain, drainErr := time.ParseDuration(graceText)
	if lifeErr != nil || drainErr != nil || life <= autoModeLifetime-drain {
		return
	}
	grade, field := Certain, "expireAfter"
	if !grace.Exists() {
		graceText += " by default"
	}
	if !expiry.Exists() {
		expiryText, field = expiryText+" by default", "terminationGracePeriod"
		// That default is only known of the built-in NodePools.
		if drain <= autoModeLifetime {
			grade = Likely
		}
	}
	p.ReportAs(grade, pool.Object, at(poolSpec, field),
		fmt.Sprintf("expireAfter is %s and terminationGracePeriod is %s. On EKS Auto Mode they may add up to 21 days (504h), "+
			"so the API server will refuse this NodePool.", expiryText, graceText),
		"Shorten them. With the default terminationGracePeriod, expireAfter can be 480h.")
}

func (p *Pass) checkAutoModeTerm(pool *Pool, term Term) {
	domain, name, _ := strings.Cut(term.Key, "/")
	known := autoModeLabels()
	const refused = "EKS Auto Mode reserves eks.amazonaws.com and its subdomains for its own labels, and will refuse this NodePool."
	switch {
	case domain == karpenter.AWSGroup:
		fix := "Remove it."
		if slices.Contains(known, name) {
			fix = "Write " + autoModePrefix + name + "."
		}
		p.ReportAs(Likely, pool.Object, term.Path,
			fmt.Sprintf("EKS Auto Mode does not describe its instances with %s, so this does not choose among them.", term.Key), fix)
	case term.Key == requirement.OS && !term.Has("linux") && term.Has("windows"):
		p.ReportAs(Likely, pool.Object, term.Path,
			fmt.Sprintf("The NodePool has %s, and EKS Auto Mode runs only Linux. It will launch no node.", term.written()),
			"Remove it, and run Windows nodes in another way.")
	case term.Key == requirement.WindowsBuild && !term.AllowsAbsent():
		p.ReportAs(Likely, pool.Object, term.Path, fmt.Sprintf("EKS Auto Mode runs only Linux, and does not support %s.", term.Key),
			"Remove it.")
	case strings.HasSuffix(domain, "."+karpenter.AutoModeGroup) && term.IsLabel:
		p.Report(pool.Object, term.Path, fmt.Sprintf("%s is a custom label. %s", term.Key, refused), "Use a domain of your own.")
	case strings.HasSuffix(domain, "."+karpenter.AutoModeGroup):
		p.ReportAs(Likely, pool.Object, term.Path, fmt.Sprintf("%s is a custom label. %s", term.Key, refused), "Use a domain of your own.")
	case domain != karpenter.AutoModeGroup || slices.Contains(known, name):
	case levenshtein.ComputeDistance(name, config.Nearest(name, known)) <= 2 && !strings.HasPrefix(name, "instance-gpu"):
		p.ReportAs(Likely, pool.Object, term.Path, fmt.Sprintf("%s is no known label of EKS Auto Mode. %s", term.Key, refused),
			fmt.Sprintf("Did you mean %s%s?", autoModePrefix, config.Nearest(name, known)))
	case term.IsLabel && !strings.HasPrefix(name, "instance-"):
		p.ReportAs(Likely, pool.Object, term.Path, fmt.Sprintf("%s is no known label of EKS Auto Mode. %s", term.Key, refused),
			"If it is a custom label, use a domain of your own.")
	}
}
