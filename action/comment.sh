#!/usr/bin/env bash
# comment.sh NUMBER ID FILE: makes a file the text of the comment with that ID on a pull request.
# With QUIET=true it only updates a comment that is already there.
set -euo pipefail

number=$1 id=$2 file=$3
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
marker="<!-- karpenter-render plan $id -->"

# The token goes in by a file, so that it is in no command line.
api() {
	curl --silent --show-error --fail --max-time 60 --header @<(echo "Authorization: Bearer $TOKEN") \
		--header 'Accept: application/vnd.github+json' "$@"
}

# Anyone can post the marker, so the author counts too. An app's token has no user, and comments as a bot.
login=$(api "$GITHUB_API_URL/user" 2>/dev/null | jq -r '.login // empty' || true)
earlier=
for ((page = 1; ; page++)); do
	comments=$(api "$issues/$number/comments?per_page=100&page=$page")
	earlier=$(jq -r --arg marker "$marker" --arg login "$login" '
		map(select((.body | startswith($marker)) and if $login == "" then .user.type == "Bot" else .user.login == $login end))
		| first | .id // empty' <<<"$comments")
	[[ -z $earlier && $(jq length <<<"$comments") == 100 ]] || break
done

send() {
	jq --null-input --arg marker "$marker" --rawfile text "$file" '{body: ($marker + "\n" + $text)}' |
		api --request "$1" --header 'Content-Type: application/json' --data-binary @- --output /dev/null "$2"
}
if [[ -n $earlier ]]; then
	send PATCH "$issues/comments/$earlier"
elif [[ ${QUIET:-} != true ]]; then
	send POST "$issues/$number/comments"
fi
