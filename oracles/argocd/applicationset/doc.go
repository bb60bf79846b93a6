// Package applicationset records what Argo CD 3's ApplicationSet controller generates, for the tests of
// internal/discover/appset. It has only tests, which `make oracles` runs.
package applicationset
