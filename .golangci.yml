version: "2"

run:
  timeout: 15m
  # The modules are linted one after another, but an editor may be linting too.
  allow-parallel-runners: true

linters:
  default: standard
  # `make lint` runs go vet itself.
  disable:
    - govet
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports go only down the map in CONTRIBUTING.md. Each rule keeps one package out of all that lie below it.
    depguard:
      rules:
        cli:
          files: ["**/internal/{report,check,plan,migrate,scan,discover,argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/cli}]
        report:
          files: ["**/internal/{check,plan,migrate,scan,discover,argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/report}]
        check:
          files: ["**/internal/{plan,migrate,scan,discover,argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/check}]
        plan:
          files: ["**/internal/{check,migrate,scan,discover,argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/plan}]
        migrate:
          files: ["**/internal/{scan,discover,argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/migrate}]
        scan:
          files: ["**/internal/{discover,argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/scan}]
        discover:
          files: ["**/internal/{argocd,source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/discover}]
        argocd:
          files: ["**/internal/{source,render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/argocd}]
        source:
          files: ["**/internal/{render,lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/source}]
        render:
          files: ["**/internal/{lint,cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/render}]
        lint:
          files: ["**/internal/{cluster,config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/lint}]
        cluster:
          files: ["**/internal/{config,karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/cluster}]
        config:
          files: ["**/internal/{karpenter,manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/config}]
        karpenter:
          files: ["**/internal/{manifest,finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/karpenter}]
        manifest:
          files: ["**/internal/{finding,journal,shellword}/**", "!$test"]
          deny: [{pkg: github.com/karpenter-render/karpenter-render/internal/manifest}]
        pure:
          files: ["**/internal/{render,lint,cluster,config}/**", "!$test", "!**/e2e/**"]
          deny: [{pkg: os}, {pkg: net$}, {pkg: net/http}]
    lll:
      line-length: 140
      tab-width: 1
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Unchecked fmt.Fprint*, Close, Flush and os.Remove.
      - std-error-handling
    rules:
      - path: _test\.go$
        linters: [lll]

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
