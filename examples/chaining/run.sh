#!/bin/sh
# The middle of the pipe in plugin.yaml: the placeholders come out as they went in.
set -eu
cd "$(dirname "$0")"
karpenter-render render - --version 1.14.1 --crds never --allow placeholder <class.yaml
