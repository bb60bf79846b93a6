package plan_test

import (
	"cmp"
	"strings"
	"testing"
)

func TestUpgradesThatAreNotEvaluated(t *testing.T) {
	const may, kept = "web=none?", "web=none"
	const (
		open       = "variable \"minor\" {}\nresource \"aws_eks_cluster\" \"c\" {\n  version = var.minor\n}\n"
		ack        = "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: Cluster\nmetadata: {name: c}\nspec: {version: '1.33'}\n"
		stack      = "Parameters: {K8sVersion: {Default: '1.31'}}\nResources:\n  C: {Type: AWS::EKS::Cluster, Properties: {Version: !Ref K8sVersion}}\n"
		cdk        = "new eks.Cluster(this, 'c', {\n  version: eks.KubernetesVersion.V1_MINOR,\n});\n"
		pipeline   = ".github/workflows/deploy.yaml"
		declaredAs = "{apiVersion: karpenter-render.dev/v1, kind: KarpenterClusters, clusters: [{name: k8s/prod, kubeVersion: '1.33'}]}\n"
	)
	type files = map[string]string
	bumped := eksResource("main", "VERSION")
	for name, c := range map[string]struct {
		files      files
		args, want string
	}{
		"a pipeline's variable": {files{"aws/m.tf": open, pipeline: "env:\n  TF_VAR_minor: 1.MINOR\n"}, "", may},
		"a script's variable":   {files{"aws/m.tf": open, "env.sh": "export k8s_version=1.MINOR\n"}, "", may},
		"CDK":                   {files{"lib/stack.ts": cdk}, "", may},
		"Pulumi":                {files{"main.py": "eks.Cluster('c',\n  version='VERSION')\n"}, "", may},
		"a Pulumi stack":        {files{"Pulumi.prod.yaml": "config:\n  app:clusterVersion: 'VERSION'\n"}, "", may},
		"Cluster API":           {files{"c.yaml": "kind: AWSManagedControlPlane\nspec: {version: vVERSION.0}\n"}, "", may},
		"a command":             {files{"up.sh": "eksctl upgrade cluster --version VERSION\n"}, "", may},
		"a stack's parameter":   {files{"c.yaml": stack, "p.yaml": "- ParameterKey: K8sVersion\n  ParameterValue: 'VERSION'\n"}, "", may},
		"a patch": {files{
			"aws/base/c.yaml": ack, "aws/base/kustomization.yaml": "resources: [c.yaml]\n",
			"aws/prod/patch.yaml": "- op: replace\n  path: /spec/version\n  value: 'VERSION'\n",
		}, "", may},
		"a constant of any name": {files{"s.py": "WANTED = 'VERSION'\neks.Cluster('c', version=WANTED)\n"}, "", may},
		"a version in a block":   {files{"config.yaml": "eks:\n  name: c\n  logs:\n    days: 7\n  version: 'VERSION'\n"}, "", may},
		"a block in JSON":        {files{"cdk.json": "{\n  \"cluster\": {\n    \"version\": \"VERSION\"\n  }\n}\n"}, "", may},
		"a block on one line":    {files{"config.yaml": "eks: {name: c, version: 'VERSION'}\n"}, "", may},
		"a map of clusters":      {files{"eks/config.yaml": "clusters:\n  prod:\n    version: 'VERSION'\n"}, "", may},
		"a map of environments":  {files{"config.yaml": "eks:\n  prod:\n    version: 'VERSION'\n"}, "", may},
		"CR line ends":           {files{"config.yaml": "eks:\r  name: c\r  version: 'VERSION'\r"}, "", may},
		"a list of clusters":     {files{"eks/config.yaml": "clusters:\n  - name: prod\n    version: 'VERSION'\n"}, "", may},
		"a typed object":         {files{"config.ts": "const eksConfig: EksProps = {\n  version: 'VERSION',\n};\n"}, "", may},
		"a block of a stack":     {files{"Pulumi.prod.yaml": "config:\n  infra:eks:\n    version: 'VERSION'\n"}, "", may},
		"a claim":                {files{"eks/c.yaml": "kind: KubernetesCluster\nspec:\n  parameters:\n    version: 'VERSION'\n"}, "", may},
		"a table of versions":    {files{"versions.yaml": "eks: 'VERSION'\nhelm: 3.19.0\n"}, "", may},
		"outside the path":       {files{"aws/m.tf": bumped}, "k8s", may},
		"a default outside it":   {files{"aws/v.tf": "variable \"cluster_version\" {\n  type = string\n  default = \"VERSION\"\n}\n"}, "k8s", may},
		"no AMI for it": {files{"lib/stack.ts": cdk, "k8s/prod/n.yaml": pair("web", "ami: {alias: al2023@v20250704}")}, "",
			may + " warning:image-unavailable"},
		"a flag that hides it": {files{"aws/m.tf": bumped}, ". --kube-version 1.33", kept + " warning:cluster-joined"},
		"an entry that is left behind": {files{
			"aws/m.tf": bumped, ".karpenter-render.yaml": declaredAs, "k8s/prod/n.yaml": pair("web", "groups: {tags: {karpenter.sh/discovery: main}}"),
		}, "", may},

		"no alias":                    {files{"lib/stack.ts": cdk, "k8s/prod/n.yaml": pair("web", "ami: {id: ami-1}", "class: amiFamily: AL2023")}, "", kept},
		"declared":                    {files{"lib/stack.ts": cdk, ".karpenter-render.yaml": declaredAs}, "", kept},
		"a known control plane":       {files{"lib/stack.ts": cdk, "aws/m.tf": eksResource("main", "1.33")}, "", kept},
		"another environment":         {files{"Pulumi.dev.yaml": "config:\n  app:clusterVersion: 'VERSION'\n"}, "", kept},
		"another one's line":          {files{"eks.env": "dev_eks_version=1.MINOR\nprod_eks_version=1.33\n"}, "", kept},
		"a linter's schemas":          {files{pipeline: "env:\n  kubernetes_version: VERSION\nrun: kubeconform eks\n"}, "", kept},
		"kubectl":                     {files{"eks.sh": "kubectl_version=1.MINOR.0\n"}, "", kept},
		"another cloud":               {files{"m.tf": "resource \"azurerm_kubernetes_cluster\" \"c\" {\n  kubernetes_version = \"VERSION\"\n}\n"}, "", kept},
		"a chart in CDK":              {files{"s.ts": "new eks.Cluster(this, 'c').addHelmChart('mesh', {\n  version: 'VERSION.2',\n});\n"}, "", kept},
		"the end of a version":        {files{"eks.sh": "cluster_version_tool=0.1.MINOR\n"}, "", kept},
		"a tool":                      {files{"eks.sh": "kube_version=vVERSION.0\n"}, "", kept},
		"a version in another block":  {files{"eks.yaml": "cluster:\n  name: c\nmesh:\n  version: 'VERSION'\n"}, "", kept},
		"a version in an inner block": {files{"eks.yaml": "cluster:\n  mesh:\n    version: 'VERSION'\n"}, "", kept},
		"a language beside a cluster": {files{pipeline: "go-version: 'VERSION'\nimage: nginx:VERSION\nrun: eksctl create cluster -f c.yaml\n"}, "", kept},
		"a matrix of tests":           {files{pipeline: "matrix:\n  k8s: 'VERSION'\nrun: aws eks update-kubeconfig\n"}, "", kept},
		"a product's constant":        {files{"s.ts": "const MESH_VERSION = 'VERSION';\nnew eks.Cluster(this, 'c').addHelmChart('m', {version: MESH_VERSION});\n"}, "", kept},
		"another one in a map":        {files{"eks/config.yaml": "clusters:\n  dev:\n    version: 'VERSION'\n"}, "", kept},
		"prose":                       {files{"README.md": "eks_version = VERSION\n", "eks.sh": "# eks_version=VERSION\n"}, "", kept},
	} {
		t.Run(name, func(t *testing.T) {
			if c.files["k8s/prod/n.yaml"] == "" {
				c.files["k8s/prod/n.yaml"] = pair("web")
			}
			upgrade(t, c.files)
			if r := planOf(t, strings.Fields(cmp.Or(c.args, ".")+" --base main --version 1.14.1")...); r.outcome() != c.want {
				t.Errorf("got %s, want %s\n%s", r.outcome(), c.want, r.text)
			}
		})
	}
}

