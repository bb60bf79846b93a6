# A post-renderer for Helm 4, which runs karpenter-render from PATH.
# Helm drops a plugin that has any key it does not know, even description.
apiVersion: v1
name: karpenter-render
version: 1.0.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: karpenter-render
      args: [post-render]
