package crd

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// errBusy means that the source asked for a pause, so that asking it for other files would only prolong that.
var errBusy = errors.New("a request to wait")

// A busyError is an answer with a Retry-After header.
type busyError struct {
	answer error
	wait   time.Duration
}

func (e busyError) Error() string {
	return fmt.Sprintf("%v, and asked for a wait of %s", e.answer, e.wait.Round(time.Second))
}

// Unwrap tells the backoff library how long to pause.
func (e busyError) Unwrap() []error {
	return []error{errBusy, &backoff.RetryAfterError{Duration: e.wait}}
}

// withRetryAfter adds the pause that the header asks for, in seconds or as a date (RFC 9110, section 10.2.3).
func withRetryAfter(answer error, header http.Header) error {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return busyError{answer, time.Duration(seconds) * time.Second}
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return answer
	}
	// The server's own clock set the date.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return busyError{answer, max(date.Sub(now), 0)}
}
