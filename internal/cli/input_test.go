package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/karpenter-render/karpenter-render/internal/cli"
)

const (
	unreadPool = "apiVersion: karpenter.sh/v1beta1\nkind: NodePool\nmetadata: {name: web}\nspec: {}\n"
	// unreadAliases has aliases that add 5,050 nodes, which is within the limits of one object.
	unreadAliases = unreadPool + "a: &a [%s1]\nb: [%s*a]\n"
)

func plantInput(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// wantRefused runs a command, which has to exit with 1 and say all the words.
func wantRefused(t *testing.T, command, stdin string, words ...string) {
	t.Helper()
	var out strings.Builder
	args := append([]string{"--offline", "--crd-source=", "--cache-dir", t.TempDir()}, strings.Fields(command)...)
	exit := cli.Run(t.Context(), args, cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &out})
	for _, word := range words {
		if exit != 1 || !strings.Contains(out.String(), word) {
			t.Errorf("%s: exit %d, want 1 and %q:\n%.600s", command, exit, word, out.String())
		}
	}
}

func wantRefusedInAFolder(t *testing.T, words ...string) {
	t.Helper()
	for _, command := range []string{"render .", "check .", "migrate . --check", "plan . --from 1.0.14"} {
		wantRefused(t, command+" --version 1.14.1", "", words...)
	}
}

func TestNoCommandPassesOverAnObjectThatItCannotRead(t *testing.T) {
	encoded := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String("---\n" + unreadPool)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	const list = "apiVersion: v1\nitems:\n- apiVersion: karpenter.sh/v1\n  kind: NodePool\nkind: List\n"
	wide := encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM))
	for name, c := range map[string]struct{ text, cause string }{
		"joined Lists":            {list + list, "repeated-key"},
		"a JSON array":            {`[{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {}}]`, "plain list"},
		"UTF-16 with no mark":     {wide, "NUL bytes"},
		"UTF-16 after UTF-8":      {unreadPool + wide, "NUL bytes"},
		"UTF-16 after much UTF-8": {"# karpenter\n" + strings.Repeat("# a comment\n", 100_000) + wide, "NUL bytes"},
		"UTF-32, little-endian":   {encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), "NUL bytes"},
		"UTF-32, big-endian":      {encoded(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)), "NUL bytes"},
	} {
		t.Run(name, func(t *testing.T) {
			plantInput(t, map[string]string{"nodes.yaml": c.text, "nodes.saved": c.text})
			wantRefusedInAFolder(t, "nodes.yaml", c.cause)
			wantRefused(t, "migrate . nodes.saved --check --version 1.14.1", "", "nodes.saved", c.cause)
			wantRefused(t, "post-render --version 1.14.1", c.text, c.cause)
		})
	}
}

func TestPlanRefusesJoinedExports(t *testing.T) {
	plantInput(t, map[string]string{"nodes.yaml": unreadPool})
	const nodes = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Node\n  metadata: {labels: {karpenter.sh/nodepool: web}}\nkind: List\n"
	wantRefused(t, "plan . --from 1.0.14 --version 1.14.1 --live -", nodes+nodes, "repeated-key", "stdin:7")
}

func TestAliasesHaveOneLimitForTheWholeRun(t *testing.T) {
	pool := fmt.Sprintf(unreadAliases, strings.Repeat("1, ", 99), strings.Repeat("*a, ", 49))
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("%d.yaml", i)] = pool
	}
	plantInput(t, files)
	words := []string{"limit-exceeded", "1,000,000"}
	wantRefusedInAFolder(t, words...)
	wantRefused(t, "post-render --version 1.14.1", strings.Repeat(pool+"---\n", 200), words...)
	item := "- " + strings.ReplaceAll(strings.TrimSpace(pool), "\n", "\n  ") + "\n"
	wantRefused(t, "", "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"+strings.Repeat(item, 200), words...)
}

func TestCheckAndMigrateHaveOneLimitOnTheirFiles(t *testing.T) {
	log := "karpenter\n" + strings.Repeat("a line\n", 2000)
	plantInput(t, map[string]string{"a.log": log, "b.log": log})
	for name, size := range map[string]int64{"a.log": 100 << 20, "b.log": 157 << 20} {
		if err := os.Truncate(name, size); err != nil {
			t.Fatal(err)
		}
	}
	wantRefused(t, "check .", "", "limit-exceeded", "b.log", "257 MiB")
	wantRefused(t, "migrate . --check --version 1.14.1", "", "limit-exceeded", "b.log", "257 MiB")
}
