package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type release struct {
	version *semver.Version
	crds    []*definition
}

type definition struct {
	apiextensionsv1.CustomResourceDefinition
	digest string
	facts  []string
}

// readSource returns the stable releases in a CRD source, oldest first.
func readSource(source fs.FS) ([]release, error) {
	files, err := fs.Glob(source, "v*/pkg/apis/crds/*.yaml")
	if err != nil {
		return nil, err
	}
	var releases []release
	parsed := map[string]*definition{} // by digest: most files are shared by several releases
	for _, file := range files {
		tag, _, _ := strings.Cut(file, "/")
		version, err := semver.StrictNewVersion(tag[1:])
		if err != nil || version.Prerelease() != "" {
			continue
		}
		d, err := readDefinition(source, file, parsed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if isDraft(version, d) {
			continue
		}
		if len(releases) == 0 || !releases[len(releases)-1].version.Equal(version) {
			releases = append(releases, release{version: version})
		}
		last := &releases[len(releases)-1]
		last.crds = append(last.crds, d)
	}
	if len(releases) == 0 {
		return nil, errors.New("no file matches v<X.Y.Z>/pkg/apis/crds/*.yaml")
	}
	slices.SortFunc(releases, func(a, b release) int { return a.version.Compare(b.version) })
	return releases, nil
}

func readDefinition(source fs.FS, file string, parsed map[string]*definition) (*definition, error) {
	data, err := fs.ReadFile(source, file)
	if err != nil {
		return nil, err
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(data))
	if d := parsed[digest]; d != nil {
		return d, nil
	}
	d := &definition{digest: digest}
	if err := yaml.Unmarshal(data, &d.CustomResourceDefinition); err != nil {
		return nil, err
	}
	// The catalogue derives a file's name from the CRD's.
	if want := d.Spec.Group + "_" + d.Spec.Names.Plural + ".yaml"; path.Base(file) != want {
		return nil, fmt.Errorf("the file of this CRD should be named %s", want)
	}
	d.facts = factsOf(d)
	parsed[digest] = d
	return d, nil
}

// isDraft picks out the beta CRDs that lie in upstream's tree at 0.30 and 0.31, but that no chart shipped.
func isDraft(version *semver.Version, d *definition) bool {
	return version.Major() == 0 && version.Minor() < 32 && !strings.HasPrefix(d.Spec.Versions[0].Name, "v1alpha")
}
