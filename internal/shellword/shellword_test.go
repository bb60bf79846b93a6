package shellword_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/shellword"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestAShellReadsBackEachWord(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		testenv.Missing(t, "bash")
	}
	words := []string{"plain", "", "it's $HOME", "two\nlines\n", "\x1b[31m7", "back\\n'\t", "right\u202eleft", "caf\xe9", "café"}
	command := shellword.Join(words)
	if strings.ContainsAny(command, "\n\t\x1b\u202e") {
		t.Errorf("the command is not printable: %q", command)
	}
	out, err := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s|' `+command).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("bash reads %q, want %q: %v", out, want, err)
	}
}
