# Each case is an ApplicationSet's spec. `make oracles` records what Argo CD makes of it in recorded.jsonl.
# A key that begins with a dot only holds anchors.
.anchors:
  - &named {metadata: {name: "{{name}}"}}
  - &dump {metadata: {name: "{{ toJson . }}"}}
  - &one [{list: {elements: [{name: a, text: "Hello, World_1.x", count: 1000000, nested: {list: [1, two], empty: null}}]}}]
  - &plain [{list: {elements: [{name: a, version: 1.8.6}]}}]
  - &paths
    metadata:
      name: "{{path}} {{path.basename}} {{path.basenameNormalized}} {{path[0]}} {{path[2]}} {{path.filename}} {{path.filenameNormalized}} {{name}}"
  - &cluster
    metadata:
      name: "{{name}} {{nameNormalized}} {{server}} {{project}} {{metadata.labels.env}} {{metadata.annotations.example.com/region}} {{values.v}}"
  - &full
    metadata: {name: "{{ .name }}", labels: {kept: base, changed: base}}
    spec:
      project: base
      destination: {name: base, namespace: base}
      source:
        repoURL: base
        path: base
        helm:
          valueFiles: [one.yaml, two.yaml]
          skipCrds: true
          valuesObject: {base: 1, shared: base, deep: {base: 1}}

list:
  generators: [{list: {elements: [{name: a, values: {v: x}}, {name: b}]}}]
  template: {metadata: {name: "{{name}}-{{ values.v }}-{{ other }}-{{}}-{{.name}}"}}
list, a number: {generators: [{list: {elements: [{name: 1}]}}], template: *named}
list, a nested map: {generators: [{list: {elements: [{name: a, more: {b: c}}]}}], template: *named}
list, a null: {generators: [{list: {elements: [{name: a, more: null}]}}], template: *named}
list, values that are no map: {generators: [{list: {elements: [{name: a, values: b}]}}], template: *named}
list, a number in values: {generators: [{list: {elements: [{name: a, values: {b: 1}}]}}], template: *named}
list, a scalar element: {generators: [{list: {elements: [a]}}], template: *named}
list, an empty element: {goTemplate: true, generators: [{list: {elements: [{}]}}], template: *dump}
list, no elements: {generators: [{list: {elements: []}}], template: *named}
list, goTemplate: {goTemplate: true, generators: *one, template: *dump}
list, elementsYaml:
  generators: [{list: {elements: [{name: a}], elementsYaml: "- {name: b, size: 1, values: {v: x}}\n- {name: karpenter}"}}]
  template: {metadata: {name: "{{name}} {{size}} {{values.v}}"}}
list, bad elementsYaml: {generators: [{list: {elements: [], elementsYaml: "name: b"}}], template: *named}
two generators add up: {generators: [{list: {elements: [{name: a}]}}, {list: {elements: [{name: b}]}}], template: *named}
two generators in one entry: {generators: [{list: {elements: [{name: a}]}, clusters: {}}], template: *named}
one name twice: {generators: [{list: {elements: [{name: a}]}}, {list: {elements: [{name: a}]}}], template: *named}

directories: {generators: [{git: {directories: [{path: "apps/*"}]}}], template: *paths}
directories, goTemplate: {goTemplate: true, generators: [{git: {directories: [{path: "apps/*"}]}}], template: *dump}
directories, at the top: {generators: [{git: {directories: [{path: "*"}]}}], template: *paths}
directories, two stars are one: {generators: [{git: {directories: [{path: "apps/**"}, {path: "**/prod"}]}}], template: *paths}
directories, an exclude comes first:
  generators: [{git: {directories: [{path: apps/legacy, exclude: true}, {path: "apps/*"}, {path: "apps/*/*/prod"}, {path: apps/api}]}}]
  template: *paths
directories, odd patterns:
  generators: [{git: {directories: [{path: ./apps/api}, {path: apps/api/}, {path: "apps/["}, {path: ../apps}, {path: 'odd/\[x\]'}, {path: "apps/[k-m]?gacy"}]}}]
  template: *paths
