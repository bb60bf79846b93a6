package cli_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestFluxTakesAScriptsVariables(t *testing.T) {
	const known, fromSecret = "postBuild: {substitute: {site: a}}", "postBuild: {substituteFrom: [{kind: Secret, name: absent}]}"
	class := func(script string) string { return agreedClass + fmt.Sprintf("  userData: %q\n", script) }
	exempt := regexp.MustCompile(`(?m)^metadata:.*(\n +name.*)?`).ReplaceAllString(class("echo ${DISK}"),
		"metadata: {name: default, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}")
	values := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: karpenter}\ndata: {values.yaml: \"role: ${ROLE}\\nuserData: echo ${DISK}\"}\n"
	for name, c := range map[string]struct{ postBuild, objects, want string }{
		"unset":                 {known, class("echo ${DISK} ${DISK%p1} ${site} $HOME $${SIZE}"), "${DISK} in"},
		"a default":             {known, class("echo ${DISK:-a}"), ""},
		"its own, with default": {known, class("DISK=b\necho ${DISK:-a}"), "${DISK} in"},
		"no postBuild":          {"", class("DISK=b\necho ${DISK}"), ""},
		"exempt":                {known, exempt, ""},
		"may be in the Secret":  {fromSecret, class("export SITE=\"${SITE}\"\necho ${SITE} ${ZONE}"), ""},
		"its own, and a Secret": {fromSecret, class("for DISK in a b; do echo ${DISK} ${ZONE}; done"), "${DISK} in"},
		"an argument":           {fromSecret, class("f() { echo ${1}; }"), "${1} in"},
		"a chart's values":      {known, cartRelease("nodes", "HelmRepository", `nodeClass: {userData: "echo ${DISK}"}`), "${DISK} in"},
		"a file of values":      {known, values, "${DISK} in"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(checkout{"clusters/a/all.yaml": fluxLayer("nodes", c.postBuild), "nodes/n.yaml": c.objects}.write(t))
			got := ""
			for _, f := range ask(t, "check", "--version=1.14.1", "--format=json").Findings {
				if f.Code == finding.VariableEmptied {
					got += f.Message
				}
			}
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
