package scan

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const metricPrefix = "karpenter_"

// removedMetric looks up a whole name, since many old names are prefixes of new ones. A histogram's
// series keep their suffix.
func removedMetric(metric string, target release.Release) (release.Change, bool) {
	for _, suffix := range []string{"", "_bucket", "_sum", "_count"} {
		name := strings.TrimSuffix(strings.TrimPrefix(metric, metricPrefix), suffix)
		c, ok := target.Removed(release.Metric, "", name)
		if !ok {
			continue
		}
		c.Old = metric
		if c.New != "" {
			c.New = metricPrefix + c.New + suffix
			c.Note = "Use " + c.New + ", and check the labels in the query, which may differ."
		}
		return c, true
	}
	return release.Change{}, false
}
