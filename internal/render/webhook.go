package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// locateWebhook says whether the CRDs get the conversion webhook, and where it is.
func (r *run) locateWebhook() crd.Adaptation {
	a := crd.Adaptation{Webhook: r.options.Webhook || r.target.AtLeast(release.V1API)}
	if !a.Webhook || !slices.ContainsFunc(r.target.CRDs(), func(c release.CRD) bool { return c.Conversion }) {
		return a
	}
	found := webhookInCRDs(r.Objects)
	if len(r.controllers) > 0 {
		c := r.controllers[0]
		if webhookIsOff(c, r.target) {
			// Upstream's karpenter-crd chart leaves the webhook out in the same way.
			if r.target.Before(release.V1API) && !r.options.IsSet("webhook") {
				return crd.Adaptation{}
			}
			r.findings.Add(c.Finding(finding.WebhookDisabled, "",
				"The CRDs use the conversion webhook, and this controller has it switched off. Requests for the other API version will fail.",
				"Set the chart's webhook.enabled to true, or before 1.0 set the option webhook to false."))
		}
		found = webhookOf(c, r.Objects)
		found.namespace = cmp.Or(found.namespace, r.Namespace)
	}
	a.Service = cmp.Or(r.options.WebhookService, found.service)
	a.Namespace = cmp.Or(r.options.WebhookNamespace, found.namespace)
	a.Port = cmp.Or(r.options.WebhookPort, found.port)
	if a.Service == "" || a.Namespace == "" {
		r.flag(finding.WebhookGuessed, "webhookNamespace",
			fmt.Sprintf("The conversion webhook's location is not set, so the CRDs would use the Service %s in %s. "+
				"If that is wrong, requests for the other API version will fail.", cmp.Or(a.Service, upstreamService),
				cmp.Or(a.Namespace, upstreamNamespace)),
			"Set the options webhookService and webhookNamespace to the controller's Service, or set crds: never.")
	}
	return a
}

// NeedsWebhookLocation reports whether Run would refuse the request for lack of the webhook's location.
func NeedsWebhookLocation(request Request) bool {
	r := newRun(request, request.Settings())
	if r.target.IsZero() || !r.emitsCRDs() {
		return false
	}
	r.locateWebhook()
	return slices.ContainsFunc(r.findings, func(f finding.Finding) bool { return f.Code == finding.WebhookGuessed && r.options.Refuses(f) })
}

// webhookIsOff follows the controller's own default, which is off before 1.0
// (karpenter v0.37.2, pkg/operator/options/options.go). Many charts leave the variable out to mean that.
func webhookIsOff(c cluster.Controller, r release.Release) bool {
	for _, variable := range c.Spec.Get("env").Items() {
		if variable.Get("name").Text() == "DISABLE_WEBHOOK" {
			off, err := strconv.ParseBool(variable.Get("value").Text())
			return err == nil && off
		}
	}
	return r.Before(release.V1API) && c.Spec.Get("envFrom").Empty()
}

// A webhook is where the controller serves conversion. A zero field is not known.
type webhook struct {
	service, namespace string
	port               int
}

// Where upstream's own CRD files send conversions.
const (
	upstreamService   = "karpenter"
	upstreamNamespace = "kube-system"
)

// webhookInCRDs reads the location from the input's own CRDs, as the karpenter-crd chart writes it.
// Upstream's values say nothing, since the files have them wherever the controller runs.
func webhookInCRDs(objects []*manifest.Object) webhook {
	var found []webhook
	for _, o := range objects {
		if service := o.Root.At("spec.conversion.webhook.clientConfig.service"); service.Exists() && karpenter.IsCRD(o) {
			port, _ := service.Get("port").Int()
			found = append(found, webhook{service: service.Get("name").Text(), namespace: service.Get("namespace").Text(), port: int(port)})
		}
	}
	found = slices.Compact(found)
	if len(found) != 1 || found[0].service == upstreamService && found[0].namespace == upstreamNamespace {
		return webhook{}
	}
	return found[0]
}

func webhookOf(c cluster.Controller, objects []*manifest.Object) webhook {
	w := webhook{service: c.Variable("KARPENTER_SERVICE"), namespace: c.Namespace()}
	w.port, _ = strconv.Atoi(c.Variable("WEBHOOK_PORT"))
	service := serviceOf(c, objects)
	if service == nil {
		return w
	}
	w.service, w.namespace = service.Name(), cmp.Or(service.Namespace(), w.namespace)
	if port, ok := webhookPort(service); ok {
		w.port = port
	}
	return w
}

// serviceOf finds the Service that selects the controller's pods. One with a webhook port wins, then
// the one that the controller names, which a name prefix can have made stale.
func serviceOf(c cluster.Controller, objects []*manifest.Object) *manifest.Object {
	labels := c.Root.At("spec.template.metadata.labels")
	var services []*manifest.Object
	for _, o := range objects {
		selector := o.Root.At("spec.selector").Entries()
		if o.Kind() == "Service" && len(selector) > 0 && cmp.Or(o.Namespace(), c.Namespace()) == cmp.Or(c.Namespace(), o.Namespace()) &&
			!slices.ContainsFunc(selector, func(label *manifest.Node) bool { return !label.Equal(labels.Get(label.Key)) }) {
			services = append(services, o)
		}
	}
	if len(services) == 0 {
		return nil
	}
	rank := func(o *manifest.Object) int {
		if _, ok := webhookPort(o); ok {
			return 0
		} else if o.Name() == c.Variable("KARPENTER_SERVICE") {
			return 1
		}
		return 2
	}
	return slices.MinFunc(services, func(a, b *manifest.Object) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name(), b.Name())) })
}

func webhookPort(service *manifest.Object) (int, bool) {
	for _, port := range service.Root.At("spec.ports").Items() {
		if strings.Contains(port.Get("name").Text()+port.Get("targetPort").Text(), "webhook") &&
			!strings.Contains(port.Get("name").Text(), "metrics") {
			number, ok := port.Get("port").Int()
			return int(number), ok
		}
	}
	return 0, false
}
