# karpenter
key: [unclosed
