package cluster

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/distribution/reference"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Controller is Karpenter's own Deployment.
type Controller struct {
	*manifest.Object
	Container
	imagePath []string
}

// A Container is one entry of a pod's containers.
type Container struct{ Spec *manifest.Node }

// FindControllers returns the Deployments among the objects that run the AWS provider's controller.
func FindControllers(objects []*manifest.Object) []Controller {
	var found []Controller
	for _, o := range objects {
		if o.Kind() != "Deployment" || o.Fragment {
			continue
		}
		for i, spec := range o.Root.At("spec.template.spec.containers").Items() {
			if container := (Container{spec}); container.IsController() {
				found = append(found, Controller{o, container, []string{"spec", "template", "spec", "containers", strconv.Itoa(i), "image"}})
			}
		}
	}
	return found
}

// IsController reports whether the container runs the AWS provider's controller. An image from a
// mirror is known by the variable that the chart sets.
func (c Container) IsController() bool {
	image := ParseImage(c.Spec.Get("image").Text())
	return image.IsController() || c.Variable("KARPENTER_SERVICE") != "" && !image.isAzure()
}

// Version is the release in the image's tag, or "".
func (c Container) Version() string {
	return ParseImage(c.Spec.Get("image").Text()).Version()
}

// Variable returns the value of an environment variable, or "".
func (c Container) Variable(name string) string {
	for _, variable := range c.Spec.Get("env").Items() {
		if variable.Get("name").Text() == name {
			return variable.Get("value").Text()
		}
	}
	return ""
}

// chartVersion is the version in the label that the chart sets, if a digest decides which image runs.
// The chart gives tag@digest, so an overridden tag alone changes nothing.
func (c Controller) chartVersion() string {
	if !ParseImage(c.Spec.Get("image").Text()).hasDigest {
		return ""
	}
	return c.Root.Get("metadata", "labels", "app.kubernetes.io/version").Text()
}

// An Image is a container image's name. It is empty for text that is none.
type Image struct {
	repository, tag string
	hasDigest       bool
}

// ParseImage reads an image's name, any part of which may be a placeholder.
func ParseImage(text string) Image {
	if text == "" {
		return Image{}
	}
	// A digest is not read, and is often a placeholder too.
	name, _, hasDigest := strings.Cut(manifest.Placeholders{}.Replace(text, "x"), "@")
	parsed, err := reference.Parse(name)
	if err != nil {
		return Image{}
	}
	image := Image{hasDigest: hasDigest}
	if named, ok := parsed.(reference.Named); ok {
		image.repository = named.Name()
	}
	if tagged, ok := parsed.(reference.Tagged); ok {
		image.tag = tagged.Tag()
	}
	return image
}

// IsController reports whether the name is that of the AWS provider's controller, in any registry.
func (i Image) IsController() bool {
	return strings.HasSuffix(i.repository, "karpenter/controller") && !i.isAzure()
}

// isAzure knows Azure's controller, which has the same names and its own release numbers.
func (i Image) isAzure() bool {
	return strings.Contains(i.repository, "/aks/") || strings.Contains(i.repository, "azure/") ||
		strings.HasPrefix(i.repository, "mcr.microsoft.com/")
}

// releaseTag allows for a suffix such as -fips.
var releaseTag = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)([-_].*)?$`)

// Version is the release in the tag, without its v, or "".
func (i Image) Version() string {
	if parts := releaseTag.FindStringSubmatch(i.tag); parts != nil {
		return parts[1]
	}
	return ""
}
