package eval

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// evaluate returns the output v of a root module, whose further files are given as names and texts.
func evaluate(t *testing.T, expression string, files ...string) (*Evaluator, *Value) {
	t.Helper()
	tree := fstest.MapFS{"root/main.tf": {Data: []byte("variable \"u\" {}\noutput \"v\" {\n  value = " + expression + "\n}\n")}}
	for i := 0; i < len(files); i += 2 {
		tree[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	l := loaderOf(t, tree)
	e := l.NewEvaluator()
	m, _ := e.Root(Root{Module: l.Module("root")})
	if len(m.Problems) > 0 {
		t.Fatal(m.Problems)
	}
	m.Walk(func(string) bool { return true }, func(*Instance) {})
	return e, m.Output("v")
}

const resources = `
resource "aws_iam_role" "named" { name = "nodes" }
resource "aws_iam_role" "prefixed" { name_prefix = "nodes" }
module "eks" {
  source       = "terraform-aws-modules/eks/aws"
  cluster_name = "blue"
}
variable "token" {
  default   = { key = "hunter2", on = true }
  sensitive = true
}
variable "pools" {
  type    = map(object({ role = string, cpu = optional(number, 8) }))
  default = {}
}
locals { circle = local.circle }
`

func TestUnknownValues(t *testing.T) {
	for expression, want := range map[string]string{
		`"role: ${var.u.a[0]}"`:                                  `"role: ${var.u.a[0]}"`,
		`var.u ? "a" : "a"`:                                      `"${if(var.u)}"`,
		`"x${var.u}" == "y" ? 1 : 2`:                             `"${if(var.u)}"`,
		`["x${var.u}" != "", { a = var.u } != null]`:             `[true,true]`,
		`[true ? 1 : var.u, false && var.u, var.u || true]`:      `[1,false,true]`,
		`merge({ a = 1 }, { b = var.u })`:                        `{"a":1,"b":"${var.u}"}`,
		`merge({ a = 1 }, var.u)`:                                `"${merge(var.u)}"`,
		`[concat([1], [var.u]), concat([1], var.u)]`:             `[[1,"${var.u}"],"${concat(var.u)}"]`,
		`flatten([[var.u]])`:                                     `"${flatten(var.u)}"`,
		`[for x in [1] : x if var.u]`:                            `"${for(var.u)}"`,
		`[length("a${var.u}"), upper("a${var.u}")]`:              `["${length(var.u)}","${upper(var.u)}"]`,
		`[contains([var.u], "a"), format("%.2s", var.u)]`:        `["${contains(var.u)}","${format(var.u)}"]`,
		`[format("a-%s", var.u), join(",", ["a", var.u])]`:       `["a-${var.u}","a,${var.u}"]`,
		`yamldecode(yamlencode({ a = 1, b = var.u }))`:           `{"a":1,"b":"${var.u}"}`,
		`yamldecode("a: [${var.u}]")`:                            `{"a":["${var.u}"]}`,
		`{ "a/${var.u}" = 1 }`:                                   `{"a/${var.u}":1}`,
		`lookup({ "${var.u}" = 1 }, "a", 2)`:                     `"${lookup(var.u)}"`,
		`lookup({ a = 1, b = var.u }, "a", 2)`:                   `1`,
		`try({ a = 1, b = var.u }, {})`:                          `{"a":1,"b":"${var.u}"}`,
		`[try(var.u.x, 1), can({ b = var.u })]`:                  `["${var.u.x}","${can(var.u)}"]`,
		`try(cidrhost("10.0.0.0/8", 1), 1)`:                      `"${cidrhost()}"`,
		`[try(var.undeclared, 1), can(other.thing.id)]`:          `["${var.undeclared}","${can(other.thing.id)}"]`,
		`try(file("../../outside"), "fallback")`:                 `"${unknown}"`,
		`[file("/etc/hostname"), fileexists("~/.profile")]`:      `["${unknown}","${fileexists()}"]`,
		`try(local.circle, 1)`:                                   `"${unknown}"`,
		`{ good = 1, bad = {}.missing }`:                         `{"bad":"${unknown}","good":1}`,
		`[aws_iam_role.named.name, aws_iam_role.named.id]`:       `["nodes","nodes"]`,
		`[aws_iam_role.named.arn, aws_iam_role.prefixed.name]`:   `["${aws_iam_role.named.arn}","${aws_iam_role.prefixed.name}"]`,
		`[module.eks.cluster_name, module.eks.cluster_endpoint]`: `["blue","${module.eks.cluster_endpoint}"]`,
		`["a ${var.token.key}", var.token.on]`:                   `["a ${var.token.key}",true]`,
		`[base64encode(var.token.key), 1e999999999]`:             `["${base64encode(var.token.key)}","${unknown}"]`,
	} {
		e, v := evaluate(t, expression, "root/resources.tf", resources)
		if got, _ := v.Node().MarshalJSON(); e.Show(string(got)) != want {
			t.Errorf("%s gives %s, want %s", expression, e.Show(string(got)), want)
		}
	}
}

func TestTypeKeepsUnknownParts(t *testing.T) {
	e, v := evaluate(t, "module.m.pools", "m/main.tf", resources+`output "pools" { value = var.pools }`,
		"root/call.tf", "module \"m\" {\n source = \"../m\"\n pools = { a = { role = var.u }, b = var.u, c = { role = 1, cpu = var.u } }\n}")
	const want = `{"a":{"cpu":8,"role":"${var.u}"},"b":"${var.u}","c":{"cpu":"${var.u}","role":"1"}}`
	if got, _ := v.Node().MarshalJSON(); e.Show(string(got)) != want {
		t.Errorf("got %s", e.Show(string(got)))
	}
}

func TestBasisFollowsWhatDecidesAValue(t *testing.T) {
	for _, c := range []struct {
		expression, old, now string
		differs              bool
	}{
		{"aws_iam_role.prefixed.name", `name_prefix = "nodes"`, `name_prefix = "other"`, true},
		{"aws_iam_role.prefixed.name", `name_prefix = "nodes"`, "\nname_prefix = \"nodes\"\ntags = { a = 1 }\n", false},
		{"lower(module.eks.node_iam_role_name)", `"blue"`, `"green"`, true},
		{"module.eks.node_iam_role_name", `"blue"`, "\"blue\"\nnode_iam_role_name = \"other\"", true},
		{"module.eks.node_iam_role_name", `"blue"`, "\"blue\"\ncluster_addons = {}", false},
		{"var.token.key", "hunter2", "hunter3", true},
		{"var.u ? aws_iam_role.named.name : 1", `name = "nodes"`, `name = "other"`, true},
		{"try(var.u.x, aws_iam_role.named.name)", `name = "nodes"`, `name = "other"`, true},
	} {
		before, old := evaluate(t, c.expression, "root/resources.tf", resources)
		after, now := evaluate(t, c.expression, "root/resources.tf", strings.Replace(resources, c.old, c.now, 1))
		if differs := before.Basis(old) != after.Basis(now); differs != c.differs || before.Show(old.Text()) != after.Show(now.Text()) {
			t.Errorf("%s with %s: the basis differs: %v; %s becomes %s", c.expression, c.now, differs, before.Show(old.Text()), after.Show(now.Text()))
		}
	}
}

func TestKeysArePlacedWhereTheyAreWritten(t *testing.T) {
	const template = "a: 1\n%{ for x in [1, 2] ~}\nk${x}: ${x}\n%{ endfor ~}\nm:\n  ${indent(2, yamlencode(m))}\nb: 2\n"
	for _, c := range []struct{ expression, field, want string }{
		{"<<-EOT\n  a: 1\n  %{~ if true ~}\n  b: ${1 + 1}\n  %{~ endif ~}\nEOT", "b", "root/main.tf:6"},
		{"<<-EOT\n  a: ${indent(2, \"\\nx: 1\\ny: 2\")}\n  b: 2\nEOT", "b", "root/main.tf:5"},
		{"yamlencode({\nz = 1\na = {\nb = 2\n}\n})", "a.b", "root/main.tf:6"},
		{"jsonencode(merge({ a = 1 }, {\nb = [\n1]\n}))", "b.0", "root/main.tf:5"},
		{"templatefile(\"t\", { m = {\nx = 1\ny = 2 } })", "k2", "root/t:3"},
		{"templatefile(\"t\", { m = {\nx = 1\ny = 2 } })", "m.y", "root/main.tf:5"},
		{"templatefile(\"t\", { m = {\nx = 1\ny = 2 } })", "b", "root/t:7"},
		{`yamlencode(merge(yamldecode(file("two")), {}))`, "b", "root/two:3"},
		{`trimspace(replace(file("two"), "2", "3"))`, "b", "root/two:3"},
		{`split("---\n", "${file("two")}---\n${file("two")}")[1]`, "b", "root/two:3"},
	} {
		e, v := evaluate(t, c.expression, "root/t", template, "root/two", "\na: 1\nb: 2\n")
		if n := e.Documents(v)[0].Root.At(c.field); n == nil || n.Place() != c.want {
			t.Errorf("%s of %s is at %+v, want %s", c.field, c.expression, n, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	const thousand = "range(1000)"
	doubling := "locals {\n  l0 = [1]\n  t0 = \"text\"\n"
	for i := range 40 {
		a, b := strings.Repeat("x", i), strings.Repeat("x", i+1)
		doubling += "  l0" + b + " = [local.l0" + a + ", local.l0" + a + "]\n  t0" + b + " = \"${local.t0" + a + "}${local.t0" + a + "}\"\n"
	}
	doubling += "}\n"
	for _, c := range []struct{ expression, file, want string }{
		{"1", `module "again" { source = "./" }`, "32 levels"},
		{"1", "module \"again\" {\n source = \"./\"\n count = 1e12\n}", "10,000 instances"},
		{"[for a in " + thousand + " : length([for b in " + thousand + " : length([for c in " + thousand + " : 1])])]", "", "5,000,000 steps"},
		{"setproduct(" + strings.Repeat(thousand+",", 3) + ")", "", "5,000,000 steps"},
		{"local.l0" + strings.Repeat("x", 40), doubling, "500,000 parts"},
		{"local.t0" + strings.Repeat("x", 40), doubling, "4 MiB"},
		{`format("%999999999s", "")`, "", "4 MiB"},
		{`indent(999999999, "\n")`, "", "4 MiB"},
		{`replace(format("%9999s", ""), " ", format("%9999s", ""))`, "", "4 MiB"},
		{`yamldecode("&a [*a]")`, "", "limit"},
	} {
		e, _ := evaluate(t, c.expression, "root/more.tf", c.file)
		if f := e.Exceeded(); f == nil || f.Code != finding.LimitExceeded || !strings.Contains(f.Message, c.want) {
			t.Errorf("%.60s %.60s gives %v, want the limit of %s", c.expression, c.file, f, c.want)
		}
	}
}
