# Each case is a source's files, its spec.ignore, and the spec of a Flux Kustomization.
# `make oracles` records in recorded.yaml what Flux's own code makes of them.
- name: generated kustomization
  spec: {path: ./pools}
  files:
    pools/a.yaml: &a |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: a}
      spec: {weight: 1}
    pools/deep/er/b.yml: &b |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: b}
    pools/c.json: &c '{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "c"}}'
    pools/.hidden/c.yaml: *c
    pools/empty.yaml: "# nothing\n"
    pools/own/kustomization.yaml: "resources: [a.yaml]\nnamePrefix: own-\n"
    pools/own/a.yaml: *a
    pools/own/unlisted.yaml: *b
- name: empty folder
  spec: {path: pools}
  files: {pools/README.md: text}
- name: empty kustomization
  spec: {path: pools}
  files: {pools/kustomization.yaml: "resources: []\n", pools/a.yaml: *a}
- name: missing folder
  spec: {path: other}
  files: {pools/a.yaml: *a}
- name: values file in a scanned folder
  spec: {path: pools}
  files: {pools/a.yaml: *a, pools/values.yaml: "replicas: 2\n"}
- name: default ignore list
  spec: {path: ./}
  files: {a.yaml: *a, .sops.yaml: "creation_rules: []\n", .github/workflows/ci.yaml: "on: push\n"}
- name: sourceignore
  spec: {path: pools}
  files:
    .sourceignore: "# values\nvalues.yaml\n"
    pools/old/.sourceignore: "*\n!c.yaml\n"
    pools/a.yaml: *a
    pools/values.yaml: "replicas: 2\n"
    pools/old/b.yaml: *b
    pools/old/c.yaml: *c
- name: ignore all but one folder
  ignore: "/*\n!/pools\n"
  spec: {path: ""}
  files: {pools/a.yaml: *a, other/b.yaml: *b}
- name: ignored resource
  ignore: b.yaml
  spec: {path: pools}
  files: {pools/kustomization.yaml: "resources: [a.yaml, b.yaml]\n", pools/a.yaml: *a, pools/b.yaml: *b}
- name: ignored kustomization
  ignore: kustomization.yaml
  spec: {path: pools}
  files: {pools/kustomization.yaml: "resources: [a.yaml]\n", pools/a.yaml: *a, pools/b.yaml: *b}
- name: file outside the folder, and an unknown field
  spec: {path: pools}
  files: {pools/kustomization.yaml: "resources: [../a.yaml]\nunknown: 1\n", a.yaml: *a}
- name: names replace and patches append
  spec:
    path: pools
    targetNamespace: flux
    namePrefix: flux-
    patches:
      - {target: {kind: NodePool}, patch: '[{"op": "replace", "path": "/spec/weight", "value": 3}]'}
  files:
    pools/a.yaml: *a
    pools/kustomization.yaml: |
      resources: [a.yaml]
      namespace: own
      namePrefix: own-
      nameSuffix: -own
      patches:
        - {target: {kind: NodePool}, patch: '[{"op": "replace", "path": "/spec/weight", "value": 2}]'}
- name: patches of the beta API
  spec:
    path: pools
    patchesStrategicMerge: [{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {weight: 2, replicas: 2}}]
    patches: [{target: {name: a}, patch: '[{"op": "replace", "path": "/spec/weight", "value": 3}]'}]
    patchesJson6902: [{target: {kind: NodePool, name: a}, patch: [{op: replace, path: /spec/replicas, value: 4}]}]
  files: {pools/a.yaml: *a}
- name: images merge by name
  spec: {path: ., images: [{name: controller, newTag: 1.2.0}, {name: other, newName: mirror/other}]}
  files:
    kustomization.yaml: "resources: [d.yaml]\nimages: [{name: controller, newName: mirror/controller, digest: 'sha256:0'}]\n"
    d.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: karpenter}
      spec: {template: {spec: {containers: [{name: a, image: "controller:1.1.0"}, {name: b, image: "other:1"}]}}}
- name: components
  spec: {path: pools, components: [../heavy, ../absent], ignoreMissingComponents: true}
  files: &components
    pools/a.yaml: *a
    heavy/kustomization.yaml: |
      apiVersion: kustomize.config.k8s.io/v1alpha1
      kind: Component
      patches: [{target: {kind: NodePool}, patch: '[{"op": "replace", "path": "/spec/weight", "value": 90}]'}]
- name: missing component
  spec: {path: pools, components: [../heavy, ../absent]}
  files: *components
- name: helmCharts
  spec: {path: .}
  files: {kustomization.yaml: "helmCharts: [{name: pools}]\n"}
- name: substitution
  spec:
    path: .
    postBuild: {substitute: {weight: "7", name: Prod-EU, empty: "", zones: "[a, b]", lines: "one\ntwo", quote: '"', flag: "on"}}
  files:
    a.yaml: |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: "${name,,}"}
      spec:
        weight: "${weight}"
        quoted: ${quote}${weight}${quote}
        zones: ${zones}
        flag: ${flag}
        ${name}: key
        defaults: ${unset:=a} ${empty:-b} ${unset=c} ${unset:=${name}} ${name:=d}
        forms: ${name:0:4} ${name^^} ${name/EU/US} ${name%-*} ${#name} ${lines}
        unset: x${unset}x
        script: |
          echo $HOME $${HOME} $$$$ $(date) ${name}
    exempt.yaml: |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: exempt, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}
      spec: {script: "${name} ${list[@]}"}
- name: shell array
  spec: {path: ., postBuild: {substitute: {a: b}}}
  files: {a.yaml: "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {script: '${list[@]}'}\n"}
- name: value that breaks the YAML
  spec: {path: ., postBuild: {substitute: {a: "b: c"}}}
  files: {a.yaml: "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\nspec: {x: '${a}'}\n"}
