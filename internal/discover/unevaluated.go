package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/argo"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

var (
	programs = []string{
		".ts", ".js", ".mjs", ".py", ".go", ".java", ".kt", ".cs",
		".jsonnet", ".libsonnet", ".cue", ".nix", ".pkl", ".k", ".dhall", ".sh", ".bash",
	}
	// programHeader is an apiVersion, or a class that cdk8s, crd2pulumi or a CDK library has for one of Karpenter's kinds.
	programHeader = regexp.MustCompile(`(?i)api_?version\W{1,16}(?:pulumi\.String\W{1,3})?karpenter\.(sh|k8s\.aws)/|` +
		`api_?version\W[^\n]*\n?[^\n]*\bkind\W{1,4}(?:NodePool|EC2NodeClass)\b|` +
		`(?:\bnew\s+(?:\w+\.)*|karpenter\w*\.(?:\w+\.)*(?:New)?|\.add_?)(?:NodePool|EC2_?Node_?Class)(?:V1\w*)?\(|\bKarpenter(?:V1)?AddOn\(`)
	programKind = regexp.MustCompile(`(?i)\bkind\W{1,16}(?:pulumi\.String\W{1,3})?(Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)\b|` +
		`(NodePool|EC2_?Node_?Class)(?:V1\w*)?\(|AddOn\(`)
	testFile  = regexp.MustCompile(`(^|/)(test_[^/]*|(tests?|testdata)/.*)$|[._](test|spec)\.\w+$`)
	hclHeader = regexp.MustCompile(`(?m)^[^#\n]*\bapiVersion\W{1,16}karpenter\.(sh|k8s\.aws)/`)
)

// findUnevaluated reports the files that define Karpenter's objects in a way that nothing reads.
func (s search) findUnevaluated(apps []*cluster.App) finding.List {
	isRead := map[string]bool{}
	for _, app := range apps {
		for _, name := range app.Reads {
			isRead[name] = isRead[name] || app.Kind == cluster.Chart
		}
	}
	var findings finding.List
	for _, f := range s.files {
		var found finding.List
		switch {
		case s.isReadElsewhere(f) || isRead[f.Path]:
		case terraform.Is(f.Path):
			if !s.claimed[f.Path] {
				found = definedIn(f, hclHeader, "in HCL that no root module or unit reads")
			}
		case testFile.MatchString(s.builder.Here(f.Path).Relative(f.Path)):
		case source.IsManifestName(f.Path):
			found = s.embeddedIn(f)
		case slices.Contains(programs, path.Ext(f.Path)) && programKind.MatchString(f.Text()) && !s.claimed[f.Path]:
			found = definedIn(f, programHeader, "by a program")
		}
		if len(found) > 0 {
			setBasis(found, s.basisOfProject(f.Path))
		}
		findings.Add(found...)
	}
	return findings
}

// isReadElsewhere finds the templates, which have their own findings, and the named files that are read as manifests.
func (s search) isReadElsewhere(f source.File) bool {
	chart, _ := chartOf(f.Path)
	return chart != "" || source.IsTemplateName(f.Path) ||
		slices.Contains(s.named, f.Path) && !terraform.Is(f.Path) && !source.IsManifestName(f.Path)
}

func definedIn(f source.File, header *regexp.Regexp, how string) finding.List {
	match := header.FindStringIndex(f.Text())
	if match == nil {
		return nil
	}
	at := finding.Position{File: f.Path, Line: 1 + strings.Count(f.Text()[:match[1]], "\n")}
	return finding.List{finding.NotRead.New("Karpenter objects are defined here "+how+", so they are not checked.", deliver.Supply).At(at)}
}

// embeddedIn finds Karpenter's objects inside other documents, such as those of Crossplane, Ansible or Pulumi, and
// the values for them that no chart was given.
func (s search) embeddedIn(f source.File) finding.List {
	text := strings.ToLower(f.Text())
	mayHoldValues := strings.Contains(text, "nodepool") || strings.Contains(text, "amiselector") || strings.Contains(text, "amialias")
	if kustomize.IsKustomization(f.Path) || !mayHoldValues && !deliver.ReachOfText(f.Text()).Defines {
		return nil
	}
	var findings finding.List
	for _, o := range f.Parse().Objects {
		o = o.ParsedCopy()
		isValues := o.Kind() == ""
		isFlux, isUsed := strings.HasSuffix(o.Group(), "toolkit.fluxcd.io"), s.claimed[f.Path] || s.workspace.Kustomized(f.Path)
		hasSource := cmp.Or(o.Root.At("spec.sourceRef"), o.Root.At("spec.chart.spec.chart"), o.Root.At("spec.chartRef")) != nil
		if karpenter.IsAnyProvider(o) || argo.IsApp(o) || isFlux && (hasSource || isUsed) || isValues && (isUsed || isInChart(f.Path)) {
			continue
		}
		at, how := embeddedObject(o.Root), "inside another document"
		switch {
		case isFlux && deliver.HoldsObjects(o.Root):
			at, how = o.Root, "in a part of a "+o.Kind()+" that nothing in this repository applies"
		case at == nil && isValues && o.Root.Is(manifest.Map) && deliver.HoldsObjects(o.Root):
			at, how = o.Root, "as values, for a chart that no app in this repository gives them to"
		}
		if at != nil {
			findings.Add(finding.NotRead.New("Karpenter objects are defined here "+how+", so they are not checked.", deliver.Supply).At(at.Position))
		}
	}
	return findings
}

func embeddedObject(root *manifest.Node) *manifest.Node {
	for _, n := range root.Walk() {
		if header := n.Get("apiVersion"); n != root && n.Get("spec").Is(manifest.Map) && apiVersion.MatchString("apiVersion: "+header.Text()) {
			return header
		}
		if root.Get("kind") == nil && apiVersion.MatchString(n.Value) && namesKind.MatchString(n.Value) {
			return n
		}
	}
	return nil
}

// isInChart finds a file in or below a chart's folder, which is the chart's to report.
func isInChart(file string) bool {
	for dir := path.Dir(file); path.Base(dir) != ".."; dir = path.Dir(dir) {
		if helm.Is(dir) {
			return true
		}
		if dir == path.Dir(dir) {
			break
		}
	}
	return false
}

// projectFiles mark the top of a program.
var projectFiles = []string{
	"cdk8s.yaml", "cdk.json", "Pulumi.yaml", "Pulumi.yml", "jsonnetfile.json", "cue.mod", "kcl.mod", "PklProject", "ansible.cfg",
}

// basisOfProject digests the files that a program or a template may take its values from: those of its project, or else of its folder.
func (s search) basisOfProject(file string) string {
	tree := s.builder.Here(file)
	top, isProject := path.Dir(file), false
	for dir := top; tree.Holds(dir) && !isProject; dir = path.Join(dir, "..") {
		if isProject = slices.ContainsFunc(projectFiles, func(name string) bool { return tree.Exists(path.Join(dir, name)) }); isProject {
			top = dir
		}
		if dir == tree.Top {
			break
		}
	}
	files := slices.DeleteFunc(slices.Clone(s.builder.List(tree, top)), func(name string) bool {
		isOwnKind := path.Ext(name) == path.Ext(file) && !source.IsManifestName(name)
		return name != file && (outline.IsProse(name) || !isProject && top == tree.Top && !isOwnKind)
	})
	return s.builder.Basis(tree, files)
}
