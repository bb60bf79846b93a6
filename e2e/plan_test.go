package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

// An editSlot is a place in a pool or class, and the JSON values that it can take. "" leaves it out.
// A map at the path "spec" is merged in, for fields that are only valid together.
type editSlot struct {
	kind, path string
	values     []string
}

func editSlots(version string) []editSlot {
	const a, b = `{"key":"a","effect":"NoSchedule"}`, `{"key":"b","value":"x","effect":"NoExecute"}`
	taints := []string{"", `[]`, `[` + a + `]`, `[` + a + `,` + b + `]`, `[` + b + `,` + a + `]`, `[` + a + `,` + a + `]`, `[` + a + `,` + b + `,` + a + `]`, `[` + b + `]`}
	texts := []string{"", `{}`, `{"team":"a"}`, `{"team":"b"}`, `{"team":""}`, `{"team":"a","tier":"b"}`}
	flags := []string{"", "true", "false"}
	durations := []string{"", `"720h"`, `"2592000s"`, `"719h60m"`, `"1h30m"`, `"90m"`, `"0s"`}
	kubelets := []string{
		"", `{}`, `{"maxPods":58}`, `{"maxPods":0}`, `{"cpuCFSQuota":false}`, `{"clusterDNS":[]}`, `{"clusterDNS":["10.0.0.1","10.0.0.2"]}`, `{"clusterDNS":["10.0.0.2","10.0.0.1"]}`,
		`{"kubeReserved":{"cpu":"1"}}`, `{"kubeReserved":{"cpu":"1000m"}}`, `{"systemReserved":{}}`,
		`{"evictionSoft":{"pid.available":"5%"},"evictionSoftGracePeriod":{"pid.available":"1m"}}`,
		`{"evictionSoft":{"pid.available":"5%"},"evictionSoftGracePeriod":{"pid.available":"60s"}}`,
	}
	disk := func(fields string) string { return `{"deviceName":"/dev/xvda",` + fields + `}` }
	small, data := disk(`"ebs":{"volumeSize":"100Gi"}`), `{"deviceName":"/dev/xvdb","ebs":{"volumeSize":"1Ti"}}`
	both := []editSlot{
		{"NodePool", "spec.template.metadata", []string{"", `{}`}},
		{"NodePool", "spec.template.metadata.labels", texts},
		{"NodePool", "spec.template.metadata.annotations", texts},
		{"NodePool", "spec.template.spec.taints", taints},
		{"NodePool", "spec.template.spec.startupTaints", taints},
		{"NodePool", "spec.template.spec.requirements", []string{`[]`, `[{"key":"kubernetes.io/arch","operator":"In","values":["amd64"]}]`}},
		{"NodePool", "spec.limits", []string{"", `{"cpu":100}`, `{"cpu":"1k"}`}},
		{"NodePool", "spec.weight", []string{"", "1", "50"}},
		{"NodePool", "spec.disruption", []string{"", `{"consolidationPolicy":"WhenEmpty","consolidateAfter":"1m"}`, `{"consolidateAfter":"Never","budgets":[{"nodes":"3"}]}`}},
		{"NodePool", "metadata.labels", texts},
		{"EC2NodeClass", "spec", []string{`{"role":"a"}`, `{"role":"b"}`, `{"instanceProfile":"a"}`}},
		{"EC2NodeClass", "spec.subnetSelectorTerms", []string{`[{"id":"subnet-1"}]`, `[{"tags":{"tier":"private"}}]`}},
		{"EC2NodeClass", "spec.securityGroupSelectorTerms", []string{`[{"id":"sg-1"}]`, `[{"id":"sg-1"},{"id":"sg-2"}]`}},
		{"EC2NodeClass", "spec.userData", []string{"", `""`, `"echo"`, `"echo\n"`, `"echo \n"`}},
		{"EC2NodeClass", "spec.tags", texts},
		{"EC2NodeClass", "spec.context", []string{"", `""`, `"a"`}},
		{"EC2NodeClass", "spec.detailedMonitoring", flags},
		{"EC2NodeClass", "spec.associatePublicIPAddress", flags},
		{"EC2NodeClass", "spec.instanceStorePolicy", []string{"", `"RAID0"`}},
		{"EC2NodeClass", "spec.metadataOptions", []string{
			"", `{}`, `{"httpPutResponseHopLimit":1}`, `{"httpPutResponseHopLimit":2}`, `{"httpTokens":"required"}`, `{"httpTokens":"optional"}`, `{"httpProtocolIPv6":"enabled"}`,
		}},
		{"EC2NodeClass", "spec.blockDeviceMappings", []string{
			"", `[]`, `[` + small + `]`, `[` + small + `,` + data + `]`, `[` + data + `,` + small + `]`, `[` + data + `,` + data + `]`,
			`[` + disk(`"ebs":{"volumeSize":"100G"}`) + `]`, `[` + disk(`"ebs":{"volumeSize":"1024Gi"}`) + `]`, `[` + disk(`"ebs":{"volumeSize":"1Ti"}`) + `]`,
			`[` + disk(`"rootVolume":false,"ebs":{"volumeSize":"100Gi"}`) + `]`, `[` + disk(`"rootVolume":true,"ebs":{"volumeSize":"100Gi"}`) + `]`,
			`[` + disk(`"ebs":{"volumeSize":"100Gi","encrypted":false}`) + `]`, `[` + disk(`"ebs":{"volumeSize":"100Gi","iops":0}`) + `]`,
		}},
		{"EC2NodeClass", "metadata.annotations", texts},
	}
	if version == "v1beta1" {
		return append(both,
			editSlot{"NodePool", "spec.disruption.expireAfter", append(durations, `"Never"`)},
			editSlot{"NodePool", "spec.template.spec.kubelet", kubelets},
			editSlot{"NodePool", "spec.template.spec.nodeClassRef", []string{`{}`, `{"kind":""}`, `{"kind":"EC2NodeClass"}`, `{"apiVersion":"karpenter.k8s.aws/v1beta1"}`}},
			editSlot{"EC2NodeClass", "spec.amiFamily", []string{`"AL2"`, `"Bottlerocket"`}},
			editSlot{"EC2NodeClass", "spec.amiSelectorTerms", []string{"", `[{"id":"ami-1"}]`}})
	}
	annotation := func(kubelet string) string {
		return fmt.Sprintf(`{"compatibility.karpenter.sh/v1beta1-kubelet-conversion":%q}`, kubelet)
	}
	return append(both,
		editSlot{"NodePool", "spec.template.spec.expireAfter", append(slices.Clone(durations), `"Never"`)},
		editSlot{"NodePool", "spec.template.spec.terminationGracePeriod", durations},
		editSlot{"NodePool", "spec.template.spec.nodeClassRef", []string{`{"group":"karpenter.k8s.aws","kind":"EC2NodeClass"}`}},
		editSlot{"NodePool", "metadata.annotations", []string{"", "", "", annotation(kubelets[2]), annotation(kubelets[11]), annotation(kubelets[12])}},
		editSlot{"EC2NodeClass", "spec.kubelet", kubelets},
		editSlot{"EC2NodeClass", "spec", []string{
			`{"amiSelectorTerms":[{"alias":"al2@latest"}]}`, `{"amiFamily":"AL2","amiSelectorTerms":[{"alias":"al2@latest"}]}`, `{"amiFamily":"AL2","amiSelectorTerms":[{"id":"ami-1"}]}`,
			`{"amiSelectorTerms":[{"alias":"al2023@latest"}]}`, `{"amiSelectorTerms":[{"alias":"al2023@v20240807"}]}`, `{"amiFamily":"Custom","amiSelectorTerms":[{"alias":"al2023@latest"}]}`,
			`{"amiSelectorTerms":[{"alias":"bottlerocket@latest"}]}`, `{"amiFamily":"Windows2022","amiSelectorTerms":[{"id":"ami-1"}]}`, `{"amiSelectorTerms":[{"alias":"windows2022@latest"}]}`,
		}})
}

