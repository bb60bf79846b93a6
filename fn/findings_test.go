package fn_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/karpenter-render/karpenter-render/fn"
)

// This file imports nothing internal, as a caller in another module cannot.

func TestACallerCanNameTheFindingTypes(t *testing.T) {
	outcome, _, _ := call(t, provisioner, "{version: 1.14.1, crds: never}")
	got := fn.Outcome{Report: fn.Report{Version: outcome.Version, Findings: append(fn.Findings{}, outcome.Findings...)}}
	const code fn.Code = "alpha-dropped"
	i := slices.IndexFunc(got.Findings, func(f fn.Finding) bool { return f.Code == code })
	if i < 0 {
		t.Fatalf("no %s in\n%s", code, got.Findings)
	}
	f, want := got.Findings[i], fn.Resource{APIVersion: "karpenter.sh/v1alpha5", Kind: "Provisioner", Name: "web"}
	if f.Resource != want || f.Position == (fn.Position{}) {
		t.Errorf("got %+v", f)
	}
	if entry, _ := code.Entry(); entry == (fn.Entry{}) {
		t.Errorf("%s has no entry", code)
	}
}

func TestTheConstantsAreTheReportsWords(t *testing.T) {
	got := fmt.Sprint([]fn.Severity{fn.SeverityError, fn.SeverityWarning, fn.SeverityInfo},
		[]fn.Impact{fn.ImpactNone, fn.ImpactRestartsPods, fn.ImpactReplacesNodes, fn.ImpactDeletesNodes})
	if want := "[error warning info] [none restarts-pods replaces-nodes deletes-nodes]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheOutcomeOfABrokenRunSaysSo(t *testing.T) {
	outcome, err := fn.Function{Offline: true}.Run(t.Context(), iotest.ErrReader(errors.New("closed")), io.Discard)
	if err == nil || !strings.Contains(outcome.Error, "closed") {
		t.Errorf("got %+v and %v", outcome, err)
	}
}
