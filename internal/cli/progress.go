package cli

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress counts files and builds on a terminal, as a workspace's Progress, until done is called. A short run shows nothing.
func (a *app) progress() (count, done func()) {
	if !isTerminal(a.Err) {
		return nil, func() {}
	}
	return showProgress(a.Err, time.After(2*time.Second))
}

// showProgress draws a spinner from a start on. One that cannot be drawn is no reason to stop, so its errors are dropped.
func showProgress(w io.Writer, start <-chan time.Time) (count, done func()) {
	var counted atomic.Int64
	var drawing sync.WaitGroup
	stop := make(chan struct{})
	drawing.Go(func() {
		select {
		case <-stop:
			return
		case <-start:
		}
		spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
			progressbar.OptionSetDescription("Reading files and building apps"), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
		for {
			_ = spinner.Set64(counted.Load())
			select {
			case <-stop:
				_ = spinner.Finish()
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	})
	return func() { counted.Add(1) }, sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
	})
}
