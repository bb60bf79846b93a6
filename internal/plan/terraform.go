package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A terraformSide is the apps that Terraform delivers to a cluster, before or after the change.
type terraformSide struct {
	apps      []cluster.App
	byAddress map[string][]cluster.App
	byObject  map[id]held
	// moves are by root module. Each root has a key.
	moves map[string][]cluster.Move
}

// held is an object as an app has it.
type held struct {
	app    cluster.App
	object *manifest.Object
}

func terraformSideOf(c cluster.Cluster) terraformSide {
	s := terraformSide{byAddress: map[string][]cluster.App{}, byObject: map[id]held{}, moves: map[string][]cluster.Move{}}
	for _, app := range c.Apps {
		if t := app.Terraform; t != nil {
			s.apps, s.byAddress[t.Address], s.moves[t.Root] = append(s.apps, app), append(s.byAddress[t.Address], app), t.Moves
			for i, o := range objectSetOf(app.Objects) {
				s.byObject[i] = held{app, o}
			}
		}
	}
	return s
}

// rootsFor returns the root modules that may hold the state of an earlier one. If it is gone, its folder may have been renamed.
func (s terraformSide) rootsFor(root string, base terraformSide) []string {
	if _, isThere := s.moves[root]; isThere {
		return []string{root}
	}
	var roots []string
	for other := range s.moves {
		if _, wasThere := base.moves[other]; !wasThere {
			roots = append(roots, other)
		}
	}
	slices.Sort(roots)
	return roots
}

// follow applies moved blocks to an address. It is not ok if a removed block takes it out of the state.
func follow(address string, moves []cluster.Move) (moved string, ok bool) {
	left := slices.Clone(moves)
	for i := 0; i < len(left); i++ {
		move := left[i]
		rest, matches := strings.CutPrefix(address, move.From)
		if move.To == "" { // it names every instance
			rest, matches = strings.CutPrefix(withoutKeys(address), withoutKeys(move.From))
		}
		// With a key on either side a block moves one instance, and otherwise all of them.
		isOfInstance := strings.HasSuffix(move.From, "]") || strings.HasSuffix(move.To, "]")
		if !matches || rest != "" && rest[0] != '.' && (rest[0] != '[' || isOfInstance) {
			continue
		}
		if move.To == "" {
			return "", false
		}
		address, left, i = move.To+rest, slices.Delete(left, i, i+1), -1
	}
	return address, true
}

func withoutKeys(address string) string {
	var bare strings.Builder
	depth := 0
	for _, c := range address {
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case depth == 0:
			bare.WriteRune(c)
		}
	}
	return bare.String()
}

// A terraformChange tells what Terraform does about the change.
type terraformChange struct{ base, head terraformSide }

// terraformChangeOf leaves out a module that gets its first caller, since no state held its resources.
func terraformChangeOf(pair clusterPair) terraformChange {
	isLibrary := func(app cluster.App) bool { return app.Terraform != nil && app.Terraform.IsLibrary }
	head := terraformSideOf(pair.head)
	if len(head.apps) > 0 && !slices.ContainsFunc(head.apps, isLibrary) {
		pair.base.Apps = slices.DeleteFunc(slices.Clone(pair.base.Apps), isLibrary)
	}
	return terraformChange{terraformSideOf(pair.base), head}
}

// successor returns the apps that take over an app's place in the state. It is not ok if the app leaves the state undeleted.
func (c terraformChange) successor(old cluster.App) (apps []cluster.App, ok bool) {
	for _, root := range c.head.rootsFor(old.Terraform.Root, c.base) {
		address, isKept := follow(old.Terraform.Address, c.head.moves[root])
		if !isKept {
			return nil, false
		}
		// Terraform itself moves a resource that gains or loses count.
		found := slices.Concat(c.head.byAddress[address], c.head.byAddress[address+"[0]"])
		if bare, hasCount := strings.CutSuffix(address, "[0]"); hasCount {
			found = append(found, c.head.byAddress[bare]...)
		}
		for _, app := range c.head.apps {
			isUnsure := app.Terraform.IsUndecided || old.Terraform.IsUndecided
			if isUnsure && withoutKeys(app.Terraform.Address) == withoutKeys(address) {
				found = append(found, app)
			}
		}
		apps = append(apps, slices.DeleteFunc(found, func(app cluster.App) bool { return app.Terraform.Root != root })...)
	}
	return apps, true
}

// A recreation is why Terraform deletes an object, as a clause, and what prevents that.
type recreation struct {
	cause, fix string
	at         finding.Position
}

const (
	keepInState = "Or take it out of the state with terraform state rm before the apply, which leaves the object in the cluster."
	applyOnly   = "Set apply_only = true on a kubectl_manifest, and apply that first. " + keepInState
)

// leaves reports whether Terraform leaves an object in the cluster once it no longer applies it.
func (c terraformChange) leaves(i id) bool {
	old := c.base.byObject[i]
	if old.object == nil || old.app.Terraform.Address == "" {
		return false
	}
	_, isInState := c.successor(old.app)
	isKeptByHelm := old.app.Terraform.Release != "" && old.object.Annotation("helm.sh/resource-policy").Text() == "keep"
	return !isInState || old.app.KeepsObjects || isKeptByHelm
}

// mayBeRenamed finds an object whose resource now holds a new one of its kind, where one of the two names is not known.
func (c terraformChange) mayBeRenamed(i id) bool {
	old := c.base.byObject[i]
	if old.object == nil || c.head.byObject[i].object != nil {
		return false
	}
	successors, _ := c.successor(old.app)
	for _, app := range successors {
		for other := range objectSetOf(app.Objects) {
			if other.kind == i.kind && c.base.byObject[other].object == nil && strings.Contains(i.name+other.name, "${") {
				return true
			}
		}
	}
	return false
}

