apiVersion: v1
kind: ConfigMap
metadata:
  name: unfinished
data:
  text: |
    no final newline