directories, a prefix and values:
  generators: [{git: {directories: [{path: "apps/a*"}], pathParamPrefix: app, values: {v: "{{app.path.basename}}", w: "{{values.v}}"}}}]
  template: {metadata: {name: "{{app.path}} {{app.path[1]}} {{path}} {{values.v}} {{values.w}}"}}
directories, a prefix and values, goTemplate:
  goTemplate: true
  generators: [{git: {directories: [{path: "apps/a*"}], pathParamPrefix: app, values: {v: "{{ index .app.path.segments 1 }}"}}}]
  template: *dump
directories win over files: {generators: [{git: {directories: [{path: apps}], files: [{path: top.json}]}}], template: *paths}
git, with neither: {generators: [{git: {}}], template: *named}

files, a star crosses folders: {generators: [{git: {files: [{path: "clusters/*/config.yaml"}]}}], template: *paths}
files, two stars need a folder: {generators: [{git: {files: [{path: "clusters/prod/**/config.yaml"}, {path: "clusters/prod/**/*.yaml"}]}}], template: *paths}
files, hidden ones too: {generators: [{git: {files: [{path: "*config.yaml"}]}}], template: *paths}
files, a folder: {generators: [{git: {files: [{path: clusters/prod}, {path: odd/}]}}], template: *paths}
files, a wildcard is no folder: {generators: [{git: {files: [{path: "clusters/pro?"}, {path: clusters/de}]}}], template: *paths}
files, dots: {generators: [{git: {files: [{path: ./top.json}, {path: apps/../clusters//dev/config.yaml}]}}], template: *paths}
files, brackets: {generators: [{git: {files: [{path: "odd/[x]/config.yaml"}, {path: "clusters/[!a-z]*"}]}}], template: *paths}
files, named classes: {generators: [{git: {files: [{path: "clusters/[[:upper:]]dge_[0-9].json"}, {path: "odd/["}]}}], template: *paths}
files, glob magic: {generators: [{git: {files: [{path: ":(glob)clusters/*/config.yaml"}]}}], template: *paths}
files, outside: {generators: [{git: {files: [{path: ../top.json}]}}], template: *paths}
files, an exclude: {generators: [{git: {files: [{path: "*/eu/*", exclude: true}, {path: "clusters/*"}]}}], template: *paths}
files, flattened:
  generators: [{git: {files: [{path: "clusters/*"}], values: {v: "{{name}}!"}}}]
  template:
    metadata:
      name: >-
        {{name}} {{account}} {{ratio}} {{karpenter.version}} {{karpenter.replicas}} {{karpenter.spot}} {{karpenter.gates}}
        {{karpenter.note}} {{karpenter}} {{zones.1}} {{zones[1]}} {{path}} {{values.v}} {{values.own}}
files, goTemplate: {goTemplate: true, generators: [{git: {files: [{path: "clusters/*"}, {path: top.json}]}}], template: *dump}
files, goTemplate with a prefix and values:
  goTemplate: true
  generators: [{git: {files: [{path: clusters/prod/config.yaml}], pathParamPrefix: karpenter, values: {v: "{{ .account }} {{ .path }}"}}}]
  template: *dump
files, every form: {goTemplate: true, generators: [{git: {files: [{path: forms}]}}], template: *dump}
files, a scalar: {generators: [{git: {files: [{path: bad/scalar.yaml}]}}], template: *named}
files, bad syntax: {generators: [{git: {files: [{path: bad/syntax.yaml}]}}], template: *named}
files, a list of scalars: {generators: [{git: {files: [{path: bad/items.yaml}]}}], template: *named}

clusters: {generators: [{clusters: {values: {v: "{{name}}/{{metadata.labels.env}}"}}}], template: *cluster}
clusters, goTemplate: {goTemplate: true, generators: [{clusters: {values: {v: "{{ .nameNormalized }}"}}}], template: *dump}
clusters, an empty selector: {generators: [{clusters: {selector: {matchLabels: {}}}}], template: *named}
clusters, only Secrets: {generators: [{clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster}}}}], template: *named}
clusters, another type of Secret: {generators: [{clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: repository}}}}], template: *named}
clusters, labels: {generators: [{clusters: {selector: {matchLabels: {env: prod, karpenter: "true"}}}}], template: *cluster}
clusters, In: {generators: [{clusters: {selector: {matchExpressions: [{key: env, operator: In, values: [dev, prod]}]}}}], template: *named}
clusters, NotIn: {generators: [{clusters: {selector: {matchExpressions: [{key: env, operator: NotIn, values: [dev]}]}}}], template: *named}
clusters, Exists: {generators: [{clusters: {selector: {matchExpressions: [{key: karpenter, operator: Exists}]}}}], template: *named}
clusters, DoesNotExist: {generators: [{clusters: {selector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}}], template: *named}
clusters, a bad operator: {generators: [{clusters: {selector: {matchExpressions: [{key: env, operator: Is, values: [a]}]}}}], template: *named}
clusters, In with no values: {generators: [{clusters: {selector: {matchExpressions: [{key: env, operator: In}]}}}], template: *named}
clusters, a bad label value: {generators: [{clusters: {selector: {matchLabels: {env: "a b"}}}}], template: *named}
clusters, flatList:
  goTemplate: true
  generators: [{clusters: {flatList: true, values: {v: "{{ .name }}"}}}]
  template: {metadata: {name: "{{ range .clusters }}{{ .values.v }},{{ end }}"}}
