// Package flux records what Flux's own generator, build and substitution make of the cases in internal/source/testdata/flux.
package flux
