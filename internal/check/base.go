package check

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A base is the check of the files before a change.
type base struct {
	reading  string
	gaps     finding.List
	declared config.Clusters
	// clusters and faults have the names that they would have now.
	clusters []Cluster
	faults   []fault
	checker  *checker
	checked  []checkedCluster
}

// A fault is one finding in one cluster.
type fault struct {
	finding.Finding
	cluster string
	// text is the line that it points at.
	text string
}

// checkBase checks every cluster of the base, since a change may rename the one that was asked about.
func checkBase(ctx context.Context, request Request, before *source.Base) (*base, error) {
	request.Workspace, request.Only = before.Without(request.Outside.SecretsFile), nil
	c, err := newChecker(ctx, request)
	if err != nil {
		return nil, err
	}
	report, checked, err := c.run()
	if err != nil {
		return nil, err
	}
	b := &base{reading: before.Reading, gaps: before.Gaps, declared: c.found.Declared, clusters: report.Clusters, checker: c, checked: checked}
	names := map[string]string{}
	for i, one := range b.clusters {
		names[one.Name] = before.Counterpart(one.Name)
		b.clusters[i].Name = names[one.Name]
	}
	findings, _ := c.sift(report.Findings, c.found.Ignores(request.Workspace.Paths()))
	b.faults = faultsOf(findings, request.Workspace)
	labels, unlabel := before.Labels(), strings.NewReplacer(request.Base+":", "")
	for i := range b.faults {
		f := &b.faults[i]
		f.cluster, f.Message, f.Fix = names[f.cluster], unlabel.Replace(labels.Replace(f.Message)), unlabel.Replace(labels.Replace(f.Fix))
		if f.File != "" {
			f.File = before.Counterpart(f.File)
		}
	}
	return b, nil
}

func faultsOf(findings finding.List, w *source.Workspace) []fault {
	lines := map[string][]string{}
	var faults []fault
	for _, f := range findings.Sorted() {
		if _, isRead := lines[f.File]; !isRead {
			file, _ := w.File(f.File)
			lines[f.File] = strings.Split(string(file.Data), "\n")
		}
		one := fault{Finding: f}
		if f.Line > 0 && f.Line <= len(lines[f.File]) {
			one.text = strings.TrimSpace(lines[f.File][f.Line-1])
		}
		if f.Clusters == "" {
			faults = append(faults, one)
		}
		for _, one.cluster = range f.Clusters.All() {
			faults = append(faults, one)
		}
	}
	return faults
}

// shifting matches what an unrelated edit changes in a finding: another place that it names, and the index of a list's item.
var shifting = regexp.MustCompile(`[^\s"(]*\.\w+(:\d+)+|\bline \d+|\[\d+\]`)

// folders matches those of the paths in a tool's error, which may be absolute.
var folders = regexp.MustCompile(`[^\s"'(]*[/\\]`)

// identity is what stays the same when lines move and files are renamed.
func (f fault) identity() fault {
	gist := f.Gist()
	if f.Code == finding.BuildFailed || f.Code == finding.NotRead {
		gist.Message = folders.ReplaceAllString(gist.Message, "")
	}
	gist.Message, gist.Field = shifting.ReplaceAllString(gist.Message, ""), shifting.ReplaceAllString(gist.Field, "")
	gist.Basis, gist.Fix, gist.Position, gist.Resource.APIVersion = f.Basis, "", finding.Position{}, ""
	return fault{Finding: gist, cluster: f.cluster}
}

// subtract returns the findings that the base lacks, and counts the others. Each fault of the base excuses one of
// the same cluster, so a second copy is new. The closest matches go first, so that the copy is what remains.
func (b *base) subtract(findings finding.List, clusters []Cluster, w *source.Workspace) (added finding.List, old int) {
	faults, earlier := faultsOf(findings, w), slices.Clone(b.faults)
	renamed := renamedClusters(b.clusters, clusters)
	for i, f := range earlier {
		if name, ok := renamed[f.cluster]; ok {
			earlier[i].cluster = name
		}
	}
	isExcused, isUsed := make([]bool, len(faults)), make([]bool, len(earlier))
	for _, same := range []struct{ file, text bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		keyOf := func(f fault) fault {
			key := f.identity()
			if same.file {
				key.File = f.File
			}
			if same.text {
				key.text = f.text
			}
			return key
		}
		waiting := map[fault][]int{}
		for i, f := range earlier {
			// An object is known by its name wherever it moves. Other text has moved only if its file is gone.
			if !isUsed[i] && (same.file || f.Resource.Name != "" || same.text && isGone(f.File)) {
				waiting[keyOf(f)] = append(waiting[keyOf(f)], i)
			}
		}
		for i, f := range faults {
			if isExcused[i] {
				continue
			}
			if key := keyOf(f); len(waiting[key]) > 0 {
				isExcused[i], isUsed[waiting[key][0]], waiting[key] = true, true, waiting[key][1:]
			}
		}
	}
	for i, f := range faults {
		if f.cluster != "" {
			f.Clusters = finding.NamesOf(f.cluster)
		}
		if !isExcused[i] {
			added.Add(f.Finding)
		}
	}
	return added, len(findings.Merged()) - len(added.Merged())
}

func isGone(file string) bool {
	_, err := os.Lstat(file)
	return err != nil
}

// renamedClusters gives the new name of each cluster that only the base has, if one new cluster has taken its place.
func renamedClusters(before, after []Cluster) map[string]string {
	gone, come := without(before, after), without(after, before)
	if len(gone) == 1 && len(come) == 1 && len(after) == 1 {
		return map[string]string{gone[0].Name: come[0].Name}
	}
	renamed, successors := map[string]string{}, byObjects(come)
	for objects, names := range byObjects(gone) {
		for i, name := range names[:min(len(names), len(successors[objects]))] {
			renamed[name] = successors[objects][i]
		}
	}
	return renamed
}

func without(clusters, others []Cluster) []Cluster {
	taken := map[string]bool{}
	for _, c := range others {
		taken[c.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(clusters), func(c Cluster) bool { return taken[c.Name] })
}

// byObjects groups the names of the clusters by the objects that they have.
func byObjects(clusters []Cluster) map[string][]string {
	groups := map[string][]string{}
	for _, c := range clusters {
		var objects []string
		for _, o := range c.Objects {
			objects = append(objects, o.String())
		}
		slices.Sort(objects)
		key := strings.Join(objects, "\n")
		groups[key] = append(groups[key], c.Name)
	}
	return groups
}
