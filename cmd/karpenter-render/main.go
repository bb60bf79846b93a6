// Command karpenter-render migrates Karpenter manifests to one pinned release while they are
// rendered, and emits that release's CRDs.
package main

import (
	"context"
	"os"

	"github.com/karpenter-render/karpenter-render/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
