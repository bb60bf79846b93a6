package migrate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

const aliasField = "spec.amiSelectorTerms.0.alias"

// A pinner replaces @latest with the releases that a live export shows.
type pinner struct {
	live     []*manifest.Object
	findings finding.List
	// pinned holds the files that it has edited, and left those in which it has said why it did not.
	pinned, left map[string]bool
}

// pinImages edits the converted objects, and the files of kustomizations as the migration has left them.
// Those have been verified by then, since a pin changes what they build.
func (j *job) pinImages(groups []*overlay.Group) error {
	if j.migrator.Live == nil || j.result.Findings.Failed() {
		return nil
	}
	j.pinner = &pinner{live: j.migrator.Live.Objects, pinned: map[string]bool{}, left: map[string]bool{}}
	if !j.pinner.checkExport(j.migrator.Live.Path) {
		j.result.Findings.Add(j.pinner.findings...)
		return nil
	}
	for _, o := range j.manifests.Objects {
		if made := j.rendered[o]; made != nil {
			j.rendered[o] = j.pinner.pinAll(made)
		}
	}
	for _, g := range groups {
		for _, name := range g.Paths() {
			if !j.mayWrite(name) {
				continue
			}
			file := manifest.Parse(name, j.current(name))
			if objects := j.pinner.pinAll(file.Objects); !slices.Equal(objects, file.Objects) {
				data, err := file.Rewrite(objects)
				if err != nil {
					return fmt.Errorf("rewriting %s: %w", name, err)
				}
				j.changed[name] = data
			}
		}
	}
	j.checkOneCluster()
	// A conversion reports the @latest that it writes.
	j.result.Findings = slices.DeleteFunc(j.result.Findings, func(f finding.Finding) bool {
		return f.Code == finding.FloatingImage && j.pinner.pinned[f.File]
	})
	j.report(j.pinner.findings)
	return nil
}

func (p *pinner) checkExport(path string) bool {
	for _, o := range p.live {
		if o.Problem != nil {
			p.findings.Add(o.Problem.As(finding.Error))
		}
		p.findings.Add(o.Repeats...)
	}
	if len(p.findings) == 0 && !slices.ContainsFunc(p.live, karpenter.IsNodeClass) {
		p.findings.Add(finding.LiveEmpty.New("The export holds no EC2NodeClass.",
			"Write it with kubectl get ec2nodeclasses.karpenter.k8s.aws,nodeclaims.karpenter.sh -o yaml.").
			At(finding.Position{File: path}).As(finding.Error))
	}
	return len(p.findings) == 0
}

func (p *pinner) pinAll(objects []*manifest.Object) []*manifest.Object {
	objects = slices.Clone(objects)
	for i, o := range objects {
		alias := ami.ParseAlias(o.Root.At(aliasField).Text())
		if !karpenter.IsNodeClass(o) || alias.Version != ami.Latest || !alias.CanPin() {
			continue
		}
		running, why := p.runningRelease(o.Name(), alias.Family)
		if why != "" {
			p.left[o.File] = true
			p.findings.Add(o.Finding(finding.ImageNotPinned, "spec.amiSelectorTerms", fmt.Sprintf("The alias %s is not pinned. %s", alias, why),
				"Export the cluster again, or write a release by hand."))
			continue
		}
		p.pinned[o.File], objects[i] = true, o.Edit()
		objects[i].Root.At(aliasField).SetText(running.String())
	}
	return objects
}

// runningRelease gives a sentence instead if a pin could replace a node that @latest would keep, or the export does not say.
func (p *pinner) runningRelease(name, family string) (running ami.Alias, why string) {
	i := slices.IndexFunc(p.live, func(o *manifest.Object) bool { return karpenter.IsNodeClass(o) && o.Name() == name })
	if i < 0 {
		return running, "The export has no EC2NodeClass of this name."
	}
	selected := ami.StatusOf(p.live[i])
	switch running = ami.Common(selected).Alias; {
	case len(selected) == 0:
		return running, "The live EC2NodeClass has no status.amis."
	case !running.IsPinned():
		return running, "The names in the live status.amis are not those of one release."
	case running.Family != family:
		return running, fmt.Sprintf("The live EC2NodeClass runs %s, which is of another family.", running)
	}
	for _, claim := range p.live {
		id := claim.Root.At("status.imageID").Text()
		isSelected := slices.ContainsFunc(selected, func(s ami.Selected) bool { return s.ID == id })
		if claim.Kind() == "NodeClaim" && claim.Root.At("spec.nodeClassRef.name").Text() == name && id != "" && !isSelected {
			p.findings.Add(claim.Finding(finding.FloatingImage, "status.imageID",
				fmt.Sprintf("This node runs %s, which is not of %s. It has drifted already, and the pin will not keep it.", id, running),
				"To keep it, pin the release of that AMI by hand.").As(finding.Warning))
			break
		}
	}
	return running, ""
}

// checkOneCluster refuses to write one cluster's releases into the files of others.
func (j *job) checkOneCluster() {
	var names []string
	for _, c := range j.clusters.Clusters {
		for _, app := range c.Sources() {
			if slices.ContainsFunc(app.Reads, func(name string) bool { return j.pinner.pinned[name] }) && !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	if len(names) > 1 {
		j.result.Findings.Add(finding.ImageNotPinned.New(
			fmt.Sprintf("The aliases to pin are for the clusters %s, and an export describes one. The others' nodes could be replaced.",
				strings.Join(names, ", ")),
			"Name the files of one cluster. In a base that several share, write the release by hand.").
			At(finding.Position{File: slices.Min(slices.Collect(maps.Keys(j.pinner.pinned)))}).As(finding.Error))
	}
}

var floatingAlias = regexp.MustCompile(`^[^#]*\b((?:al2|al2023|bottlerocket)@latest)`)

// reportUnpinned finds the aliases that are in no EC2NodeClass that can be edited: in templates, values and JSON patches.
func (j *job) reportUnpinned(files []source.File) {
	if j.pinner == nil {
		return
	}
	for _, f := range files {
		if j.pinner.left[f.Path] || strings.HasSuffix(f.Path, ".md") {
			continue
		}
		for i, line := range strings.Split(manifest.Decode(j.current(f.Path)), "\n") {
			if match := floatingAlias.FindStringSubmatch(line); match != nil {
				j.report(finding.List{finding.ImageNotPinned.New(
					fmt.Sprintf("The alias %s is not pinned, because it is not in an EC2NodeClass that migrate can edit.", match[1]),
					"Write the release by hand."+j.pinner.describeLive()).At(finding.Position{File: f.Path, Line: i + 1})})
			}
		}
	}
}

func (p *pinner) describeLive() string {
	var releases []string
	for _, o := range manifest.Filter(p.live, karpenter.IsNodeClass) {
		if running := ami.Common(ami.StatusOf(o)).Alias; running.IsPinned() {
			releases = append(releases, fmt.Sprintf("%s for %s", running, o.Name()))
		}
	}
	if len(releases) == 0 {
		return ""
	}
	return " The export has " + strings.Join(releases, ", ") + "."
}
