cpuLimit: 2000
capacityTypes: [on-demand]
