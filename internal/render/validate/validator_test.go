package validate_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

const (
	pool = `
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  weight: 10
  limits: {cpu: 100, memory: 1Ti}
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 1m
    budgets: [{nodes: 10%, reasons: [Empty]}]
  template:
    metadata: {labels: {team: a}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: gpu, effect: NoSchedule}]
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["2"]}
`
	class = `
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@latest}]
  subnetSelectorTerms: [{tags: {cluster: a}}]
  securityGroupSelectorTerms: [{id: sg-1}]
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20Gi, encrypted: true}}]
  kubelet: {maxPods: 10, evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 1m}}
  tags: {team: a}
`
)

func load(t testing.TB, source, version string) []crd.File {
	t.Helper()
	files, err := crd.Store{Source: source, Offline: true, CacheDir: t.TempDir()}.Load(t.Context(), release.MustParse(version), "")
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func decode(t testing.TB, text string) (object map[string]any) {
	t.Helper()
	if err := kubeyaml.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func isPlaceholder(text string) bool { return strings.Contains(text, "$") }

func TestCheck(t *testing.T) {
	v := validate.New(load(t, "", "1.14.1"))
	var manyTags strings.Builder
	for i := range 300 {
		fmt.Fprintf(&manyTags, "tag%d: a, ", i)
	}
	const requirements = "spec.template.spec.requirements"
	for name, c := range map[string]struct {
		object string
		edits  []string // old and new text, in pairs
		want   []string // the start of each problem
	}{
		"clean pool":          {object: pool},
		"clean class":         {object: class},
		"null is dropped":     {pool, []string{"weight: 10", "weight: null"}, nil},
		"default fills in":    {pool, []string{"nodes: 10%, ", ""}, nil},
		"namespace, ignored":  {pool, []string{"{name: default}", "{name: default, namespace: A_b, creationTimestamp: null}"}, nil},
		"status, ignored":     {pool, []string{"\nspec:", "\nstatus: {conditions: [{type: Ready}]}\nspec:"}, nil},
		"status, unknown":     {pool, []string{"\nspec:", "\nstatus: {colour: red}\nspec:"}, []string{`status.colour: unknown field "colour"`}},
		"version not served":  {pool, []string{"sh/v1", "sh/v1beta1"}, []string{"apiVersion: this release does not serve"}},
		"misspelt":            {pool, []string{"weight", "wieght"}, []string{`spec.wieght: unknown field "wieght" (weight)`}},
		"misspelt, required":  {pool, []string{"nodeClassRef", "nodeclassRef"}, []string{"spec.template.spec.nodeclassRef: unknown"}},
		"misspelt, in a rule": {class, []string{"role:", "rol:"}, []string{`spec.rol: unknown field "rol" (role)`}},
		"only field unknown":  {class, []string{"id: sg-1", "colour: red"}, []string{"spec.securityGroupSelectorTerms.0.colour: unknown"}},
		"missing":             {pool, []string{"operator: In, ", ""}, []string{requirements + `.0.operator: required field "operator" is missing`}},
		"enum": {pool, []string{"NoSchedule", "noschedule"}, []string{
			`spec.template.spec.taints.0.effect: must be one of NoSchedule, PreferNoSchedule, NoExecute, not "noschedule" (NoSchedule)`,
		}},
		"number for string": {pool, []string{`["2"]`, "[2]"}, []string{requirements + ".1.values.0: must be a string, not the number 2; put it in quotes"}},
		"list for map":      {class, []string{"tags: {team: a}", "tags: [a]"}, []string{"spec.tags: must be a map, not a list"}},
		"int or string":     {pool, []string{"cpu: 100", "cpu: 0.5"}, []string{"spec.limits.cpu: must be a whole number or a string, not the number 0.5"}},
		"pattern":           {pool, []string{"1Ti", "1TB"}, []string{`spec.limits.memory: "1TB" does not match the pattern ^`}},
		"maximum":           {pool, []string{"weight: 10", "weight: 101"}, []string{"spec.weight: must be less than or equal to 100"}},
		"set":               {pool, []string{"[Empty]", "[Empty, Empty]"}, []string{"spec.disruption.budgets.0.reasons.1: repeats"}},
		"rule on an item":   {pool, []string{`["2"]`, "[two]"}, []string{requirements + ".1: requirements operator 'Gt'"}},
		"rule on a key":     {pool, []string{"team: a", "karpenter.sh/x: a"}, []string{`spec.template.metadata.labels.karpenter.sh/x: label domain`}},
		"metadata": {pool, []string{"{name: default}", "{name: A, lables: {}, finalizers: 1, labels: {a: 1, b: c d}, annotations: {x y: z}}"}, []string{
			`metadata.annotations.x y: "x y" is not valid`, "metadata.finalizers: cannot be the number 1", "metadata.labels.a: must be a string",
			`metadata.labels.b: "c d" is not valid`, `metadata.lables: unknown field "lables" (labels)`, `metadata.name: "A" is not a valid name`,
		}},
		"too many to look into": {class, []string{"{id: sg-1}", strings.Repeat("{},", 31)}, []string{"spec.securityGroupSelectorTerms: must have at most 30 items"}},
		"long map":              {class, []string{"team: a", manyTags.String()}, nil},
		"fault in a long map":   {class, []string{"team: a", manyTags.String() + "karpenter.sh/nodepool: a"}, []string{"spec.tags.karpenter.sh/nodepool: tag contains"}},
		"no name":               {pool, []string{"metadata: {name: default}", ""}, []string{"metadata.name: required"}},
		"all in one run": {class, []string{"role: nodes", "colour: red", "maxPods: 10", "maxPods: many", "al2023@", "al3@"}, []string{
			"spec: must specify exactly one of", "spec.amiSelectorTerms.0.alias: family is not supported", "spec.colour: unknown", "spec.kubelet.maxPods: must be a whole",
		}},

		"placeholders for scalars":   {pool, []string{"weight: 10", "weight: $W", "WhenEmpty", "$P", `"2"`, "$N", "name: default", "name: $N", "team: a", "$K: $V"}, nil},
		"placeholders for trees":     {class, []string{"[{alias: al2023@latest}]", "$A", "{tags: {cluster: a}}", "$T", "{memory.available: 1m}", "$G"}, nil},
		"placeholder for a field":    {pool, []string{"nodeClassRef:", "$FIELD:"}, nil},
		"placeholder in a pair":      {class, []string{"memory.available: 1m", "$SIGNAL: 1m"}, nil},
		"placeholders in a set":      {pool, []string{"[Empty]", "[$A, $A]"}, nil},
		"placeholder is present":     {class, []string{"role: nodes", "role: $R\n  instanceProfile: p"}, []string{"spec: must specify exactly one of"}},
		"fault beside a hidden item": {pool, []string{`"2"`, "$N", "[amd64]", "[]"}, []string{requirements + ".0: requirements with operator 'In'"}},
		"fault beside a hidden key":  {class, []string{"team: a", "$K: a, karpenter.sh/nodepool: b"}, []string{"spec.tags.karpenter.sh/nodepool: tag contains"}},
	} {
		t.Run(name, func(t *testing.T) {
			// The second round meets whatever the first one cached.
			for range 2 {
				problems, err := v.Check(decode(t, strings.NewReplacer(c.edits...).Replace(c.object)), isPlaceholder)
				if err != nil || len(problems) != len(c.want) {
					t.Fatalf("got %+v, %v\nwant %q", problems, err, c.want)
				}
				for i, p := range problems {
					if got := fmt.Sprintf("%s: %s (%s)", strings.Join(p.Path, "."), p.Message, p.Suggestion); !strings.HasPrefix(got, c.want[i]) {
						t.Errorf("got  %s\nwant %s", got, c.want[i])
					}
				}
			}
		})
	}
}

func TestDefault(t *testing.T) {
	v := validate.New(load(t, "", "1.14.1"))
	object := decode(t, `{apiVersion: karpenter.sh/v1, kind: NodePool, spec: {colour: red, weight: null, template: {spec: {}}}}`)
	if err := v.Default(object); err != nil {
		t.Fatal(err)
	}
	want := decode(t, `
template: {spec: {expireAfter: 720h}}
disruption: {consolidateAfter: 0s, consolidationPolicy: WhenEmptyOrUnderutilized, budgets: [{nodes: 10%}]}`)
	if diff := cmp.Diff(any(want), object["spec"]); diff != "" {
		t.Error(diff)
	}
	if err := v.Default(decode(t, "{apiVersion: v1, kind: Pod}")); err == nil {
		t.Error("a kind without a CRD has no defaults to apply")
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	v := validate.New(load(t, "", "1.14.1"))
	var group sync.WaitGroup
	for range 20 {
		object := decode(t, strings.Replace(class, "role: nodes", "", 1))
		group.Go(func() {
			if problems, err := v.Check(object, nil); len(problems) != 1 || err != nil {
				t.Errorf("got %v, %v", problems, err)
			}
		})
	}
	group.Wait()
}

func BenchmarkFirstCheck(b *testing.B) {
	files := load(b, "", "1.14.1")
	for b.Loop() {
		v := validate.New(files)
		_, _ = v.Check(decode(b, pool), nil)
		_, _ = v.Check(decode(b, class), nil)
	}
}

func BenchmarkManyObjects(b *testing.B) {
	v := validate.New(load(b, "", "1.14.1"))
	p, c := decode(b, pool), decode(b, class)
	for i := int64(0); b.Loop(); i++ {
		p["spec"].(map[string]any)["limits"] = map[string]any{"cpu": i}
		c["spec"].(map[string]any)["tags"] = map[string]any{"team": fmt.Sprint(i)}
		_, _ = v.Check(p, nil)
		_, _ = v.Check(c, nil)
	}
}
