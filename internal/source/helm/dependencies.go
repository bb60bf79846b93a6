package helm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// buildDependencies copies the chart below scratch, runs `helm dependency build`
// there, and returns the copy's folder.
func buildDependencies(ctx context.Context, dir, scratch string, opts Options) (string, error) {
	repositories, err := dependencyRepositories(dir)
	if err != nil {
		return "", err
	}
	folders := []string{dir}
	var remote []string
	for _, repository := range repositories {
		path, local := strings.CutPrefix(repository, "file://")
		switch {
		case local && filepath.IsAbs(path):
			folders = append(folders, path)
		case local:
			folders = append(folders, filepath.Join(dir, path))
		case repository == "", opts.SkipRemote:
		case opts.Offline:
			message := fmt.Sprintf("the chart needs a dependency from %s, and this run is offline: run `helm dependency build` first", repository)
			return "", &Error{Message: message, Offline: true}
		default:
			remote = append(remote, repository)
		}
	}

	// The copies keep their whole paths, so a relative file:// address still
	// holds and Chart.lock still matches.
	mirror := func(path string) string {
		return filepath.Join(scratch, "copy", strings.TrimPrefix(path, filepath.VolumeName(path)))
	}
	var copied int64
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		in := &inspection{Options: opts, dir: dir, bytes: copied}
		if err := in.chart(folder); err != nil {
			return "", placeIn(folder, err)
		}
		copied = in.bytes
		if err := in.copyFolder(folder, mirror(folder), ""); err != nil {
			return "", &Error{Message: fmt.Sprintf("collecting the chart and its file:// dependencies: %v", err)}
		}
	}

	if opts.SkipRemote {
		return mirror(dir), placeLocal(dir, mirror)
	}
	h, err := withRepositories(ctx, scratch, remote)
	if err != nil {
		return "", err
	}
	h.Dir = mirror(dir)
	_, err = h.Run(ctx, "dependency", "build")
	return h.Dir, err
}

// placeLocal completes the copy of a chart without Helm, which would download the dependencies that are vendored too.
func placeLocal(dir string, mirror func(string) string) error {
	chart := mirror(dir)
	for _, name := range dependencyFiles {
		for _, d := range readChartFile(chart, name).Dependencies {
			from, isLocal := strings.CutPrefix(d.Repository, "file://")
			if !filepath.IsAbs(from) {
				from = filepath.Join(dir, from)
			}
			if to := filepath.Join(chart, "charts", d.Name); isLocal && !Is(to) && len(packedVersions(chart, d.Name)) == 0 {
				if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.Rename(mirror(from), to)); err != nil {
					return &Error{Message: fmt.Sprintf("the dependency %s cannot be taken from %s", d.Name, d.Repository)}
				}
			}
		}
	}
	return dropRemote(chart)
}

// placeIn makes a limit's file absolute, since it may be in another folder than the chart's.
func placeIn(folder string, err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && failure.Limit != nil {
		failure.Limit.File = filepath.Join(folder, failure.Limit.File)
	}
	return err
}

// dependencyRepositories lists where the chart's dependencies come from.
func dependencyRepositories(dir string) ([]string, error) {
	var repositories []string
	for _, name := range []string{"Chart.yaml", "requirements.yaml", "Chart.lock", "requirements.lock"} {
		var file struct {
			Dependencies []struct {
				Name       string `json:"name"`
				Repository string `json:"repository"`
			} `json:"dependencies"`
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = yaml.Unmarshal(data, &file)
		}
		if err != nil {
			return nil, &Error{Message: fmt.Sprintf("reading %s: %v", name, err)}
		}
		for _, dependency := range file.Dependencies {
			// Helm looks for a dependency at charts/<name>.
			if dependency.Name != "" && !filepath.IsLocal(dependency.Name) {
				return nil, &Error{Message: fmt.Sprintf("%s has the dependency %q, which is a path and not a chart's name", name, dependency.Name)}
			}
			repositories = append(repositories, dependency.Repository)
		}
	}
	return repositories, nil
}

// withRepositories returns a Helm that knows the given repositories, which
// `dependency build` insists on. It works on a copy of the user's list, so their
// aliases and credentials apply and their own list does not grow.
func withRepositories(ctx context.Context, scratch string, remote []string) (Helm, error) {
	list := filepath.Join(scratch, "repositories.yaml")
	h := Helm{Env: []string{
		"HELM_REPOSITORY_CONFIG=" + list,
		"HELM_CACHE_HOME=" + filepath.Join(scratch, "cache"),
		"HELM_REPOSITORY_CACHE=" + filepath.Join(scratch, "cache", "repository"),
	}}
	if len(remote) == 0 {
		return h, nil
	}
	known, err := copyRepositoryList(ctx, list)
	if err != nil {
		return h, err
	}
	for i, address := range remote {
		address = strings.TrimSuffix(address, "/")
		if known[address] || !strings.HasPrefix(address, "http") {
			continue
		}
		known[address] = true
		if _, err := h.Run(ctx, "repo", "add", "--", fmt.Sprintf("karpenter-render-%d", i), address); err != nil {
			return h, err
		}
	}
	return h, nil
}

// copyRepositoryList copies the user's list, if they have one, and returns the addresses in it.
func copyRepositoryList(ctx context.Context, to string) (map[string]bool, error) {
	from, err := Helm{}.Run(ctx, "env", "HELM_REPOSITORY_CONFIG")
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	data, err := os.ReadFile(strings.TrimSpace(string(from)))
	if errors.Is(err, fs.ErrNotExist) {
		return known, nil
	}
	var list struct {
		Repositories []struct {
			URL string `json:"url"`
		} `json:"repositories"`
	}
	if err := errors.Join(err, yaml.Unmarshal(data, &list), os.WriteFile(to, data, 0o600)); err != nil {
		return nil, fmt.Errorf("copying Helm's list of repositories: %w", err)
	}
	for _, repository := range list.Repositories {
		known[strings.TrimSuffix(repository.URL, "/")] = true
	}
	return known, nil
}
