//go:build unix

package e2e_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func startProduct(t *testing.T, dir string, stdin io.Reader, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), harness.Binary(), append(args, "--version=1.14.1", "--offline")...)
	cmd.Dir, cmd.Stdin = dir, stdin
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestMigrateAfterASignalGivesTheFilesOfOneRun(t *testing.T) {
	t.Parallel()
	before := harness.Tree{}
	for i := range 100 {
		before[fmt.Sprintf("pools/%03d.yaml", i)] = fmt.Sprintf("apiVersion: karpenter.sh/v1beta1\nkind: NodePool\nmetadata: {name: n%[1]d}\n"+
			"spec: {template: {spec: {kubelet: {maxPods: 42}, nodeClassRef: {name: n%[1]d}, requirements: []}}}\n", i)
		before[fmt.Sprintf("templates/%03d.yaml", i)] = fmt.Sprintf("apiVersion: karpenter.k8s.aws/v1beta1\nkind: EC2NodeClass\n"+
			"metadata: {name: n%d}\nspec: {amiFamily: AL2023, role: r, "+
			"subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}\n", i)
	}
	migrate := func(dir string) harness.Tree {
		harness.Command{Dir: dir}.Product(t, "migrate", ".", "--version=1.14.1", "--offline").OK(t)
		return harness.ReadTree(t, dir)
	}
	want := migrate(before.Write(t))
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		dir := before.Write(t)
		cmd := startProduct(t, dir, nil, "migrate", ".")
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for text := before["pools/000.yaml"]; text == before["pools/000.yaml"] && len(ended) == 0; {
			data, _ := os.ReadFile(filepath.Join(dir, "pools", "000.yaml"))
			text = string(data)
		}
		_ = cmd.Process.Signal(signal) // it may have finished
		<-ended
		if now := harness.ReadTree(t, dir); signal != syscall.SIGKILL && !cmp.Equal(now, before) && !cmp.Equal(now, want) {
			t.Errorf("%v left some files new and others old", signal)
		}
		if diff := cmp.Diff(want, migrate(dir)); diff != "" {
			t.Errorf("after %v (-one run +two):\n%.2000s", signal, diff)
		}
	}
}

func TestASignalEndsARunThatWaitsForStdin(t *testing.T) {
	t.Parallel()
	in, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer feed.Close()
	cmd := startProduct(t, t.TempDir(), in, "render", "-")
	// More than a pipe holds, so the command is reading by the time that this returns.
	if _, err := feed.WriteString(strings.Repeat("# comment\n", 200_000)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	err = cmd.Wait()
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM {
		t.Errorf("it ended with %v", err)
	}
}
