package eval

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// name is the instance's address within its module.
func (r *Resource) name() string {
	key := r.Key
	if len(key) > 64 {
		key = "[...]" // it may be a whole manifest
	}
	return strings.TrimPrefix(r.Block, r.module.prefix) + key
}

// value is what a reference to the instance gives.
func (r *Resource) value() *Value {
	g := Gap{Name: r.name(), At: r.At, behind: func() *Value { return r.behind("") }}
	v := r.module.e.lazy(g, r.Address(), func(name string) *Value {
		if called := r.Called(); called != nil {
			return called.Output(name)
		}
		return r.module.once(r.Address()+" "+name, r.At, func() *Value { return r.attribute(name) })
	})
	if dir, isLocal := localSource(r.module.Dir, constant(argument(r.block.Body, "source"))); isLocal && r.Type == "module" {
		v.names = r.module.e.loader.Module(dir).Outputs()
	}
	return v
}

func (r *Resource) attribute(name string) *Value {
	if v := cmp.Or(r.computed(name), r.configured(name)); !v.IsNull() {
		return v
	}
	v := r.module.e.unknown(Gap{Name: r.name() + "." + name, At: r.At, behind: func() *Value { return r.behind(name) }}, r.Address())
	v.gap.resource = r
	v.mentionsKarpenter = v.mentionsKarpenter || r.Type == "data.http" && r.All().mentionsKarpenter
	return v
}

// Source returns a module's source without its registry, protocol and revision, as in terraform-aws-modules/eks/aws.
func (r *Resource) Source() string { return ShortSource(r.Argument("source").Text()) }

// ShortSource is Resource.Source for a text.
func ShortSource(source string) string {
	source, _, _ = strings.Cut(source, "?")
	for _, prefix := range []string{
		"tfr:///", "tfr://", "git::", "https://", "ssh://", "git@", "github.com/", "github.com:", "registry.terraform.io/",
		"registry.opentofu.org/",
	} {
		source = strings.TrimPrefix(source, prefix)
	}
	// A git repository is named terraform-PROVIDER-NAME.
	source, folder, hasFolder := strings.Cut(source, "//")
	if owner, name, ok := strings.Cut(strings.TrimSuffix(source, ".git"), "/terraform-aws-"); ok {
		source = owner + "/" + name + "/aws"
	}
	if hasFolder {
		return source + "//" + path.Clean(folder)
	}
	return source
}

const (
	eksModule       = "terraform-aws-modules/eks/aws"
	karpenterModule = eksModule + "//modules/karpenter"
)

// configured returns the argument that an attribute is sure to equal, or nil.
func (r *Resource) configured(name string) *Value {
	switch kind := strings.TrimPrefix(r.Type, "data."); {
	case name == "id" && slices.Contains([]string{"aws_iam_role", "aws_iam_instance_profile", "aws_eks_cluster"}, kind):
		return r.Argument("name")
	case kind == "terraform_data" && name == "output":
		return r.Argument("input")
	case kind != "module":
		// A provider adds to nested blocks, and keeps its secrets to itself.
		isSecret := strings.Contains(kind, "secret") || strings.Contains(kind, "sensitive") || kind == "aws_ssm_parameter" && name == "value"
		if r.block.Body.Attributes[name] == nil || isSecret {
			return nil
		}
		return r.Argument(name)
	}
	switch r.Source() + " " + name {
	case eksModule + " cluster_name":
		return cmp.Or(r.Argument("cluster_name"), r.Argument("name"))
	case eksModule + " cluster_version":
		return cmp.Or(r.Argument("cluster_version"), r.Argument("kubernetes_version"))
	case karpenterModule + " node_iam_role_name":
		if r.Argument("node_iam_role_use_name_prefix").Text() == "false" && r.Argument("create_node_iam_role") == nil {
			return r.Argument("node_iam_role_name")
		}
	}
	return nil
}

// behind evaluates the arguments that may decide an attribute which only an apply can give. That is all of them,
// unless the block is known well enough: nearly every edit to a cluster's module leaves its name as it is.
func (r *Resource) behind(attribute string) *Value {
	entries := map[string]*Value{}
	if called := r.Called(); called != nil {
		for _, name := range called.Outputs() {
			entries[name] = called.Output(name)
		}
		return Map(entries, r.At)
	}
	for _, name := range r.Arguments() {
		if r.decides(name, attribute) {
			entries[name] = r.Argument(name)
		}
	}
	if version := entries["version"]; r.Type == "module" && version != nil && isWellKnown(r.Source()) {
		major, _, _ := strings.Cut(strings.TrimLeft(version.Text(), "~>= v"), ".")
		entries["version"] = String(major, r.At)
	}
	return Map(entries, r.At)
}

func isWellKnown(source string) bool {
	return strings.HasPrefix(source, "terraform-aws-modules/") || strings.HasPrefix(source, "aws-ia/eks-blueprints-addons/")
}

