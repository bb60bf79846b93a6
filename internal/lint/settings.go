package lint

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// settings parses the controller's options as it does at start.
func settings() Rule {
	return Rule{
		Name: "settings", Code: finding.InvalidSetting, Grade: Certain, Releases: ">=" + release.AlphaRemoved,
		Source: "core:pkg/operator/options/options.go, aws:pkg/operator/options",
		Run:    checkSettings,
	}
}

type option struct {
	variable, value string
	// form is what a valid value looks like, in words.
	form    string
	isValid func(string) bool
}

func options() []option {
	oneOf := func(variable, value string, valid ...string) option {
		return option{variable, value, finding.Series(valid, "or"), func(text string) bool { return slices.Contains(valid, text) }}
	}
	// A duration that does not parse gives the default.
	interval := func(variable, value string) option {
		return option{variable, value, "a duration of at least 1m", func(text string) bool {
			length, err := time.ParseDuration(text)
			return err != nil || length >= time.Minute
		}}
	}
	notNegative := func(text string) bool { return !strings.HasPrefix(text, "-") }
	return []option{
		oneOf("LOG_LEVEL", "logLevel", "debug", "info", "error"),
		oneOf("PREFERENCE_POLICY", "settings.preferencePolicy", "Respect", "Ignore"),
		oneOf("MIN_VALUES_POLICY", "settings.minValuesPolicy", "Strict", "BestEffort"),
		interval("AMI_REFRESH_INTERVAL", "settings.amiRefreshInterval"),
		interval("SUBNET_REFRESH_INTERVAL", "settings.subnetRefreshInterval"),
		interval("SECURITY_GROUP_REFRESH_INTERVAL", "settings.securityGroupRefreshInterval"),
		{"RESERVED_ENIS", "settings.reservedENIs", "a number that is not negative", notNegative},
		{"VM_MEMORY_OVERHEAD_PERCENT", "settings.vmMemoryOverheadPercent", "a fraction from 0 to 1, such as 0.075", func(text string) bool {
			fraction, err := strconv.ParseFloat(text, 64)
			return err != nil || fraction >= 0 && fraction < 1
		}},
		{"CLUSTER_ENDPOINT", "settings.clusterEndpoint", "a URL that starts with https://", func(text string) bool {
			endpoint, err := url.Parse(text)
			return err == nil && endpoint.IsAbs() && endpoint.Hostname() != ""
		}},
	}
}

func checkSettings(p *Pass) {
	if len(p.Setup.Installations)+len(p.Setup.Controllers) == 0 {
		return
	}
	report := func(s cluster.Setting, what, form string) {
		p.ReportAt(Certain, s.Position, s.Name, what+". The controller will not start, or will launch no node.", "Write "+form+".")
	}
	values := p.Release.Nearest().ChartValues()
	for _, o := range options() {
		if s, _ := p.Setup.Setting(o.variable, o.value); s.Text != "" && slices.Contains(values, o.value) && !o.isValid(s.Text) {
			report(s, fmt.Sprintf("%s is %q", s.Name, s.Text), o.form)
		}
	}
	for _, gate := range p.Release.FeatureGates() {
		s, _ := p.Setup.Setting(gate.Variable, gate.Value)
		text, isSet := s.Text, s.Text != ""
		if s.Name == gate.Variable {
			text, isSet = cluster.ParseGates(s.Text)[gate.Name]
		}
		_, isChartsBug := p.defect(release.EmptyGate)
		if _, err := strconv.ParseBool(text); isSet && err != nil && (text != "" || !isChartsBug) {
			report(s, fmt.Sprintf("The feature gate %s is %q", gate.Name, text), "true or false")
		}
	}
}
