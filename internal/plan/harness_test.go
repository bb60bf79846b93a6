package plan_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/plan"
	"github.com/karpenter-render/karpenter-render/internal/report"
)

// tryPlan plans from arguments that are spelled as on the command line, and prints the plan in their format.
func tryPlan(t *testing.T, args ...string) (planned plan.Plan, text string, err error) {
	t.Helper()
	var sources plan.Sources
	request := plan.Request{Now: time.Now()}
	store := crd.Store{Offline: true, CacheDir: t.TempDir()}
	flags := pflag.NewFlagSet("plan", pflag.ContinueOnError)
	all := flags.Bool("all", false, "")
	format := flags.String("format", "text", "")
	flags.StringVar(&store.Source, "crd-source", os.Getenv("KARPENTER_RENDER_CRD_SOURCE"), "")
	flags.StringVar(&sources.Base, "base", "", "")
	flags.StringVar(&sources.Live, "live", "", "")
	flags.StringArrayVar(&sources.Options.Chart.ValueFiles, "values", nil, "")
	flags.StringArrayVar(&request.Only, "cluster", nil, "")
	for _, row := range config.Table() {
		set := func(value string) error {
			request.Layers.Overrides = request.Layers.Overrides.With(row.Name, value)
			return nil
		}
		if row.Type == config.Bool {
			flags.BoolFunc(row.Flag(), "", set)
		} else {
			flags.Func(row.Flag(), "", set)
		}
	}
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	sources.Paths, request.CRDs = flags.Args(), store.Loader(t.Context())
	sources.Flags = request.Layers.Overrides
	sources.Options.Build.Offline, sources.Options.Chart.Offline = true, true
	if sources.Live != "" {
		request.Live = manifest.Parse(sources.Live, []byte(read(t, sources.Live)))
	}
	request.Manifests, err = plan.Read(t.Context(), sources)
	if err != nil {
		return plan.Plan{}, "", err
	}
	planned, err = plan.Run(request)
	var out strings.Builder
	if *format == "markdown" {
		err = errors.Join(err, report.PlanMarkdown(&out, planned))
	} else {
		err = errors.Join(err, report.PlanText(&out, planned, report.Screen{All: *all}))
	}
	return planned, out.String(), err
}

// A result is a plan and its printed form.
type result struct {
	plan.Plan
	text string
}

func planOf(t *testing.T, args ...string) result {
	t.Helper()
	planned, text, err := tryPlan(t, args...)
	if err != nil {
		t.Fatalf("plan %v: %v\n%s", args, err, planned.Findings)
	}
	return result{planned, text}
}

func spell(v plan.Verdict) string {
	if v.Refused {
		return "refused"
	}
	if v.Uncertain {
		return string(v.Impact) + "?"
	}
	return string(v.Impact)
}

// verdicts gives each NodePool as name=impact, with a ? if it is uncertain, and after its cluster if there are several.
func (r result) verdicts() string {
	var words []string
	for _, pool := range r.Pools {
		name := pool.Name
		if len(r.Clusters) > 1 {
			name = pool.Cluster + ":" + name
		}
		words = append(words, name+"="+spell(pool.Verdict))
	}
	return strings.Join(words, " ")
}
