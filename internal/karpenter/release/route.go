package release

import "slices"

// Stops returns the releases that must run on the way from one release to another, in order of
// travel, up or down. Each is the last patch of its line. Neither end is among them.
func Stops(from, to Release) []Release {
	if from.IsZero() || to.IsZero() {
		return nil
	}
	var stops []Release
	stop := func(line string, needed bool) {
		if r := bound(line).LastPatch(); needed && r != from && r != to && !slices.Contains(stops, r) {
			stops = append(stops, r)
		}
	}

	// Only 0.32 runs alpha and beta objects side by side, and only 0.33 to 0.37 lead to 1.0.
	stop("0.32", from.Before("0.32") && to.AtLeast("0.33"))
	stop("0.37", from.Before("0.33") && to.AtLeast("1.0"))
	// 1.1 no longer serves v1beta1, so 1.0.6 or later must first have rewritten what is stored.
	stop("1.0", from.Before("1.0.6") && to.AtLeast("1.1"))

	// From 1.0.9 the NodeClaim CRD accepts the labels that 1.1 adds.
	stop("1.0", from.AtLeast("1.1") && to.Before("1.0.9"))
	// Objects stored as v1 can be read only by a patch that has the converter.
	stop("0.37", from.AtLeast("1.0") && to.Before("0.33"))
	stop(to.Line(), from.AtLeast("1.0") && to.AtLeast("0.33") && !to.Serves("karpenter.sh/v1", "NodePool"))
	// A patch without hash versions takes every node of 0.36 or later for drifted.
	stop(to.Line(), from.AtLeast("0.36") && to.Satisfies("0.32.0 - 0.32.8 || 0.33.0 - 0.33.3 || 0.34.0 - 0.34.3 || 0.35.0 - 0.35.2"))
	stop("0.32", from.AtLeast("0.33") && to.Before("0.32"))
	// Below 0.31.4 no alpha release copes once beta objects have existed.
	stop("0.31", from.AtLeast("0.32") && to.Before("0.31.4"))
	return stops
}
