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
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Unchecked fmt.Fprint*, Close, Flush and os.Remove.
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
