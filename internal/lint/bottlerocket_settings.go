package lint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// bottlerocketSettings finds what is lost when Karpenter writes the TOML out again.
func bottlerocketSettings() Rule {
	return Rule{
		Name: "bottlerocket_settings", Code: finding.UserDataIgnored, Grade: Likely,
		Source: "aws:pkg/providers/amifamily/bootstrap/bottlerocketsettings.go, bottlerocket.go",
		Run:    checkBottlerocketSettings,
	}
}

func checkBottlerocketSettings(p *Pass) {
	for _, class := range p.Classes {
		var document map[string]any
		if class.Family != bottlerocket || toml.Unmarshal([]byte(class.userData()), &document) != nil {
			continue
		}
		var dropped []string
		fix := "Put each setting under [settings], and check its name."
		for _, key := range slices.Sorted(maps.Keys(document)) {
			if key != "settings" {
				dropped = append(dropped, key)
			}
		}
		settings, _ := document["settings"].(map[string]any)
		kubernetes, _ := settings["kubernetes"].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(kubernetes)) {
			switch known := bottlerocketKeys(); {
			case key == "node-taints" && !p.repeatsTaints(class, kubernetes[key]):
				dropped, fix = append(dropped, "settings.kubernetes."+key), "Put taints in the NodePool."
			case !slices.Contains(known, strings.ToLower(key)) && !p.hidesText(key):
				dropped = append(dropped, "settings.kubernetes."+key)
				fix = didYouMean(key, known, "Remove it, or set it with apiclient in settings.bootstrap-commands.")
			}
		}
		if len(dropped) > 0 {
			p.Report(class.Object, at(classUserData),
				fmt.Sprintf("Karpenter drops %s from Bottlerocket's userData. Nodes will start without it.", inBrief(dropped)), fix)
		}
	}
}

// repeatsTaints reports whether nothing is known to be lost when Karpenter replaces node-taints with the NodePool's.
func (p *Pass) repeatsTaints(class *Class, table any) bool {
	written, _ := table.(map[string]any)
	for key := range written {
		for _, pool := range class.Pools {
			all := slices.Concat(pool.Root.At(poolSpec+".taints").Items(), pool.Root.At(poolSpec+".startupTaints").Items())
			isIt := func(taint *manifest.Node) bool { return taint.Get("key").Text() == key || p.hides(taint.Get("key")) }
			if key != unregisteredTaint && !p.hidesText(key) && !slices.ContainsFunc(all, isIt) {
				return false
			}
		}
	}
	return true
}

func bottlerocketKeys() []string {
	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[bottlerocketKubernetes]()) {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}
