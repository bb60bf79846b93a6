package cli

import (
	"strings"
	"testing"
	"time"
)

func TestProgressIsShownOnlyOnceItStarts(t *testing.T) {
	for _, isSlow := range []bool{false, true} {
		var out strings.Builder
		start := make(chan time.Time)
		count, done := showProgress(&out, start)
		count()
		if isSlow {
			start <- time.Time{}
		}
		done()
		done()
		if strings.Contains(out.String(), "building apps") != isSlow {
			t.Errorf("slow is %t, and it shows %q", isSlow, out.String())
		}
	}
}
