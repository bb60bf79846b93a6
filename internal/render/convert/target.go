package convert

import "slices"

// targetStage has the rules for changes within an API version, and those that options ask for.
// They apply to converted and written objects alike.
func targetStage() stage {
	return stage{
		pool: []rule{correctReference, reservedAsText, doNotConsolidate, dropObsoleteAnnotations, tooNew, omittedDelay, freezeDrift},
		class: []rule{
			commasInTags, volumeSizesAsText, restrictedTags, placeholderImage, al2Images, dropObsoleteAnnotations, tooNew,
			newKubeletOnOldFamily, openKubeletDown,
		},
		join: (*objectSet).reportClassDrift,
	}
}

func dropObsoleteAnnotations(e *Edit) {
	if e.target.AtLeast("1.1") {
		e.unannotate(referenceAnnotation, ubuntuAnnotation, aliasVersionAnnotation)
	}
}

// reportClassDrift gives each NodePool the findings of the changes to its EC2NodeClass.
func (s *objectSet) reportClassDrift() {
	if !slices.ContainsFunc(s.edits, func(e *Edit) bool { return len(e.drifts) > 0 }) {
		return
	}
	classGroups, _ := s.groupByClass()
	for _, f := range classGroups {
		for _, drift := range f.class.drifts {
			if len(f.pools) == 0 {
				f.class.findings.Add(drift)
			}
			for _, pool := range f.pools {
				drift.Resource = pool.Resource()
				pool.findings.Add(drift)
			}
		}
	}
}