func TestAnUpgradeInAFileThatIsRenamed(t *testing.T) {
	for version, want := range map[string]string{"1.33": "web=none", "1.34": "web=none?"} {
		git := repository(t)
		write(t, "n.yaml", pair("web"))
		write(t, "up.sh", "eksctl upgrade cluster --version 1.33\n")
		git("add", ".")
		git("commit", "--message", "Start")
		git("rm", "up.sh")
		write(t, "upgrade.sh", "eksctl upgrade cluster --version "+version+"\n")
		for _, step := range []string{"status", "add --all"} {
			git(strings.Fields(step)...)
			if r := planOf(t, ".", "--base", "main", "--version", "1.14.1"); r.outcome() != want {
				t.Errorf("%s after git %s gives %s, want %s\n%s", version, step, r.outcome(), want, r.text)
			}
		}
	}
}

func TestAFolderShowsAnUpgradeThatIsNotEvaluated(t *testing.T) {
	t.Chdir(t.TempDir())
	for side, version := range map[string]string{"old": "1.33", "new": "1.34"} {
		write(t, side+"/n.yaml", pair("web"))
		write(t, side+"/up.sh", "eksctl upgrade cluster --version "+version+"\n")
	}
	if r := planOf(t, "new", "--base", "old", "--version", "1.14.1"); r.outcome() != "web=none?" || !strings.Contains(r.text, "new/up.sh:1") {
		t.Errorf("got %s\n%s", r.outcome(), r.text)
	}
}

