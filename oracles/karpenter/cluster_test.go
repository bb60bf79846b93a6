package karpenter

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/karpenter-provider-aws/pkg/apis"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	awscloud "github.com/aws/karpenter-provider-aws/pkg/cloudprovider"
	"github.com/aws/karpenter-provider-aws/pkg/controllers/nodeclass"
	classhash "github.com/aws/karpenter-provider-aws/pkg/controllers/nodeclass/hash"
	awsfake "github.com/aws/karpenter-provider-aws/pkg/fake"
	awsoptions "github.com/aws/karpenter-provider-aws/pkg/operator/options"
	awstest "github.com/aws/karpenter-provider-aws/pkg/test"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/log"
	v1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	poolhash "sigs.k8s.io/karpenter/pkg/controllers/nodepool/hash"
	"sigs.k8s.io/karpenter/pkg/controllers/nodepool/readiness"
	"sigs.k8s.io/karpenter/pkg/controllers/nodepool/validation"
	"sigs.k8s.io/karpenter/pkg/operator/options"
	coretest "sigs.k8s.io/karpenter/pkg/test"
	"sigs.k8s.io/yaml"
)

// A world is an API server on loopback and an AWS account in memory. No client of the AWS SDK is ever built.
type world struct {
	ctx context.Context
	// server admits and defaults the objects. The controllers work on copies in memory, which is many times faster.
	server client.Client
	aws    *awstest.Environment
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T) *world {
	apiServer, err := exec.LookPath("kube-apiserver")
	check(t, err)
	t.Setenv("KUBEBUILDER_ASSETS", filepath.Dir(apiServer))
	t.Setenv("USE_EXISTING_CLUSTER", "false")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	log.SetLogger(logr.Discard())
	env := coretest.NewEnvironment(coretest.WithCRDs(apis.CRDs...))
	t.Cleanup(func() { check(t, env.Stop()) })
	gates := coretest.FeatureGates{ReservedCapacity: new(true)}
	ctx := awsoptions.ToContext(options.ToContext(t.Context(), coretest.Options(coretest.OptionsFields{FeatureGates: gates})), awstest.Options())
	w := &world{ctx: ctx, server: env.Client, aws: awstest.NewEnvironment(ctx, env)}
	fillAccount(ctx, t, w.aws)
	return w
}

// A cluster holds the NodePool and the EC2NodeClass of one case.
type cluster struct {
	*world
	t      *testing.T
	name   string
	memory client.Client
	cloud  *awscloud.CloudProvider
	// specs holds each object as the API server last returned it, by kind.
	specs map[string]runtime.Object
}

// get puts the API server's spec into what it reads. The client in memory goes through JSON, which drops the [] and {} that are hashed.
func (c *cluster) get(ctx context.Context, from client.WithWatch, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	if err := from.Get(ctx, key, o, opts...); err != nil {
		return err
	}
	switch o := o.(type) {
	case *v1.NodePool:
		o.Spec = c.specs["NodePool"].DeepCopyObject().(*v1.NodePool).Spec
	case *awsv1.EC2NodeClass:
		o.Spec = c.specs["EC2NodeClass"].DeepCopyObject().(*awsv1.EC2NodeClass).Spec
	}
	return nil
}

const caBundle = "Y2E="

func (w *world) newCluster(t *testing.T, name string) *cluster {
	builder := fake.NewClientBuilder().WithStatusSubresource(&v1.NodePool{}, &v1.NodeClaim{}, &awsv1.EC2NodeClass{})
	index := func(kind client.Object, path string) {
		builder.WithIndex(kind, path, func(o client.Object) []string {
			fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
			value, _, _ := unstructured.NestedString(fields, strings.Split(path, ".")...)
			return []string{value}
		})
	}
	for _, field := range []string{"group", "kind", "name"} {
		index(&v1.NodePool{}, "spec.template.spec.nodeClassRef."+field)
		index(&v1.NodeClaim{}, "spec.nodeClassRef."+field)
	}
	index(&corev1.Pod{}, "spec.nodeName")
	a, c := w.aws, &cluster{world: w, t: t, name: name, specs: map[string]runtime.Object{}}
	c.memory = builder.WithInterceptorFuncs(interceptor.Funcs{Get: c.get}).Build()
	a.Clock.SetTime(time.Now())
	a.EventRecorder.Reset()
	a.ValidationCache.Flush()
	a.LaunchTemplateCache.Flush()
	a.EC2API.CreateFleetBehavior.Reset()
	a.EC2API.CreateLaunchTemplateBehavior.Reset()
	c.cloud = awscloud.New(a.InstanceTypesProvider, a.InstanceProvider, a.EventRecorder,
		c.memory, a.AMIProvider, a.SecurityGroupProvider, a.CapacityReservationProvider, a.PlacementGroupProvider, a.InstanceTypeStore, new(caBundle))
	return c
}

