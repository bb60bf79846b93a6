cpuLimit: 50
