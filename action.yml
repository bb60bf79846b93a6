name: Karpenter review
description: Check a pull request's Karpenter objects, annotate their lines, and keep one comment on what happens to nodes.

inputs:
  base:
    description: The git ref to compare with. By default, the commit that the pull request would be merged into.
    default: ""
  working-directory:
    description: The top of the checkout.
    default: .
  strict:
    description: With true, a new warning fails the step too, such as that nodes are replaced.
    default: "false"
  args:
    description: Further arguments for both check and plan, one a line, such as --repo=URL=DIR.
    default: ""
  comment:
    description: With false, the plan is only in the run's summary.
    default: "true"
  token:
    description: "A token that may comment on the pull request. The default one needs the permission pull-requests: write."
    default: ${{ github.token }}
  binary:
    description: The path of a karpenter-render that is already installed. By default it is built from this action's own source.
    default: ""

# The scripts get the pull request's values as variables and files, never by expressions, so that none can become shell code.
runs:
  using: composite
  steps:
    - if: ${{ inputs.binary == '' }}
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      if: ${{ inputs.binary == '' }}
      shell: bash
      env:
        CGO_ENABLED: "0"
      run: go -C "$GITHUB_ACTION_PATH" build -tags kustomize_disable_go_plugin_support -o "$RUNNER_TEMP/karpenter-render" ./cmd/karpenter-render

    - name: Review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"
