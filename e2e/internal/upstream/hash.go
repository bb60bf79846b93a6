package upstream

import (
	"errors"
	"fmt"
	"slices"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	awsv1beta1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1beta1"
	"github.com/aws/karpenter-provider-aws/pkg/utils"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	karpv1beta1 "sigs.k8s.io/karpenter/pkg/apis/v1beta1"
)

// Hash returns the drift hash of a NodePool or EC2NodeClass, in the object's own version.
// The controller hashes what is stored, so pass an object that an API server has defaulted.
func Hash(object *unstructured.Unstructured) (string, error) {
	var typed interface{ Hash() string }
	switch object.GetAPIVersion() + " " + object.GetKind() {
	case "karpenter.sh/v1 NodePool":
		typed = &karpv1.NodePool{}
	case "karpenter.sh/v1beta1 NodePool":
		typed = &karpv1beta1.NodePool{}
	case "karpenter.k8s.aws/v1 EC2NodeClass":
		typed = &awsv1.EC2NodeClass{}
	case "karpenter.k8s.aws/v1beta1 EC2NodeClass":
		typed = &awsv1beta1.EC2NodeClass{}
	default:
		return "", fmt.Errorf("no hash for %s", object.GroupVersionKind())
	}
	if err := recode(object.Object, typed); err != nil {
		return "", err
	}
	return typed.Hash(), nil
}

// A Stamp holds the hashes that the controller writes on a pool's nodes. It replaces a node whose stamp is out of date.
type Stamp struct {
	Pool, Class string
	// Kubelet is the hash of the kubelet settings in force. It is empty in v1beta1, where Pool covers them.
	Kubelet string
}

// StampOf returns the stamp of a stored pool and its class, which is nil if it is kept elsewhere.
func StampOf(pool, class *unstructured.Unstructured) (stamp Stamp, err error) {
	var typedPool karpv1.NodePool
	var typedClass awsv1.EC2NodeClass
	if stamp.Pool, err = Hash(pool); err != nil {
		return Stamp{}, err
	}
	if class != nil {
		if stamp.Class, err = Hash(class); err != nil {
			return Stamp{}, err
		}
	}
	if pool.GroupVersionKind().Version != "v1" {
		return stamp, nil
	}
	if class != nil {
		err = recode(class.Object, &typedClass)
	}
	if err = errors.Join(err, recode(pool.Object, &typedPool)); err != nil {
		return Stamp{}, err
	}
	stamp.Kubelet, err = utils.GetHashKubeletWithNodePool(&typedPool, &typedClass)
	return stamp, err
}

// Stamps returns the stamp of every NodePool among stored objects, by name, as a controller that reads them in the
// given version sees it.
func Stamps(stored []*unstructured.Unstructured, version string) (map[string]Stamp, error) {
	byKind := map[string]map[string]*unstructured.Unstructured{"NodePool": {}, "EC2NodeClass": {}}
	for _, object := range stored {
		byName, hashed := byKind[object.GetKind()]
		if !hashed {
			continue
		}
		converted, err := Convert(object, version)
		if err != nil {
			return nil, err
		}
		byName[object.GetName()] = converted
	}
	stamps := map[string]Stamp{}
	for name, pool := range byKind["NodePool"] {
		class, _, _ := unstructured.NestedString(pool.Object, "spec", "template", "spec", "nodeClassRef", "name")
		stamp, err := StampOf(pool, byKind["EC2NodeClass"][class])
		if err != nil {
			return nil, fmt.Errorf("hashing pool %s: %w", name, err)
		}
		stamps[name] = stamp
	}
	return stamps, nil
}

// Drifted returns the names of the pools that are in both sets with different stamps, sorted.
func Drifted(before, after map[string]Stamp) []string {
	var pools []string
	for name, old := range before {
		if now, kept := after[name]; kept && now != old {
			pools = append(pools, name)
		}
	}
	slices.Sort(pools)
	return pools
}
