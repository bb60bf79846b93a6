# Makes namePrefix and nameSuffix follow a pool's reference to its class.
# Copy this folder into your repository, and list it under `components:`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
  - references.yaml