clusters, an empty flatList: {goTemplate: true, generators: [{clusters: {flatList: true, selector: {matchLabels: {a: b}}}}], template: *dump}
clusters, a missing label:
  goTemplate: true
  generators: [{clusters: {selector: {matchLabels: {env: dev}}}}]
  template: {metadata: {name: '{{ .metadata.labels.x }}|{{ index .metadata.labels "x" }}|{{ .metadata.annotations.x }}'}}
clusters, no labels in-cluster: {goTemplate: true, generators: [{clusters: {}}], template: {metadata: {name: '{{ index .metadata.labels "env" }}'}}}

selector: {generators: [{clusters: {}, selector: {matchLabels: {server: "https://dev.example.com"}}}], template: *named}
selector, nested parameters:
  goTemplate: true
  generators: [{git: {files: [{path: "clusters/*"}]}, selector: {matchLabels: {karpenter.spot: "true", zones.0: a, path.basename: dev}}}]
  template: *dump
selector, a bad key: {generators: [{clusters: {}, selector: {matchLabels: {"path[0]": a}}}], template: *named}
selector, empty: {generators: [{clusters: {}, selector: {}}], template: *named}

matrix, the second reads the first:
  generators:
    - matrix:
        generators:
          - clusters: {selector: {matchExpressions: [{key: env, operator: Exists}]}}
          - git: {files: [{path: "clusters/{{name}}/config.yaml"}], values: {v: "{{server}} {{env}}"}}
  template: *cluster
matrix, a templated cluster selector:
  goTemplate: true
  generators: [{matrix: {generators: [{git: {files: [{path: "clusters/*"}]}}, {clusters: {selector: {matchLabels: {env: "{{ .env }}"}}}}]}}]
  template: *dump
matrix, the selector beside the second is not rendered:
  generators: [{matrix: {generators: [{list: {elements: [{e: dev}]}}, {clusters: {}, selector: {matchLabels: {name: "{{e}}"}}}]}}]
  template: *named
matrix, elementsYaml:
  goTemplate: true
  generators: [{matrix: {generators: [{git: {files: [{path: "addons/*"}]}}, {list: {elements: [], elementsYaml: "{{ .addons | toJson }}"}}]}}]
  template: {metadata: {name: "{{ .addon }} {{ .version }}"}}
matrix, numbers become text:
  generators: [{matrix: {generators: [{list: {elements: [], elementsYaml: "[{size: 1, more: {a: b}}]"}}, {list: {elements: [{name: "{{size}}"}]}}]}}]
  template: {metadata: {name: "{{name}} {{size}} {{more}}"}}
matrix, a conflict: {generators: [{matrix: {generators: [{list: {elements: [{name: a}]}}, {list: {elements: [{name: b}]}}]}}], template: *named}
matrix, the first wins:
  goTemplate: true
  generators:
    - matrix:
        generators:
          - list: {elements: [{name: a, empty: "", "no": false, gone: null, list: [1], deep: {a: 1, both: a}, kind: {a: 1}, other: a, bare: {}}]}
          - list: {elements: [{name: b, empty: b, "no": true, gone: b, list: [2, 3], deep: {b: 1, both: b}, kind: b, other: {b: 1}, bare: {b: 1}, dropped: null}]}
  template: *dump
