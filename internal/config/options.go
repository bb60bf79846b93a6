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
		option("version", "", "The Karpenter release to render for, such as 1.14.1, or a constraint such as ~1.0. Without it, the tag of the controller's image in the input.",
			constraint(), func(o *Options) *string { return &o.Version }),
		option("from", "", "The release that runs now. Skipping a mandatory stop is then an error.",
			running(), func(o *Options) *release.Release { return &o.From }),
		option("crds", CRDsAuto, "Whether to emit the release's CRDs. auto does when the input holds the controller, a Karpenter CRD or an object of the AWS provider.",
			crdMode(), func(o *Options) *string { return &o.CRDs }),
		option("crdDigest", "", "Pins the CRDs of a release newer than the catalogue. The command crds pull prints it.",
			text(), func(o *Options) *string { return &o.CRDDigest }),
		option("webhook", "true", "Configure the conversion webhook in the CRDs. Set to false (before 1.0 only) to omit the webhook and the v1 API. That is the default if the controller in the input has its webhook off.",
			boolean(), func(o *Options) *bool { return &o.Webhook }),
		option("webhookService", "", "The name of the controller's Service, for releases with a conversion webhook. Without it, from the controller or CRDs in the input.",
			label(), func(o *Options) *string { return &o.WebhookService }),
		option("webhookNamespace", "", "The controller's namespace. Without it, from the controller or CRDs in the input.",
			label(), func(o *Options) *string { return &o.WebhookNamespace }),
		option("webhookPort", "", "The webhook's port on that Service. Without it, from the controller or CRDs in the input, else 8443.",
			between(1, 65535), func(o *Options) *int { return &o.WebhookPort }),
		option("role", "", "The IAM role of the nodes of alpha templates that name no instance profile.",
			text(), func(o *Options) *string { return &o.Role }),
		option("instanceProfile", "", "The instance profile for those templates, in place of role. Without either, from karpenter-global-settings in the input.",
			text(), func(o *Options) *string { return &o.InstanceProfile }),
		option("legacy", "", "What becomes of alpha objects: keep them beside the new ones (the default on 0.32), drain them with a taint, or drop them, which deletes their nodes. Only drop is valid from 0.33.",
			choice(LegacyKeep, LegacyDrain, LegacyDrop), func(o *Options) *string { return &o.Legacy }),
		option("sharedKubelet", "", "Where a NodePool's kubelet goes. annotate (the default on 1.0) keeps it in an annotation. split moves it to the EC2NodeClass, and copies one whose NodePools disagree; it says that all of them are in this input.",
			choice(KubeletAnnotate, KubeletSplit), func(o *Options) *string { return &o.SharedKubelet }),
		option("workloads", "", "What to do with old Karpenter keys in workloads. rewrite restarts their pods. Unset, they are reported, and a key that this very upgrade disables is an error.",
			choice(WorkloadsReport, WorkloadsRewrite, WorkloadsOff), func(o *Options) *string { return &o.Workloads }),
		option("imdsHopLimit", "", "IMDS hop limit for converted EC2NodeClasses that do not set one. Defaults to the source API version's default, but is required if from is 1.0 or later.",
			between(1, 64), func(o *Options) *int { return &o.IMDSHopLimit }),
		option("ipv6", "false", "Says that the cluster is IPv6, where alpha templates without metadataOptions had the IPv6 metadata endpoint on.",
			boolean(), func(o *Options) *bool { return &o.IPv6 }),
		option("freezeDrift", "false", "Gives every pool a zero budget for drift, and restates the default budget beside it.",
			boolean(), func(o *Options) *bool { return &o.FreezeDrift }),
		option("kubeVersion", "", "The cluster's Kubernetes version. Outside the release's range it gives a warning. Without it, KUBE_VERSION.",
			kubernetes(), func(o *Options) *string { return &o.KubeVersion }),
		option("validate", "true", "Whether to check the output against the release's own CRDs.",
			boolean(), func(o *Options) *bool { return &o.Validate }),
		option("placeholders", "", "A regular expression for further text that is substituted after the render.",
			pattern(), func(o *Options) **regexp.Regexp { return &o.Placeholders }),
		option("strict", "false", "Makes every warning that is not allowed an error.",
			boolean(), func(o *Options) *bool { return &o.Strict }),
		option("allow", "", "Finding codes that are accepted. Any warning can be, and the errors whose explanation says so.",
			codes(), func(o *Options) *[]finding.Code { return &o.Allow }),
		option("annotate", "false", "Puts the source API version and the warnings in karpenter-render.dev/* annotations.",
			boolean(), func(o *Options) *bool { return &o.Annotate }),
	}
}
