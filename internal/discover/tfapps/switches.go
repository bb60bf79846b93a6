package tfapps

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// A Block is a resource or a module call that a count or a for_each may switch off.
type Block struct {
	finding.Position
	Address string
	// Digest changes with what it would deliver.
	Digest string
	// IsDecided says that some cluster gets it, or that the repository has the variables with which none does.
	IsDecided bool
}

type switched struct {
	address         string
	digests         []string
	isOn, isDecided bool
}

// noteSwitch records one instance of a block. Where only the defaults are known, a real cluster is likely to have other values.
func (r *run) noteSwitch(app *cluster.App, resource *eval.Resource, isOff bool) {
	s := r.repository.switches[resource.At]
	if s == nil {
		s = &switched{address: r.Show(resource.Block)}
		r.repository.switches[resource.At] = s
	}
	s.isOn = s.isOn || !isOff
	s.isDecided = s.isDecided || !isOff || r.hasVariableFiles() || resource.HasConstantCount()
	if s.isDecided {
		return
	}
	s.digests = append(s.digests, r.Basis(resource.All(), resource.Switches()))
	for _, o := range app.Objects {
		s.digests = append(s.digests, r.Show(deliver.Text(o.Root)))
	}
	for _, pin := range app.Pins {
		s.digests = append(s.digests, pin.Version)
	}
	for _, f := range app.Unread {
		s.digests = append(s.digests, f.Basis)
	}
}

func (r *run) hasVariableFiles() bool {
	return r.unit != nil || len(r.root.VarFiles) > 0 || slices.ContainsFunc(r.repository.loader.In(r.dir), eval.IsAutomatic)
}

func (r *repository) collectSwitches() {
	for at, s := range r.switches {
		r.Blocks = append(r.Blocks, Block{Position: at, Address: s.address, Digest: deliver.Digest(s.digests...), IsDecided: s.isDecided})
		if !s.isOn {
			f := finding.NotRead.New("With the variables in the repository this block is switched off for every cluster, so it is not checked.",
				"If it is switched on in another way, commit a .tfvars file that does so.").At(at).As(finding.Info)
			f.Basis = deliver.Digest("off")
			r.Unread.Add(f)
		}
	}
}
