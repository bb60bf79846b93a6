#!/bin/sh
# Previews the argocd example's move to 1.14.1. First push this repository where your
# Argo CD can read it, and forward the repo-server's port:
#   kubectl -n argocd port-forward service/argocd-repo-server 8081
#   ./run.sh https://git.example.com/platform.git --server localhost:8081
set -eu
cd "$(dirname "$0")"
REPO_URL=${1:?usage: run.sh REPO_URL --server ADDRESS [--plaintext]}
export REPO_URL
shift

awk '$1 == "repoURL:" { $0 = "    repoURL: " ENVIRON["REPO_URL"] } 1' ../argocd/application.yaml |
	karpenter-render-preview - --version 1.14.1 "$@"
