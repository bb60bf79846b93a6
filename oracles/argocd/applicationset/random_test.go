package applicationset

import "math/rand/v2"

type object = map[string]any

// A maker makes ApplicationSets over the test data's repository and Secrets. It keeps clear of what Argo CD 3.5 changed: under
// goTemplate, a selector on a cluster's labels or values, and the values of a matrix's second generator that name its own parameters.
type maker struct {
	*rand.Rand
	goTemplate bool
}

func randomSpec(seed uint64) object {
	m := maker{rand.New(rand.NewPCG(seed, 0)), seed%2 == 0} //nolint:gosec // The cases must be the same on every run.
	name := "{{name}} {{env}} {{app}} {{path}} {{p.path}} {{project}} {{values.v}} {{karpenter.version}} {{metadata.labels.env}}"
	if m.goTemplate {
		name = "{{ .name }} {{ .env }} {{ toJson . | sha1sum | trunc 8 }}"
	}
	return object{"goTemplate": m.goTemplate, "generators": []object{m.entry(0)}, "template": object{"metadata": object{"name": name}}}
}

func pick[T any](m maker, choices ...T) T {
	return choices[m.IntN(len(choices))]
}

func (m maker) tag(name string) string {
	if m.goTemplate {
		return "{{ ." + name + " }}"
	}
	return "{{" + name + "}}"
}

func (m maker) entry(depth int) object {
	var entry object
	// The top is nearly always a matrix or a merge, and the next level seldom.
	if depth < 2 && m.IntN(10) < 9-7*depth {
		entry = pick(m, m.matrix, m.matrix, m.merge)(depth)
	} else {
		entry = pick(m, m.list, m.list, m.clusters, m.files, m.directories)()
	}
	if m.IntN(5) == 0 {
		entry["selector"] = m.selector("name", "env", "karpenter.version")
	}
	return entry
}

func (m maker) matrix(depth int) object {
	return object{"matrix": object{"generators": []object{m.entry(depth + 1), m.entry(depth + 1)}}}
}

func (m maker) merge(depth int) object {
	// Only the last child may be a matrix. A matrix's sets share their maps, which Argo CD's merge then changes in random order.
	children := []object{m.entry(2)}
	if m.IntN(3) == 0 {
		children = append(children, m.entry(2))
	}
	keys := pick(m, []string{"name"}, []string{"name", "env"}, []string{"name", "path"})
	return object{"merge": object{"mergeKeys": keys, "generators": append(children, m.entry(depth+1))}}
}

func (m maker) selector(keys ...string) object {
	expression := object{"key": pick(m, keys...), "operator": pick(m, "In", "NotIn", "NotIn", "Exists", "DoesNotExist")}
	if operator := expression["operator"]; operator == "In" || operator == "NotIn" {
		expression["values"] = []string{pick(m, "dev", "prod"), pick(m, "edge", "prod", "1.1")}
	}
	return object{"matchExpressions": []object{expression}}
}

func (m maker) list() object {
	key := pick(m, "name", "name", "app")
	var elements []object
	for _, i := range m.Perm(3)[:1+m.IntN(2)] {
		element := object{key: []string{"dev", "prod", "edge"}[i]}
		if m.IntN(2) == 0 {
			element["env"] = pick(m, "dev", "prod", "", m.tag("name"))
		}
		if m.IntN(4) == 0 {
			element["values"] = object{"v": pick(m, "x", "y")}
		}
		if m.goTemplate && m.IntN(2) == 0 {
			element["karpenter"] = pick[any](m, object{"version": "1.9.0"}, object{"spot": false, "gates": object{"a": 1}}, object{}, nil, "off")
		}
		elements = append(elements, element)
	}
	return object{"list": object{"elements": elements}}
}

func (m maker) withValues(generator object) object {
	if m.IntN(3) > 0 {
		return generator
	}
	generator["values"] = object{pick(m, "v", "w"): pick(m, "x", "y")}
	if !m.goTemplate {
		generator["values"] = object{"v": pick(m, "x", "{{name}}", "{{path.basename}}")}
	}
	return generator
}

func (m maker) clusters() object {
	generator := object{}
	if m.IntN(3) > 0 {
		generator["selector"] = m.selector("env", "karpenter")
	}
	return object{"clusters": m.withValues(generator)}
}

func (m maker) git(kind string, patterns ...string) object {
	entries := []object{{"path": pick(m, patterns...)}}
	if m.IntN(3) == 0 {
		entries = append(entries, object{"path": pick(m, patterns...), "exclude": m.IntN(2) == 0})
	}
	return object{"git": m.withValues(object{kind: entries, "pathParamPrefix": pick(m, "", "p")})}
}

func (m maker) files() object {
	return m.git("files", "clusters/*/config.yaml", "clusters/*.json", "clusters/prod", "*/d?v/*", "forms/list.yaml",
		"clusters/"+m.tag("name")+"/config.yaml")
}

func (m maker) directories() object {
	return m.git("directories", "clusters/*", "apps/*/*", "*/prod", "apps/[a-k]*", "clusters/"+m.tag("env"))
}
