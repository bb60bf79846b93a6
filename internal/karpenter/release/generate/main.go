// Command generate adds Karpenter releases to the tables of package release, and prints what each one changes.
// `make add-release` runs it:
//
//	generate -tables DIR -source SOURCE... [VERSION...]
//
// A source is a git repository whose name ends in .git, or a folder or base URL that has each tag's files under
// v<X.Y.Z>. A file comes from the first source that has it. Without a version, every tag that the tables lack is added.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

func main() {
	if err := run(os.Args[1:], os.Stdout, downloadKubelet); err != nil {
		fmt.Fprintln(os.Stderr, "add-release:", err)
		os.Exit(1)
	}
}

// run writes nothing unless every release could be read.
func run(args []string, out io.Writer, kubelet kubeletLoader) error {
	scratch, err := os.MkdirTemp("", "add-release")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	from := upstream{kubelet: kubelet}
	flags := flag.NewFlagSet("generate", flag.ContinueOnError)
	dir := flags.String("tables", ".", "the folder of the tables")
	flags.Func("source", "a folder, a base URL or a git repository; repeatable", func(address string) error {
		s, err := newSource(address, scratch)
		from.sources = append(from.sources, s)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	if len(from.sources) == 0 {
		return errors.New("name a source with -source")
	}
	known, err := readTables(*dir)
	if err != nil {
		return err
	}
	versions, err := wanted(flags.Args(), from, known)
	if err != nil {
		return err
	}

	var report bytes.Buffer
	for _, version := range versions {
		known, err = add(known, version, from, &report)
		// One odd tag must not keep out all later releases.
		if errors.Is(err, errNoCRDs) && flags.NArg() == 0 {
			fmt.Fprintf(&report, "Skipped %s: %v.\n\n", version, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", version, err)
		}
	}
	if len(versions) == 0 {
		report.WriteString("The tables have every release of the source.\n")
	}
	if err := writeTables(*dir, known); err != nil {
		return err
	}
	_, err = report.WriteTo(out)
	return err
}

// wanted returns the versions that are named, or else those that the tables lack, oldest first.
func wanted(named []string, from upstream, known []release) ([]*semver.Version, error) {
	var versions []*semver.Version
	for _, name := range named {
		version, ok := stableVersion(name)
		if !ok {
			return nil, fmt.Errorf("%q is not a version such as 1.2.3", name)
		}
		versions = append(versions, version)
	}
	if len(named) == 0 {
		tags, err := from.tags()
		if err != nil {
			return nil, err
		}
		for _, tag := range tags {
			version, ok := stableVersion(tag)
			if !ok || !strings.HasPrefix(tag, "v") {
				continue
			}
			// Releases before the oldest known one are not supported.
			if i, found := find(known, version); !found && (i > 0 || len(known) == 0) {
				versions = append(versions, version)
			}
		}
	}
	slices.SortFunc(versions, (*semver.Version).Compare)
	return slices.CompactFunc(versions, (*semver.Version).Equal), nil
}

func stableVersion(tag string) (*semver.Version, bool) {
	version, err := semver.StrictNewVersion(strings.TrimPrefix(tag, "v"))
	return version, err == nil && version.Prerelease() == "" && version.Metadata() == ""
}

func find(known []release, version *semver.Version) (int, bool) {
	return slices.BinarySearchFunc(known, version, func(r release, v *semver.Version) int { return r.version.Compare(v) })
}

// add reads a release, and reports how it differs from the one before it. A known one is read again.
func add(known []release, version *semver.Version, from upstream, report io.Writer) ([]release, error) {
	i, isKnown := find(known, version)
	before := release{version: semver.New(0, 0, 0, "", "")}
	if i > 0 {
		before = known[i-1]
	}
	fallback := before
	if isKnown {
		fallback = known[i]
	}
	r, gaps, err := from.release(version, fallback)
	if err != nil {
		return known, err
	}
	describe(report, before, r, gaps)
	if isKnown {
		known[i] = r
		return known, nil
	}
	return slices.Insert(known, i, r), nil
}
