package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// inFlight is enough requests to keep a few cores busy.
const inFlight = 16

// Admit returns cluster-scoped objects as the server would store them, with defaults filled in, but stores nothing.
// Unknown fields are refused. The error names every object that was refused.
func (c *Cluster) Admit(ctx context.Context, objects harness.Objects) (harness.Objects, error) {
	stored, refusals := make(harness.Objects, len(objects)), make([]error, len(objects))
	var group errgroup.Group
	group.SetLimit(inFlight)
	for i, object := range objects {
		group.Go(func() error {
			stored[i], refusals[i] = c.dryRun(ctx, object)
			return nil
		})
	}
	if err := errors.Join(group.Wait(), errors.Join(refusals...)); err != nil {
		return nil, err
	}
	return stored, nil
}

// MustAdmit is [Cluster.Admit] for objects that all have to pass.
func (c *Cluster) MustAdmit(t testing.TB, objects harness.Objects) harness.Objects {
	t.Helper()
	stored, err := c.Admit(t.Context(), objects)
	if err != nil {
		t.Fatalf("the API server refuses: %.4000v", err)
	}
	return stored
}

func (c *Cluster) dryRun(ctx context.Context, object harness.Object) (harness.Object, error) {
	plural := strings.ToLower(object.GetKind())
	if strings.HasSuffix(plural, "s") {
		plural += "e"
	}
	resource := object.GroupVersionKind().GroupVersion().WithResource(plural + "s")
	stored, err := c.client.Resource(resource).Create(ctx, object,
		metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", harness.ID(object), err)
	}
	stored.SetManagedFields(nil)
	return stored, nil
}
