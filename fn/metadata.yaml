# The function's entry for a kpt catalog. No image is published: set image to your build of the Dockerfile's function target.
image: karpenter-render
description: Rewrite Karpenter's objects for one pinned release, and emit that release's CRDs.
tags:
  - mutator
  - generator
  - validator
  - karpenter
sourceURL: https://github.com/karpenter-render/karpenter-render/tree/main/fn
examplePackageURLs:
  - https://github.com/karpenter-render/karpenter-render/tree/main/examples/kpt
license: Apache-2.0
hidden: false
