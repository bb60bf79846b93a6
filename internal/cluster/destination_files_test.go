package cluster

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func TestALooseDestinationOfPlainFilesAlone(t *testing.T) {
	const file, text = "clusters/prod/pool.yaml", "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\n"
	app := &App{
		Name: file, Kind: Files, Position: finding.Position{File: file}, Reads: []string{file}, Objects: manifest.Parse(file, []byte(text)).Objects,
		Destination: Destination{Name: "prod", Folder: "clusters/prod", IsLoose: true},
	}
	if got := NewRepository([]*App{app}, nil).Clusters; len(got) != 1 || got[0].Name != "prod" {
		t.Errorf("got %+v, want the cluster prod", got)
	}
}
