//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type bench struct {
	binary, dir string
	pairs       int // each row's own number if zero
	progress    io.Writer
}

type sample struct{ seconds, cpuSeconds, peakMiB float64 }

type result struct {
	row
	sample
	yardstickSeconds, ratio float64
}

func (r result) holds() bool {
	return r.ratio <= r.maxRatio && (r.maxMiB == 0 || r.peakMiB <= r.maxMiB)
}

func (b bench) measure(r row) (result, error) {
	if b.pairs > 0 {
		r.pairs = b.pairs
	}
	fmt.Fprintf(b.progress, "%s: `%s` against `%s`\n", r.name, r.ours.line, r.yardstick.line)
	for _, write := range r.inputs {
		if err := write(b.dir); err != nil {
			return result{}, err
		}
	}
	if err := b.warmUp(r); err != nil {
		return result{}, err
	}
	var ours, theirs, ratios, peaks []float64
	for range r.pairs {
		our, err := b.time(r.ours, nil)
		if err != nil {
			return result{}, err
		}
		their, err := b.time(r.yardstick, nil)
		if err != nil {
			return result{}, err
		}
		if r.cpu {
			our.seconds, their.seconds = our.cpuSeconds, their.cpuSeconds
		}
		ours, theirs = append(ours, our.seconds), append(theirs, their.seconds)
		ratios, peaks = append(ratios, our.seconds/their.seconds), append(peaks, our.peakMiB)
	}
	return result{r, sample{seconds: median(ours), peakMiB: slices.Max(peaks)}, median(theirs), median(ratios)}, nil
}

// warmUp runs our side once, untimed, and checks what it prints. The output goes through a file and is read by lines
// because Linux counts this process's own peak memory into that of every child.
func (b bench) warmUp(r row) error {
	out, err := os.Create(filepath.Join(b.dir, r.name+".out"))
	if err != nil {
		return err
	}
	defer out.Close()
	if _, err := b.time(r.ours, out); err != nil {
		return err
	}
	if _, err := out.Seek(0, io.SeekStart); err != nil {
		return err
	}
	found, lines := 0, bufio.NewScanner(out)
	for lines.Scan() {
		if strings.Contains("\n"+lines.Text()+"\n", r.want) {
			found++
		}
	}
	if lines.Err() == nil && found != r.times {
		return fmt.Errorf("the output holds %q %d times, want %d", r.want, found, r.times)
	}
	return lines.Err()
}

// time runs a command to its end. A nil stdout discards the output.
func (b bench) time(c command, stdout io.Writer) (sample, error) {
	args := strings.Fields(c.line)
	if args[0] == product {
		args = append([]string{b.binary, "--offline"}, args[1:]...)
	}
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(b.dir, c.dir), stdout, &stderr
	if stdout == nil {
		// A pipe, since grep stops at the first match when it writes to /dev/null.
		cmd.Stdout = io.Discard
	}
	if c.stdin != "" {
		in, err := os.Open(filepath.Join(b.dir, c.stdin))
		if err != nil {
			return sample{}, err
		}
		defer in.Close()
		cmd.Stdin = in
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", c.line, err, &stderr)
	}
	state := cmd.ProcessState
	return sample{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMiB(state)}, nil
}

func peakMiB(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak / (1 << 20) // bytes there, KiB elsewhere
	}
	return peak / (1 << 10)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
