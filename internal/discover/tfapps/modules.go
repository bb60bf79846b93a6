package tfapps

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// readModule reads a call of a module that is not in the repository.
func (r *run) readModule(ctx context.Context, call *eval.Resource) error {
	if call.Called() != nil {
		return nil
	}
	app := r.newApp(call.Address(), call.At)
	switch source := call.Source(); {
	case source == "aws-ia/eks-blueprints-addons/aws":
		return r.readAddOns(ctx, call)
	case source == "aws-ia/eks-blueprints-addon/aws":
		switched := r.switched(call, call.Argument("create"), call.Argument("create_release"))
		return r.readChartArguments(ctx, switched, ".helm_release.this[0]", call.Argument)
	case source == "aws-ia/eks-data-addons/aws":
		if enabled := call.Argument("enable_karpenter_resources"); !enabled.IsNull() && enabled.Text() != "false" {
			r.notRead(app, call.At, "the module makes its NodePools from a chart of its own",
				enabled, call.Argument("version"), call.Argument("karpenter_resources_helm_config"))
		}
	case !makesOnlyAWS(source):
		r.readRemote(app, call.Argument("source").Text(), call.All())
	}
	r.addInstance(app, call)
	return nil
}

func makesOnlyAWS(source string) bool { return strings.HasPrefix(source, "terraform-aws-modules/") }

var (
	// installArgument leaves out arguments such as karpenter_role_arn, which tell another add-on about Karpenter.
	installArgument = regexp.MustCompile(`(?i)^(enable|install|create|deploy|use)_karpenter$|^karpenter$|` +
		`karpenter_(enabled?|config|helm|chart|version|values|provisioner|(ec2_?)?node_?(pool|class|template)|` +
		`(\w+_)?(ami|instance_(types|famil|categor|sizes)|capacity_types?|user_?data))`)
	poolArgument = regexp.MustCompile(`(?i)node_?(pools?|class(es)?)$`)
	accessModule = regexp.MustCompile(`(?i)(^|[^a-z])(irsa|iam|role|policy|identity|sqs|queue|sg|tags?|label)([^a-z]|$)`)
)

// readRemote reports a module that cannot be read, if it has to do with Karpenter. Manifests among its inputs are checked.
func (r *run) readRemote(app *cluster.App, source string, inputs *eval.Value) {
	if makesOnlyAWS(eval.ShortSource(source)) {
		return
	}
	r.gather(app, inputs)
	name := app.Name[strings.LastIndex(app.Name, "module.")+1:] + " " + eval.ShortSource(source)
	isNamed := eval.NamesKarpenter(name) && !accessModule.MatchString(name) && !forCRDs.MatchString(name)
	// The source may be this repository at some revision.
	if _, folder, ok := strings.Cut(eval.ShortSource(source), "//"); ok && r.repository.matters[folder] {
		isNamed = isNamed || slices.ContainsFunc(r.repository.below(r.repository.loader.Module(folder)), r.repository.holdsKarpenter)
	}
	var concerned []*eval.Value
	for _, key := range inputs.Keys() {
		v := inputs.Get(key)
		isOurs := installArgument.MatchString(key) || v.MentionsKarpenter() && (poolArgument.MatchString(key) || strings.HasPrefix(key, "chart"))
		if isOurs && !v.Empty() && v.Text() != "false" {
			concerned = append(concerned, v)
		}
	}
	if isNamed || len(concerned) > 0 && len(app.Objects) == 0 {
		if concerned = append(concerned, inputs.Get("version"), eval.String(source, app.Position)); isNamed {
			concerned = append(concerned, inputs)
		}
		shown, _, _ := strings.Cut(deliver.ShowURL(strings.TrimPrefix(source, "git::")), "?")
		r.notRead(app, app.Position, "its module "+shown+" is not in the repository", concerned...)
	}
}

// holdsKarpenter reports whether a module's own files both apply something and mention Karpenter.
func (r *repository) holdsKarpenter(m *eval.Module) bool {
	text := r.moduleText(m.Dir)
	return eval.NamesKarpenter(text) && delivers.MatchString(text)
}

