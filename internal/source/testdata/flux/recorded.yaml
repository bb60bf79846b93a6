# Written by `make oracles`. Do not edit.
components:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 90
default ignore list:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 1
empty folder: {}
empty kustomization: {}
file outside the folder, and an unknown field:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 1
generated kustomization:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: c
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 1
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: b
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: own-a
    spec:
      weight: 1
helmCharts:
  fails: true
ignore all but one folder:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 1
ignored kustomization:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 1
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: b
ignored resource:
  fails: true
images merge by name:
  objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: karpenter
    spec:
      template:
        spec:
          containers:
          - image: mirror/controller:1.2.0
            name: a
          - image: mirror/other:1
            name: b
missing component:
  fails: true
missing folder:
  fails: true
names replace and patches append:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: flux-a-own
      namespace: flux
    spec:
      weight: 3
patches of the beta API:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      replicas: 4
      weight: 3
shell array:
  fails: true
sourceignore:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: a
    spec:
      weight: 1
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: c
substitution:
  objects:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: prod-eu
    spec:
      Prod-EU: key
      defaults: a b c Prod-EU Prod-EU
      flag: true
      forms: Prod PROD-EU Prod-US Prod 7 onetwo
      quoted: "7"
      script: |
        echo $HOME ${HOME} $$ $(date) Prod-EU
      unset: xx
      weight: 7
      zones:
      - a
      - b
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      annotations:
        kustomize.toolkit.fluxcd.io/substitute: disabled
      name: exempt
    spec:
      script: ${name} ${list[@]}
value that breaks the YAML:
  fails: true
values file in a scanned folder:
  fails: true
