// Package karpenter runs Karpenter's own controllers against upstream's fake AWS services, and records what they decide
// for the root module's tests. It has only tests, which `make oracles` runs.
package karpenter
