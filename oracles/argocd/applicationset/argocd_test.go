package applicationset

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/argoproj/argo-cd/v3/applicationset/controllers/template"
	"github.com/argoproj/argo-cd/v3/applicationset/generators"
	"github.com/argoproj/argo-cd/v3/applicationset/utils"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	repocache "github.com/argoproj/argo-cd/v3/reposerver/cache"
	"github.com/argoproj/argo-cd/v3/reposerver/metrics"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	"github.com/argoproj/argo-cd/v3/util/cache"
	"github.com/argoproj/argo-cd/v3/util/git"
	"github.com/sirupsen/logrus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubefake "k8s.io/client-go/kubernetes/fake"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

const namespace = "argocd"

// A controller is Argo CD's generators, with the test data's Secrets and repository.
type controller struct {
	client     client.Client
	generators map[string]generators.Generator
}

func newController(t *testing.T) controller {
	t.Helper()
	logrus.SetOutput(io.Discard)
	t.Setenv("ARGOCD_LOG_LEVEL", "panic")
	var secrets []runtime.Object
	for _, secret := range readData[corev1.SecretList](t, "secrets.yaml").Items {
		// The API server does this.
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		for key, value := range secret.StringData {
			secret.Data[key] = []byte(value)
		}
		secrets = append(secrets, &secret)
	}
	// The git generator's only Get is of the project, and any project will do.
	anyProject := interceptor.Funcs{
		Get: func(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
			return nil
		},
	}
	c := fake.NewClientBuilder().WithRuntimeObjects(secrets...).WithInterceptorFuncs(anyProject).Build()
	all := generators.GetGenerators(t.Context(), c, kubefake.NewClientset(secrets...), namespace, newRepos(t), nil, generators.SCMConfig{})
	return controller{c, all}
}

// generate also turns a panic into an error, as the controller's runtime does.
func (c controller) generate(spec v1alpha1.ApplicationSetSpec) (apps []v1alpha1.Application, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	set := v1alpha1.ApplicationSet{ObjectMeta: metav1.ObjectMeta{Name: "set", Namespace: namespace}, Spec: spec}
	apps, _, err = template.GenerateApplications(logrus.NewEntry(logrus.StandardLogger()), set, c.generators, &utils.Render{}, c.client)
	return apps, err
}

// repos has the repo-server's own code list one git repository, whatever a generator names.
type repos struct {
	service *repository.Service
	repo    *v1alpha1.Repository
}

func newRepos(t *testing.T) repos {
	t.Helper()
	dir, clones := t.TempDir(), t.TempDir()
	for name, text := range readData[map[string]string](t, "files.yaml") {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, args := range [][]string{
		{"init", "--initial-branch=main"},
		{"-c", "core.autocrlf=false", "add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "commit", "--message=test"},
	} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	// The repo-server keeps its clones unreadable.
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwx", clones).Run() })
	store := repocache.NewCache(cache.NewCache(cache.NewInMemoryCache(time.Hour)), time.Hour, time.Hour, 0)
	service := repository.NewService(metrics.NewMetricsServer(), store, repository.RepoServerInitConstants{}, git.NoopCredsStore{}, clones)
	return repos{service, &v1alpha1.Repository{Repo: "file://" + dir}}
}

func (r repos) GetFiles(ctx context.Context, _, _, _, pattern string, _, _ bool) (map[string][]byte, error) {
	response, err := r.service.GetGitFiles(ctx, &apiclient.GitFilesRequest{Repo: r.repo, Revision: "main", Path: pattern})
	return response.GetMap(), err
}

func (r repos) GetDirectories(ctx context.Context, _, _, _ string, _, _ bool) ([]string, error) {
	response, err := r.service.GetGitDirectories(ctx, &apiclient.GitDirectoriesRequest{Repo: r.repo, Revision: "main"})
	return response.GetPaths(), err
}
