name: Oracles

on:
  schedule:
    - cron: "23 4 * * 1"
  pull_request:
    paths:
      - oracles/**
      - internal/source/terraform/eval/testdata/opentofu/**
      - internal/cli/testdata/argocd3/**
      - internal/plan/testdata/karpenter/**
      - internal/source/testdata/flux/**
      - internal/discover/appset/testdata/**
      - internal/karpenter/fit/testdata/**
      - .github/workflows/oracles.yaml
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: oracles/*/go.sum
      - uses: mamba-org/setup-micromamba@v2
      - run: make tools
      - name: Renew the recordings
        run: make oracles
      - name: Fail if they differ from the committed ones
        if: ${{ !cancelled() }}
        run: |
          git add --intent-to-add .
          if ! git diff --exit-code; then
            echo "::error::The recordings are out of date. Run make oracles and make test, and commit the result."
            exit 1
          fi
