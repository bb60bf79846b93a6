package flux

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A hidden value is one that is not read: a Secret's, an encrypted one, or one from an object that the repository lacks.
type hidden struct {
	// variable is the name of its placeholder. It is empty if the value may be that of any.
	variable string
	// holder is the kind and the name of the object that has it.
	holder string
	at     finding.Position
	// digest changes with the value, as far as the repository shows it.
	digest string
	// isWritten says that the holder is in the repository.
	isWritten bool
}

func isEncrypted(o *manifest.Object) bool { return o.Root.Get("sops").Is(manifest.Map) }

func isSecret(o object) bool { return o.Kind() != configMap || isEncrypted(o.Object) }

// dataOf returns the entries of a ConfigMap or a Secret as they are written. It is not ok if the keys are not known.
func dataOf(o object) (entries []*manifest.Node, ok bool) {
	if o.Object == nil || o.Kind() == "ExternalSecret" {
		return nil, false
	}
	for _, field := range []string{"data", "stringData", "spec.encryptedData"} {
		entries = append(entries, o.Root.At(field).Entries()...)
	}
	return entries, true
}

// encryptedValue is the placeholder for what SOPS has encrypted in an object that is no Secret.
const encryptedValue = "encrypted"

// masked puts a placeholder in the place of each value that Flux would decrypt.
func masked(o object) object {
	if kind := o.reference().kind; !isEncrypted(o.Object) || kind == secret || kind == configMap {
		return o
	}
	root := o.Root.Clone()
	root.Take("sops")
	digest := ""
	for _, n := range root.Walk() {
		if strings.HasPrefix(n.Value, "ENC[") {
			digest = deliver.Digest(digest, n.Value)
			n.SetText("${" + encryptedValue + "}")
		}
	}
	o.hidden = append(slices.Clip(o.hidden), hidden{encryptedValue, "encrypted " + o.Kind() + " " + o.Name(), o.Origin(), digest, true})
	o.Object = source.Rebuilt(o.Object, root)
	return o
}

// unlisted describes a ConfigMap or Secret whose keys are not known.
func (d *delivery) unlisted(ref reference, from object, at finding.Position) hidden {
	if from.Object != nil {
		return hidden{"", ref.String(), from.Origin(), deliver.Digest(deliver.Text(from.Root)), true}
	}
	// A controller may copy it from another namespace.
	digest := ref.String()
	for _, namesake := range d.objects[anyNamespace(ref)] {
		digest = deliver.Digest(digest, deliver.Text(namesake.Root))
	}
	return hidden{holder: ref.String(), at: at, digest: digest}
}

var makesConfig = regexp.MustCompile(`kubernetes_(config_map|secret)|kind\W{1,4}(ConfigMap|Secret)`)

// inTerraform digests the text that may give a value, where Terraform makes a ConfigMap or a Secret. For a variable, that is
// what is assigned to its name. For chart values, it is each file that names the object and mentions Karpenter.
func (d *delivery) inTerraform(h hidden) string {
	t := d.Here(d.from)
	files := d.TerraformWith(t, makesConfig)
	if h.variable != "" {
		return deliver.DigestOf(d.Deciding(t, files, h.variable))
	}
	_, name, _ := strings.Cut(h.holder, " ")
	return d.Basis(t, slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		text, _ := t.Read(file)
		return !strings.Contains(text, name) || !makesConfig.MatchString(text) || !d.ReachOf(t, file).Mentions
	}))
}

func (d *delivery) digestOf(uses []hidden) string {
	var parts []string
	for _, h := range uses {
		if !h.isWritten {
			h.digest = deliver.Digest(d.inTerraform(h), h.digest)
		}
		parts = append(parts, h.variable+"="+h.digest)
	}
	slices.Sort(parts)
	return deliver.Digest(slices.Compact(parts)...)
}

// reportHidden gives a notice for each object whose values are placeholders in an app. Its basis makes a change to them show in a plan.
func (d *delivery) reportHidden(app *cluster.App, uses []hidden) {
	byHolder := map[string][]hidden{}
	for _, h := range uses {
		byHolder[h.holder] = append(byHolder[h.holder], h)
	}
	for _, holder := range slices.Sorted(maps.Keys(byHolder)) {
		first := byHolder[holder][0]
		why, fix := "whose data is never read", "If the values are not secret, keep them in a ConfigMap."
		if !first.isWritten {
			why, fix = "which Flux does not deliver from this repository", "To have the values checked, deliver them with Flux in a ConfigMap."
		}
		f := finding.NotRead.New(fmt.Sprintf("%s takes values from the %s, %s. Those values are not checked.",
			deliver.Subject(app), holder, why), fix).At(cmp.Or(first.at, app.Position)).As(finding.Info)
		f.Basis = d.digestOf(byHolder[holder])
		app.Unread.Add(f)
	}
}

// claim notes that an app is made from an object that it refers to.
func (d *delivery) claim(app *cluster.App, from object) {
	if from.Object != nil && from.by.app != nil && from.Origin().Line > 0 {
		app.Reads = append(app.Reads, from.Origin().File)
	}
}
