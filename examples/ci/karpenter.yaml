# Copy this to .github/workflows/ in the repository that holds your manifests.
# It checks each pull request, and comments with what the change does to nodes.
name: Karpenter

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: karpenter-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # for the base commit, and for apps that track a tag or another branch
          persist-credentials: false

      # It runs karpenter-render check --base and plan --base. Name your copy of karpenter-render, and one of its tags.
      - uses: example/karpenter-render@v1.0.0
