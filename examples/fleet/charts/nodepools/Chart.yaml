apiVersion: v2
name: nodepools
description: The NodePool and EC2NodeClass of each cluster
version: 1.0.0
