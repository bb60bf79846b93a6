apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: limits}
spec:
  rules:
    - match: {any: [{resources: {kinds: [Provisioner, Machine]}}]}
    - match: {any: [{resources: {kinds: [karpenter.sh/v1beta1/NodePool]}}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: tags}
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1beta1]
        resources: [ec2nodeclasses]
      - {apiGroups: [karpenter.sh], apiVersions: [v1alpha1], resources: [nodeoverlays]}
