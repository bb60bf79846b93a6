// Command karpenter-render-preview shows what the karpenter-render plugin would
// change in an Argo CD Application, as a running repo-server renders it.
package main

import (
	"context"
	"os"

	"github.com/karpenter-render/karpenter-render/argocd/preview/internal/preview"
)

func main() {
	os.Exit(preview.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
