cpuLimit: 2000
