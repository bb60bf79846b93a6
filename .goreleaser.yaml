version: 2
project_name: karpenter-render

env:
  - CGO_ENABLED=0

before:
  hooks:
    - sh packaging/bundle.sh bin/bundle

builds:
  - id: karpenter-render
    binary: karpenter-render
    main: ./cmd/karpenter-render
    goos: &systems [linux, darwin, windows]
    goarch: &architectures [amd64, arm64]
    # -trimpath recompiles every dependency, which a snapshot can do without.
    flags: &flags ["{{ if not .IsSnapshot }}-trimpath{{ end }}"]
    tags: [kustomize_disable_go_plugin_support]
    ldflags: -s -w -X github.com/karpenter-render/karpenter-render/internal/cli.buildVersion=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: karpenter-render-preview
    binary: karpenter-render-preview
    dir: argocd/preview
    main: ./cmd/karpenter-render-preview
    goos: *systems
    goarch: *architectures
    flags: *flags
    ldflags: -s -w
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - id: karpenter-render
    ids: [karpenter-render]
    name_template: karpenter-render_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    format_overrides: &zip
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - helm-plugin
      # The binary looks for this folder beside itself.
      - {src: bin/bundle/crds, dst: crds}
      - {src: bin/bundle/completions, dst: completions}
  # The preview carries Argo CD's libraries, and few need it, so it has an archive of its own.
  - id: karpenter-render-preview
    ids: [karpenter-render-preview]
    name_template: karpenter-render-preview_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    format_overrides: *zip
    files: [LICENSE]

checksum:
  name_template: checksums.txt

# Keyless: the certificate names the release workflow.
signs:
  - cmd: cosign
    artifacts: checksum
    signature: ${artifact}.bundle
    args: [sign-blob, --yes, "--bundle=${signature}", "${artifact}"]

release:
  prerelease: auto
