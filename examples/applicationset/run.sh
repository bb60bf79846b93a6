#!/bin/sh
# Runs the plugin as Argo CD would for each cluster of applicationset.yaml.
set -eu
cd "$(dirname "$0")/../helm/pools"

generate() {
	ARGOCD_APP_NAME="pools-$1" ARGOCD_APP_NAMESPACE=kube-system ARGOCD_APP_SOURCE_PATH=examples/helm/pools \
		ARGOCD_APP_PARAMETERS='[
			{"name": "version", "string": "'"$2"'"},
			{"name": "helm.parameters", "map": {"clusterName": "'"$1"'"}}
		]' karpenter-render argocd generate
}

generate staging 1.14.1
generate production 0.37.8
