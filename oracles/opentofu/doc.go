// Package opentofu records what OpenTofu gives for the root modules that the evaluator is tested with.
// They need no provider and no network.
package opentofu
