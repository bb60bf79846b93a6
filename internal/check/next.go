package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/scan"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// A Step is a command that is worth running next. It runs as it is printed.
type Step struct {
	Command string `json:"command"`
	Why     string `json:"why"`
}

func step(why, command string, paths []string, flags ...string) Step {
	words := []string{"karpenter-render", command}
	for _, p := range paths {
		if strings.HasPrefix(p, "-") {
			p = "./" + p
		}
		words = append(words, p)
	}
	return Step{Command: shellword.Join(append(words, flags...)), Why: why}
}

// mostSteps is how many commands of one kind are worth listing.
const mostSteps = 5

// nextSteps is told what the findings stop, those that the report leaves out too.
func (c *checker) nextSteps(report Report, clusters []checkedCluster, planFails, renderFails bool) []Step {
	steps := []Step{}
	if report.Findings.Failed() {
		steps = append(steps, step("Fix the errors first.", "explain", nil, string(report.Findings[0].Code)))
	}
	// A stream cannot be read again.
	if w := c.request.Workspace; planFails || w.HasPipe() || slices.Contains(w.Paths(), source.Stdin) {
		return steps
	}
	// Only the user knows the live value, and plan and migrate would refuse without it.
	if slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Code == finding.HopLimitUnknown }) {
		return append(steps, step("Look up the live hop limit, and run check again with --imds-hop-limit.", "explain", nil,
			string(finding.HopLimitUnknown)))
	}
	steps = append(steps, c.planSteps(clusters)...)
	if !renderFails && !slices.Contains(c.chosen, false) {
		steps = append(steps, c.migrateStep(report, clusters)...)
	}
	switch {
	case len(steps) > 0:
	case report.Findings.Count(finding.Warning) > 0:
		steps = append(steps, step("No command fixes these warnings for you. This explains the first of them.",
			"explain", nil, string(report.Findings[0].Code)))
	case !renderFails:
		for _, one := range clusters {
			if len(steps) < mostSteps {
				steps = append(steps, c.renderSteps(one)...)
			}
		}
	}
	return steps
}

// stopsPlan is false for the errors that only refuse to go to the target in one step. A plan shows the steps.
func stopsPlan(f finding.Finding) bool {
	return f.Severity == finding.Error && f.Code != finding.StopSkipped && f.Code != finding.ControllerMismatch &&
		f.Code != finding.AlphaStillLive
}

// running is the release that a cluster runs now, as far as that is known. Of pins that disagree, it is the oldest.
func (c *checker) running(one checkedCluster) release.Release {
	own := one.own.Release
	if _, agreed := cluster.Agreed(one.cluster.Pins); !agreed {
		own = cmp.Or(append(cluster.PinnedReleases(one.cluster.Pins), own)...)
	}
	return cmp.Or(c.flags.From, own, one.own.Options.From)
}

// conversionFlags repeats the user's flags that a conversion cannot do without.
func (c *checker) conversionFlags() []string {
	var flags []string
	for _, row := range config.Table() {
		if slices.Contains([]string{"version", "from", "strict"}, row.Name) {
			continue
		}
		for _, flag := range c.request.Render.Overrides {
			if flag.Name == row.Name && flag.Value != "" {
				flags = append(flags, "--"+row.Flag()+"="+flag.Value)
			}
		}
	}
	return flags
}

// planSteps gives a command for each cluster. For many, it gives one for each release that they run.
func (c *checker) planSteps(clusters []checkedCluster) []Step {
	var steps []Step
	for _, one := range clusters {
		steps = append(steps, c.planStep(one, 0)...)
	}
	if len(steps) <= mostSteps {
		return steps
	}
	alike, first := map[release.Release]int{}, []checkedCluster(nil)
	for _, one := range clusters {
		from := c.running(one)
		if alike[from]++; alike[from] == 1 {
			first = append(first, one)
		}
	}
	steps = nil
	for _, one := range first {
		steps = append(steps, c.planStep(one, alike[c.running(one)]-1)...)
	}
	return steps
}

func (c *checker) planStep(one checkedCluster, alike int) []Step {
	from := c.running(one)
	if from.IsZero() || from == c.target || c.flags.Version == "" && from.Compare(c.target) > 0 {
		return nil
	}
	why, flags := "See the upgrade steps, and what they do to nodes.", []string{"--from", from.String(), "--version", c.target.String()}
	if len(c.found.Clusters) > 1 {
		why = fmt.Sprintf("See the upgrade steps for %s, and what they do to nodes.", one.cluster.Name)
		flags = append([]string{"--cluster", literalGlob(one.cluster.Name)}, flags...)
	}
	if alike > 0 {
		why += fmt.Sprintf(" %d other clusters run %s too.", alike, from)
	}
	if stops := release.Stops(from, c.target); len(stops) > 0 && len(one.own.Controllers) > 0 {
		why += fmt.Sprintf(" Move the controller in %s to %s before you run migrate, which follows its image.",
			one.own.Controllers[0].Origin().File, stops[0])
	}
	return []Step{step(why, "plan", c.request.Workspace.Paths(), slices.Concat(flags, c.conversionFlags(), c.request.Outside.Arguments)...)}
}

