clusterName: example
amiAlias: al2023@v20250915
capacityTypes: [spot, on-demand]
cpuLimit: 100
