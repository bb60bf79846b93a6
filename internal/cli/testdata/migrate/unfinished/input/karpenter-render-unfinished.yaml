# karpenter-render was stopped while it changed this folder. Run the same command again.
# This file holds the old contents. It is invalid on purpose, so that the folder is not applied.
apiVersion: karpenter-render.dev/v1
kind: Unfinished
metadata: [
