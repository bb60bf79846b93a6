# The repository that git generators read: each file's name and text.
README.md: Not parameters.
top.json: '{"name": "top"}'
.hidden/config.yaml: "name: hidden"
apps/.cache/keep: ""
apps/Web_UI/keep: ""
apps/api/base/keep: ""
apps/api/overlays/prod/keep: ""
apps/legacy/keep: ""
clusters/dev/config.yaml: |
  name: dev
  env: dev
  karpenter: {version: 1.10, replicas: 1, spot: yes}
  zones: [a, b]
clusters/prod/config.yaml: |
  ---
  name: prod
  env: prod
  account: 123456789012
  karpenter: {version: 1.8.6, replicas: 2, spot: false, gates: {}, note: null}
  path: taken
  values: {own: file}
clusters/prod/eu/config.yaml: "name: prod-eu\r\nenv: prod\r\n"
clusters/Edge_1.json: "{\n\t\"name\": \"edge\",\n\t\"env\": \"edge\",\n\t\"ratio\": 0.5\n}"
forms/list.yaml: |
  - {name: one, chart: karpenter}
  - {name: two, chart: other}
forms/list.json: '[{"name": "three", "apiVersion": "karpenter.sh/v1"}, {"name": "four"}]'
forms/empty.yaml: ""
forms/comment.yaml: "# nothing\n"
forms/none.yaml: "[]"
forms/two.yaml: "name: first\n---\nname: second\n"
forms/bom.yaml: "\uFEFFname: marked\n"
forms/anchors.yaml: |
  defaults: &defaults {chart: karpenter, on: off}
  name: anchors
  app: {<<: *defaults, size: 0x10, day: 2024-01-02}
forms/objects.yaml: |
  - {apiVersion: karpenter.sh/v1, kind: NodePool, name: five}
  - {apiVersion: karpenter.sh/v1, kind: NodePool, name: six}
forms/repeated.yaml: "name: a\nname: b\n"
addons/prod.yaml: |
  addons:
    - {addon: karpenter, version: 1.8.6}
    - {addon: dns, version: "1.2"}
bad/scalar.yaml: text
bad/syntax.yaml: "a: [b"
bad/items.yaml: "[a, b]"
odd/[x]/config.yaml: "name: brackets"
odd/x/config.yaml: "name: plain"
