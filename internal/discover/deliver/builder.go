// Package deliver works out what one app gives its cluster. The readers of the delivery tools share it.
//
// A reader finds the tree of an app's source with Locate, asks Reach whether the source matters, and
// then calls Build or Install. These add to the app what it reads, its objects, its pins, and a
// finding for whatever could not be evaluated. A Builder may be used by several goroutines, and an app by one.
package deliver

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// MaxApps is the most apps that one repository may declare.
const MaxApps = 10_000

// Options are what a Builder knows besides the files.
type Options struct {
	// Repos maps the URL of another repository to a folder that holds it.
	Repos map[string]string
	// Base is the git ref that the change is compared with, if any.
	Base string
	// Had holds the keys of the apps that had Karpenter's objects before the change.
	Had map[string]bool
	// Wants is set for a search for workloads. An app that reaches a text for which it holds is built too.
	Wants func(text string) bool
}

// A Builder builds the apps of one workspace. Close it when all are built.
type Builder struct {
	workspace *source.Workspace
	options   Options
	apps      atomic.Int64

	trees     memo[string, []source.Tree]
	histories memo[string, source.History]
	revisions memo[[2]string, source.Revision]
	checkouts memo[[2]string, checkout]
	files     memo[string, fileFacts]
	parsed    memo[string, parsedFile]
	folders   memo[string, []string]
	early     memo[string, Reach]

	usesRemote  memo[string, bool]
	assignments memo[string, []Assignment]
	terraform   memo[[2]string, []string]

	mutex sync.Mutex
	// written are the temporary folders of other revisions.
	written []checkout
}

// New returns a Builder for the apps that a workspace declares.
func New(w *source.Workspace, options Options) *Builder {
	return &Builder{workspace: w, options: options}
}

// Workspace is the one whose apps are built.
func (b *Builder) Workspace() *source.Workspace { return b.workspace }

// Count notes more apps, and reports whether all are within MaxApps. A reader stops once they are not.
func (b *Builder) Count(apps int) bool {
	return b.apps.Add(int64(apps)) <= MaxApps
}

// PastLimit returns the finding for too many apps, if there are.
func (b *Builder) PastLimit() finding.List {
	if b.Count(0) {
		return nil
	}
	return finding.List{TooManyApps()}
}

// TooManyApps is the finding for a repository past MaxApps.
func TooManyApps() finding.Finding {
	return finding.LimitExceeded.New(fmt.Sprintf("The repository declares more than the limit of %d,000 apps.", MaxApps/1000),
		"Check its folders one at a time, or make its generators narrower.")
}

// Close deletes the temporary folders of other revisions.
func (b *Builder) Close() {
	for _, c := range b.written {
		c.remove()
	}
}

// NameRevisions has the apps name the files of other revisions as git does, such as v1.2:pools.yaml.
func (b *Builder) NameRevisions(apps []*cluster.App) {
	var pairs []string
	for _, c := range b.written {
		pairs = append(pairs, c.tree.Top+"/", c.label+":")
	}
	if len(pairs) == 0 {
		return
	}
	rename := strings.NewReplacer(pairs...).Replace
	renamed := map[*manifest.Object]bool{}
	for _, app := range apps {
		app.File = rename(app.File)
		for _, o := range app.Objects {
			if !renamed[o] {
				renamed[o] = true
				o.RenameFiles(rename)
			}
		}
		for i := range app.Reads {
			app.Reads[i] = rename(app.Reads[i])
		}
		for i, f := range app.Unread {
			app.Unread[i].File, app.Unread[i].Message = rename(f.File), rename(f.Message)
		}
		for i := range app.Pins {
			app.Pins[i].File = rename(app.Pins[i].File)
		}
		for i, installation := range app.Installations {
			app.Installations[i].File = rename(installation.File)
			for _, n := range installation.Values.Walk() {
				n.File = rename(n.File)
			}
		}
	}
}

// A memo works each key's value out once. Its zero value is ready.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, find func() V) V {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(find))
	}
	return once.(func() V)()
}
