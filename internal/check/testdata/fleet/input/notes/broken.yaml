karpenter: [unclosed
