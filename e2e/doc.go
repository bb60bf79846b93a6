// Package e2e tests the built binary from outside, against real programs and a real API server.
//
// It is a module of its own because it compares with Karpenter v1.0.8, the last minor version with a v1beta1 converter,
// while the product builds on the newest release. It shares no code with the product.
package e2e
