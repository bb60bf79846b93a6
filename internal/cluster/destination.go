package cluster

// A Destination is the cluster that a delivery tool sends an app to. Apps with equal destinations are in one cluster.
type Destination struct {
	// Name is what the tool calls the cluster, or else the name of its folder.
	Name string
	// Folder is set if the cluster has no name of its own, and is known by the folder or file that its apps start from.
	Folder string
	// IsLoose says that nothing applies the apps of Folder together. Those that conflict are then for different clusters.
	IsLoose bool
}
