#!/bin/sh
# Fills DIR with what archives and images hold beside the binary: every release's CRDs, and shell completions.
# Run it at the root of the repository. KARPENTER_RENDER_CRD_SOURCE says where the CRDs come from.
set -eu

dir=${1:?usage: packaging/bundle.sh DIR}
export CGO_ENABLED=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tool=$scratch/karpenter-render
go build -tags kustomize_disable_go_plugin_support -ldflags '-s -w' -o "$tool" ./cmd/karpenter-render

"$tool" crds pull --all --output-dir "$dir/crds" >/dev/null

# The CRDs are upstream's work, so they travel with its licence and notice.
upstream=$(go list -m -f '{{.Dir}}' github.com/aws/karpenter-provider-aws)
install -m 644 "$upstream/LICENSE" "$upstream/NOTICE" "$dir/crds"

mkdir -p "$dir/completions"
"$tool" completion bash >"$dir/completions/karpenter-render.bash"
"$tool" completion zsh >"$dir/completions/_karpenter-render"
"$tool" completion fish >"$dir/completions/karpenter-render.fish"
"$tool" completion powershell >"$dir/completions/karpenter-render.ps1"
