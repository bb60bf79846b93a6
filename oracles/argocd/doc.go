// Package argocd runs the plugin under Argo CD 3's own repo-server and plugin server, and records
// what they do for the root module's tests. It has only tests, which `make oracles` runs.
package argocd
