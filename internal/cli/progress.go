package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

// fileProgress counts files on a terminal, as a walk's Progress, until done is called.
// A spinner that cannot be drawn is no reason to stop, so its errors are dropped.
func (a *app) fileProgress() (count, done func()) {
	if !isTerminal(a.Err) {
		return nil, func() {}
	}
	spinner := progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(a.Err), progressbar.OptionSetDescription("Reading files"), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	return func() { _ = spinner.Add(1) }, func() { _ = spinner.Finish() }
}
