package crd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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

// download fetches the files of one release at once.
func (s Store) download(ctx context.Context, r release.Release) ([]File, error) {
	base, err := url.Parse(cmp.Or(s.Source, DefaultSource))
	if err != nil {
		return nil, errors.New("the CRD source is not a valid URL") // err would quote a password in it
	}
	timeout := cmp.Or(s.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w within %s", errStalled, timeout))
	defer cancel()

	crds := r.CRDs()
	files := make([]File, len(crds))
	group, ctx := errgroup.WithContext(ctx)
	for i, c := range crds {
		group.Go(func() error {
			address := base.JoinPath(location(r, c))
			pauses := backoff.NewExponentialBackOff()
			pauses.InitialInterval = 200 * time.Millisecond
			data, err := backoff.Retry(ctx, func() ([]byte, error) { return get(ctx, address) },
				backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts))
			if err != nil {
				return fmt.Errorf("download %s: %w", public(address), err)
			}
			files[i] = File{c.Name, data}
			return nil
		})
	}
	return files, group.Wait()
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

	if code := response.StatusCode; code != http.StatusOK {
		err := fmt.Errorf("the server answered %d %s", code, http.StatusText(code))
		if code == http.StatusTooManyRequests || code >= http.StatusInternalServerError {
			return nil, err
		}
		return nil, backoff.Permanent(err)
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
