// Package manifest reads, edits and prints Kubernetes manifests without disturbing them.
//
// Parse splits a file into Objects. A document that does not mention Karpenter stays unparsed, and
// any object that is not edited is printed from its own bytes. The others become a tree of Nodes
// that holds each value as Kubernetes reads it (YAML 1.1, with aliases and merges expanded) beside
// the way that its author wrote it.
//
// To change an object, take a copy with Object.Edit and use the verbs on its Root. Printing reuses
// the author's comments, blank lines, indentation and spelling for all that is unchanged, because
// a YAML library's printer reflows them and can alter block scalars such as userData. What is
// printed is read back through Kubernetes' own reader before it is handed out.
//
// Print writes objects as a stream, and File.Rewrite puts them back in their file.
package manifest
