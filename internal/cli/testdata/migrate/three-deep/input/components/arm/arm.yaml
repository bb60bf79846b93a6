- op: add
  path: /spec/requirements/-
  value: # Graviton only
    key: kubernetes.io/arch
    operator: In
    values: [arm64]
