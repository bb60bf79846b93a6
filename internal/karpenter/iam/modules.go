package iam

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// The Terraform modules that write the controller's policy.
const (
	KarpenterModule = "terraform-aws-modules/eks/aws//modules/karpenter"
	AddOnsModule    = "aws-ia/eks-blueprints-addons/aws"
	IRSAModule      = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
)

// A Module is a call of one of them.
type Module struct {
	// Source is one of those, and Constraint the version as it is written.
	Source, Constraint string
	// V1, Profiles and Queue are the switches for 1.0's tag conditions, instance profiles and interruptions. Unknown counts as on.
	V1, Profiles, Queue Use
	// IRSA and PodIdentity are the switches for how the controller gets the role, where they are written.
	// HasOwnTrust says that the call adds to the role's trust policy.
	IRSA, PodIdentity Use
	HasOwnTrust       bool

	version *semver.Version
	// mayBeNewer says that the constraint admits versions past the table's end.
	mayBeNewer bool
}

// A moduleTable is read from every tag of a module.
type moduleTable struct {
	// lasts are the last version of each major one. The table ends at the last of them.
	lasts []string
	// isClosed says that there will be no later version.
	isClosed bool
	// since has the first version to grant each action that not all do. It is "" for one that none grants.
	since map[string]string
	// profilesSince is that for the actions on an instance profile.
	profilesSince string
	// profilesSwitch and queueSwitch are the settings that grant those and the queue's, and statementsInput is where to add others.
	profilesSwitch, queueSwitch, statementsInput string
}

const (
	scopedModuleAt = "20.0.0"  // KarpenterModule takes over upstream's beta policy, and always allows instance profiles
	v1SwitchAt     = "20.24.0" // it gains enable_v1_permissions
	v1ModuleAt     = "21.0.0"  // it writes only the v1 policy, and loses enable_irsa
)

func (m Module) table() moduleTable {
	switch m.Source {
	case IRSAModule:
		return moduleTable{
			lasts: []string{"4.24.1", "5.60.0"}, isClosed: true,
			since: map[string]string{
				"ec2:DescribeSpotPriceHistory": "5.2.0", "pricing:GetProducts": "5.2.0", "ec2:DescribeImages": "5.3.0",
				"sqs:DeleteMessage": "5.8.0", "sqs:GetQueueAttributes": "5.8.0", "sqs:GetQueueUrl": "5.8.0", "sqs:ReceiveMessage": "5.8.0",
				"eks:DescribeCluster": "5.12.0", listProfiles: "", reservations: "", placement: "", instanceStatus: "", zonalShift: "",
			},
			profilesSince: "5.32.0", profilesSwitch: "enable_karpenter_instance_profile_creation = true",
			queueSwitch: "karpenter_sqs_queue_arn", statementsInput: "a policy in role_policy_arns",
		}
	case AddOnsModule:
		return moduleTable{
			lasts:         []string{"1.24.3"},
			since:         map[string]string{listProfiles: "1.23.0", reservations: "", placement: "", instanceStatus: "", zonalShift: ""},
			profilesSince: "1.10.0", profilesSwitch: "karpenter_enable_instance_profile_creation = true",
			queueSwitch: "karpenter_enable_spot_termination = true", statementsInput: "karpenter.policy_statements",
		}
	}
	return moduleTable{
		lasts: []string{"18.31.2", "19.21.0", "20.37.2", "21.19.0"},
		since: map[string]string{
			listProfiles: "21.2.0", reservations: "21.3.1", placement: "21.18.0", instanceStatus: "21.19.0", zonalShift: "21.19.0",
		},
		profilesSince: "19.18.0", profilesSwitch: "enable_karpenter_instance_profile_creation = true",
		queueSwitch: "enable_spot_termination = true", statementsInput: "iam_policy_statements",
	}
}

func (t moduleTable) end() string { return t.lasts[len(t.lasts)-1] }

// firstWith returns the first version that can grant an action, or "" if none does.
func (t moduleTable) firstWith(action string) string {
	if isProfileAction(action) {
		return t.profilesSince
	}
	if since, isListed := t.since[action]; isListed || action == rebootAction {
		return since
	}
	return "0.0.0"
}

func (m Module) atLeast(version string) bool { return !m.version.LessThan(semver.MustParse(version)) }

// HasOldInputs reports whether KarpenterModule is from before its inputs for roles were renamed.
func (m Module) HasOldInputs() bool { return m.version != nil && !m.atLeast(scopedModuleAt) }