func literalGlob(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(name)
}

// migrateStep shows the edits for the next release that every cluster has to run. There is none where
// migrate would refuse: the clusters' next releases differ, or a controller's image has to move first.
func (c *checker) migrateStep(report Report, clusters []checkedCluster) []Step {
	next, objects := release.Release{}, []*manifest.Object(nil)
	for _, one := range clusters {
		own := cmp.Or(append(release.Stops(c.running(one), c.target), c.target)...)
		if !next.IsZero() && own != next || len(one.own.Controllers) > 0 && one.own.Release != own || len(one.cluster.Unread) > 0 {
			return nil
		}
		next, objects = own, append(objects, one.cluster.Objects()...)
	}
	next = cmp.Or(next, c.target)
	// One NodePool's kubelet cannot move to the EC2NodeClasses of several clusters.
	seen := map[*manifest.Object]bool{}
	for _, o := range objects {
		if cluster.HasKubelet(o) && seen[o] {
			return nil
		}
		seen[o] = true
	}
	isOld := func(o *manifest.Object) bool { return karpenter.UsesAWS(o) && next.Storage(o.Kind()) != o.APIVersion() }
	if !slices.ContainsFunc(objects, isOld) && !c.canRewrite(report.Findings) {
		return nil
	}
	why := "See the edits that can be made for you."
	if next != c.target {
		why = fmt.Sprintf("See the edits for %s, the first required intermediate version.", next)
	}
	flags := append([]string{"--version", next.String(), "--diff"}, c.conversionFlags()...)
	old := slices.DeleteFunc(objects, func(o *manifest.Object) bool { return !isOld(o) })
	if accepted := c.acceptances(clusters, next, old); len(accepted) > 0 {
		why += " The last flags accept changes to live nodes or objects: read the findings before you write them."
		flags = append(flags, accepted...)
	}
	return []Step{step(why, "migrate", c.request.Workspace.Paths(), flags...)}
}

// acceptances are the flags without which migrate would refuse to show its edits.
func (c *checker) acceptances(clusters []checkedCluster, next release.Release, old []*manifest.Object) []string {
	var flags, allowed []string
	add := func(list *[]string, word string) {
		if !slices.Contains(*list, word) {
			*list = append(*list, word)
		}
	}
	if next.AtLeast(release.AlphaRemoved) && slices.ContainsFunc(old, karpenter.IsAlpha) {
		add(&flags, "--legacy="+config.LegacyDrop)
	}
	if slices.ContainsFunc(old, func(o *manifest.Object) bool { return terraform.Is(o.File) }) {
		add(&allowed, string(finding.TerraformRecreates))
	}
	for _, one := range clusters {
		settings := one.cluster.Settings(c.layers(next))
		settings.Options.Workloads = config.WorkloadsReport
		findings, _ := c.convert(one.cluster, settings, nil, nil) // the command itself reports a run that breaks
		for _, f := range findings {
			switch entry, _ := f.Code.Entry(); {
			case !settings.Options.Refuses(f):
			case f.Code == finding.ClassSplit, f.Code == finding.KubeletMoved:
				add(&flags, "--shared-kubelet="+config.KubeletSplit)
			case entry.Safeguard && entry.Allowed != "":
				add(&allowed, string(f.Code))
			}
		}
	}
	if len(allowed) > 0 {
		for _, code := range c.flags.Allow {
			add(&allowed, string(code))
		}
		flags = append(flags, "--allow="+strings.Join(allowed, ","))
	}
	return flags
}

// canRewrite reports whether migrate would edit a workload or a chart value that the findings name.
func (c *checker) canRewrite(findings finding.List) bool {
	has := func(code finding.Code) bool {
		return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == code })
	}
	if has(finding.WorkloadOutdated) || !has(finding.DeadValue) {
		return has(finding.WorkloadOutdated)
	}
	texts := map[string]string{}
	for _, f := range c.found.Installs.Files {
		texts[f.Path] = f.Text
	}
	renamed, _ := scan.RenameValues(texts, c.target) // its findings only list the renames
	return len(renamed) > 0
}

func (c *checker) renderSteps(one checkedCluster) []Step {
	var steps []Step
	version := c.target
	if c.flags.Version == "" {
		version = cmp.Or(one.own.Release, c.target)
	}
	for _, app := range one.cluster.Apps {
		if len(app.Paths) == 0 || !slices.ContainsFunc(app.Objects, karpenter.UsesAWS) {
			continue
		}
		why, flags := "Nothing has to change. This prints the manifests with their CRDs.", []string{"--version", version.String()}
		if render.NeedsWebhookLocation(render.Request{Objects: app.Objects, Overrides: config.Layer{}.With("version", version.String())}) {
			why, flags = "Nothing has to change. This prints the manifests.", append(flags, "--crds", config.CRDsNever)
		}
		steps = append(steps, step(why, "render", app.Paths, append(flags, c.conversionFlags()...)...))
	}
	return steps
}
