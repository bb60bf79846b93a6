package crd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const (
	// DefaultSource is upstream's repository.
	DefaultSource = "https://raw.githubusercontent.com/aws/karpenter-provider-aws"
	// DefaultTimeout leaves most of Argo CD's minute for the rest of a render.
	DefaultTimeout = 10 * time.Second

	attempts = 3
	// maxFileSize is some forty times the largest CRD.
	maxFileSize = 4 << 20
)

var errStalled = errors.New("no complete answer")

// A statusError is an answer other than 200.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(e), http.StatusText(int(e)))
}

// Is makes a file that a server lacks the same as one that a folder lacks.
func (e statusError) Is(target error) bool {
	return e == http.StatusNotFound && target == fs.ErrNotExist
}

func (e statusError) isPassing() bool {
	return e == http.StatusTooManyRequests || e >= http.StatusInternalServerError
}

// download fetches at once those files of a release that no folder has a copy of. Each file whose digest
// is known goes into keep as it arrives, so that a download that fails can be resumed.
func (s Store) download(ctx context.Context, r release.Release, keep string) ([]File, error) {
	ctx, cancel := s.withDeadline(ctx)
	defer cancel()
	crds, dirs := r.CRDs(), s.folders(keep)
	files := make([]File, len(crds))
	var group errgroup.Group
	for i, c := range crds {
		group.Go(func() (err error) {
			files[i].Name = c.Name
			if r.Known() {
				files[i].Data = findCopy(c, dirs)
			}
			if files[i].Data != nil {
				return nil
			}
			if s.Offline {
				return errors.New("they are not in the cache, and --offline forbids a download")
			}
			files[i].Data, err = s.fetch(ctx, location(r, c))
			if r.Known() && keep != "" && matches(c, files[i].Data) {
				_ = saveFile(filepath.Join(keep, location(r, c)), files[i].Data) // whoever needs it saved tries again, and reports
			}
			return err
		})
	}
	return files, group.Wait()
}

func (s Store) timeout() time.Duration { return cmp.Or(s.Timeout, DefaultTimeout) }

// withDeadline bounds the download of one release.
func (s Store) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return stallAfter(ctx, s.timeout()+s.MaxWait)
}

func stallAfter(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %s", errStalled, limit))
}

// fetch downloads one path of the source. It gives up at once if the server asks for a wait past the deadline.
func (s Store) fetch(ctx context.Context, path string) ([]byte, error) {
	base, err := url.Parse(cmp.Or(s.Source, DefaultSource))
	if err != nil {
		return nil, errors.New("the CRD source is not a valid URL") // err would quote a password in it
	}
	address := base.JoinPath(path)
	attempt := func() ([]byte, error) {
		ctx, cancel := stallAfter(ctx, s.timeout())
		defer cancel()
		data, err := get(ctx, address)
		if err != nil && ctx.Err() != nil {
			return nil, backoff.Permanent(context.Cause(ctx))
		}
		return data, err
	}
	notify := func(err error, wait time.Duration) {
		if s.Waiting != nil && errors.Is(err, errBusy) {
			s.Waiting(wait)
		}
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 200 * time.Millisecond
	deadline, _ := ctx.Deadline()
	data, err := backoff.Retry(ctx, attempt, backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts),
		backoff.WithMaxElapsedTime(time.Until(deadline)), backoff.WithNotify(notify))
	if err != nil {
		return nil, fmt.Errorf("download %s: %w", public(address), err)
	}
	return data, nil
}

func get(ctx context.Context, address *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // the outer error repeats the address
	}
	defer func() { _ = response.Body.Close() }()

	switch status := statusError(response.StatusCode); {
	case status.isPassing():
		return nil, withRetryAfter(status, response.Header)
	case status != http.StatusOK:
		return nil, backoff.Permanent(status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, backoff.Permanent(fmt.Errorf("the file is larger than %d MiB", maxFileSize>>20))
	}
	return data, err
}

// sourceName is the source as messages give it.
func (s Store) sourceName() string {
	if address, err := url.Parse(cmp.Or(s.Source, DefaultSource)); err == nil && s.isRemote() {
		return public(address)
	}
	return s.Source
}

// public leaves out what may be a mirror's credentials, since Argo CD shows errors to every user of an app.
func public(address *url.URL) string {
	if address.User == nil && address.Port() != "" && strings.Contains(address.String(), "@") {
		return "the CRD source" // a password with an unescaped / ? or # is read as a port and what follows it
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}
