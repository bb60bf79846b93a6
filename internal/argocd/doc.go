// Package argocd is the Argo CD config management plugin.
//
// An app that names a plugin loses its helm, kustomize and directory options, so
// the plugin takes them as parameters and reads the app's source as Argo CD's
// repo-server would have. App.Load reads the parameters and the source;
// the render that follows is the same as under any other host. Adopt moves an
// Application's options into parameters, and Announcements describes them to the UI.
package argocd

// Name is the plugin's name in an Application.
const Name = "karpenter-render"
