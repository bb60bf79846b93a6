package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// writeFiles writes one file an object. It deletes nothing, and names what an earlier run may have left.
func (a *app) writeFiles(dir string, objects []*manifest.Object) error {
	files := map[string][]byte{}
	for _, o := range objects {
		if o.Blank() {
			continue
		}
		text, err := o.YAML()
		if err != nil {
			return err
		}
		stem := fileStem(o.Parsed())
		name := stem + ".yaml"
		for n := 2; files[name] != nil; n++ {
			name = fmt.Sprintf("%s_%d.yaml", stem, n)
		}
		files[name] = []byte(strings.TrimSuffix(text, "\n") + "\n")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	existing, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for name, data := range files {
		if err := maybe.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	for _, entry := range existing {
		if filepath.Ext(entry.Name()) == ".yaml" && files[entry.Name()] == nil {
			fmt.Fprintf(a.Err, "note: %q is not part of this render, and is left as it is\n", filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

var unsafeInFileName = regexp.MustCompile(`[^a-z0-9.-]+`)

// fileStem is kind_name, with the namespace between them where there is one.
func fileStem(o *manifest.Object) string {
	const longest = 80
	var parts []string
	for _, part := range []string{cmp.Or(o.Kind(), "document"), o.Namespace(), o.Name()} {
		if part = strings.Trim(unsafeInFileName.ReplaceAllString(strings.ToLower(part), "-"), ".-"); part != "" {
			parts = append(parts, part[:min(len(part), longest)])
		}
	}
	return strings.Join(parts, "_")
}
