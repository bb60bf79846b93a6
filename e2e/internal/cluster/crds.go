package cluster

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// StartWith runs a cluster that holds a release's CRDs until the test ends.
func StartWith(t testing.TB, release string) *Cluster {
	t.Helper()
	harness.CRDSource(t)
	c := Start(t)
	c.InstallCRDs(t, release)
	return c
}

// InstallCRDs replaces the cluster's CRDs, and all their objects, with upstream's files for a release.
// spec.conversion is pointed at the cluster's own webhook.
func (c *Cluster) InstallCRDs(t testing.TB, release string) {
	t.Helper()
	must(t, c.crds().DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	Eventually(t, "the old CRDs are gone", func() error {
		list, err := c.crds().List(t.Context(), metav1.ListOptions{})
		if err == nil && len(list.Items) > 0 {
			err = fmt.Errorf("%s is left", list.Items[0].GetName())
		}
		return err
	})

	var crds harness.Objects
	for _, path := range harness.Glob(t, harness.CRDSource(t), "v"+release, "pkg", "apis", "crds", "*.yaml") {
		crds = append(crds, harness.Parse(t, harness.ReadFile(t, path))...)
	}
	for _, crd := range crds {
		if harness.Field(crd, "spec.conversion.webhook") != nil {
			client := map[string]any{"url": c.Webhook.URL, "caBundle": c.Webhook.CABundle}
			must(t, unstructured.SetNestedMap(crd.Object, client, "spec", "conversion", "webhook", "clientConfig"))
		}
		_, err := c.crds().Create(t.Context(), crd, metav1.CreateOptions{})
		must(t, err)
	}
	c.WaitForCRDs(t, crds)
}

// WaitForCRDs returns once every version that the CRDs serve can be listed.
func (c *Cluster) WaitForCRDs(t testing.TB, crds harness.Objects) {
	t.Helper()
	for _, crd := range crds {
		for _, entry := range harness.Field(crd, "spec.versions").([]any) {
			resource := schema.GroupVersionResource{
				Group:    harness.Field(crd, "spec.group").(string),
				Version:  entry.(map[string]any)["name"].(string),
				Resource: harness.Field(crd, "spec.names.plural").(string),
			}
			Eventually(t, resource.String()+" is served", func() error {
				_, err := c.client.Resource(resource).List(t.Context(), metav1.ListOptions{})
				return err
			})
		}
	}
}

func (c *Cluster) crds() dynamic.ResourceInterface {
	return c.client.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
}
