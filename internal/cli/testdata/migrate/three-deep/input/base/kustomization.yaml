resources:
  - pools.yaml
  - template.yaml
configurations:
  - references.yaml
