name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the programs that the tests run
        run: |
          make tools
          echo "$HOME/.cache/karpenter-render-tools/bin" >>"$GITHUB_PATH"
          curl --fail --silent --show-error --location --output "$HOME/.cache/karpenter-render-tools/bin/kpt" \
            https://github.com/kptdev/kpt/releases/download/v1.0.0-beta.56/kpt_linux_amd64
          chmod +x "$HOME/.cache/karpenter-render-tools/bin/kpt"
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/crds
          key: crds-${{ hashFiles('internal/karpenter/release/releases.tsv') }}
          restore-keys: crds-
      - name: Pull every release's CRDs
        run: |
          make build
          bin/karpenter-render crds pull --all --output-dir "$RUNNER_TEMP/crds"
          echo "KARPENTER_RENDER_CRD_SOURCE=$RUNNER_TEMP/crds" >>"$GITHUB_ENV"
      # The corpus of real manifests is not in the repository, and CI=true would fail the tests that skip without it.
      - run: CI=false make test e2e
      - run: make lint
