package lint

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// blockDevices checks each mapping, and that the list names the devices of the AMI family.
func blockDevices() Rule {
	return Rule{
		Name: "block_devices", Code: finding.InvalidBlockDevice, Grade: Likely,
		Source: "aws:pkg/providers/launchtemplate/types.go, pkg/providers/instancetype/types.go; EC2's EbsBlockDevice",
		Run:    checkBlockDevices,
	}
}

const deviceMappings = "spec.blockDeviceMappings"

func checkBlockDevices(p *Pass) {
	for _, class := range p.Classes {
		devices := map[string]int{}
		for i, mapping := range class.Root.At(deviceMappings).Items() {
			field, name := at(deviceMappings).item(i), mapping.Get("deviceName").Text()
			_, repeated := devices[name]
			switch {
			case !mapping.Is(manifest.Map):
			case name == "" || !mapping.Get("ebs").Exists():
				p.ReportAs(Certain, class.Object, field,
					"The mapping lacks deviceName or ebs. The controller will fail on it, and launch no node for this EC2NodeClass.", "Set both.")
			case repeated && !p.hidesText(name):
				p.Report(class.Object, field.key("deviceName"), fmt.Sprintf("%s is mapped twice. EC2 will refuse each launch.", name),
					"Keep one mapping for each device.")
			case !p.hides(mapping.At("ebs.volumeType")):
				if key, problem := volumeProblem(mapping.Get("ebs")); problem != "" {
					p.Report(class.Object, field.key("ebs", key), problem+" EC2 will refuse each launch.", "Change the volume's settings.")
				}
			}
			devices[name] = i
		}
		// Only an alias tells which devices the AMI has.
		if class.Alias != "" && !slices.ContainsFunc(slices.Collect(maps.Keys(devices)), p.hidesText) {
			p.checkFamilyDevices(class, devices)
		}
	}
}

func volumeProblem(ebs *manifest.Node) (key, problem string) {
	volumeType := ebs.Get("volumeType").Text()
	iops, _ := ebs.Get("iops").Int()
	throughput, _ := ebs.Get("throughput").Int()
	size, hasSize := sizeInGiB(ebs)
	switch {
	case iops > 0 && slices.Contains([]string{"gp2", "st1", "sc1", "standard"}, volumeType):
		return "iops", fmt.Sprintf("A %s volume takes no iops.", volumeType)
	case !ebs.Get("iops").Exists() && (volumeType == "io1" || volumeType == "io2"):
		return "volumeType", fmt.Sprintf("An %s volume needs iops.", volumeType)
	case throughput > 0 && volumeType != "" && volumeType != "gp3":
		return "throughput", fmt.Sprintf("Only a gp3 volume takes throughput, and this one is %s.", volumeType)
	case throughput > 0 && (throughput < 125 || throughput > 2000):
		return "throughput", fmt.Sprintf("throughput is %d, and must be from 125 to 2000 MiB/s.", throughput)
	case throughput > max(3000, iops)/4 && (iops > 0 || !ebs.Get("iops").Exists()):
		return "throughput", fmt.Sprintf("throughput is %d, for which a gp3 volume needs %d iops.", throughput, 4*throughput)
	case volumeType == "gp3" && hasSize && iops > max(3000, 500*size):
		return "iops", fmt.Sprintf("iops is %d, and a gp3 volume takes at most 500 for each GiB.", iops)
	case hasSize && size < 125 && (volumeType == "st1" || volumeType == "sc1"):
		return "volumeSize", fmt.Sprintf("An %s volume needs at least 125Gi.", volumeType)
	case ebs.Get("kmsKeyID").Text() != "" && ebs.Get("encrypted").Text() == "false":
		return "kmsKeyID", "kmsKeyID is set, and encrypted is false."
	}
	return "", ""
}

// sizeInGiB rounds up, as Karpenter does.
func sizeInGiB(ebs *manifest.Node) (int64, bool) {
	bytes, ok := quantity(ebs.Get("volumeSize"))
	return int64(math.Ceil(bytes / gibibyte)), ok
}

// podDevice is the device that holds images and pods' storage, or "" if that is not known.
func (c *Class) podDevice() string {
	switch {
	case c.isAmazonLinux():
		return "/dev/xvda"
	case c.Family == bottlerocket:
		return "/dev/xvdb"
	case c.isWindows():
		return "/dev/sda1"
	}
	return ""
}

func (p *Pass) checkFamilyDevices(class *Class, devices map[string]int) {
	ebsOf := func(i int) *manifest.Node { return class.Root.At(deviceMappings).Items()[i].Get("ebs") }
	const imageSize = 20
	if i, mapped := devices["/dev/xvda"]; mapped && class.Family == bottlerocket {
		field := at(deviceMappings).item(i).key("rootVolume")
		if size, ok := sizeInGiB(ebsOf(i)); ok && size < imageSize && class.Root.Get(field...).Text() == "true" {
			p.Report(class.Object, field,
				fmt.Sprintf("rootVolume marks the volume for pods' storage, and /dev/xvda holds only Bottlerocket itself. "+
					"Karpenter will assume that a node has %d GiB of ephemeral storage.", size),
				"Move rootVolume to /dev/xvdb.")
		}
	}
	if i, mapped := devices[class.podDevice()]; mapped {
		if size, ok := sizeInGiB(ebsOf(i)); ok && size < imageSize && class.isAmazonLinux() && !ebsOf(i).Get("snapshotID").Exists() {
			p.Report(class.Object, at(deviceMappings).item(i).key("ebs", "volumeSize"),
				fmt.Sprintf("The root volume has %d GiB, and the AMI's snapshot has %d. EC2 will refuse each launch.", size, imageSize),
				"Write 20Gi or more.")
		}
		return
	}
	// These are the root devices of other families.
	for _, name := range []string{"/dev/xvda", "/dev/sda1"} {
		i, mapped := devices[name]
		if !mapped || class.podDevice() == "" || class.Root.At("spec.instanceStorePolicy").Exists() {
			continue
		}
		if size, ok := sizeInGiB(ebsOf(i)); ok && (size > imageSize || class.Family != bottlerocket) {
			p.Report(class.Object, at(deviceMappings).item(i).key("deviceName"),
				fmt.Sprintf("%s keeps images and pods' storage on %s, which is not mapped. Pods will not get the %d GiB of %s.",
					class.Family, class.podDevice(), size, name),
				fmt.Sprintf("Give that size to %s.", class.podDevice()))
		}
	}
}
