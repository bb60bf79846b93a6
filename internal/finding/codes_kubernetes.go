package finding

// Codes for the Kubernetes version, the AMIs that depend on it, and EKS Auto Mode.
const (
	ImageUnavailable  Code = "image-unavailable"
	ImageNotPinned    Code = "image-not-pinned"
	KubernetesSkipped Code = "kubernetes-skipped"
	AutoModeLimit     Code = "auto-mode-limit"
)

func kubernetesCodes() []Entry {
	return []Entry{
		{
			Code: ImageUnavailable, Severity: Error, Allowed: asWritten,
			Summary: "A pinned AMI release does not exist for the cluster's Kubernetes version",
			Detail: "Karpenter looks an alias up for the control plane's version. If there is no such AMI, a live EC2NodeClass stays Ready " +
				"and keeps launching its old AMIs, and a new or edited one launches nothing. Pin a release that has the new version " +
				"in the change that upgrades the cluster. The table of releases covers Kubernetes 1.29 to 1.36 and ends in July 2026; " +
				"outside it nothing is reported. It is a warning if the Kubernetes version was taken from a file that may be for " +
				"another cluster, or if a name selects the AMI. In a render it is an info.",
		},
		{
			Code: ImageNotPinned, Severity: Warning,
			Summary: "migrate --pin-amis left an alias at @latest",
			Detail: "The release comes from status.amis of the live EC2NodeClass of the same name. The message says why that was not " +
				"possible, and gives the alias to write by hand where it is known. It is an error if the files are for several " +
				"clusters, since an export describes one.",
		},
		{
			Code: KubernetesSkipped, Severity: Warning,
			Summary: "A change raises Kubernetes by more than one minor version",
			Detail: "EKS upgrades a control plane by one minor version at a time, and refuses a larger step. Merge one change for each. " +
				"If the cluster is further on than the base says, give its version with --from-kube-version.",
		},
		{
			Code: AutoModeLimit, Severity: Error, Allowed: asWritten, IsLint: true,
			Summary: "A NodePool asks for what EKS Auto Mode does not offer",
			Detail: "On Auto Mode, expireAfter and terminationGracePeriod, which defaults to 24h, may add up to 21 days. Nodes run Linux, " +
				"instance labels start with eks.amazonaws.com in place of karpenter.k8s.aws, and a custom label may not use that domain. " +
				"A label that Auto Mode may have gained since 2024 is not reported. In check and plan, anything else that Karpenter's " +
				"own CRD refuses is a warning.",
		},
	}
}