// switched returns the call as it is for something that the module creates unless one of some arguments is false.
func (r *run) switched(call *eval.Resource, switches ...*eval.Value) *eval.Resource {
	inner := *call
	for _, v := range switches {
		if inner.IsOff = inner.IsOff || v.Text() == "false"; !v.IsKnown() {
			inner.Undecided = cmp.Or(inner.Undecided, v)
		}
	}
	return &inner
}

// readChartArguments reads a module's arguments for a helm_release, in which the version is chart_version.
func (r *run) readChartArguments(ctx context.Context, call *eval.Resource, suffix string, argument func(name string) *eval.Value) error {
	app := r.newApp(call.Address()+suffix, call.At)
	err := r.readRelease(ctx, app, call, func(name string) *eval.Value {
		if name == "version" {
			name = "chart_version"
		}
		return argument(name)
	})
	r.addInstance(app, call)
	return err
}

// readAddOns follows main.tf and helm.tf of aws-ia/eks-blueprints-addons.
func (r *run) readAddOns(ctx context.Context, call *eval.Resource) error {
	creates, releases := call.Argument("create_kubernetes_resources"), call.Argument("helm_releases")
	for _, key := range releases.Keys() {
		defaults := map[string]*eval.Value{"name": eval.String(key, call.At)}
		argument := func(name string) *eval.Value { return cmp.Or(releases.Get(key).Get(name), defaults[name]) }
		if err := r.readChartArguments(ctx, r.switched(call, creates), ".helm_release.this["+strconv.Quote(key)+"]", argument); err != nil {
			return err
		}
	}
	if app := r.newApp(call.Address()+".helm_release.this", call.At); releases.IsUnknown() && releases.MentionsKarpenter() {
		r.unknown(app, "helm_releases", releases)
		r.addInstance(app, r.switched(call, creates))
	}
	// With GitOps Bridge the module only makes what Karpenter needs in AWS, and Argo CD installs the chart.
	enabled := call.Argument("enable_karpenter")
	if enabled.IsNull() || enabled.Text() == "false" || creates.Text() == "false" {
		return nil
	}
	return r.readChartArguments(ctx, r.switched(call, enabled, creates), ".module.karpenter.helm_release.this[0]", r.karpenterAddOn(call))
}

func (r *run) karpenterAddOn(call *eval.Resource) func(name string) *eval.Value {
	given, at := call.Argument("karpenter"), call.At
	constraint := call.Argument("version").Text()
	if version := call.Argument("version"); version != nil {
		at = version.At
	} else if _, query, ok := strings.Cut(call.Argument("source").Text(), "?"); ok {
		values, _ := url.ParseQuery(query) // then the newest is meant
		constraint = values.Get("ref")
	}
	defaults := map[string]*eval.Value{
		"name": eval.String("karpenter", at), "namespace": eval.String("karpenter", at), "chart": eval.String("karpenter", at),
		"repository": eval.String("oci://public.ecr.aws/karpenter", at), "chart_version": eval.String(release.BlueprintsChart(constraint), at),
	}
	// The module's own settings beat the values, and lose to the user's set.
	var own []*eval.Value
	for _, setting := range [][2]string{
		{"settings.clusterName", "cluster_name"}, {"settings.clusterEndpoint", "cluster_endpoint"}, {"settings.interruptionQueue", ""},
	} {
		value := cmp.Or(call.Argument(setting[1]), r.Unknown(call.Address()+".karpenter", call.At))
		own = append(own, eval.Map(map[string]*eval.Value{"name": eval.String(setting[0], call.At), "value": value}, call.At))
	}
	return func(name string) *eval.Value {
		v := cmp.Or(given.Get(name), defaults[name])
		switch {
		case given.IsUnknown() && (name == "chart_version" || name == "values"):
			return given
		case name == "set" && !v.IsUnknown():
			return eval.List(slices.Concat(own, v.Items()), call.At)
		}
		return v
	}
}
