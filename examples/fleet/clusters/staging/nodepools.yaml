cpuLimit: 200