func isPartlyRead(app cluster.App) bool {
	return slices.ContainsFunc(app.Unread, hidesObjects) || slices.ContainsFunc(app.Objects, (*manifest.Object).IsBrokenKarpenter)
}

// recreates is zero for an object that Terraform leaves in the cluster, and for one that is simply removed.
func (c terraformChange) recreates(i id, isDelivered bool) recreation {
	old, now := c.base.byObject[i], c.head.byObject[i]
	if old.object == nil || old.app.Terraform.Address == "" || c.leaves(i) || c.mayBeRenamed(i) {
		return recreation{}
	}
	successors, _ := c.successor(old.app)
	isHome := func(app cluster.App) bool { return objectSetOf(app.Objects)[i] != nil }
	switch home := slices.IndexFunc(successors, isHome); {
	case home >= 0:
		return edited(old, held{successors[home], objectSetOf(successors[home].Objects)[i]})
	case slices.ContainsFunc(successors, isPartlyRead):
	case len(successors) > 0 && old.app.Terraform.Release == "":
		if successors[0].Terraform.IgnoresChanges {
			break
		}
		return recreation{old.app.Name + " now holds an object of another kind or name", applyOnly, successors[0].Position}
	case now.object != nil && now.app.Terraform.Address != "":
		return readdressed(old.app, now.app, len(successors) > 0)
	case isDelivered:
		const fix = "Add a removed block with destroy = false for it. "
		return recreation{old.app.Name + " no longer holds it, and something else delivers it", fix + keepInState, old.app.Position}
	}
	return recreation{}
}

func readdressed(old, now cluster.App, isStillThere bool) recreation {
	from, to := old.Terraform.Address, now.Terraform.Address
	switch {
	case strings.Contains(from, `\n`) && withoutKeys(from) == withoutKeys(to):
		return recreation{"its text, which is the key of the for_each in " + withoutKeys(from) + ", changes",
			"Key the for_each by name, as the attribute manifests does, and move the state with terraform state mv. " + applyOnly, now.Position}
	case old.Terraform.Root != now.Terraform.Root && from == to:
		return recreation{fmt.Sprintf("%s moves from the root module in %s to that in %s", old.Name, old.Terraform.Root, now.Terraform.Root),
			"Add a removed block with destroy = false to the first, and import it into the second.", now.Position}
	case old.Terraform.Root != now.Terraform.Root:
		return recreation{fmt.Sprintf("%s is no longer part of the root module in %s", old.Name, old.Terraform.Root),
			"If it is to stay, add a removed block with destroy = false there. " + keepInState, old.Position}
	case isStillThere:
		return recreation{fmt.Sprintf("it leaves the release %s for %s", old.Name, now.Name),
			"Annotate it with helm.sh/resource-policy: keep, and apply that first.", now.Position}
	}
	return recreation{fmt.Sprintf("its address changes from %s to %s with no moved block", old.Name, now.Name),
		fmt.Sprintf("Add a moved block to the root module, with from = %s and to = %s.", from, to), now.Position}
}

// edited is for an object that keeps its place in the state.
func edited(old, now held) recreation {
	before, after := old.app.Terraform, now.app.Terraform
	switch {
	case before.Release != after.Release:
		return recreation{fmt.Sprintf("the namespace and name of its release change from %s to %s", before.Release, after.Release),
			"Keep them. Or annotate the object with helm.sh/resource-policy: keep, and apply that first.", now.app.Position}
	case after.Release != "" || after.IgnoresChanges:
	case old.object.APIVersion() != now.object.APIVersion() && !after.UpdatesVersion:
		return recreation{fmt.Sprintf("its apiVersion changes from %q to %q", old.object.APIVersion(), now.object.APIVersion()),
			"With the provider alekc/kubectl 2.2 or later, set upgrade_api_version = true. " + applyOnly,
			now.object.Root.Get("apiVersion").Position}
	case after.ForceNew && before.Text != after.Text:
		return recreation{"it is edited while force_new is set", "Remove force_new from " + now.app.Name + ".", now.app.Position}
	}
	return recreation{}
}

// reinstallsCRDs finds a release of karpenter-crd that Terraform uninstalls, whether or not it installs it again.
func (c terraformChange) uninstallsCRDs() recreation {
	hasCRDs := func(app cluster.App) bool { return app.Terraform.HasCRDs }
	old, now := slices.IndexFunc(c.base.apps, hasCRDs), slices.IndexFunc(c.head.apps, hasCRDs)
	if old < 0 || c.base.apps[old].KeepsObjects {
		return recreation{}
	}
	before := c.base.apps[old]
	successors, isInState := c.successor(before)
	_, isRootLeft := c.head.moves[before.Terraform.Root]
	// A root module or a call that is not read may still hold the release.
	mayHide := func(app cluster.App) bool {
		return isPartlyRead(app) && strings.HasPrefix(before.Terraform.Address, app.Terraform.Address)
	}
	var r recreation
	switch {
	case !isInState:
	case slices.ContainsFunc(successors, hasCRDs):
		r = edited(held{app: before}, held{app: successors[slices.IndexFunc(successors, hasCRDs)]})
	case now >= 0:
		r = readdressed(before, c.head.apps[now], false)
	case isRootLeft && !slices.ContainsFunc(c.head.apps, mayHide):
		r = recreation{before.Name + " is removed", "Add a removed block with destroy = false for it. " + keepInState, before.Position}
	}
	if r.cause != "" {
		r.cause = "it uninstalls the chart that holds Karpenter's CRDs: " + r.cause
	}
	return r
}
