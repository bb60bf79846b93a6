apiVersion: v2
name: pools
description: A node pool and its class, written for Karpenter's v1beta1 API
version: 1.0.0
