package render

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A controller is Karpenter's own Deployment, where the input holds it.
type controller struct {
	*manifest.Object
	container *manifest.Node
	imagePath []string
}

// imageTag allows for a suffix such as -fips, and for a digest after the tag.
var imageTag = regexp.MustCompile(`:(v?\d+\.\d+\.\d+)([-+_][\w.-]*)?(@.*)?$`)

func findControllers(objects []*manifest.Object) []controller {
	var found []controller
	for _, o := range objects {
		if o.Kind() != "Deployment" || o.Fragment {
			continue
		}
		for i, container := range o.Root.At("spec.template.spec.containers").Items() {
			c := controller{o, container, []string{"spec", "template", "spec", "containers", strconv.Itoa(i), "image"}}
			if c.isAWSController() {
				found = append(found, c)
			}
		}
	}
	return found
}

// isAWSController knows a mirrored image by the variable that the chart sets. Azure's controller
// has the same names, and its own release numbers.
func (c controller) isAWSController() bool {
	image := c.container.Get("image").Text()
	repository, _, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	repository, _, _ = strings.Cut(image[:strings.LastIndexByte(image, '/')+1]+repository, "@")
	if strings.Contains(repository, "/aks/") || strings.Contains(repository, "azure/") {
		return false
	}
	return strings.HasSuffix(repository, "karpenter/controller") || c.variable("KARPENTER_SERVICE") != ""
}

// version is empty where the image's tag names none.
func (c controller) version() string {
	if parts := imageTag.FindStringSubmatch(c.container.Get("image").Text()); parts != nil {
		return parts[1]
	}
	return ""
}

func (c controller) variable(name string) string {
	for _, variable := range c.container.Get("env").Items() {
		if variable.Get("name").Text() == name {
			return variable.Get("value").Text()
		}
	}
	return ""
}

// A webhook is where the controller serves conversion. A zero field is not known.
type webhook struct {
	service, namespace string
	port               int
	disabled           bool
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
		if service := o.Root.At("spec.conversion.webhook.clientConfig.service"); service.Exists() && IsCRD(o) {
			port, _ := service.Get("port").Int()
			found = append(found, webhook{service: service.Get("name").Text(), namespace: service.Get("namespace").Text(), port: int(port)})
		}
	}
	if found = slices.Compact(found); len(found) != 1 || found[0].service == upstreamService && found[0].namespace == upstreamNamespace {
		return webhook{}
	}
	return found[0]
}

func (c controller) webhook(objects []*manifest.Object) webhook {
	w := webhook{service: c.variable("KARPENTER_SERVICE"), namespace: c.Namespace(), disabled: c.variable("DISABLE_WEBHOOK") == "true"}
	w.port, _ = strconv.Atoi(c.variable("WEBHOOK_PORT"))
	service := c.service(objects)
	if service == nil {
		return w
	}
	w.service, w.namespace = service.Name(), cmp.Or(service.Namespace(), w.namespace)
	if port, ok := webhookPort(service); ok {
		w.port = port
	}
	return w
}

// service finds the Service that selects the controller's pods. One with a webhook port wins, then
// the one that the controller names, which a name prefix can have made stale.
func (c controller) service(objects []*manifest.Object) *manifest.Object {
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
		} else if o.Name() == c.variable("KARPENTER_SERVICE") {
			return 1
		}
		return 2
	}
	return slices.MinFunc(services, func(a, b *manifest.Object) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name(), b.Name())) })
}

func webhookPort(service *manifest.Object) (int, bool) {
	for _, port := range service.Root.At("spec.ports").Items() {
		if strings.Contains(port.Get("name").Text()+port.Get("targetPort").Text(), "webhook") && !strings.Contains(port.Get("name").Text(), "metrics") {
			number, ok := port.Get("port").Int()
			return int(number), ok
		}
	}
	return 0, false
}
