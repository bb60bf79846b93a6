package journal

import (
	"context"
	"sync"
)

type busyKey struct{}

// Watch is for a process that ends itself on a signal. Wait returns once no write under the
// returned context is in progress, and lets none begin.
func Watch(ctx context.Context) (watched context.Context, wait func()) {
	writing := new(sync.Mutex)
	return context.WithValue(ctx, busyKey{}, writing), writing.Lock
}

func busy(ctx context.Context) (done func()) {
	writing, ok := ctx.Value(busyKey{}).(*sync.Mutex)
	if !ok {
		return func() {}
	}
	writing.Lock()
	return writing.Unlock
}
