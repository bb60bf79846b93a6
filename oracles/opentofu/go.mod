module github.com/karpenter-render/karpenter-render/oracles/opentofu

go 1.26.8
