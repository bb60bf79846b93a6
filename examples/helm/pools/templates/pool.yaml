apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: general
spec:
  limits:
    cpu: {{ .Values.cpuLimit | quote }}
  disruption:
    consolidationPolicy: WhenUnderutilized
    expireAfter: 168h
  template:
    spec:
      nodeClassRef:
        name: general
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values: [spot]
