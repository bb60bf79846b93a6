package kustomize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// A helmChart is the config of kustomize's Helm generator. That runs helm on the disk itself and reads
// its output without a bound, so the chart is fetched, inspected and rendered here first.
type helmChart struct {
	types.HelmGlobals
	types.HelmChart
}

// home is the folder that holds the chart's folder.
func (c helmChart) home(dir string) string {
	home := within(dir, cmp.Or(c.ChartHome, types.HelmDefaultHome))
	if c.Version != "" && c.Repo != "" {
		return filepath.Join(home, c.Name+"-"+c.Version)
	}
	return home
}

func (v *view) checkChart(kustomization string, c helmChart) error {
	dir := filepath.Dir(kustomization)
	folder := filepath.Join(c.home(dir), c.Name)
	if err := v.confineChart(kustomization, folder, c); err != nil {
		return err
	}
	c.ValuesFile = cmp.Or(c.ValuesFile, filepath.Join(folder, "values.yaml"))
	for _, name := range slices.Concat([]string{c.ValuesFile}, c.AdditionalValuesFiles) {
		if err := v.checkName(kustomization, name, asYAML); err != nil {
			return err
		}
	}
	// kustomize refuses each of these before it runs helm.
	missing := !v.IsDir(folder)
	if !v.Helm || c.Name == "" || strings.HasPrefix(c.Name, "-") || strings.HasPrefix(c.ReleaseName, "-") || missing && c.Repo == "" {
		return nil
	}
	if missing && v.Offline {
		return v.fail(refusal(v.at(kustomization), fmt.Sprintf("The chart %s is remote, and this run is offline.", c.Name), onlineFix).
			lacking(NeedsNetwork, fmt.Sprintf("the chart %s is remote, and is not fetched", c.Name)))
	}
	v.readsOnce = true
	err := v.tryChart(dir, folder, c)
	if failure, ok := errors.AsType[*helm.Error](err); ok {
		return v.fail(&Error{Finding: failure.Finding(v.display(folder))})
	} else if err != nil {
		failure := buildError(v.display(kustomization), err)
		if errors.Is(err, exec.ErrNotFound) {
			failure.Obstacle = NoHelm()
		}
		return v.fail(failure)
	}
	return nil
}

// machineFunction matches the functions of a name template that read the machine. A chart's templates lack them.
var machineFunction = regexp.MustCompile(`(?s)\{\{.*\b(env|expandenv|getHostByName)\b.*\}\}`)

// confineChart refuses the settings by which helm would read what is not in the repository.
func (v *view) confineChart(kustomization, folder string, c helmChart) error {
	if v.Root == "" {
		return nil
	}
	refuse := func(field, value, effect, fix string) error {
		message := fmt.Sprintf("The chart's %s is %q, %s outside the repository.", field, value, effect)
		return v.fail(refusal(v.at(kustomization), message, fix))
	}
	switch {
	case machineFunction.MatchString(c.NameTemplate):
		return refuse("nameTemplate", c.NameTemplate, "which reads from", "Set releaseName instead.")
	case c.ConfigHome != "":
		return refuse("configHome", c.ConfigHome, "from which Helm would load plugins and settings that can read",
			"Remove it. For credentials, mount a registry config in the sidecar and name it in HELM_REGISTRY_CONFIG.")
	case strings.Contains(c.Name, "..") || strings.ContainsAny(c.Name, `,"`):
		// kustomize names a temporary values file after the chart.
		return refuse("name", c.Name, "which could lead", "Give only the chart's name, and its folder in helmGlobals.chartHome.")
	}
	for _, name := range c.AdditionalValuesFiles {
		// kustomize joins even an absolute name to the folder, and helm splits the result at commas.
		path := filepath.Join(filepath.Dir(kustomization), name)
		if strings.ContainsAny(strings.TrimPrefix(path, v.Root), ",\n") {
			return refuse("values file", v.display(path), "which Helm would split into paths that may lead", "Rename it to have no comma.")
		} else if err := v.confine(path); err != nil {
			return err
		}
	}
	return v.confine(folder)
}

// tryChart fails for a chart that cannot be fetched or is unsafe. Why one does not render, kustomize says.
func (v *view) tryChart(dir, folder string, c helmChart) error {
	scratch, err := os.MkdirTemp("", "karpenter-render-chart-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	home := cmp.Or(c.ConfigHome, scratch)
	program := helm.Helm{Env: []string{"HELM_CONFIG_HOME=" + home, "HELM_CACHE_HOME=" + home + "/.cache", "HELM_DATA_HOME=" + home + "/.data"}}
	if !v.IsDir(folder) {
		if _, err := program.Run(context.Background(), c.pullArgs(dir)...); err != nil {
			return err
		} else if !v.IsDir(folder) {
			return fmt.Errorf("helm pull gave no chart named %s", c.Name)
		}
	}

	trial := c.HelmChart
	trial.ValuesFile, trial.AdditionalValuesFiles = "", nil
	options := helm.Options{ValueFiles: c.valuesFiles(dir)}
	for _, file := range options.ValueFiles {
		trial.AdditionalValuesFiles = append(trial.AdditionalValuesFiles, helm.CSVField(file))
	}
	trial.KubeVersion = cmp.Or(trial.KubeVersion, v.KubeVersion)
	if len(trial.ApiVersions) == 0 {
		trial.ApiVersions = v.APIVersions
	}
	if v.Root != "" {
		options.Root = cmp.Or(v.rootOf(folder), disk.Root(v.Root))
	}
	if err := options.Inspect(folder); err != nil {
		return err
	}
	inline, err := yaml.Marshal(c.ValuesInline)
	if err != nil {
		return err
	}
	program.Stdin = string(inline)
	output, err := program.Run(context.Background(), trial.AsHelmArgs(c.home(dir))...)
	if failure, ok := errors.AsType[*helm.Error](err); ok && failure.Limit != nil || errors.Is(err, exec.ErrNotFound) {
		return err
	}
	if _, problem := screen(&v.budget, "", output); problem != nil {
		return v.fail(&Error{Finding: problem.At(v.at(filepath.Join(folder, "Chart.yaml")))})
	}
	return nil
}

// valuesFiles lists the values in kustomize's order, with - for valuesInline.
func (c helmChart) valuesFiles(dir string) []string {
	var files []string
	if !helm.IsURL(c.ValuesFile) {
		files = []string{within(dir, c.ValuesFile)}
	}
	switch {
	case len(c.ValuesInline) == 0:
	case c.ValuesMerge == "replace":
		files = []string{"-"}
	case c.ValuesMerge == "merge":
		files = slices.Insert(files, 0, "-")
	default:
		files = append(files, "-")
	}
	for _, name := range c.AdditionalValuesFiles {
		files = append(files, filepath.Join(dir, name))
	}
	return files
}

// pullArgs fetch the chart to where kustomize would put it.
func (c helmChart) pullArgs(dir string) []string {
	args := []string{"pull", "--untar", "--untardir=" + c.home(dir), "--version=" + c.Version}
	if c.Devel {
		args = append(args, "--devel")
	}
	if strings.HasPrefix(c.Repo, "oci://") {
		return append(args, "--", strings.TrimSuffix(c.Repo, "/")+"/"+c.Name)
	}
	return append(args, "--repo="+c.Repo, "--", c.Name)
}
