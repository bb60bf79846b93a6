package cli_test

import (
	"strings"
	"testing"
)

// throughFlux is a cluster on one version that gets some objects as they are written.
func throughFlux(version, objects string) checkout {
	return checkout{
		"clusters/prod/nodes.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: nodes, namespace: flux-system}\n" +
			"spec: {path: ./nodes, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}\n",
		"nodes/controller.yaml": pinnedAt(version), "nodes/nodes.yaml": objects,
	}
}

func TestAnAppThatIsDeliveredAsWritten(t *testing.T) {
	beta := betaPair("a", "a")
	for name, c := range map[string]struct {
		before, after, args string
		notServed           bool
		has                 string
	}{
		"check at its own version":      {"1.1.5", "1.1.5", "check", true, ""},
		"check for another version":     {"1.1.5", "1.1.5", "check --version 1.14.1", true, "hop-limit-unknown"},
		"check while it is served":      {"1.0.14", "1.0.14", "check", false, "dead-api-version"},
		"an upgrade that leaves it":     {"1.0.14", "1.1.5", "plan --base HEAD", true, "Fix the errors"},
		"check --base for that upgrade": {"1.0.14", "1.1.5", "check --base HEAD", true, ""},
		"a plan while it is served":     {"1.0.13", "1.0.14", "plan --base HEAD", false, "kept: a"},
		"a render while it is served":   {"1.0.14", "1.0.14", "render --cluster prod", false, "karpenter.sh/v1beta1"},
	} {
		t.Run(name, func(t *testing.T) {
			enterChange(t, throughFlux(c.before, beta), throughFlux(c.after, beta))
			got := ask(t, strings.Fields(c.args)...)
			if strings.Contains(got.problems(), "not-served") != c.notServed || (got.exit == 1) != c.notServed || !strings.Contains(got.stdout, c.has) {
				t.Errorf("exit %d\n%s%s", got.exit, got.stdout, got.stderr)
			}
		})
	}
}
