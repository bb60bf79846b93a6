package lint

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// kubelet has the single settings with which the controller or the kubelet cannot work.
func kubelet() Rule {
	return Rule{
		Name: "kubelet", Code: finding.KubeletUnusable, Grade: Certain,
		Source: "aws:pkg/providers/instancetype/types.go, pkg/providers/amifamily/bootstrap",
		Run:    checkKubelet,
	}
}

func checkKubelet(p *Pass) {
	for _, class := range p.Classes {
		settings := class.Root.At(classKubelet)
		if n, ok := settings.Get("maxPods").Int(); ok && n == 0 {
			p.Report(class.Object, at(classKubelet, "maxPods"), "maxPods is 0, so no pod fits. Karpenter will launch no node for this EC2NodeClass.",
				"Remove it to get the instance type's own limit, or write a positive number.")
		}
		p.checkThresholds(class, "evictionHard")
		p.checkThresholds(class, "evictionSoft")
		// Under Custom, Karpenter does not pass the settings to the kubelet.
		if class.Family == custom {
			continue
		}
		for i, server := range settings.Get("clusterDNS").Items() {
			if _, err := netip.ParseAddr(server.Text()); err != nil && !p.hides(server) {
				p.ReportAs(Likely, class.Object, at(classKubelet, "clusterDNS").item(i),
					fmt.Sprintf("%q is not an IP address. Pods will not get it as their DNS server, or the node will not start.", server.Text()),
					"Write one IP address in each list item.")
			}
		}
		p.checkImageGC(class)
	}
}

func (p *Pass) checkThresholds(class *Class, field string) {
	for _, signal := range class.Root.At(classKubelet).Get(field).Entries() {
		text, ok := p.text(signal)
		digits, isPercentage := strings.CutSuffix(text, "%")
		_, err := strconv.ParseFloat(digits, 64)
		if _, isQuantity := quantity(signal); !ok || isQuantity || isPercentage && err == nil {
			continue
		}
		grade, effect := Likely, "The kubelet will not start."
		if field == "evictionHard" && (signal.Key == "memory.available" || signal.Key == "nodefs.available") {
			grade, effect = Certain, "The controller will fail on it, and launch no node for this EC2NodeClass."
		}
		p.ReportAs(grade, class.Object, at(classKubelet, field, signal.Key),
			fmt.Sprintf("The threshold %q is neither a quantity nor a percentage. %s", text, effect), "Write one such as 500Mi or 5%, or remove it.")
	}
}

// checkImageGC is for one threshold without the other, which the CRD does not compare with the kubelet's default.
func (p *Pass) checkImageGC(class *Class) {
	const highField, lowField, defaultHigh, defaultLow = "imageGCHighThresholdPercent", "imageGCLowThresholdPercent", 85, 80
	settings := class.Root.At(classKubelet)
	userData := strings.ToLower(class.userData())
	if strings.Contains(userData, "imagegc") || strings.Contains(userData, "image-gc") {
		return
	}
	const message = "%s is %d, and %s defaults to %d. The kubelet will not start unless the high threshold is above the low one."
	if high, ok := settings.Get(highField).Int(); ok && high <= defaultLow && !settings.Get(lowField).Exists() {
		p.ReportAs(Likely, class.Object, at(classKubelet, highField), fmt.Sprintf(message, highField, high, lowField, defaultLow), "Set both.")
	}
	if low, ok := settings.Get(lowField).Int(); ok && low >= defaultHigh && !settings.Get(highField).Exists() {
		p.ReportAs(Likely, class.Object, at(classKubelet, lowField), fmt.Sprintf(message, lowField, low, highField, defaultHigh), "Set both.")
	}
}
