package karpenter

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A choice is a slot and what the generator may put in it.
type choice struct {
	slot   string
	values []string
}

// requirement takes forms such as "In a,b" and "Exists".
func requirement(slot string, forms ...string) choice {
	c := choice{slot: slot}
	for _, form := range forms {
		if operator, values, hasValues := strings.Cut(form, " "); hasValues {
			form = operator + ", values: ['" + strings.ReplaceAll(values, ",", "', '") + "']"
		}
		c.values = append(c.values, form)
	}
	return c
}

func requirements() []choice {
	return []choice{
		requirement("arch", "In amd64", "In arm64", "In amd64,arm64", "NotIn arm64", "Exists"),
		requirement("os", "In linux", "In linux,windows", "NotIn windows", "In windows"),
		requirement("zone", "In us-west-2a", "In us-west-2a,us-west-2b", "In us-west-2c", "NotIn us-west-2a", "Exists"),
		requirement("capacity", "In spot", "In on-demand", "In spot,on-demand", "In reserved,on-demand", "NotIn spot", "NotIn reserved"),
		requirement("category", "In m", "In c,m,r", "In t", "In g,inf,trn", "NotIn t", "NotIn r,i"),
		requirement("family", "In m5", "In m5,t3,c6g", "In t4g,g4dn", "NotIn m5", "NotIn r5,m7i-flex"),
		requirement("generation", "Gt 2", "Gt 4", "Gte 5", "Lt 5", "Lte 7", "In 5,6", "NotIn 3"),
		requirement("size", "In large,xlarge", "NotIn metal", "NotIn nano,micro", "In medium"),
		requirement("cpu", "Gt 1", "Gt 4", "Lt 9", "Lte 4", "In 2,4", "In 2,4,8,32,64,96,128"),
		requirement("gpus", "Exists", "DoesNotExist", "Gt 0", "Lt 2", "NotIn 4"),
		requirement("hypervisor", "In nitro", "NotIn xen", "Exists", "DoesNotExist"),
		requirement("nvme", "Exists", "DoesNotExist", "Gt 500"),
		requirement("tier", "In a", "In a,b", "In c", "NotIn a", "Exists", "DoesNotExist", "In 1,9", "Gt 5"),
	}
}

func otherFields() []choice {
	return []choice{
		{"metadata", []string{"{}", "{labels: {}}", "{labels: {team: a}}", "{labels: {team: b}}", "{annotations: {team: a}}"}},
		{"node", []string{
			"expireAfter: 720h", "expireAfter: 43200m", "expireAfter: Never", "terminationGracePeriod: 1h", "terminationGracePeriod: 60m",
			"taints: []", "taints: [{key: a, effect: NoSchedule}]", "startupTaints: [{key: a, effect: NoSchedule}]",
		}},
		{"pool", []string{"weight: 5", "limits: {cpu: 100k}", "disruption: {consolidateAfter: Never, budgets: []}"}},
		{"class", []string{
			"tags: {}", "tags: {a: b}", "kubelet: {}", "kubelet: {maxPods: 20}", "ipPrefixCount: 1", "detailedMonitoring: false",
			"metadataOptions: {}", "metadataOptions: {httpTokens: required}", "metadataOptions: {httpPutResponseHopLimit: 2}",
			"cpuOptions: {}", "instanceStorePolicy: RAID0", "associatePublicIPAddress: false", "blockDeviceMappings: []",
			"blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 1Ti}}]",
			"blockDeviceMappings: [{deviceName: /dev/xvda, rootVolume: false, ebs: {volumeSize: 1024Gi}}]",
		}},
	}
}

func pick[T any](random *rand.Rand, from []T) T {
	return from[random.IntN(len(from))]
}

// fill gives each slot a value with a chance of one in some.
func fill(random *rand.Rand, some int, choices []choice) slots {
	s := slots{}
	for _, c := range choices {
		if random.IntN(some) == 0 {
			s[c.slot] = pick(random, c.values)
		}
	}
	return s
}

// generatedEdits each change one slot. Those whose base launches no node are not recorded.
func generatedEdits() []edit {
	random := rand.New(rand.NewPCG(1, 14))
	all := slices.Concat(requirements(), otherFields())
	var edits []edit
	for len(edits) < 500 {
		base, c := fill(random, 7, all), pick(random, all)
		old, now := pick(random, append([]string{"", ""}, c.values...)), pick(random, append([]string{""}, c.values...))
		if old == now {
			continue
		}
		base[c.slot] = old
		if old == "" {
			delete(base, c.slot)
		}
		// Other accounts have other zones, and a pod may choose any value that the NodePool leaves open.
		isList := strings.HasPrefix(old, "In,")
		open := c.slot == "zone" && !isList || c.slot == "tier" && !isList && old != "" && old != "DoesNotExist"
		edits = append(edits, edit{Base: base, Edit: slots{c.slot: now}, Open: open})
	}
	return edits
}

func generatedObjects() []slots {
	random := rand.New(rand.NewPCG(2, 14))
	objects := make([]slots, 150)
	for i := range objects {
		objects[i] = fill(random, 4, requirements())
	}
	return objects
}
