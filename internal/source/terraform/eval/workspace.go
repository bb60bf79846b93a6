package eval

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// DefaultWorkspace is the one that Terraform starts in.
const DefaultWorkspace = "default"

// Workspaces returns the names that terraform.workspace has been compared with or looked up among, since no file lists them.
// The run's own workspace is not usable if a map that it must be a key of lacks it.
func (e *Evaluator) Workspaces() (names []string, isUsable bool) {
	return slices.Sorted(maps.Keys(e.workspaces)), !e.lacksWorkspace
}

func (e *Evaluator) workspaceValue() *Value {
	return asWorkspace(String(e.workspace, finding.Position{}))
}

func asWorkspace(v *Value) *Value {
	marked := *v
	marked.isWorkspace, marked.hasWorkspace = true, true
	return &marked
}

// carryWorkspace follows the workspace's name through a function that leaves it whole, such as lower or format.
func (c call) carryWorkspace(result *Value) *Value {
	for _, arg := range c.args {
		if !arg.hasWorkspace || !result.isText() || result.hasWorkspace || !strings.Contains(result.Text(), arg.Text()) {
			continue
		}
		marked := *result
		marked.hasWorkspace, marked.isWorkspace = true, arg.isWorkspace && result.Text() == arg.Text()
		return &marked
	}
	return result
}

// noteWorkspaces takes some texts, or the keys of some maps, for names of workspaces, if v is terraform.workspace.
func (e *Evaluator) noteWorkspaces(v *Value, candidates ...*Value) {
	if !v.isWorkspace {
		return
	}
	for _, candidate := range candidates {
		for _, name := range append(slices.Clip(candidate.keys), candidate.Text()) {
			if name != "" && name != DefaultWorkspace && !token.MatchString(name) {
				e.workspaces[name] = true
			}
		}
	}
}

// noteWorkspaceFiles takes the files beside one such as env/default.yaml for those of other workspaces.
// It reports whether the name has the workspace in it.
func (e *Evaluator) noteWorkspaceFiles(given *Value, at finding.Position) bool {
	before, after, ok := strings.Cut(path.Clean(given.Text()), DefaultWorkspace)
	if !ok || !given.hasWorkspace || e.workspace != DefaultWorkspace {
		return false
	}
	found, _ := e.glob(before+"*"+after, at) // the caller reports a bad path
	for _, name := range found {
		e.noteWorkspaces(e.workspaceValue(), String(strings.TrimSuffix(strings.TrimPrefix(name, before), after), at))
	}
	return true
}