// editedPair builds a pool and its class from one choice for each slot.
func editedPair(t *testing.T, version, name string, slots []editSlot, choices []int) harness.Objects {
	objects := map[string]map[string]any{
		"NodePool":     {"apiVersion": "karpenter.sh/" + version, "kind": "NodePool", "spec": map[string]any{}},
		"EC2NodeClass": {"apiVersion": "karpenter.k8s.aws/" + version, "kind": "EC2NodeClass", "spec": map[string]any{}},
	}
	set := func(kind, path string, value any) {
		if err := unstructured.SetNestedField(objects[kind], value, strings.Split(path, ".")...); err != nil {
			t.Fatal(err)
		}
	}
	for i, slot := range slots {
		var value any
		if text := slot.values[choices[i]]; text == "" {
			continue
		} else if err := utiljson.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if slot.path == "spec" {
			maps.Copy(objects[slot.kind]["spec"].(map[string]any), value.(map[string]any))
		} else {
			set(slot.kind, slot.path, value)
		}
	}
	set("NodePool", "metadata.name", name)
	set("NodePool", "spec.template.spec.nodeClassRef.name", name)
	set("EC2NodeClass", "metadata.name", name)
	return harness.Objects{{Object: objects["NodePool"]}, {Object: objects["EC2NodeClass"]}}
}

// storedStamps gives upstream's stamp of each pair, as a real API server stores it. An object that recurs is sent once.
func storedStamps(t *testing.T, c *cluster.Cluster, pairs []harness.Objects) []upstream.Stamp {
	var distinct harness.Objects
	var places []int
	index := map[string]int{}
	for _, object := range slices.Concat(pairs...) {
		key := jsonStream(t, harness.Objects{object})
		if _, seen := index[key]; !seen {
			index[key], distinct = len(distinct), append(distinct, object)
		}
		places = append(places, index[key])
	}
	stored := c.MustAdmit(t, distinct)
	stamps := make([]upstream.Stamp, len(pairs))
	for i := range pairs {
		var err error
		if stamps[i], err = upstream.StampOf(stored[places[2*i]], stored[places[2*i+1]]); err != nil {
			t.Fatal(err)
		}
	}
	return stamps
}

