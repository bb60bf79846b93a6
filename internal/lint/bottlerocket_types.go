package lint

// bottlerocketTypes are the settings that Karpenter decodes (aws:pkg/providers/amifamily/bootstrap/bottlerocketsettings.go).
// A test compares them with upstream's.
type bottlerocketTypes struct {
	Kubernetes        bottlerocketKubernetes `toml:"kubernetes"`
	BootstrapCommands map[string]struct {
		Commands  [][]string `toml:"commands"`
		Mode      string     `toml:"mode"`
		Essential bool       `toml:"essential"`
	} `toml:"bootstrap-commands"`
}

type bottlerocketKubernetes struct {
	APIServer           string `toml:"api-server"`
	CloudProvider       string `toml:"cloud-provider"`
	ClusterCertificate  string `toml:"cluster-certificate"`
	ClusterName         string `toml:"cluster-name"`
	ClusterDNSIP        string `toml:"cluster-dns-ip"`
	CredentialProviders map[string]struct {
		Enabled       bool              `toml:"enabled"`
		CacheDuration string            `toml:"cache-duration"`
		ImagePatterns []string          `toml:"image-patterns"`
		Environment   map[string]string `toml:"environment"`
	} `toml:"credential-providers"`
	NodeLabels map[string]string   `toml:"node-labels"`
	NodeTaints map[string][]string `toml:"node-taints"`
	MaxPods    int                 `toml:"max-pods"`
	StaticPods map[string]struct {
		Enabled  bool   `toml:"enabled"`
		Manifest string `toml:"manifest"`
	} `toml:"static-pods"`
	EvictionHard                 map[string]string `toml:"eviction-hard"`
	EvictionSoft                 map[string]string `toml:"eviction-soft"`
	EvictionSoftGracePeriod      map[string]string `toml:"eviction-soft-grace-period"`
	EvictionMaxPodGracePeriod    int               `toml:"eviction-max-pod-grace-period"`
	KubeReserved                 map[string]string `toml:"kube-reserved"`
	SystemReserved               map[string]string `toml:"system-reserved"`
	AllowedUnsafeSysctls         []string          `toml:"allowed-unsafe-sysctls"`
	ServerTLSBootstrap           bool              `toml:"server-tls-bootstrap"`
	RegistryQPS                  int               `toml:"registry-qps"`
	RegistryBurst                int               `toml:"registry-burst"`
	EventQPS                     int               `toml:"event-qps"`
	EventBurst                   int               `toml:"event-burst"`
	KubeAPIQPS                   int               `toml:"kube-api-qps"`
	KubeAPIBurst                 int               `toml:"kube-api-burst"`
	ContainerLogMaxSize          string            `toml:"container-log-max-size"`
	ContainerLogMaxFiles         int               `toml:"container-log-max-files"`
	CPUManagerPolicy             string            `toml:"cpu-manager-policy"`
	CPUManagerPolicyOptions      []string          `toml:"cpu-manager-policy-options"`
	CPUManagerReconcilePeriod    string            `toml:"cpu-manager-reconcile-period"`
	MemoryManagerPolicy          string            `toml:"memory-manager-policy"`
	TopologyManagerScope         string            `toml:"topology-manager-scope"`
	TopologyManagerPolicy        string            `toml:"topology-manager-policy"`
	TopologyManagerPolicyOptions struct {
		PreferClosestNumaNodes bool `toml:"prefer-closest-numa-nodes"`
		MaxAllowableNumaNodes  int  `toml:"max-allowable-numa-nodes"`
	} `toml:"topology-manager-policy-options"`
	ImageGCHighThresholdPercent        string `toml:"image-gc-high-threshold-percent"`
	ImageGCLowThresholdPercent         string `toml:"image-gc-low-threshold-percent"`
	IDsPerPod                          int    `toml:"ids-per-pod"`
	CPUCFSQuota                        bool   `toml:"cpu-cfs-quota-enforced"`
	ShutdownGracePeriod                string `toml:"shutdown-grace-period"`
	ShutdownGracePeriodForCriticalPods string `toml:"shutdown-grace-period-for-critical-pods"`
	ClusterDomain                      string `toml:"cluster-domain"`
	SeccompDefault                     bool   `toml:"seccomp-default"`
	PodPidsLimit                       int    `toml:"pod-pids-limit"`
	DeviceOwnershipFromSecurityContext bool   `toml:"device-ownership-from-security-context"`
	SingleProcessOOMKill               bool   `toml:"single-process-oom-kill"`
	ContainerLogMaxWorkers             int    `toml:"container-log-max-workers"`
	ContainerLogMonitorInterval        string `toml:"container-log-monitor-interval"`
	HostnameOverrideSource             string `toml:"hostname-override-source"`
	VerbosityLevel                     uint32 `toml:"log-level"`
}
