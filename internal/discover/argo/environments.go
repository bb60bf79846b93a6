package argo

import (
	"context"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An Environment is a chart of Applications with one of the values files in its folder.
// Teams often create the root app by hand, so that nothing in the repository names the file.
type Environment struct {
	Name, File string
	Objects    func() ([]*manifest.Object, error)
}

// followEach follows a start as it is, and then in each of its environments. No two of those share a cluster.
func (r *reader) followEach(ctx context.Context, start Start) ([]*cluster.App, error) {
	apps, err := r.follow(ctx, start)
	if err != nil || len(start.Environments) == 0 {
		return apps, err
	}
	hosts := make([]cluster.Destination, len(apps))
	for i := range hosts {
		hosts[i] = r.hostOf(start)
	}
	for _, e := range start.Environments {
		if !r.Count(0) || len(apps) > deliver.MaxApps {
			break
		}
		host := cluster.Destination{Name: cluster.InCluster, Folder: e.File, Root: e.Name}
		found, err := r.follow(ctx, Start{File: start.File, Objects: e.Objects, Host: host})
		if err != nil {
			return nil, err
		}
		for _, app := range found {
			app.Parameters = append(app.Parameters, e.File)
		}
		apps, hosts = append(apps, found...), append(hosts, slices.Repeat([]cluster.Destination{host}, len(found))...)
	}
	separate(apps, hosts)
	for _, app := range apps {
		excuseFailures(app)
	}
	return apps, nil
}

// separate keeps apart the apps that several environments send to a cluster of one name. Each app has its host at the same index.
func separate(apps []*cluster.App, hosts []cluster.Destination) {
	first, isShared := map[cluster.Destination]cluster.Destination{}, map[cluster.Destination]bool{}
	for i, app := range apps {
		if host, isSeen := first[app.Destination]; !isSeen {
			first[app.Destination] = hosts[i]
		} else if host != hosts[i] {
			isShared[app.Destination] = true
		}
	}
	for i, app := range apps {
		if app.Destination.IsNamed() && isShared[app.Destination] {
			app.Destination.Folder, app.Destination.Root = hosts[i].Folder, hosts[i].Root
		}
	}
}

// excuseFailures makes no error of a failed build, since the root app may combine the values files in another way.
func excuseFailures(app *cluster.App) {
	for i, f := range app.Unread {
		if f.Code != finding.BuildFailed {
			continue
		}
		app.Unread[i] = finding.NotRead.New(strings.TrimSuffix(f.Message, ".")+". It comes from a chart whose root app is not in the repository.",
			"Correct that, or add the root Application to the repository if it gives the chart other values.").At(f.Position)
		app.Unread[i].Basis = deliver.Digest(app.Name, f.Basis)
	}
}

// withGuesses adds the apps of each chart with environments, less its clusters that repeat what is already delivered.
// A repository that commits its rendered manifests has every Application twice.
func withGuesses(apps []*cluster.App, charts [][]*cluster.App) []*cluster.App {
	for _, guessed := range charts {
		isKnown, isNew := map[string]bool{"": true}, map[cluster.Destination]bool{}
		for _, app := range apps {
			isKnown[contentOf(app)] = true
		}
		for _, app := range guessed {
			isNew[app.Destination] = isNew[app.Destination] || !isKnown[contentOf(app)]
		}
		for _, app := range guessed {
			if !isNew[app.Destination] {
				app.Objects, app.Pins, app.Installations, app.Unread = nil, nil, nil, nil // its files stay claimed
			}
		}
		apps = append(apps, guessed...)
	}
	return apps
}

// contentOf digests what an app gives Karpenter, and is empty if that is nothing.
func contentOf(app *cluster.App) string {
	var texts []string
	for _, o := range manifest.Filter(app.Objects, karpenter.IsAnyProvider) {
		texts = append(texts, deliver.Text(o.Root))
	}
	for _, pin := range app.Pins {
		texts = append(texts, pin.Version)
	}
	for _, installation := range app.Installations {
		texts = append(texts, deliver.Text(installation.Values))
	}
	for _, f := range app.Unread {
		texts = append(texts, f.Message, f.Basis)
	}
	if len(texts) == 0 {
		return ""
	}
	return deliver.Digest(append(texts, app.Name)...)
}
