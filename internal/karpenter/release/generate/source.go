package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// A source has the files of upstream's tags.
type source interface {
	tags() ([]string, error)
	// read and list fail with fs.ErrNotExist for what the tag lacks.
	read(tag, file string) ([]byte, error)
	list(tag, dir string) ([]string, error)
}

var errCannotList = errors.New("a base URL cannot be listed")

func newSource(address, scratch string) (source, error) {
	switch {
	case strings.HasSuffix(address, ".git"):
		clones, err := os.MkdirTemp(scratch, "")
		return repository{address, folder(clones)}, err
	case strings.HasPrefix(address, "https://"), strings.HasPrefix(address, "http://"):
		base, err := url.Parse(address)
		return site{base}, err
	}
	_, err := os.Stat(address)
	return folder(address), err
}

// A folder has a subfolder for each tag.
type folder string

func (f folder) tags() ([]string, error) { return f.list(".", ".") }

// read follows no link out of the folder, since a clone may hold any link.
func (f folder) read(tag, file string) ([]byte, error) {
	opened, err := os.OpenInRoot(string(f), filepath.Join(tag, file))
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return io.ReadAll(opened)
}

func (f folder) list(tag, dir string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(string(f), tag, dir))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// A repository is cloned once for each tag that is read.
type repository struct {
	address string
	clones  folder
}

func (r repository) tags() ([]string, error) {
	refs, err := git("ls-remote", "--tags", "--refs", "--", r.address)
	var tags []string
	for line := range strings.Lines(refs) {
		_, tag, _ := strings.Cut(strings.TrimSpace(line), "refs/tags/")
		tags = append(tags, tag)
	}
	return tags, err
}

func (r repository) read(tag, file string) ([]byte, error) {
	if err := r.clone(tag); err != nil {
		return nil, err
	}
	return r.clones.read(tag, file)
}

func (r repository) list(tag, dir string) ([]string, error) {
	if err := r.clone(tag); err != nil {
		return nil, err
	}
	return r.clones.list(tag, dir)
}

func (r repository) clone(tag string) error {
	dir := filepath.Join(string(r.clones), tag)
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	// Converted line ends would change the digests.
	_, err := git("clone", "--quiet", "--depth=1", "--config=core.autocrlf=false", "--branch="+tag, "--", r.address, dir)
	return err
}

func git(args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command("git", args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// A site serves single files, as raw.githubusercontent.com does.
type site struct{ base *url.URL }

func (site) tags() ([]string, error) { return nil, errCannotList }

func (site) list(string, string) ([]string, error) { return nil, errCannotList }

func (s site) read(tag, file string) ([]byte, error) {
	client := http.Client{Timeout: time.Minute}
	response, err := client.Get(s.base.JoinPath(tag, file).String())
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusNotFound:
		return nil, fs.ErrNotExist
	}
	return nil, fmt.Errorf("download %s: the server answered %s", path.Join(tag, file), response.Status)
}
