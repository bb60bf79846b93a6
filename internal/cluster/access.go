package cluster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
)

// An Access is the IAM roles and policies of one file, or of one Terraform root module with one set of variables.
type Access struct {
	// Destination is that of the root module's apps, and zero for a file.
	Destination Destination
	// Place is a file that stands for it.
	Place string
	// Reads are the files that a root module's policies are made from.
	Reads []string
	Roles []iam.Role
}

// Policies returns those of the controller's role.
func (a Access) Policies() []iam.Policy { return a.policiesOf(iam.Role.IsControllers) }

func (a Access) policiesOf(matches func(iam.Role) bool) []iam.Policy {
	var policies []iam.Policy
	for _, role := range a.Roles {
		if matches(role) {
			policies = append(policies, role.Policies...)
		}
	}
	return policies
}

// isPartOf reports whether the same Terraform run delivers one of a cluster's apps. A provider's alias may follow the name.
func (a Access) isPartOf(c Cluster) bool {
	return !a.Destination.IsZero() && slices.ContainsFunc(c.Apps, func(app App) bool {
		return app.Terraform != nil && app.Destination.Folder == a.Destination.Folder &&
			strings.HasPrefix(app.Destination.Name+"/", a.Destination.Name+"/")
	})
}

// AssignAccess gives each cluster the policies of its own root module. A cluster without any takes them from elsewhere in the
// repository, where all that could be meant agree.
func (r *Repository) AssignAccess(all []Access) {
	var free []Access
	for _, a := range all {
		if !slices.ContainsFunc(r.Clusters, a.isPartOf) {
			free = append(free, a)
		}
	}
	for i, c := range r.Clusters {
		own := slices.DeleteFunc(slices.Clone(all), func(a Access) bool { return !a.isPartOf(c) })
		near := slices.DeleteFunc(slices.Clone(free), func(a Access) bool { return areOtherStages(a.Place, c.Name+"/"+c.place()) })
		var policies []iam.Policy
		for _, a := range own {
			policies = append(policies, a.Policies()...)
		}
		if len(policies) == 0 && (len(c.Pins)+len(c.Installations()) > 0 || slices.ContainsFunc(c.Objects(), karpenter.UsesAWS)) {
			policies = r.borrowPolicies(c, near)
		}
		r.Clusters[i].Policies = WithExtraPolicies(policies, slices.Concat(own, near))
	}
}

// WithExtraPolicies adds to a controller's policies those with Karpenter's name whose role is not known.
func WithExtraPolicies(policies []iam.Policy, others []Access) []iam.Policy {
	if len(policies) == 0 {
		return nil
	}
	for _, a := range others {
		for _, p := range a.policiesOf(iam.Role.MayExtendControllers) {
			p.DropDenials() // it may be another role's
			policies = append(policies, p)
		}
	}
	return policies
}

func (r *Repository) borrowPolicies(c Cluster, free []Access) []iam.Policy {
	candidates := slices.DeleteFunc(slices.Clone(free), func(a Access) bool { return len(a.Policies()) == 0 })
	own := tellingWords(c.Name)
	named := slices.DeleteFunc(slices.Clone(candidates), func(a Access) bool {
		theirs := tellingWords(a.Place)
		return len(own) == 0 || slices.ContainsFunc(own, func(word string) bool { return !slices.Contains(theirs, word) })
	})
	if len(named) > 0 {
		candidates = named
	}
	candidates = Nearest(c.place(), candidates, func(a Access) string { return a.Place })
	for _, a := range candidates {
		isNearest := slices.ContainsFunc(Nearest(a.Place, r.Clusters, Cluster.place), func(other Cluster) bool { return other.Name == c.Name })
		if !isNearest && len(named) != 1 || !iam.Unite(a.Policies()).AllowsAlike(iam.Unite(candidates[0].Policies())) {
			return nil
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return candidates[0].Policies()
}

// place is a path that stands for the cluster.
func (c Cluster) place() string {
	if d := c.Destination; d.Folder != "" && !d.IsLoose || len(c.Apps) == 0 {
		return d.Folder + "/-"
	}
	return c.Apps[0].File
}

var word = regexp.MustCompile(`[a-z0-9]+`)

// tellingWords leaves out the words that tell no two clusters apart.
func tellingWords(name string) []string {
	return slices.DeleteFunc(word.FindAllString(strings.ToLower(name), -1), func(word string) bool {
		return slices.Contains([]string{"karpenter", "eks", "cluster", "clusters", "in", "terraform"}, word)
	})
}

var stage = regexp.MustCompile(`^(?:(dev)(?:elopment)?|(pr)(?:od|d|oduction)|(st)(?:g|age|aging)|(qa|uat|sandbox|preprod|nonprod))\d*$`)

// areOtherStages reports whether both paths name a stage, such as prod, and no stage is in both.
func areOtherStages(a, b string) bool {
	stagesOf := func(name string) []string {
		var stages []string
		for _, word := range tellingWords(name) {
			if match := stage.FindStringSubmatch(word); match != nil {
				stages = append(stages, strings.Join(match[1:], ""))
			}
		}
		return stages
	}
	ours, theirs := stagesOf(a), stagesOf(b)
	return len(ours) > 0 && len(theirs) > 0 && !overlap(ours, theirs)
}
