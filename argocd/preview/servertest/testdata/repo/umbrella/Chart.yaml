apiVersion: v2
name: umbrella
version: 1.0.0
dependencies:
  - {name: pools, version: 1.0.0, repository: "file://../chart"}
