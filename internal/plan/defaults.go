package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// defaulter gives the CRDs whose defaults the API server applies to an object. It is nil if there are none.
func (d *diff) defaulter(o *manifest.Object) *validate.Validator {
	if karpenter.IsAlpha(o) { // the alpha CRDs default nothing
		return nil
	}
	defaulter, tried := d.defaulters[o.APIVersion()]
	if !tried {
		defaulter = d.loadDefaulter(o)
		d.defaulters[o.APIVersion()] = defaulter
	}
	return defaulter
}

// loadDefaulter takes the newer of the two releases that stores the object's version. Failing both, it
// takes the built-in release, which needs no download and has the same v1 defaults for what causes drift.
func (d *diff) loadDefaulter(o *manifest.Object) *validate.Validator {
	releases := []release.Release{d.from, d.to}
	slices.SortFunc(releases, func(a, b release.Release) int { return b.Compare(a) })
	var causes []string
	for _, r := range slices.Compact(append(releases, builtInRelease())) {
		if r.Storage(o.Kind()) != o.APIVersion() {
			continue
		}
		files, err := d.planner.request.CRDs(r, when(r == d.to, d.planner.options.CRDDigest))
		if err == nil {
			return validate.New(files)
		}
		if errors.Is(err, crd.ErrDigest) {
			d.planner.findings.Add(finding.CRDsUnavailable.New(fmt.Sprintf("The objects cannot be compared: %v.", err),
				"Supply the CRDs as the message says."))
			d.err = errors.Join(d.err, render.ErrNoCRDs)
			return nil
		}
		causes = append(causes, err.Error())
	}
	message := fmt.Sprintf("The CRD defaults of %s are not known, so a default that is written out counts as a change", o.APIVersion())
	d.planner.findings.Add(finding.DefaultsUnknown.New(strings.Join(append([]string{message}, causes...), ": ")+".",
		"Give --crd-source a folder or URL that has the CRDs."))
	return nil
}

func builtInRelease() release.Release {
	for _, r := range slices.Backward(release.All()) {
		if crd.IsBuiltIn(r) {
			return r
		}
	}
	return release.Newest()
}

// restorePruned puts back the fields that defaulting removed as unknown. The CRDs that were
// used may be older than the cluster's, and a change to such a field must not go unseen.
func restorePruned(defaulted, written *manifest.Node) {
	if defaulted.Is(manifest.List) && len(defaulted.Items()) == len(written.Items()) {
		for i, item := range written.Items() {
			restorePruned(defaulted.Items()[i], item)
		}
	}
	if !defaulted.Is(manifest.Map) {
		return
	}
	present := map[string]*manifest.Node{}
	for _, entry := range defaulted.Entries() {
		present[entry.Key] = entry
	}
	for _, entry := range written.Entries() {
		if own := present[entry.Key]; own != nil {
			restorePruned(own, entry)
		} else {
			defaulted.Children = append(defaulted.Children, entry)
		}
	}
	slices.SortFunc(defaulted.Children, func(a, b *manifest.Node) int { return strings.Compare(a.Key, b.Key) })
}
