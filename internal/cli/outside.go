package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// outsideFlags gives a command the flags for what apps need from outside the repository.
func outsideFlags(cmd *cobra.Command) func() (discover.Outside, error) {
	repos := cmd.Flags().StringArray("repo", nil, "A checkout of another repository that apps refer to, as `URL=DIR` (repeatable)")
	secrets := cmd.Flags().String("cluster-secrets", "",
		"A `file` of Argo CD's cluster Secrets, for the clusters generator. Only names, servers, labels and annotations are read")
	return func() (discover.Outside, error) {
		outside := discover.Outside{Repos: map[string]string{}, SecretsFile: *secrets}
		for _, value := range *repos {
			address, dir, err := parseRepo(value)
			if err != nil {
				return outside, err
			}
			if other, taken := outside.Repos[address]; taken && other != dir {
				return outside, fmt.Errorf("--repo gives %s two folders: %s and %s", address, other, dir)
			}
			outside.Repos[address] = dir
			outside.Arguments = append(outside.Arguments, "--repo", address+"="+dir)
		}
		if *secrets == "" {
			return outside, nil
		}
		outside.Arguments = append(outside.Arguments, "--cluster-secrets", *secrets)
		var err error
		if outside.ClusterSecrets, err = readClusterSecrets(*secrets); err != nil {
			return outside, fmt.Errorf("reading --cluster-secrets: %w", err)
		}
		return outside, nil
	}
}

// parseRepo drops the credentials of a web address, since suggested commands repeat it in logs and comments.
func parseRepo(value string) (address, dir string, err error) {
	address, dir, _ = strings.Cut(value, "=")
	if address == "" || dir == "" {
		return "", "", errors.New("--repo takes URL=DIR: the address that apps use, and a checkout of that repository")
	}
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil && strings.HasPrefix(parsed.Scheme, "http") {
		parsed.User = nil
		address = parsed.String()
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", "", fmt.Errorf("--repo %s: %s is not a folder", address, dir)
	}
	return address, dir, nil
}

// readClusterSecrets quotes nothing from the file, which holds credentials.
func readClusterSecrets(name string) ([]*manifest.Object, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readWithinLimit(file, name)
	if err != nil {
		return nil, err
	}
	documents := manifest.ParseAll(name, data).Objects
	if _, items, isList := manifest.ParseList(name, data); isList && len(documents) == 1 {
		documents = items
	}
	var secrets []*manifest.Object
	for len(documents) > 0 {
		o := documents[0].Parsed()
		documents = documents[1:]
		switch {
		case o.Problem != nil:
			return nil, fmt.Errorf("%s is not valid YAML or JSON, or is over a size limit", o.Problem.Place())
		case strings.HasSuffix(o.Kind(), "List"):
			for _, item := range o.Root.Get("items").Items() {
				listed := manifest.New(item)
				listed.Position = item.Position
				documents = append(documents, listed)
			}
		case o.Kind() == "Secret":
			secrets = append(secrets, withoutCredentials(o))
		}
	}
	if len(secrets) == 0 {
		return nil, fmt.Errorf("%s holds no Secret; fill it with kubectl get secrets -n argocd -l argocd.argoproj.io/secret-type=cluster -o yaml",
			name)
	}
	return secrets, nil
}

// withoutCredentials also drops kubectl's annotation, which has a copy of them that a template could print.
func withoutCredentials(secret *manifest.Object) *manifest.Object {
	bare := manifest.New(secret.Root.Clone())
	bare.Position = secret.Position
	bare.Root.Get("data").Remove("config")
	bare.Root.Get("stringData").Remove("config")
	bare.Unannotate(func(key string) bool { return key == "kubectl.kubernetes.io/last-applied-configuration" })
	return bare
}
