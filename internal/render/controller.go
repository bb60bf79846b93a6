package render

import (
	"regexp"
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

// chartVersion is the version in the label that the chart sets, if a digest decides which image runs.
// The chart gives tag@digest, so an overridden tag alone changes nothing.
func (c controller) chartVersion() string {
	if !strings.Contains(c.container.Get("image").Text(), "@") {
		return ""
	}
	return c.Root.Get("metadata", "labels", "app.kubernetes.io/version").Text()
}
