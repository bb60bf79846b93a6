// Package generate writes random v1beta1 pools and classes that Karpenter 0.37 accepts.
//
// It writes text, not objects, because spelling is under test too: quoting, flow style, block scalars and comments.
package generate

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// A family is one class and the pools that use it.
type family struct {
	Class string
	Pools []string
}

// Manifests returns a stream of that many pools and their classes. The same seed gives the same text.
// Most classes have one pool and the rest share up to five.
func Manifests(seed uint64, pools int) (string, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	templates, err := template.New("").Funcs(funcs(random)).ParseFS(files, "*.tmpl")
	if err != nil {
		return "", err
	}
	var stream strings.Builder
	for made := 0; made < pools; {
		f := family{Class: fmt.Sprintf("class-%d-%d", seed, made)}
		size := 1
		if random.IntN(100) < 40 {
			size = min(2+random.IntN(4), pools-made)
		}
		for range size {
			f.Pools = append(f.Pools, fmt.Sprintf("pool-%d-%d", seed, made))
			made++
		}
		if err := templates.ExecuteTemplate(&stream, "family.tmpl", f); err != nil {
			return "", err
		}
	}
	return stream.String(), nil
}

func funcs(random *rand.Rand) template.FuncMap {
	chance := func(percent int) bool { return random.IntN(100) < percent }
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return template.FuncMap{
		"chance": chance,
		"pick":   pick,
		// maybe is one of the choices, or nothing.
		"maybe": func(percent int, choices ...string) string {
			if chance(percent) {
				return pick(choices...)
			}
			return ""
		},
		"list": func(items ...string) []string { return items },
		// fields writes a map of one-line fields as the value of a key at that depth, in any order and either style.
		"fields": func(depth int, all []string) string {
			var fields []string
			for _, i := range random.Perm(len(all)) {
				if all[i] != "" {
					fields = append(fields, all[i])
				}
			}
			if len(fields) == 0 || chance(30) {
				return " {" + strings.Join(fields, ", ") + "}"
			}
			indent := "\n" + strings.Repeat(" ", depth+2)
			return indent + strings.Join(fields, indent)
		},
		// script writes a block scalar from the pieces that YAML printers get wrong.
		"script": func() string {
			text := pick("|", "|", "|-", "|+", ">", ">-", ">+") + pick("", "", " # runs at boot") +
				"\n    " + pick("#!/bin/bash", "[settings]", "---")
			for range random.IntN(6) {
				text += pick("\n", "\n    echo ready", "\n      indented = 'yes'", "\n    trailing space ", "\n    \ttab",
					"\n    # not a comment", "\n    status: {}", "\n    echo ${HOME} $PATH", "\n    ---", "\n    naïve 🚀",
					"\n    "+strings.Repeat("long line ", 14)+"ends")
			}
			return text + pick("", "", "\n", "\n\n", "\n  # the end of the script")
		},
	}
}
