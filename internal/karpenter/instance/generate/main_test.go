package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestTableIsUpstreams(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.UpstreamData(t), "instance-types.md"))
	if err != nil {
		t.Fatal(err)
	}
	var table bytes.Buffer
	if err := run(bytes.NewReader(page), &table); err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "../types.tsv", table.Bytes())
}
