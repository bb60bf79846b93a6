// Package scan finds the names that a Karpenter release no longer knows, in any text: API versions,
// kinds, fields, labels, annotations, taints, tags, settings, chart values and metrics. Nothing
// refuses such a name, so whatever relies on it silently stops working.
//
// The names come from the table of release.Change. Keys, API versions and metrics are unmistakable,
// and are looked for line by line. Kinds, fields, settings and chart values are ordinary words, and
// count only where a file's structure shows that they are Karpenter's.
package scan
