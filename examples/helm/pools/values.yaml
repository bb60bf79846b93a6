clusterName: example
cpuLimit: 100
