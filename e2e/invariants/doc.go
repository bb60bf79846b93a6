// Package invariants tests two promises over the project's cases, a corpus of real manifests and generated objects:
// a real API server admits whatever renders, and no node is replaced without a finding that says so.
package invariants