var errRefused = errors.New("the API server refuses it")

// apply sends each document to the API server, and gives the controllers what that stores.
func (c *cluster) apply(documents string) error {
	for _, document := range strings.Split(documents, "---\n")[1:] {
		var o unstructured.Unstructured
		check(c.t, yaml.Unmarshal([]byte(document), &o))
		stored := o.DeepCopy()
		send := func() error { return c.server.Create(c.ctx, &o, client.FieldValidation("Strict")) }
		if c.server.Get(c.ctx, client.ObjectKeyFromObject(&o), stored) == nil {
			o.SetResourceVersion(stored.GetResourceVersion())
			send = func() error { return c.server.Update(c.ctx, &o, client.FieldValidation("Strict")) }
		}
		if err := send(); err != nil {
			return fmt.Errorf("%w: %w", errRefused, err)
		}
		if err := c.store(&o); err != nil {
			return errors.New("the controller cannot decode it")
		}
	}
	return nil
}

// store keeps what the controllers have written to an object that exists.
func (c *cluster) store(o *unstructured.Unstructured) error {
	text, err := o.MarshalJSON()
	check(c.t, err)
	var typed client.Object = &awsv1.EC2NodeClass{}
	if o.GetKind() == "NodePool" {
		typed = &v1.NodePool{}
	}
	if err := yaml.Unmarshal(text, typed); err != nil {
		return err
	}
	typed.SetManagedFields(nil)
	c.specs[o.GetKind()] = typed.DeepCopyObject()
	existing := typed.DeepCopyObject().(client.Object)
	if c.memory.Get(c.ctx, client.ObjectKeyFromObject(o), existing) != nil {
		typed.SetResourceVersion("")
		check(c.t, c.memory.Create(c.ctx, typed))
		return nil
	}
	typed.SetResourceVersion(existing.GetResourceVersion())
	typed.SetAnnotations(existing.GetAnnotations())
	typed.SetFinalizers(existing.GetFinalizers())
	check(c.t, c.memory.Update(c.ctx, typed))
	return nil
}

func (c *cluster) pool() *v1.NodePool {
	var pool v1.NodePool
	check(c.t, c.memory.Get(c.ctx, client.ObjectKey{Name: c.name}, &pool))
	return &pool
}

func (c *cluster) class() *awsv1.EC2NodeClass {
	var class awsv1.EC2NodeClass
	check(c.t, c.memory.Get(c.ctx, client.ObjectKey{Name: c.name}, &class))
	return &class
}

// reconcile runs the controllers of both objects. Their errors show in the conditions, as they do in a real cluster.
func (c *cluster) reconcile() (problem error) {
	defer func() {
		if recover() != nil {
			problem = errors.New("the controller panics")
		}
	}()
	a := c.aws
	classes := nodeclass.NewController(a.Clock, c.memory, c.cloud, a.EventRecorder, awsfake.DefaultRegion, a.SubnetProvider,
		a.SecurityGroupProvider, a.AMIProvider, a.InstanceProfileProvider, a.InstanceTypesProvider, a.LaunchTemplateProvider,
		a.CapacityReservationProvider, a.PlacementGroupProvider, a.EC2API, a.ValidationCache, a.RecreationCache, a.AMIResolver, false)
	_, poolErr := poolhash.NewController(c.memory, c.cloud).Reconcile(c.ctx, c.pool())
	_, classErr := classhash.NewController(c.memory, new(caBundle)).Reconcile(c.ctx, c.class())
	check(c.t, errors.Join(poolErr, classErr))
	// The first pass resolves what the second validates.
	for range 2 {
		_, _ = classes.Reconcile(c.ctx, c.class())
	}
	_, _ = validation.NewController(a.Clock, c.memory, c.cloud).Reconcile(c.ctx, c.pool())
	_, _ = readiness.NewController(a.Clock, c.memory, c.cloud).Reconcile(c.ctx, c.pool())
	switch {
	case !c.class().StatusConditions().Root().IsTrue():
		return errors.New("the EC2NodeClass is not ready")
	case !c.pool().StatusConditions().Root().IsTrue():
		return errors.New("the NodePool is not ready")
	}
	return nil
}
