// Command generate writes the release catalogue, releases.tsv, fields.tsv and kubelet.tsv, into
// the current folder. It reads a CRD source: the folder given as its argument or in KARPENTER_RENDER_CRD_SOURCE,
// laid out as v<X.Y.Z>/pkg/apis/crds/<file>.
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	source := os.Getenv("KARPENTER_RENDER_CRD_SOURCE")
	if len(args) > 0 {
		source = args[0]
	}
	if source == "" {
		return errors.New("name a CRD source folder, as the argument or in KARPENTER_RENDER_CRD_SOURCE")
	}
	releases, err := readSource(os.DirFS(source))
	if err != nil {
		return fmt.Errorf("read %s: %w", source, err)
	}
	kubelet, err := kubeletSource()
	if err == nil {
		kubelet, err = kubeletTable(kubelet)
	}
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile("kubelet.tsv", kubelet, 0o600),
		os.WriteFile("releases.tsv", releasesTable(releases), 0o600),
		os.WriteFile("fields.tsv", fieldsTable(releases), 0o600),
	)
}