matrix, values of two generators:
  goTemplate: true
  generators: [{matrix: {generators: [{clusters: {values: {a: a, both: a}}}, {list: {elements: [{values: {b: b, both: b}}]}}]}}]
  template: *dump
matrix, values of two generators, reversed:
  goTemplate: true
  generators: [{matrix: {generators: [{list: {elements: [{values: {b: b, both: b}}]}}, {clusters: {values: {a: a, both: a}}}]}}]
  template: *dump
matrix, one generator: {generators: [{matrix: {generators: [{clusters: {}}]}}], template: *named}
matrix, three generators: {generators: [{matrix: {generators: [{clusters: {}}, {clusters: {}}, {clusters: {}}]}}], template: *named}
matrix, two in one entry: {generators: [{matrix: {generators: [{clusters: {}, list: {elements: []}}, {clusters: {}}]}}], template: *named}
matrix, nested:
  goTemplate: true
  generators:
    - matrix:
        generators:
          - list: {elements: [{env: dev}, {env: prod}]}
          - matrix:
              generators:
                - clusters: {}
                  selector: {matchLabels: {name: "{{ .env }}"}}
                - list: {elements: [{both: '{{ .env }} {{ "{{ .server }}" }}'}]}
  template: {metadata: {name: "{{ .both }}"}}
matrix, nested twice:
  generators:
    - matrix: {generators: [{clusters: {}}, {matrix: {generators: [{list: {elements: [{a: b}]}}, {matrix: {generators: [{clusters: {}}, {clusters: {}}]}}]}}]}
  template: *named

merge:
  generators:
    - merge:
        mergeKeys: [server]
        generators:
          - clusters: {values: {v: base}}
          - clusters: {selector: {matchExpressions: [{key: env, operator: Exists}]}, values: {v: second}}
          - list: {elements: [{server: "https://prod.example.com", values: {v: third}}, {server: none, name: never}]}
  template: *cluster
merge, goTemplate:
  goTemplate: true
  generators:
    - merge:
        mergeKeys: [name, size]
        generators:
          - list: {elements: [{name: a, size: 1, deep: {a: 1, both: a}, text: a, list: [1]}, {name: a, size: 2}, {name: b}]}
          - list: {elements: [{name: a, size: 1, deep: {b: 1, both: b}, text: "", list: []}, {name: a, size: "2", x: z}, {name: b, x: z}]}
  template: *dump
merge, a list over a cluster's values:
  goTemplate: true
  generators: [{merge: {mergeKeys: [name], generators: [{clusters: {values: {a: a, both: a}}}, {list: {elements: [{name: dev, values: {both: b}}]}}]}}]
  template: *dump
merge, a nested key:
  generators: [{merge: {mergeKeys: [values.v], generators: [{clusters: {values: {v: "{{name}}"}}}, {list: {elements: [{project: p, values: {v: dev}}]}}]}}]
  template: *cluster
merge, a nested key under goTemplate:
  goTemplate: true
  generators: [{merge: {mergeKeys: [values.v], generators: [{clusters: {values: {v: "{{ .name }}"}}}, {list: {elements: []}}]}}]
  template: *dump
merge, a repeat in an override:
  generators: [{merge: {mergeKeys: [name], generators: [{clusters: {}}, {list: {elements: [{name: x}, {name: x}]}}]}}]
  template: *named
merge, no keys: {generators: [{merge: {mergeKeys: [], generators: [{clusters: {}}, {clusters: {}}]}}], template: *named}
merge, one generator: {generators: [{merge: {mergeKeys: [name], generators: [{clusters: {}}]}}], template: *named}
merge, over a matrix:
  goTemplate: true
  generators:
    - merge:
        mergeKeys: [name, app]
        generators:
          - matrix: {generators: [{clusters: {}}, {list: {elements: [{app: a, pin: {version: old}}, {app: b, pin: {version: old}}]}}]}
          - list: {elements: [{name: dev, app: b, pin: {version: new}}]}
  template: {metadata: {name: "{{ .name }} {{ .app }} {{ .pin.version }}"}}