// decides reports whether an argument may decide an attribute.
func (r *Resource) decides(argument, attribute string) bool {
	switch {
	case attribute == "" || strings.HasPrefix(r.Type, "data."):
		return true
	case r.Type == "aws_iam_role", r.Type == "aws_iam_instance_profile", r.Type == "aws_sqs_queue":
		return argument == "name" || argument == "name_prefix" || argument == "path"
	case r.Type == "aws_eks_cluster":
		return argument == "name" || argument == "role_arn" || argument == attribute
	case r.Type == "aws_security_group":
		return argument != "ingress" && argument != "egress" && argument != "tags"
	case r.Type != "module":
		return argument != "tags" || strings.HasPrefix(attribute, "tags")
	case !isWellKnown(r.Source()):
		return true
	case slices.Contains([]string{"source", "version", "name", "cluster_name", "create", "cidr", "azs", "vpc_id"}, argument):
		return true
	}
	words := strings.Split(argument, "_")
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
	}
	if has("policies", "policy", "rules", "tags", "description") {
		return false
	}
	subject := slices.DeleteFunc(strings.Split(attribute, "_"), func(word string) bool {
		return slices.Contains([]string{"cluster", "eks", "id", "ids", "arn", "name"}, word)
	})
	return has(subject...)
}

// computed gives the attributes that a provider works out from nothing but arguments and files. It returns nil for any other.
func (r *Resource) computed(name string) *Value {
	s := r.module.scope()
	given := func(argument string) *Value { return cmp.Or(r.Argument(argument), null(r.At)) }
	isSplit := name == "documents" || name == "manifests"
	switch {
	case r.Type == "kubectl_manifest" && name == "name":
		object := call{s, "yamldecode", []*Value{given("yaml_body")}, r.At}.decode()
		if written := object.Get("metadata").Get("name"); !written.IsUnknown() {
			return written
		}
	case r.Type == "data.template_file" && name == "rendered":
		return s.render(given("template"), s.stringMap(given("vars")), r.At)
	case r.Type == "data.terraform_remote_state" && name == "outputs":
		return r.remoteOutputs()
	case r.Type == "data.local_file" && name == "content":
		return s.read(given("filename"), r.At)
	case r.Type == "data.kubectl_file_documents" && isSplit:
		return s.documents(name, []*Value{given("content")}, r.At)
	case r.Type == "data.kubectl_filename_list" && name == "matches":
		return r.matches()
	case r.Type == "data.kubectl_path_documents" && isSplit:
		variables := call{s, "merge", []*Value{given("vars"), s.Redact(given("sensitive_vars"), "sensitive_vars")}, r.At}.merge()
		matches := r.matches()
		if matches.gap != nil {
			return matches
		}
		texts := slices.Clone(matches.items)
		for i, file := range texts {
			if texts[i] = s.read(file, r.At); !given("disable_template").IsTrue() {
				texts[i] = s.render(texts[i], s.stringMap(variables), r.At)
			}
		}
		return s.documents(name, texts, r.At)
	}
	return nil
}

// remoteOutputs are unknown, since the state may lag behind the files of the root module that it comes from.
func (r *Resource) remoteOutputs() *Value {
	e := r.module.e
	gap := func(suffix, output string) Gap {
		behind := func() *Value { return List([]*Value{r.All(), String(e.Exported(output), r.At)}, r.At) }
		return Gap{Name: r.name() + ".outputs" + suffix, At: r.At, behind: behind}
	}
	return e.lazy(gap("", ""), r.Address(), func(output string) *Value { return e.unknown(gap("."+output, output), r.Address()) })
}

func (s scope) stringMap(v *Value) *Value { return s.convertOrKeep(v, cty.Map(cty.String)) }

func (r *Resource) matches() *Value {
	e, pattern := r.module.e, r.Argument("pattern")
	if !pattern.IsKnown() {
		return e.derived("glob", r.At, pattern)
	}
	// The provider uses Go's filepath.Glob, to which ** is the same as *.
	found, err := e.glob(strings.ReplaceAll(pattern.Text(), "**", "*"), r.At)
	if err != nil {
		return e.unread(r.At, "The files "+pattern.Text()+" are not listed: "+err.Error(), pattern)
	}
	names := make([]*Value, len(found))
	for i, name := range found {
		names[i] = String(name, r.At)
	}
	return List(names, r.At)
}

// documents splits texts as the kubectl provider does: into a list, or for manifests into a map by API path.
func (s scope) documents(attribute string, texts []*Value, at finding.Position) *Value {
	var documents []*Value
	all := List(texts, at)
	for _, text := range texts {
		if text.gap != nil {
			return s.derived(attribute, all.At, all)
		}
		documents = append(documents, s.split(text)...)
	}
	if attribute == "documents" {
		return List(documents, all.At)
	}
	manifests := map[string]*Value{}
	for _, document := range documents {
		key := document.digest()
		for _, o := range s.Documents(document) {
			if key = "/apis/" + o.APIVersion(); o.APIVersion() == "v1" {
				key = "/api/v1"
			}
			if o.Namespace() != "" {
				key += "/namespaces/" + o.Namespace()
			}
			key += "/" + plural(strings.ToLower(o.Kind())) + "/" + o.Name()
		}
		manifests[key] = document
	}
	return Map(manifests, all.At)
}

func plural(kind string) string {
	if strings.HasSuffix(kind, "s") {
		return kind + "es"
	}
	return kind + "s"
}
