#!/usr/bin/env bash
# Runs check and plan on a pull request, for action.yml. It exits as the worse of the two does.
set -euo pipefail

binary=${INPUT_BINARY:-$RUNNER_TEMP/karpenter-render}
work=$(mktemp -d "$RUNNER_TEMP/karpenter-review.XXXXXX")
# Only the comment needs the token.
token=${INPUT_TOKEN:-}
unset INPUT_TOKEN

event() { jq -r "$1 // empty" "$GITHUB_EVENT_PATH"; }

# A pull request is checked out as a merge. Its first parent is newer than the event's base if the branch has moved since.
find_base() {
	local parents
	mapfile -t parents < <(git cat-file -p HEAD | sed -n '/^$/q; s/^parent //p')
	if [[ ${#parents[@]} == 2 && ${parents[1]} == "$(event .pull_request.head.sha)" ]]; then
		echo "${parents[0]}"
	else
		event '.pull_request.base.sha // .merge_group.base_sha // .before'
	fi
}

base=${INPUT_BASE:-$(find_base)}
if [[ -z $base || $base =~ ^0+$ ]]; then
	echo "::error::This event has no commit to compare with. Run the action on pull_request, or set its input base."
	exit 2
fi
# If this fails too, plan says what is missing.
git cat-file -e --end-of-options "$base^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 --end-of-options origin "$base" || true

arguments=("--base=$base")
[[ ${INPUT_STRICT:-} != true ]] || arguments+=(--strict)
while read -r argument; do
	[[ -z $argument ]] || arguments+=("$argument")
done <<<"${INPUT_ARGS:-}"

checked=0 planned=0
"$binary" check "${arguments[@]}" --format github --report "$work/check.json" || checked=$?
"$binary" plan "${arguments[@]}" --format markdown >"$work/plan.md" || planned=$?

# An earlier commit's plan must not stand for this one.
[[ -s $work/plan.md ]] || echo "There is no Karpenter plan for this commit. The run's log says why." >"$work/plan.md"
found=$(jq '[.findings[] | select(.severity != "info")] | length' "$work/check.json" 2>/dev/null || echo 0)
if ((checked > 1)); then
	printf '\n%s\n' "\`check\` did not finish. The run's log says why." >>"$work/plan.md"
elif ((found > 0)); then
	printf '\n%s\n' "Errors and warnings that this change adds: $found. \`check\` has annotated their lines." >>"$work/plan.md"
fi
cat "$work/plan.md" >>"$GITHUB_STEP_SUMMARY"

number=$(event .pull_request.number)
if [[ ${INPUT_COMMENT:-true} == true && -n $number ]]; then
	quiet=false
	if ((checked + planned + found == 0)) && grep -qx '<!-- karpenter-render: no change -->' "$work/plan.md"; then
		quiet=true
	fi
	TOKEN=$token QUIET=$quiet bash "$(dirname "$0")/comment.sh" "$number" "$work/plan.md" ||
		echo "::warning::The plan could not be posted, and is in the run's summary. A fork's token cannot comment; others need pull-requests: write."
fi
exit $((checked > planned ? checked : planned))
