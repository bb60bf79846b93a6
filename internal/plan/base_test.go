package plan_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// pair is a v1 pool and its class. Each edit is "place: fields", which adds to or replaces that place's own.
func pair(name string, edits ...string) string {
	parts := map[string]string{
		"requirements": `{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}`,
		"ami":          `{alias: al2023@latest}`, "subnets": `{id: subnet-1}`, "groups": `{id: sg-1}`,
	}
	for _, edit := range edits {
		place, fields, _ := strings.Cut(edit, ": ")
		parts[place] = fields
	}
	return fmt.Sprintf(`---
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %[1]s}, spec: {template: {spec: {
  nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: %[1]s}, requirements: [%s], %s}, %s}, %s}}
---
{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: %[1]s}, spec: {role: nodes,
  amiSelectorTerms: [%[6]s], subnetSelectorTerms: [%s], securityGroupSelectorTerms: [%s], %s}}
`, name, parts["requirements"], parts["node"], parts["template"], parts["pool"], parts["ami"], parts["subnets"], parts["groups"], parts["class"])
}

func TestWhatAnEditDoes(t *testing.T) {
	const (
		kept, replaced, depends = "none", "replaces-nodes", "none?"
		a, b                    = "{key: a, effect: NoSchedule}", "{key: b, effect: NoSchedule}"
		generation              = "requirements: {key: karpenter.k8s.aws/instance-generation, operator: "
		family                  = "requirements: {key: karpenter.k8s.aws/instance-family, operator: "
	)
	disk := func(fields string) string {
		return "class: blockDeviceMappings: [{deviceName: /dev/xvda, " + fields + "}]"
	}
	rows := []struct{ before, after, want string }{
		{"node: taints: [" + a + ", " + b + "]", "node: taints: [" + b + ", " + a + "]", kept},
		{"class: tags: {a: p, b: q}", "class: tags: {b: q, a: p}", kept},
		{"node: expireAfter: 720h", "node: expireAfter: 2592000s", kept},
		{"", "node: expireAfter: 720h", kept},
		{"", "class: metadataOptions: {httpPutResponseHopLimit: 1}", kept},
		{"", "class: amiFamily: AL2023", kept},
		{disk("ebs: {volumeSize: 1Ti}"), disk("rootVolume: false, ebs: {volumeSize: 1024Gi}"), kept},
		{"node: taints: [" + a + "]", `node: taints: [{key: a, value: "", effect: NoSchedule}]`, kept},
		{"", "template: metadata: {}", kept},
		{"", "class: ipPrefixCount: 2", kept},
		{"", "pool: weight: 10, limits: {cpu: 4}, disruption: {consolidateAfter: 1h}", kept},
		{"", "subnets: {id: subnet-1}, {id: subnet-2}", kept},
		{"", "requirements: ", kept},
		{"", "requirements: {key: kubernetes.io/arch, operator: NotIn, values: [s390x]}", kept},
		{generation + `Gt, values: ["4"]}`, generation + `Gt, values: ["2"]}`, kept},

		{"", "node: taints: []", replaced},
		{"", "template: metadata: {labels: {}}", replaced},
		{"", "class: tags: {}", replaced},
		{"", "class: detailedMonitoring: false", replaced},
		{"", `class: userData: ""`, replaced},
		{`class: userData: "a"`, `class: userData: "a\n"`, replaced},
		{"node: taints: [" + a + "]", "node: taints: [" + a + ", " + a + "]", replaced},
		{disk("ebs: {volumeSize: 100Gi}"), disk("ebs: {volumeSize: 100G}"), replaced},
		{"", "node: expireAfter: Never", replaced},
		{"", "node: terminationGracePeriod: 1h", replaced},
		{"", "class: kubelet: {}", replaced},
		{"class: kubelet: {kubeReserved: {cpu: 1000m}}", `class: kubelet: {kubeReserved: {cpu: "1"}}`, replaced},
		{"", "class: placementGroupSelector: {name: rack}", replaced},
		{"", "ami: {alias: bottlerocket@latest}", replaced},

		{"", "ami: {alias: al2023@v20240807}", depends},
		{"subnets: {id: subnet-1}, {id: subnet-2}", "", depends},
		{"", "requirements: {key: kubernetes.io/arch, operator: In, values: [amd64]}", depends},
		{generation + `Gt, values: ["2"]}`, generation + `Gt, values: ["4"]}`, depends},

		// What no cluster can answer: placeholders, and types that the table lacks.
		{"class: context: '${A}'", "class: context: '${A}'", kept},
		{"class: context: '${A}'", "class: context: '${B}'", depends},
		{"class: context: team-a", "class: context: 'team-${B}'", depends},
		{"class: context: 'old-${A}'", "class: context: 'new-${A}'", replaced},
		{"", "class: context: '${A}'", replaced},
		{"class: userData: echo $A", "class: userData: echo $B", replaced},
		{"ami: {alias: 'al2023@${A}'}", "ami: {alias: 'al2023@${B}'}", depends},
		{"ami: {alias: al2023@v20250101}", "ami: {alias: 'al2023@${B}'}", depends},
		{"groups: {id: '${A}'}", "groups: {id: '${B}'}", depends},
		{"subnets: {id: subnet-1}", "subnets: {id: 'subnet-${B}'}", depends},
		{"subnets: {tags: {a: '${A}', b: c}}", "subnets: {tags: {a: '${A}'}}", kept},
		{family + "In, values: ['${A}']}", family + "In, values: ['${A}', m5]}", kept},
		{family + "In, values: ['${A}']}", family + "In, values: ['${B}']}", depends},
		{family + "In, values: ['${A}']}", family + "In, values: [m5]}", depends},
		{family + "In, values: [m5]}", family + "In, values: ['${B}']}", depends},
		{"requirements: {key: tier, operator: In, values: ['${A}']}", "requirements: {key: tier, operator: In, values: [a]}", depends},
		{"requirements: {key: '${A}', operator: Exists}", "requirements: {key: tier, operator: Exists}", depends},
		{family + "In, values: [m5, m99z]}", family + "In, values: [m5]}", depends},
		{family + "In, values: [m99z]}", family + "In, values: [m5]}", replaced},
		{family + "In, values: [m99z]}", generation + `Gt, values: ["4"]}`, kept},
		{family + "In, values: [m99z]}", "requirements: {key: kubernetes.io/arch, operator: In, values: [amd64]}", depends},
		{generation + `Gt, values: ["4"]}`, generation + `Gt, values: ["4"]}, {key: karpenter.k8s.aws/instance-family, operator: NotIn, values: [cc1]}`, kept},
		{generation + `Gt, values: ["4"]}`, family + "In, values: [m99z]}", depends},
	}
	var base, head string
	for i, row := range rows {
		base, head = base+pair(fmt.Sprint("row-", i), row.before), head+pair(fmt.Sprint("row-", i), row.after)
	}
	t.Chdir(t.TempDir())
	write(t, "base.yaml", base)
	write(t, "head.yaml", head)
	// An empty taint value is refused by the schema, and is here for the hash's sake.
	verdicts := planOf(t, "head.yaml", "--base", "base.yaml", "--version", "1.14.1", "--validate=false").verdicts() + " "
	for i, row := range rows {
		_, rest, _ := strings.Cut(verdicts, fmt.Sprintf("row-%d=", i))
		if got, _, _ := strings.Cut(rest, " "); got != row.want {
			t.Errorf("from %q to %q: got %s, want %s", row.before, row.after, got, row.want)
		}
	}
}

func TestABetaReferenceIsHashedAsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "base.yaml", sharedClass())
	write(t, "head.yaml", strings.Replace(sharedClass(), "{name: shared}, requirements", "{name: shared, kind: EC2NodeClass}, requirements", 1))
	for version, want := range map[string]string{"0.32.10": "plain=none?", "0.37.8": "plain=replaces-nodes", "1.0.14": "plain=none "} {
		if got := planOf(t, "head.yaml", "--base", "base.yaml", "--version", version).verdicts(); !strings.Contains(got, want) {
			t.Errorf("on %s got %s, want %s", version, got, want)
		}
	}
}

// repository makes an empty one the current folder, and returns a way to run git there.
func repository(t *testing.T) func(...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Missing(t, "git")
	}
	t.Chdir(t.TempDir())
	git := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	git("init", "--initial-branch", "main")
	return git
}

func TestBaseFromGit(t *testing.T) {
	git := repository(t)
	write(t, "common/pools.yaml", pair("web")+pair("batch"))
	write(t, "common/kustomization.yaml", "resources: [pools.yaml]\n")
	write(t, "prod/kustomization.yaml", "resources: [../common]\n")
	write(t, "fixed/pools.yaml", "apiVersion: karpenter.sh/v1\nkind: NodePool\n\tbroken\n")
	write(t, ".gitattributes", "common export-ignore\n")
	git("add", ".")
	git("commit", "--message", "Add pools")
	write(t, "common/pools.yaml", pair("web", "class: tags: {team: web}"))
	write(t, "fresh/pools.yaml", pair("fresh"))
	write(t, "fixed/pools.yaml", pair("fixed"))
	git("add", "fresh")
	status := git("status", "--porcelain")

	t.Chdir("prod")
	for path, want := range map[string]string{".": "batch=deletes-nodes web=replaces-nodes", "../fresh": "fresh=none?", "../fixed": "fixed=none?"} {
		d := planOf(t, path, "--base", "main", "--version", "1.14.1")
		if d.verdicts() != want || strings.Contains(d.Findings.String(), "karpenter-render-base") {
			t.Errorf("%s: got %s, want %s\n%s", path, d.verdicts(), want, d.Findings)
		}
	}
	for _, ref := range []string{"absent", "--all", "--output=written", "main:common"} {
		expectRefusal(t, ". --base="+ref, "no folder, file or git commit")
	}
	if after := git("status", "--porcelain"); after != status {
		t.Errorf("git status went from\n%sto\n%s", status, after)
	}
}

