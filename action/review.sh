#!/usr/bin/env bash
# Runs check and plan on a pull request, for action.yml. It exits as the worse of the two does.
set -euo pipefail

binary=${INPUT_BINARY:-$RUNNER_TEMP/karpenter-render}
work=$(mktemp -d "$RUNNER_TEMP/karpenter-review.XXXXXX")
# Only the comment needs the token.
token=${INPUT_TOKEN:-}
unset INPUT_TOKEN

event() { jq -r "$1 // empty" "$GITHUB_EVENT_PATH"; }
commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
# A shallow clone hides a commit's parents from everything but its text.
parent() { git cat-file -p HEAD | sed -n '1,/^$/s/^parent //p' | sed -n "$1p"; }

# publish FILE QUIET: puts a text in the run's summary and in the comment.
publish() {
	cat "$1" >>"$GITHUB_STEP_SUMMARY"
	local number id
	number=$(event .pull_request.number)
	[[ ${INPUT_COMMENT:-true} == true && -n $number ]] || return 0
	# The jobs of a matrix share a name, and one's plan must not replace another's.
	id=$(printf '%s\n' "${GITHUB_WORKFLOW:-}" "${GITHUB_JOB:-}" "$PWD" "${INPUT_ARGS:-}" | cksum | cut -d ' ' -f 1)
	TOKEN=$token QUIET=$2 bash "$(dirname "$0")/comment.sh" "$number" "$id" "$1" ||
		echo "::warning::The plan could not be posted, and is in the run's summary. A fork's token cannot comment; others need pull-requests: write."
}

# An earlier commit's plan must not stand for this one.
give_up() {
	echo "::error::$1"
	echo "There is no Karpenter plan for this commit. $1" >"$work/plan.md"
	publish "$work/plan.md" false
	exit 2
}

# fetch NAME: prints the commit that a name stands for here or on the remote. It leaves a full clone full.
fetch() {
	local depth=--no-tags
	[[ $(git rev-parse --is-shallow-repository) == false ]] || depth=--depth=1
	commit "$1" || commit "origin/$1" || { git fetch --quiet --no-tags "$depth" --end-of-options origin "${1#origin/}" && commit FETCH_HEAD; }
}

head=$(event .pull_request.head.sha)
base=$(event '.pull_request.base.sha // .merge_group.base_sha // .before')
branch=$(event '.pull_request.base.ref // .merge_group.base_ref')
if [[ -z $head ]]; then
	:
elif [[ $(parent 2) == "$head" ]]; then
	# A pull request is checked out as a merge. Its first parent is newer than the event's base if the branch has moved since.
	base=$(parent 1)
elif git merge-base --is-ancestor "$head" HEAD 2>/dev/null; then
	# Without the merge, what the base branch has gained since would look undone by the pull request.
	[[ -n ${INPUT_BASE:-} ]] || base=$(git merge-base HEAD "$base" 2>/dev/null) ||
		give_up "The clone lacks the commit where the pull request starts. Give the checkout fetch-depth: 0, or no ref."
elif [[ -z ${INPUT_BASE:-} || ${GITHUB_EVENT_NAME:-} == pull_request_target ]]; then
	give_up "The checkout does not hold the pull request. Under pull_request_target, give the checkout its head commit as ref."
fi

base=${INPUT_BASE:-$base}
[[ -n $base && ! $base =~ ^0+$ ]] || give_up "This event has no commit to compare with. Run the action on pull_request, or set its input base."
resolved=$(fetch "$base") || give_up "The clone lacks the commit to compare with. Give the checkout fetch-depth: 0."

# Apps that track the base branch get the pull request's files. The tool knows that branch by the ref's name, so a commit is given one.
if [[ -z ${INPUT_BASE:-} || $base == "$resolved" ]]; then
	base=$resolved
else
	branch=
	commit "$base" >/dev/null || branch=${base#origin/}
fi
if [[ -n $branch ]]; then
	base=pr-base/${branch#refs/heads/}
	git update-ref "refs/remotes/$base" "$resolved"
	trap 'git update-ref -d "refs/remotes/$base"' EXIT
fi

arguments=("--base=$base")
[[ ${INPUT_STRICT:-} != true ]] || arguments+=(--strict)
while read -r argument; do
	[[ -z $argument ]] || arguments+=("$argument")
done <<<"${INPUT_ARGS:-}"

checked=0 planned=0
"$binary" check "${arguments[@]}" --format github --report "$work/check.json" || checked=$?
"$binary" plan "${arguments[@]}" --format markdown >"$work/plan.md" || planned=$?
[[ -s $work/plan.md ]] || give_up "The run's log says why."
((planned != 1)) || echo "::error::The Karpenter plan has errors. The run's summary lists them."

found=$(jq '[.findings[] | select(.severity != "info")] | length' "$work/check.json" 2>/dev/null || echo 0)
if ((checked > 1)); then
	printf '\n%s\n' "\`check\` did not finish. The run's log says why." >>"$work/plan.md"
elif ((found > 0)); then
	printf '\n%s\n' "Errors and warnings that this change adds: $found. \`check\` has annotated their lines." >>"$work/plan.md"
fi

quiet=false
if ((checked + planned + found == 0)) && grep -qx '<!-- karpenter-render: no change -->' "$work/plan.md"; then
	quiet=true
fi
publish "$work/plan.md" "$quiet"
exit $((checked > planned ? checked : planned))
