zone: c
