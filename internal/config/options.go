// Package config holds the render options. One table feeds every form that they take: flags, the
// keys of a ConfigMap, Argo CD parameters and the fields of a KarpenterRender object.
package config

import (
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// Options are the settings of one render.
type Options struct {
	// Version is a release or a constraint.
	Version string
	From    release.Release

	CRDs             string
	CRDDigest        string
	Webhook          bool
	WebhookService   string
	WebhookNamespace string
	WebhookPort      int

	Role            string
	InstanceProfile string
	Legacy          string
	SharedKubelet   string
	Workloads       string
	IMDSHopLimit    int
	IPv6            bool
	FreezeDrift     bool

	KubeVersion  string
	Validate     bool
	Placeholders *regexp.Regexp
	Strict       bool
	Allow        []finding.Code
	Annotate     bool

	// RewritesSource is not an option. It says that the output replaces the source files, so that
	// what only this run's from can tell is kept for good.
	RewritesSource bool

	// origins holds where each option was set. One that has the table's default is absent.
	origins map[string]finding.Position
}

// The values of the options that take one of a few words.
const (
	CRDsAuto   = "auto"
	CRDsAlways = "always"
	CRDsNever  = "never"

	LegacyKeep  = "keep"
	LegacyDrain = "drain"
	LegacyDrop  = "drop"

	KubeletAnnotate = "annotate"
	KubeletSplit    = "split"

	WorkloadsReport  = "report"
	WorkloadsRewrite = "rewrite"
	WorkloadsOff     = "off"
)

// Allows reports whether the user has accepted a finding code.
func (o Options) Allows(code finding.Code) bool {
	return slices.Contains(o.Allow, code)
}

// IsSet reports whether the user or the integration gave an option a value.
func (o Options) IsSet(name string) bool {
	_, set := o.origins[name]
	return set
}

// Policy returns what strict and allow make of findings.
func (o Options) Policy() finding.Policy {
	return finding.Policy{Strict: o.Strict, Allow: o.Allow}
}

// Refuses reports whether a finding is an error that the option allow does not lift.
func (o Options) Refuses(f finding.Finding) bool {
	return finding.Policy{Allow: o.Allow}.Refuses(f)
}

// Finding returns a finding about an option, placed where the option was set.
func (o Options) Finding(code finding.Code, option, message, fix string) finding.Finding {
	f := code.New(message, fix).At(o.origins[option])
	f.Field = option
	return f
}

// Table lists the options in the order in which they are documented.
func Table() []Option {
	return []Option{
		option("version", "",
			"Karpenter version to render for, such as 1.14.1, or a constraint such as ~1.0. Defaults to the image tag of the controller in the "+
				"input.",
			constraint(), func(o *Options) *string { return &o.Version }),
		option("from", "", "Karpenter version that the cluster runs now. If set, skipping a required intermediate version is an error.",
			running(), func(o *Options) *release.Release { return &o.From }),
		option("crds", CRDsAuto,
			"Whether to output Karpenter's CRDs. auto outputs them if the input has the controller, a Karpenter CRD or an object of the AWS "+
				"provider. For migrate, auto only updates CRDs that the files already have.",
			crdMode(), func(o *Options) *string { return &o.CRDs }),
		option("crdDigest", "", "Digest of the CRDs of a Karpenter version that this tool does not know yet. The command crds pull prints it.",
			text(), func(o *Options) *string { return &o.CRDDigest }),
		option("webhook", "true",
			"Configure the conversion webhook in the CRDs. Set to false (before 1.0 only) to omit the webhook and the v1 API. "+
				"That is the default if the controller in the input has its webhook off.",
			boolean(), func(o *Options) *bool { return &o.Webhook }),
		option("webhookService", "",
			"Name of the controller's Service, for versions with a conversion webhook. Defaults to that of the controller or CRDs in the input.",
			label(), func(o *Options) *string { return &o.WebhookService }),
		option("webhookNamespace", "", "Namespace of the controller. Defaults to that of the controller or CRDs in the input.",
			label(), func(o *Options) *string { return &o.WebhookNamespace }),
		option("webhookPort", "", "Port of the webhook on that Service. Defaults to that of the controller or CRDs in the input, or else 8443.",
			between(1, 65535), func(o *Options) *int { return &o.WebhookPort }),
		option("role", "", "Node IAM role for AWSNodeTemplates that do not set instanceProfile.",
			text(), func(o *Options) *string { return &o.Role }),
		option("instanceProfile", "",
			"Instance profile for AWSNodeTemplates that do not set one, instead of role. Defaults to the one in the karpenter-global-settings "+
				"ConfigMap in the input.",
			text(), func(o *Options) *string { return &o.InstanceProfile }),
		option("legacy", "",
			"What to do with Provisioners and AWSNodeTemplates: keep them next to the new objects (the default on 0.32), drain them with a "+
				"taint, or drop them, which deletes their nodes. Only drop is valid from 0.33.",
			choice(LegacyKeep, LegacyDrain, LegacyDrop), func(o *Options) *string { return &o.Legacy }),
		option("sharedKubelet", "",
			"Where a NodePool's kubelet settings go. annotate (the default on 1.0) keeps them in an annotation. "+
				"split moves them to the EC2NodeClass, and copies it if its NodePools differ. Use split only if all its NodePools are in this input.",
			choice(KubeletAnnotate, KubeletSplit), func(o *Options) *string { return &o.SharedKubelet }),
		option("workloads", "",
			"What to do with old Karpenter labels, annotations and taints in workloads. rewrite restarts their pods. "+
				"If unset, they are reported, and one that stops working in this upgrade is an error.",
			choice(WorkloadsReport, WorkloadsRewrite, WorkloadsOff), func(o *Options) *string { return &o.Workloads }),
		option("imdsHopLimit", "",
			"IMDS hop limit for converted EC2NodeClasses that do not set one. Defaults to the source API version's default, but is required if "+
				"from is 1.0 or later.",
			between(1, 64), func(o *Options) *int { return &o.IMDSHopLimit }),
		option("ipv6", "false",
			"Set for an IPv6 cluster, to keep the IPv6 metadata endpoint enabled for AWSNodeTemplates that have no metadataOptions.",
			boolean(), func(o *Options) *bool { return &o.IPv6 }),
		option("freezeDrift", "false",
			"Add a disruption budget that blocks drift to every NodePool. A NodePool with no budgets also gets the default 10% budget.",
			boolean(), func(o *Options) *bool { return &o.FreezeDrift }),
		option("kubeVersion", "", "Kubernetes version of the cluster, to warn if Karpenter does not support it. Defaults to KUBE_VERSION.",
			kubernetes(), func(o *Options) *string { return &o.KubeVersion }),
		option("validate", "true", "Validate the output against the CRDs of the target version.",
			boolean(), func(o *Options) *bool { return &o.Validate }),
		option("placeholders", "", "Regular expression for additional placeholders that are substituted after the render.",
			pattern(), func(o *Options) **regexp.Regexp { return &o.Placeholders }),
		option("strict", "false", "Treat every warning as an error, unless allow lists it.",
			boolean(), func(o *Options) *bool { return &o.Strict }),
		option("allow", "", "Finding codes to accept. Any warning can be allowed, and an error can if its explanation says so.",
			codes(), func(o *Options) *[]finding.Code { return &o.Allow }),
		option("annotate", "false", "Record the source API version and the warnings in karpenter-render.dev/* annotations.",
			boolean(), func(o *Options) *bool { return &o.Annotate }),
	}
}
