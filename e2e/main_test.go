package e2e_test

import (
	"os"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m))
}