func TestAnEditToAnEC2NodeClassWithNoAMIIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	const stale = "ami: {alias: al2023@v20250704}"
	write(t, "old/n.yaml", pair("web", stale))
	write(t, "new/n.yaml", pair("web", stale, "class: tags: {team: a}"))
	r := planOf(t, "new", "--base", "old", "--version", "1.14.1", "--kube-version", "1.34")
	if !strings.HasSuffix(r.outcome(), "error:image-unavailable") {
		t.Errorf("got %s\n%s", r.outcome(), r.text)
	}
}

func TestChangesAroundAutoModeNodePools(t *testing.T) {
	const (
		pool = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: web}, spec: {template: {spec: {\n" +
			"  nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: own}, requirements: []}}}}\n"
		class = "apiVersion: eks.amazonaws.com/v1\nkind: NodeClass\nmetadata: {name: own}\nspec: {role: nodes-MINOR}\n"
		plane = "resource \"aws_eks_cluster\" \"c\" {\n  version = \"1.33\"\n  compute_config {\n    enabled = MINOR < 34\n  }\n}\n"
	)
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a shared NodeClass": {map[string]string{"shared/c.yaml": class, "dev/p.yaml": pool, "prod/p.yaml": pool}, "dev:web=none? prod:web=none?"},
		"only a NodeClass":   {map[string]string{"c.yaml": class}, "warning:class-drifts"},
		"switched off":       {map[string]string{"m.tf": plane, "p.yaml": pool}, "web=none?"},
	} {
		t.Run(name, func(t *testing.T) {
			upgrade(t, c.files)
			if r := planOf(t, ".", "--base", "main"); strings.TrimSpace(r.outcome()) != c.want {
				t.Errorf("got %s, want %s\n%s", r.outcome(), c.want, r.text)
			}
		})
	}
}
