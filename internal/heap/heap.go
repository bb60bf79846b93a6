// Package heap prepares Go's heap for a short run. Only main imports it.
//
// Half of a small render is the initialisation of other packages, so main would be too late. Go initialises a package
// once its imports are, and this one imports so little that it comes before the costly ones.
package heap

import (
	"runtime"
	"runtime/debug"
)

const (
	ballastSize = 64 << 20
	// hugeSize covers the heap of a render of some thousand objects.
	hugeSize = 160 << 20
)

// ballast is never touched, and so takes no memory. The collector counts it as live, and lets the heap grow by as much
// again before it runs, which is more than a small render allocates.
var ballast = prepare()

func prepare() []byte {
	// Go leaves an allocation untouched only if no part of it has been used before, so nothing may be collected until both are made.
	var stats debug.GCStats
	if debug.ReadGCStats(&stats); stats.NumGC > 0 {
		return nil
	}
	percent := debug.SetGCPercent(-1)
	defer debug.SetGCPercent(percent)
	// What the run allocates first takes the place of this one.
	preferHugePages(make([]byte, hugeSize))
	kept := make([]byte, ballastSize)
	runtime.GC()
	return kept
}

// Unused is how many bytes the collector counts that take no memory. A memory limit should be raised by them.
func Unused() int64 {
	return int64(len(ballast))
}