a generator's template:
  goTemplate: true
  generators:
    - list:
        elements: [{name: a}]
        template:
          metadata: {labels: {changed: own, added: own, kept: ""}}
          spec:
            project: ""
            destination: {namespace: own}
            source: {repoURL: "", path: own, helm: {valueFiles: [own.yaml], skipCrds: false, valuesObject: {own: 1}}}
    - list: {elements: [{name: b}], template: {spec: {source: {helm: {valueFiles: []}}}}}
  template: *full
a child's template is ignored:
  generators:
    - matrix:
        generators: [{list: {elements: [{name: a}], template: {spec: {project: child}}}}, {list: {elements: [{b: c}]}}]
        template: {metadata: {labels: {from: matrix}}}
  template: *named
keys and valuesObject:
  generators: *plain
  template:
    metadata: {name: "{{name}}", namespace: ignored, annotations: {"{{name}}/pin": "{{version}}"}}
    spec:
      sources:
        - helm:
            values: "a: {{version}}\nb: '{{ .Values.x }}'\n"
            valuesObject: {"{{name}}": {pin: "{{version}}", size: 2, on: false, gone: null, list: [null, "{{name}}", {gone: null}], empty: {}}}
an unclosed tag: {generators: *plain, template: {metadata: {name: "{{name}} {{name"}}}
an unclosed tag by itself: {generators: *plain, template: {metadata: {name: "{{name"}}}
a tag over two lines: {generators: *plain, template: {metadata: {name: "{{\nname}}"}}}
a tag inside a tag: {generators: *plain, template: {metadata: {name: "{{ {{name}} }} {{{name}}}"}}}

goTemplate, a missing key: {goTemplate: true, generators: *one, template: {metadata: {name: "{{ .x }} {{ .x.y }} {{ .nested.empty }} {{ .count }} {{ .nested }}"}}}
goTemplate, missingkey=error: {goTemplate: true, goTemplateOptions: [missingkey=error], generators: *one, template: {metadata: {name: "{{ .x }}"}}}
goTemplate, missingkey=zero:
  goTemplate: true
  goTemplateOptions: [missingkey=zero]
  generators: [{clusters: {selector: {matchLabels: {env: dev}}}}]
  template: {metadata: {name: "{{ .x }}|{{ .metadata.labels.x }}"}}
goTemplate, a bad option: {goTemplate: true, goTemplateOptions: [strict], generators: *one, template: *dump}
goTemplate, a tag of the other syntax: {goTemplate: true, generators: *one, template: *named}
goTemplate, eq of other types: {goTemplate: true, generators: *one, template: {metadata: {name: "{{ eq .count 1 }}"}}}
goTemplate, fail: {goTemplate: true, generators: *one, template: {metadata: {name: '{{ fail "no" }}'}}}
goTemplate, env: {goTemplate: true, generators: *one, template: {metadata: {name: '{{ env "HOME" }}'}}}
goTemplate, nil is no command: {goTemplate: true, generators: *one, template: {metadata: {name: "{{ nil }}"}}}
goTemplate, set changes the parameters for templatePatch:
  goTemplate: true
  generators: *plain
  template: {metadata: {name: '{{ $_ := set . "more" "x" }}{{ .name }}'}}
  templatePatch: "metadata: {labels: {more: {{ .more }} }}"
