package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
)

const crdFolder = "pkg/apis/crds"

var errNoCRDs = errors.New("the source has no CRD in its " + crdFolder)

// upstream reads releases from its sources, in order.
type upstream struct {
	sources []source
	kubelet kubeletLoader
}

func (u upstream) tags() ([]string, error) {
	var all []string
	for _, s := range u.sources {
		tags, err := s.tags()
		if err != nil && !errors.Is(err, errCannotList) {
			return nil, err
		}
		all = append(all, tags...)
	}
	if len(all) == 0 {
		return nil, errors.New("the source lists no tag: name a version, or use a folder or a git repository")
	}
	return all, nil
}

// read returns the first of some files that a source has.
func (u upstream) read(version *semver.Version, files ...string) ([]byte, error) {
	for _, s := range u.sources {
		for _, file := range files {
			if data, err := s.read("v"+version.String(), file); !errors.Is(err, fs.ErrNotExist) {
				return data, err
			}
		}
	}
	return nil, fs.ErrNotExist
}

// release reads a tag. What the sources lack is taken from fallback, and gaps says so in sentences.
func (u upstream) release(version *semver.Version, fallback release) (r release, gaps []string, err error) {
	r.version = version
	files, err := u.crdFiles(version)
	if errors.Is(err, errCannotList) {
		files, err = fallback.crdFiles(), nil
		gaps = append(gaps, "A base URL cannot be listed, so a new CRD file was not seen. Look at the tag's "+crdFolder+".")
	}
	if err != nil {
		return r, nil, err
	}
	if err := u.readCRDs(&r, files); err != nil {
		return r, nil, err
	}
	more, err := u.readSupport(&r, fallback)
	if err != nil {
		return r, nil, err
	}
	return r, append(gaps, more...), r.checkCells()
}

func (u upstream) crdFiles(version *semver.Version) ([]string, error) {
	failure := errNoCRDs
	for _, s := range u.sources {
		switch files, err := s.list("v"+version.String(), crdFolder); {
		case errors.Is(err, errCannotList):
			failure = err
		case !errors.Is(err, fs.ErrNotExist):
			return files, err
		}
	}
	return nil, failure
}

func (u upstream) readCRDs(r *release, files []string) error {
	for _, file := range files {
		if path.Ext(file) != ".yaml" {
			continue
		}
		data, err := u.read(r.version, path.Join(crdFolder, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = r.addCRD(file, data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	if len(r.crds) == 0 {
		return errNoCRDs
	}
	return nil
}

// checkCells keeps upstream's text from starting a row or a cell of its own.
func (r release) checkCells() error {
	for cells, rows := range map[int][]string{crdCells: r.crds, fieldCells: r.fields, supportCells: r.support} {
		for _, row := range rows {
			split := strings.Split(row, "\t")
			if len(split) != cells || slices.ContainsFunc(split, func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsControl) }) {
				return fmt.Errorf("%q holds a control character", row)
			}
		}
	}
	return nil
}
