size: b
zone: b