goTemplate, functions:
  goTemplate: true
  generators: *one
  template:
    metadata:
      name: functions
      annotations:
        control: '{{ define "x" }}<{{ . }}>{{ end }}{{ range $i, $v := .nested.list }}{{ if $i }}{{ break }}{{ end }}{{ template "x" $v }}{{ else }}none{{ end }}'
        compare: '{{ eq .name "b" "a" }} {{ .name | eq "a" }} {{ ne .x "a" }} {{ eq .x nil }} {{ eq .nested.empty nil }} {{ eq .count 1e6 }} {{ eq (len .name) 1 }} {{ .x | eq "a" }}'
        normalize: '{{ normalize .text }} {{ normalize "..Ünï_" }} {{ repeat 300 "a" | normalize | len }}'
        slugify: '{{ slugify .text }} {{ slugify 8 .text }} {{ slugify 8 false .text }} {{ slugify 3 true .text }} {{ slugify 0 .text }} {{ slugify 6 false .text }}'
        yaml: '{{ toYaml .nested }} {{ (fromYaml "a: {b: 1000000}").a.b }} {{ fromYamlArray "[a, yes]" }} {{ fromYaml "" }} {{ toYaml .x }}'
        lookups: '{{ dig "nested" "list" "none" . }} {{ default "d" .x }} {{ hasKey . "name" }} {{ coalesce .x .name }} {{ ternary 1 2 true }}'
        text: '{{ printf "%05d %s" 7 .name }} {{ .text | replace "l" "L" | trunc 9 | quote }} {{ nindent 2 "a\nb" }} {{ print .x 1 }} {{ quote .x }}'
        lists: '{{ until 3 }} {{ seq 2 2 6 }} {{ list 1 1 2 | uniq | join "+" }} {{ without (list 1 2) 1 }} {{ splitList "," .text | last }} {{ list }}'
        maps: '{{ $d := dict "a" (dict "b" 1) }}{{ $_ := mergeOverwrite $d (dict "a" (dict "c" 2)) }}{{ toJson $d }} {{ keys . | sortAlpha }}'
        regex: '{{ regexReplaceAll "[a-z]+" .text "<$0>" }} {{ semverCompare ">=1.0.0" "1.8.6" }} {{ (semver "1.8.6").Minor }} {{ semver "1.2" }}'
        numbers: '{{ add .count 1 }} {{ int .count }} {{ mulf 1.5 2 }} {{ 1e3 }} {{ 0x10 }} {{ urlquery .text }} {{ b64enc .name }} {{ fromJson "null" }}'
goTemplate, fromYaml of a list: {goTemplate: true, generators: *one, template: {metadata: {name: '{{ fromYaml "[a]" }}'}}}

templatePatch:
  goTemplate: true
  generators: *one
  template: *full
  templatePatch: |
    metadata:
      namespace: ignored
      labels: {changed: patch, kept: null, added: {{ .name }} }
    spec:
      project: ignored
      destination: {name: null, server: patch}
      source:
        helm:
          valueFiles:
          {{- range .nested.list }}
            - {{ . }}.yaml
          {{- end }}
          valuesObject: {shared: patch, base: null, more: {size: 3, gone: null}}
templatePatch, without goTemplate:
  generators: *plain
  template: {metadata: {name: a}, spec: {sources: [{path: one}, {path: two}]}}
  templatePatch: '{"spec": {"sources": [{"chart": "karpenter", "targetRevision": "{{version}}", "helm": {"valuesObject": {"gone": null}}}]}}'
templatePatch, empty: {goTemplate: true, generators: *one, template: *full, templatePatch: "{{ if .x }}spec: {}{{ end }}"}
templatePatch, an empty spec: {goTemplate: true, generators: *one, template: *full, templatePatch: "spec:\n{{ if .x }}  a: b{{ end }}"}
templatePatch, replace: {goTemplate: true, generators: *one, template: *full, templatePatch: "spec: {source: {$patch: replace, path: patch}}"}
templatePatch, delete: {goTemplate: true, generators: *one, template: *full, templatePatch: "spec: {source: {helm: {$patch: delete}}}"}
templatePatch, deep in valuesObject: {goTemplate: true, generators: *one, template: *full, templatePatch: "spec: {source: {helm: {valuesObject: {deep: {patch: 1}}}}}"}
templatePatch, replacing valuesObject:
  {goTemplate: true, generators: *one, template: *full, templatePatch: "spec: {source: {helm: {valuesObject: {$patch: replace, deep: {patch: 1}}}}}"}
templatePatch, a number for a string: {goTemplate: true, generators: *one, template: *full, templatePatch: "spec: {source: {targetRevision: 1.10}}"}
templatePatch, a label named like a field: {goTemplate: true, generators: *one, template: *full, templatePatch: "spec: {source: {kustomize: {commonLabels: {source: a, helm: b}}}}"}
templatePatch, a list: {goTemplate: true, generators: *one, template: *full, templatePatch: "[a]"}
templatePatch, bad syntax: {goTemplate: true, generators: *one, template: *full, templatePatch: "a: [b"}