func jsonStream(t *testing.T, objects harness.Objects) string {
	var stream strings.Builder
	for _, object := range objects {
		stream.WriteString("---\n")
		if err := json.NewEncoder(&stream).Encode(object.Object); err != nil {
			t.Fatal(err)
		}
	}
	return stream.String()
}

// oneEdit changes one slot of a base from any value to any other, and now and then a second slot too.
func oneEdit(random *rand.Rand, slots []editSlot, base []int) (before, after []int) {
	for slices.Equal(before, after) {
		before, after = slices.Clone(base), slices.Clone(base)
		// Of two slots, the one with more values has more to show.
		s, other := random.IntN(len(slots)), random.IntN(len(slots))
		if len(slots[other].values) > len(slots[s].values) {
			s, other = other, s
		}
		before[s], after[s] = random.IntN(len(slots[s].values)), random.IntN(len(slots[s].values))
		if random.IntN(20) == 0 {
			after[other] = random.IntN(len(slots[other].values))
		}
	}
	return before, after
}

func TestPlanAgreesWithUpstreamsHash(t *testing.T) {
	const batch, editsOfOneBase = 2000, 400
	for _, c := range []struct {
		version, release string
		edits            int
	}{{"v1", "1.0.8", 10000}, {"v1beta1", "0.37.8", 2000}} {
		t.Run(c.version, func(t *testing.T) {
			server, slots, random := cluster.StartWith(t, c.release), editSlots(c.version), rand.New(rand.NewPCG(6, 0))
			choices, drifted := make([]int, len(slots)), 0
			for range c.edits / batch {
				var base, head harness.Objects
				// The server gets every pair under one name, so that an object which an edit leaves alone is sent once.
				var pairs []harness.Objects
				for i := range batch {
					for s := 0; i%editsOfOneBase == 0 && s < len(slots); s++ {
						choices[s] = random.IntN(len(slots[s].values))
					}
					before, after := oneEdit(random, slots, choices)
					name := fmt.Sprint("edit-", i)
					base, head = append(base, editedPair(t, c.version, name, slots, before)...), append(head, editedPair(t, c.version, name, slots, after)...)
					pairs = append(pairs, editedPair(t, c.version, "pair", slots, before), editedPair(t, c.version, "pair", slots, after))
				}
				stamps, replaced := storedStamps(t, server, pairs), plannedReplacements(t, c.release, base, head)
				for i := range batch {
					want := stamps[2*i] != stamps[2*i+1]
					if got, planned := replaced[fmt.Sprint("edit-", i)]; got != want || !planned {
						t.Fatalf("upstream drifts: %t; plan replaces: %t\nbefore:\n%safter:\n%s", want, got, jsonStream(t, pairs[2*i]), jsonStream(t, pairs[2*i+1]))
					} else if want {
						drifted++
					}
				}
			}
			if t.Logf("%d of %d edits drift", drifted, c.edits); drifted < c.edits/8 || drifted > c.edits*7/8 {
				t.Error("the edits are too one-sided to prove much")
			}
		})
	}
}

// plannedReplacements says of each pool whether plan --base replaces its nodes for a change of a hash.
func plannedReplacements(t *testing.T, release string, base, head harness.Objects) map[string]bool {
	dir := t.TempDir()
	for name, objects := range map[string]harness.Objects{"base.yaml": base, "head.yaml": head} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(jsonStream(t, objects)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var plan struct {
		Pools []struct {
			Name, Impact string
			Changes      []struct{ Effect string }
		}
		Findings []harness.Finding
	}
	// The API server has validated every object already. Some have faults that only the controller minds, which fail the plan.
	result := harness.Command{Dir: dir}.Product(t, "plan", "head.yaml", "--base", "base.yaml", "--version", release, "--validate=false",
		"--allow", "update-refused", "--format", "json")
	if err := json.Unmarshal([]byte(result.Stdout), &plan); err != nil || len(plan.Pools) == 0 {
		t.Fatalf("plan exited %d: %v\n%s%.2000v", result.Exit, err, result.Stderr, plan.Findings[:min(3, len(plan.Findings))])
	}
	replaced := map[string]bool{}
	for _, pool := range plan.Pools {
		// A selector or a requirement that no node meets replaces the nodes under the same hash.
		effects := map[string]bool{}
		for _, change := range pool.Changes {
			effects[change.Effect] = true
		}
		replaced[pool.Name] = pool.Impact == "replaces-nodes" && (effects["hashed"] || !effects["drifts"])
	}
	return replaced
}
