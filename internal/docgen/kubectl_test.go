package docgen

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

var (
	// kubectlCommand matches up to the end of a command: a line's end, a pipe or the end of a code span.
	kubectlCommand = regexp.MustCompile(`kubectl\s(?:\S+ ){0,3}?(?:get|describe|delete|edit|patch|label|annotate|wait|explain) [^\n|` + "`]*")
	// bareResource is a name that no API group follows. A full stop that ends a sentence is not the start of one.
	bareResource = regexp.MustCompile(
		`[ ,](?:nodepool|nodeclaim|nodeoverlay|ec2nodeclass|ec2nc|provisioner|machine|awsnodetemplate)(?:e?s)?(?:$|[ ,/")]|\.(?:$|[ "]))`)
	// continuation joins a shell's continued lines, and the parts of a Go string.
	continuation = regexp.MustCompile(`\\\n\s*|"\s*\+\s*"`)
)

func bareCommands(text string) []string {
	var bare []string
	for _, command := range kubectlCommand.FindAllString(continuation.ReplaceAllString(text, ""), -1) {
		if bareResource.MatchString(command) {
			bare = append(bare, command)
		}
	}
	return bare
}

// isShownToUsers leaves out tests and their inputs, which stand for what users write.
func isShownToUsers(name string) bool {
	if strings.Contains(name, "/testdata/") {
		return slices.Contains([]string{"findings.txt", "want.txt", "screen.txt"}, path.Base(name))
	}
	return !strings.HasSuffix(name, "_test.go") && slices.Contains([]string{".go", ".md", ".tmpl", ".sh", ".txt", ".yaml"}, path.Ext(name))
}

// kubectl gives a bare name to the first API group that has it, and Cluster API and Crossplane
// have machines and nodepools too.
func TestKubectlCommandsNameTheAPIGroup(t *testing.T) {
	project, withCommands := os.DirFS("../.."), 0
	for _, name := range testenv.ProjectFiles(t, project) {
		if !isShownToUsers(name) {
			continue
		}
		data, err := fs.ReadFile(project, name)
		if err != nil {
			t.Fatal(err)
		}
		if kubectlCommand.Match(data) {
			withCommands++
		}
		for _, command := range bareCommands(string(data)) {
			t.Errorf("%s: write the resource with its API group, as in nodepools.karpenter.sh: %s", name, command)
		}
	}
	if withCommands == 0 {
		t.Error("no file holds a kubectl command")
	}
}

func TestBareResourcesAreRecognised(t *testing.T) {
	for text, want := range map[string]int{
		"When kubectl get machines lists none":                     1,
		"kubectl get nodes,nodeclaims -o yaml":                     1,
		"kubectl -n x describe nodepool/web":                       1,
		"\"Run kubectl get \" +\n\t\"ec2nodeclass.\"":              1,
		"kubectl get nodepools.karpenter.sh,ec2nodeclasses":        1,
		"kubectl get nodepools.karpenter.sh -o name":               0,
		"kubectl get nodes -L karpenter.sh/nodepool":               0,
		"kubectl delete crd machines.karpenter.sh | grep machines": 0,
	} {
		if got := bareCommands(text); len(got) != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