func TestAGarbledBaseMakesNoPoolLookNew(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "head.yaml", pair("web"))
	for name, base := range map[string]string{
		"a misspelt version":  strings.Replace(pair("web"), "karpenter.sh/v1", "karpenter.sh/v2", 1),
		"a misspelt key":      "apiVersion: karpenter.sh/v1\nKind: NodePool\nmetadata: {name: web}\n",
		"tabs":                "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata:\n\tname: web\n",
		"joined with no mark": strings.Repeat("apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: other}\n", 2),
	} {
		write(t, "base.yaml", base)
		if got := planOf(t, "head.yaml", "--base", "base.yaml", "--version", "1.14.1").verdicts(); !strings.Contains(got, "web=none?") {
			t.Errorf("%s: got %s, want web to be uncertain", name, got)
		}
	}
}

func TestBaseInASecondCheckout(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old/prod/pools.yaml", pair("web"))
	write(t, "old/test/pools.yaml", pair("other"))
	write(t, "prod/pools.yaml", pair("web", "node: expireAfter: 1h"))
	for args, want := range map[string]string{
		"prod --base old": "web=replaces-nodes", "prod --base old/prod": "web=replaces-nodes", ". --base old": "other=deletes-nodes web=replaces-nodes",
	} {
		if got := planOf(t, strings.Fields(args+" --version 1.14.1")...).verdicts(); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestACommentHoldsAnyNumberOfNodePools(t *testing.T) {
	const pools = 300
	var base, head strings.Builder
	for i := range pools {
		name := fmt.Sprint("pool-", i)
		base.WriteString(pair(name, "pool: limits: {cpu: 1}"))
		head.WriteString(pair(name, `class: tags: {"`+"`` @everyone\\n# <img src=x> [a](b) www.example.com | #1"+strings.Repeat("é", 300)+`": x}`))
	}
	t.Chdir(t.TempDir())
	write(t, "base.yaml", base.String())
	write(t, "head.yaml", head.String())
	comment := planOf(t, "head.yaml", "--base", "base.yaml", "--version", "1.14.1", "--format", "markdown", "--validate=false").text

	omitted := regexp.MustCompile(`_(\d+) more NodePools are left out`).FindStringSubmatch(comment)
	if len(comment) >= 65000 || omitted == nil {
		t.Fatalf("the comment has %d bytes, and ends\n%s", len(comment), comment[max(0, len(comment)-500):])
	}
	if n, _ := strconv.Atoi(omitted[1]); n+strings.Count(comment, "- **replaced**") != pools {
		t.Errorf("%d pools are left out, and %d shown, of %d", n, strings.Count(comment, "- **replaced**"), pools)
	}
	prose := regexp.MustCompile("``` .*? ```|`[^`\n]+`").ReplaceAllString(comment, "")
	if live := regexp.MustCompile("[@<\\[|`]|#1|www|\n# ").FindString(prose); live != "" {
		t.Errorf("%q is outside a code span:\n%.600s", live, comment)
	}
}
