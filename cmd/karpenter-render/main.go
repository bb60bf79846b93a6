// Command karpenter-render migrates Karpenter manifests to one pinned release while they are
// rendered, and emits that release's CRDs.
package main

import (
	"context"
	"math"
	"os"
	"runtime/debug"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/heap"
)

// softMemoryLimit makes the collector work harder before a large render outgrows a sidecar's
// usual gigabyte. A render that needs more still gets it.
const softMemoryLimit = 920 << 20

func main() {
	limit := int64(softMemoryLimit)
	if os.Getenv("GOMEMLIMIT") != "" {
		limit = debug.SetMemoryLimit(-1) // which only reads it
	}
	debug.SetMemoryLimit(min(limit, math.MaxInt64-heap.Unused()) + heap.Unused())
	streams := cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	// kustomize prints a notice here for each deprecated field in each layer, and has no setting for
	// that. They would bury the findings. A nil *os.File refuses writes, and no goroutine runs yet.
	os.Stderr = nil
	os.Exit(interruptible(func(ctx context.Context) int { return cli.Run(ctx, os.Args[1:], streams) }))
}
