// Package servertest tests the plugin and the preview against Argo CD's own
// repo-server and plugin server, which run inside the test process on loopback.
package servertest
