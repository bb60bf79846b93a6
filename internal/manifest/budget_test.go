package manifest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const poolHeader = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\n"

// aliased is a NodePool of about 700 bytes whose aliases add 50 lists of 101 nodes each.
func aliased() string {
	return poolHeader + "a: &a [" + strings.Repeat("1, ", 99) + "1]\nb: [" + strings.Repeat("*a, ", 49) + "*a]\n"
}

func wantLimit(t *testing.T, got *finding.Finding, words string) {
	t.Helper()
	if got == nil || got.Code != finding.LimitExceeded || !strings.Contains(got.Message, words) {
		t.Errorf("got %v, want limit-exceeded with %q", got, words)
	}
}

func TestAliasesAreBoundedByTheirDocument(t *testing.T) {
	const nested = "a: &a [1, 1, 1, 1, 1, 1]\nb: &b [*a, *a, *a, *a, *a, *a]\nc: &c [*b, *b, *b, *b, *b, *b]\n" +
		"d: &d [*c, *c, *c, *c, *c, *c]\n"
	for name, text := range map[string]string{
		"a NodePool":               poolHeader + nested + "e: [*d, *d, *d]\n",
		"a ConfigMap":              "kind: ConfigMap\n" + nested + "e: [*d, *d, *d]\n",
		"aliases below their keys": "kind: ConfigMap\n" + strings.ReplaceAll(nested+"e: [*d, *d, *d]\n", "*", "\n  *"),
	} {
		t.Run(name, func(t *testing.T) {
			wantLimit(t, Parse("in.yaml", []byte(text)).Objects[0].Dangerous(), "10 for each byte")
		})
	}
	if o := Parse("in.yaml", []byte(aliased())).Objects[0]; len(o.Root.At("b.49").Items()) != 100 {
		t.Errorf("a list with 50 aliases is not read: %v", o.Problem)
	}
}

func TestAliasesAreBoundedAcrossObjectsAndFiles(t *testing.T) {
	// 198 times 5,050 nodes is the last that is within 1,000,000.
	var budget Budget
	for i := range 198 {
		if past := budget.Admit("in.yaml", aliased()); past != nil {
			t.Fatalf("file %d: %v", i, past)
		}
	}
	wantLimit(t, budget.Admit("last.yaml", aliased()), "1,000,000")

	item := indentItem(aliased(), 0, true)
	for name, text := range map[string]string{
		"documents":           strings.Repeat("---\n"+aliased(), 199),
		"a ConfigMap's value": "kind: ConfigMap\ndata:\n  a: " + strconv.Quote(strings.Repeat("---\n"+aliased(), 199)),
		"List items":          "kind: List\nitems:\n" + strings.Repeat(item, 199),
	} {
		t.Run(name, func(t *testing.T) {
			for _, o := range Parse("in.yaml", []byte(text)).Objects {
				wantLimit(t, o.Problem, "1,000,000")
			}
		})
	}
}

func TestNodesAreBoundedAcrossFiles(t *testing.T) {
	dense := poolHeader + "a: [" + strings.Repeat("1,", 90_000) + "1]\n"
	admitted := func(budget Budget) int {
		for i := range 100 {
			if past := budget.Admit("in.yaml", dense); past != nil {
				wantLimit(t, past, "4,000,000")
				return i
			}
		}
		return 100
	}
	if once, twice := admitted(Budget{}), admitted(Budget{ParsedTwice: true}); once != 44 || twice != 22 {
		t.Errorf("%d and %d files of 90,000 nodes are admitted, want 44 and 22", once, twice)
	}
	wantLimit(t, new(Budget).Admit("in.yaml", strings.Repeat("a\n---\n", 2_000_000)), "4,000,000")
}

func TestALargeInputWithAnchorsIsAccepted(t *testing.T) {
	var budget Budget
	for i := range 10_000 {
		class := fmt.Sprintf("apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: c%d}\nspec:\n"+
			"  subnetSelectorTerms: &terms\n  - tags: {team: a, stage: prod}\n  securityGroupSelectorTerms: *terms\n", i)
		if past := budget.Admit("in.yaml", class); past != nil {
			t.Fatalf("file %d: %v", i, past)
		}
	}
}
