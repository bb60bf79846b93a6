cpuLimit: 2000
capacityTypes: [on-demand]
amiAlias: al2023@v20250915
