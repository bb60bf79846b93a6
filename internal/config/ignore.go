package config

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An Ignore is one entry of ignore. It accepts the findings that match all the keys that it has.
type Ignore struct {
	Code finding.Code `json:"code,omitempty"`
	// Path is a glob of files or folders, and Object one of Kind/name.
	Path   string `json:"path,omitempty"`
	Object string `json:"object,omitempty"`
	Reason string `json:"reason"`
	finding.Position
}

// Matches reports whether the entry accepts a finding, whose file is given from the folder of the ClustersFile.
func (i Ignore) Matches(f finding.Finding, file string) bool {
	return (i.Code == "" || i.Code == f.Code) && i.MatchesObject(f.Resource) && i.MatchesFile(file)
}

// MatchesFile reports whether the entry has no path, or one that matches the file or a folder above it.
func (i Ignore) MatchesFile(file string) bool {
	if i.Path == "" {
		return true
	}
	for ; file != ""; file = path.Dir(file) {
		if doublestar.MatchUnvalidated(i.Path, file) {
			return true
		}
		if file == path.Dir(file) {
			break
		}
	}
	return false
}

// MatchesObject reports whether the entry has no object, or one that matches. A glob with no slash matches a kind or a name.
func (i Ignore) MatchesObject(r finding.Resource) bool {
	switch {
	case i.Object == "":
		return true
	case r.Kind == "":
		return false
	case strings.Contains(i.Object, "/"):
		return doublestar.MatchUnvalidated(i.Object, r.Kind+"/"+r.Name)
	}
	return doublestar.MatchUnvalidated(i.Object, r.Kind) || doublestar.MatchUnvalidated(i.Object, r.Name)
}

// String gives the keys that the entry matches by.
func (i Ignore) String() string {
	var keys []string
	for _, key := range [][2]string{{"code", string(i.Code)}, {"path", i.Path}, {"object", i.Object}} {
		if key[1] != "" {
			keys = append(keys, key[0]+": "+key[1])
		}
	}
	return "{" + strings.Join(keys, ", ") + "}"
}

func (r *clustersReader) ignore(n *manifest.Node) Ignore {
	entry := Ignore{Position: n.Position}
	faults := len(r.findings)
	if !r.keys(n, "An entry of ignore", "code", "path", "object", "reason") {
		return entry
	}
	if entry.Code = finding.Code(r.text(n.Get("code"))); entry.Code != "" {
		if _, err := LookUpCode(string(entry.Code)); err != nil {
			r.invalid(n.Get("code"), fmt.Sprintf("This entry of ignore is not used: %v.", err), "Use the code that the finding shows.")
		}
	}
	if n.Get("path").Exists() {
		entry.Path = r.glob(n.Get("path"), r.path(n.Get("path")))
	}
	entry.Object = r.glob(n.Get("object"), r.text(n.Get("object")))
	if len(r.findings) == faults && entry.Code == "" && entry.Path == "" && entry.Object == "" {
		r.invalid(n, "This entry of ignore has no code, path or object, so it would hide every finding.", "Add at least one of the three.")
	}
	entry.Reason = r.required(n, "reason", "This entry of ignore has no reason, so it is not used.",
		"Add reason, which tells the next reader why the finding is accepted.")
	return entry
}

func (r *clustersReader) glob(n *manifest.Node, pattern string) string {
	if !doublestar.ValidatePattern(pattern) {
		r.invalid(n, fmt.Sprintf("%s is not a valid glob: %q.", n.Key, pattern), "Close each [ and {, or put a backslash before it.")
	}
	return pattern
}
