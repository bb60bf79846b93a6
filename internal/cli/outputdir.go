package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// writeFiles writes one file an object, all or none. It deletes nothing, and names what an earlier run may have left.
func (a *app) writeFiles(ctx context.Context, dir string, objects []*manifest.Object) error {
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
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return journal.Create(ctx, dir, files)
	}
	if err := a.undoStoppedRun(ctx, []string{dir}); err != nil {
		return err
	}
	existing, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if err := journal.Replace(ctx, dir, files); err != nil {
		return err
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
