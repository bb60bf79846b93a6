package release

import "slices"

// A Stop is a release to run on the way from one release to another. It is the last patch of its minor version.
type Stop struct {
	Release Release
	Why     string // a whole sentence
	// Optional stops are needed only to be able to roll back.
	Optional bool
}

const (
	whySideBySide   = "It is the only release that runs Provisioners and NodePools side by side."
	whyEarlierPatch = "Earlier patches cannot take over what a newer release has stored."
	// These patches take every node of 0.36 or later for drifted.
	withoutHashVersions = "0.32.0 - 0.32.8 || 0.33.0 - 0.33.3 || 0.34.0 - 0.34.3 || 0.35.0 - 0.35.2"
)

// Route returns the releases to run between two others, in order of travel, up or down. Neither end is among them.
func Route(from, to Release) []Stop {
	if from.IsZero() || to.IsZero() {
		return nil
	}
	table := []struct {
		minor    string
		when     bool
		optional bool
		why      string
	}{
		// Upgrades.
		{AlphaRollback, from.Before(AlphaRollback) && to.AtLeast(BetaAPI), true,
			"No earlier release can be rolled back to once NodePools exist."},
		{from.Line(), from.AtLeast(AlphaRemoved) && !from.servesV1() && to.AtLeast(V1API), true,
			"1.0 can be rolled back only to a patch that has the conversion webhook."},
		{BetaAPI, from.Before(BetaAPI) && to.AtLeast(AlphaRemoved), false, whySideBySide},
		{LastBeta, from.Before(AlphaRemoved) && to.AtLeast(V1API), false, "Only 0.33 to 0.37 lead to 1.0."},
		{V1API, from.Before("1.0.6") && to.AtLeast(BetaRemoved), false,
			"It rewrites what is stored as v1, and 1.1 reads nothing else."},

		// Rollbacks.
		{V1API, from.AtLeast(BetaRemoved) && to.Before("1.0.9"), false,
			"It is the only release that accepts the NodeClaims of 1.1 and still serves v1beta1."},
		// Objects stored as v1 can be read only by a patch that has the conversion webhook.
		{LastBeta, from.AtLeast(V1API) && to.Before(AlphaRemoved), false, whyEarlierPatch},
		{to.Line(), from.AtLeast(V1API) && to.AtLeast(AlphaRemoved) && !to.servesV1(), false, whyEarlierPatch},
		{BetaAPI, from.AtLeast(AlphaRemoved) && to.Before(BetaAPI), false, whySideBySide},
		{to.Line(), from.AtLeast("0.36") && to.Satisfies(withoutHashVersions), false, whyEarlierPatch},
		{AlphaRollback, from.AtLeast(BetaAPI) && to.Before(AlphaRollback), false, whyEarlierPatch},
	}
	var stops []Stop
	for _, row := range table {
		r := LastPatchOf(row.minor)
		listed := slices.ContainsFunc(stops, func(s Stop) bool { return s.Release == r })
		if row.when && r != from && r != to && !listed {
			stops = append(stops, Stop{Release: r, Why: row.why, Optional: row.optional})
		}
	}
	return stops
}

// Stops returns the releases of Route that are required.
func Stops(from, to Release) []Release {
	var required []Release
	for _, stop := range Route(from, to) {
		if !stop.Optional {
			required = append(required, stop.Release)
		}
	}
	return required
}

// Served says which versions of the API group karpenter.sh a cluster serves. That shows its CRDs, and not its controller.
type Served struct {
	Alpha, Beta, V1 bool
}

// Stop returns a release that such a cluster certainly has to run before to, and the API versions that show it.
// It is zero if there is none. Leftover alpha CRDs prove nothing, and v1beta1 beside v1 may be late 0.37 or 1.0.
func (s Served) Stop(to Release) (stop Release, evidence string) {
	switch {
	case s.Alpha && !s.Beta && !s.V1 && to.AtLeast(AlphaRemoved):
		return LastPatchOf(BetaAPI), "only v1alpha5"
	case s.Beta && !s.V1 && to.AtLeast(BetaRemoved):
		return LastPatchOf(V1API), "v1beta1 and not v1"
	case s.V1 && !s.Beta && to.Before(V1API):
		return LastPatchOf(V1API), "v1 and not v1beta1"
	case s.V1 && to.Before(BetaAPI):
		return LastPatchOf(BetaAPI), "v1"
	}
	return Release{}, ""
}

func (r Release) servesV1() bool { return r.Serves("karpenter.sh/v1", "NodePool") }
