//go:build unix

// Command bench times karpenter-render against yq, kustomize, helm and grep, and says whether each target holds.
//
// It runs whole processes in pairs, ours and the yardstick's in turn, so that a busy machine slows both alike.
// It exits 1 if a target is missed, and 2 if a run broke.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/tabwriter"
)

var errMissed = errors.New("a target was missed")

type settings struct {
	binary, rows, keep string
	pairs              int
}

func main() {
	var s settings
	flag.StringVar(&s.binary, "bin", "../bin/karpenter-render", "The binary to measure")
	flag.StringVar(&s.rows, "rows", "", "Comma-separated rows to run (default all): "+strings.Join(rowNames(), ", "))
	flag.StringVar(&s.keep, "keep", "", "Write the inputs to this folder and leave them there")
	flag.IntVar(&s.pairs, "pairs", 0, "Pairs of runs for each row (default: the row's own number)")
	flag.Parse()
	if err := run(s, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(s settings, out, progress io.Writer) error {
	rows, err := pickRows(s.rows)
	if err != nil {
		return err
	}
	b := bench{dir: s.keep, pairs: s.pairs, progress: progress}
	if b.binary, err = filepath.Abs(s.binary); err != nil {
		return err
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "karpenter-render-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	var results []result
	var broken error
	for _, r := range rows {
		measured, err := b.measure(r)
		if err != nil {
			broken = errors.Join(broken, fmt.Errorf("%s: %w", r.name, err))
			continue
		}
		results = append(results, measured)
	}
	missed := report(out, results)
	if broken != nil {
		return broken
	}
	return missed
}

func report(out io.Writer, results []result) (missed error) {
	fmt.Fprintf(out, "%s/%s, %d cores. Times and ratios are medians; memory is the highest peak.\n\n", runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU())
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	fmt.Fprintln(w, "ROW\tPAIRS\tTIME\tAGAINST\tITS TIME\tRATIO\tAT MOST\tMEMORY\tAT MOST\tHOLDS")
	for _, r := range results {
		memoryLimit, holds := "-", "yes"
		if r.maxMiB > 0 {
			memoryLimit = fmt.Sprintf("%.0f MiB", r.maxMiB)
		}
		if !r.holds() {
			holds, missed = "NO", errMissed
		}
		fmt.Fprintf(w, "%s\t%d\t%.3f s\t%s\t%.3f s\t%.3g\t%g\t%.0f MiB\t%s\t%s\n",
			r.name, r.pairs, r.seconds, r.against, r.yardstickSeconds, r.ratio, r.maxRatio, r.peakMiB, memoryLimit, holds)
	}
	return missed
}
