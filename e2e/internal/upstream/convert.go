// Package upstream is the reference: Karpenter v1.0.8's own converter and drift hashes, applied to untyped objects.
package upstream

import (
	"context"
	"encoding/json"
	"fmt"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	awsv1beta1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"knative.dev/pkg/apis"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	karpv1beta1 "sigs.k8s.io/karpenter/pkg/apis/v1beta1"
	"sigs.k8s.io/karpenter/pkg/operator/injection"
)

// Convert returns a NodePool or EC2NodeClass in version v1 or v1beta1, as upstream's webhook would.
func Convert(object *unstructured.Unstructured, version string) (*unstructured.Unstructured, error) {
	gvk := object.GroupVersionKind()
	if gvk.Version == version {
		return object, nil
	}
	var v1, beta apis.Convertible
	switch gvk.Kind {
	case "NodePool":
		v1, beta = &karpv1.NodePool{}, &karpv1beta1.NodePool{}
	case "EC2NodeClass":
		v1, beta = &awsv1.EC2NodeClass{}, &awsv1beta1.EC2NodeClass{}
	default:
		return nil, fmt.Errorf("no converter for %s", gvk)
	}
	from, to, convert := beta, v1, v1.ConvertFrom
	if version == "v1beta1" {
		from, to, convert = v1, beta, v1.ConvertTo
	}

	if err := recode(object.Object, from); err != nil {
		return nil, err
	}
	// The converter completes a bare nodeClassRef from the provider's class.
	ctx := injection.WithNodeClasses(context.Background(),
		[]schema.GroupVersionKind{{Group: "karpenter.k8s.aws", Version: "v1", Kind: "EC2NodeClass"}})
	if err := convert(ctx, beta); err != nil {
		return nil, fmt.Errorf("converting %s: %w", object.GetName(), err)
	}
	converted := &unstructured.Unstructured{}
	if err := recode(to, &converted.Object); err != nil {
		return nil, err
	}
	gvk.Version = version
	converted.SetGroupVersionKind(gvk)
	return converted, nil
}

// recode passes a value through JSON, as the wire does. That drops empty lists and maps, which changes hashes.
func recode(from, to any) error {
	data, err := json.Marshal(from)
	if err == nil {
		err = utiljson.Unmarshal(data, to)
	}
	if err != nil {
		return fmt.Errorf("recoding as %T: %w", to, err)
	}
	return nil
}
