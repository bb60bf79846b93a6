#!/bin/sh
# Renders a chart through the post-renderer, with the Helm 3 or Helm 4 on PATH.
set -eu
cd "$(dirname "$0")"

# Helm 3 runs a program, and Helm 4 a plugin. In place of the variable, you would
# run `helm plugin install helm-plugin` once.
case "$(helm version --short)" in
v3.*) set -- --post-renderer-args post-render ;;
*)
	HELM_DATA_HOME=$(mktemp -d)
	export HELM_DATA_HOME
	unset HELM_PLUGINS
	trap 'rm -r "$HELM_DATA_HOME"' EXIT
	helm plugin install ../../helm-plugin >&2
	set --
	;;
esac

helm template pools ./pools --post-renderer karpenter-render "$@" --post-renderer-args --version=1.14.1
