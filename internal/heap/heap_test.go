package heap

import (
	"runtime"
	"testing"
)

func TestASmallRunNeedsNoCollection(t *testing.T) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	var kept [][]byte
	for range 24 {
		kept = append(kept, make([]byte, 1<<20))
	}
	runtime.ReadMemStats(&after)
	if after.NumGC != before.NumGC || before.HeapAlloc < uint64(Unused()) {
		t.Errorf("%d MiB took %d collections, from a heap of %d bytes", len(kept), after.NumGC-before.NumGC, before.HeapAlloc)
	}
}
