size: medium
zone: a
