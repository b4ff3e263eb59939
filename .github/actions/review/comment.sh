#!/usr/bin/env bash
# Posts the review on the pull request, or updates the comment of an earlier run.
set -euo pipefail

# Two dashes or a bracket could end the HTML comment.
id=$(printf %s "$COMMENT_ID" | tr -cs 'A-Za-z0-9._/' '-')
export MARKER="<!-- podcalc: $id -->"
body=$MARKDOWN_FILE.comment
{
  echo "$MARKER"
  cat "$MARKDOWN_FILE"
} >"$body"

post() {
  local issues=repos/$GITHUB_REPOSITORY/issues earlier
  # Anyone can write the marker, so the author has to match too.
  earlier=$(gh api --paginate "$issues/$PULL_REQUEST/comments" \
    --jq '.[] | select(.user.login == env.COMMENT_AUTHOR and (.body | startswith(env.MARKER))) | .id') || return
  if [[ -n $earlier ]]; then
    gh api --silent --method PATCH "$issues/comments/${earlier##*$'\n'}" --field "body=@$body"
  else
    gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$body"
  fi
}

# The token of a pull request from a fork cannot write, and that must not decide the check.
post || echo "::warning title=podcalc::The comment could not be posted, so an earlier one may be out of date." \
  "The job's summary has the review. To comment, the token needs pull-requests: write."
