controller:
  image: mirror.example/karpenter/controller:v0.25.0
  env: [{name: LEADER_ELECT, value: "true"}]
podSecurityContext: {fsGroup: 1000}