// Policy returns what the module grants. It is partial if the version is not in the table.
func (m Module) Policy() Policy {
	if m.version, m.mayBeNewer = m.table().resolve(m.Constraint); m.version == nil {
		return Policy{Module: &m, IsPartial: true}
	}
	granted := []string{"ec2:DescribeAvailabilityZones", "sqs:GetQueueAttributes"}
	granted = append(granted, allActions(statements(release.Newest(), anyCluster()))...)
	var all rule
	for _, action := range granted {
		if first := m.table().firstWith(action); first != "" && m.atLeast(first) && m.switchFor(action) == "" {
			all.actions = append(all.actions, strings.ToLower(action))
		}
	}
	switch isScoped := m.Source == KarpenterModule && m.atLeast(scopedModuleAt); {
	case isScoped && (m.atLeast(v1ModuleAt) || m.atLeast(v1SwitchAt) && m.V1 == Used):
		all.demands = []string{eksClusterKey}
	case isScoped && (!m.atLeast(v1SwitchAt) || m.V1 == Unused):
		all.tagKeys = []string{"karpenter.sh/nodeclaim", "Name"}
	}
	return Policy{Module: &m, rules: []rule{all}}
}

// switchFor returns the setting without which the module does not grant an action, or "".
func (m Module) switchFor(action string) string {
	isForProfiles := isProfileAction(action) || action == listProfiles && m.Source == AddOnsModule
	switch {
	case strings.HasPrefix(action, "sqs:") && m.Queue == Unused:
		return m.table().queueSwitch
	case isForProfiles && m.Profiles == Unused && (m.Source != KarpenterModule || !m.atLeast(scopedModuleAt)):
		return m.table().profilesSwitch
	}
	return ""
}

var constraintPart = regexp.MustCompile(`^\s*(~>|[<>!]?=|[<>])?\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?\s*$`)

// resolve returns the newest version in the table that meets a constraint, or nil. Terraform does not lock a module's version.
func (t moduleTable) resolve(text string) (newest *semver.Version, mayBeNewer bool) {
	var parts []string
	for part := range strings.SplitSeq(cmp.Or(text, ">= 0"), ",") {
		match := constraintPart.FindStringSubmatch(part)
		if match == nil {
			return nil, false
		}
		// To Terraform a missing number is 0, and ~> lets only the last one rise.
		operator := cmp.Or(match[1], "=")
		if operator == "~>" {
			operator = either(match[4] != "", "~", either(match[3] != "", "^", ">="))
		}
		parts = append(parts, fmt.Sprintf("%s%s.%s.%s", operator, match[2], cmp.Or(match[3], "0"), cmp.Or(match[4], "0")))
	}
	constraint, err := semver.NewConstraint(strings.Join(parts, ", "))
	if err != nil {
		return nil, false
	}
	const mostPatches = 9
	end := semver.MustParse(t.end())
	mayBeNewer = !t.isClosed && constraint.Check(new(end.IncPatch()))
	for _, text := range slices.Backward(t.lasts) {
		last := semver.MustParse(text)
		for i := int(last.Minor()*(mostPatches+1) + last.Patch()); i >= 0; i-- {
			if v := semver.New(last.Major(), uint64(i/(mostPatches+1)), uint64(i%(mostPatches+1)), "", ""); constraint.Check(v) {
				return v, mayBeNewer
			}
		}
	}
	return nil, false
}

// fix says which version and inputs close some gaps.
func (m Module) fix(gaps []Gap) string {
	t, target := m.table(), m
	var switches, byHand []string
	moveTo := func(version string) {
		if !target.atLeast(version) {
			target.version = semver.MustParse(version)
		}
	}
	for _, g := range gaps {
		switch first := t.firstWith(g.action); {
		case g.tag != "" && g.isDemanded:
			return "Keep the beta policy attached until the controller runs 1.0: the iam command prints it."
		case g.tag != "":
			moveTo(v1SwitchAt)
		case first == "":
			byHand = append(byHand, g.action)
		default:
			moveTo(first)
		}
	}
	for _, g := range gaps {
		if g.tag != "" && !target.atLeast(v1ModuleAt) {
			switches = append(switches, "enable_v1_permissions = true")
		} else if name := target.switchFor(g.action); name != "" {
			switches = append(switches, name)
		}
	}
	var steps []string
	if target.version != m.version {
		steps = append(steps, "Move the module to "+target.version.String()+" or later.")
	}
	if m.Source == KarpenterModule && !m.atLeast(v1ModuleAt) && target.atLeast(v1ModuleAt) {
		steps = append(steps, "From "+v1ModuleAt+" it has no enable_irsa, so with IRSA you need Pod Identity or a trust policy of your own.")
	}
	if len(switches) > 0 {
		steps = append(steps, "Set "+listOf(switches)+".")
	}
	if len(byHand) > 0 {
		steps = append(steps, fmt.Sprintf("No version up to %s grants %s: add a statement to %s.", t.end(), listOf(byHand), t.statementsInput))
	}
	return strings.Join(steps, " ")
}
