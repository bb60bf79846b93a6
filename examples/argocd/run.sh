#!/bin/sh
# Rewrites an Application to use the plugin. This app owns the CRDs.
set -eu
cd "$(dirname "$0")"
karpenter-render argocd adopt application.yaml --version 1.14.1 --crds always
