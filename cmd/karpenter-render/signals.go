package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/journal"
)

// grace is how long a command has to clean up after a signal. One that is reading stdin or
// computing does not watch its context, and is ended after that.
const grace = time.Second

// interruptible runs a command with a context that a signal ends. The process then dies of that
// signal, so that a shell stops its script too. A second signal ends it at once.
func interruptible(run func(context.Context) int) int {
	// Under nohup or in the background, a signal that was ignored stays so.
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	signals = append(signals, syscall.SIGTERM)
	received := make(chan os.Signal, 1)
	signal.Notify(received, signals...)
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	ctx, waitForWrites := journal.Watch(ctx)

	exit := make(chan int, 1)
	go func() { exit <- run(ctx) }()
	select {
	case code := <-exit:
		if ctx.Err() == nil {
			return code
		}
		exit <- code
	case <-ctx.Done():
	}
	cause := <-received
	signal.Reset(signals...)
	// The signal may also have cut stdin short, and a render of half the input must not be printed.
	_ = os.Stdout.Close()
	select {
	case <-exit:
	case <-time.After(grace):
		waitForWrites()
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(cause) == nil {
		time.Sleep(grace) // it arrives on another thread
	}
	return 2 // on Windows, and as a container's first process, which no signal of its own ends
}
