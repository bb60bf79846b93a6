name: Add a release

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency: add-release

jobs:
  # This job reads upstream's files, so it can write nothing.
  generate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.add.outputs.changed }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Add each upstream tag that the tables lack
        id: add
        shell: bash
        run: |
          mkdir "$RUNNER_TEMP/release"
          make --silent add-release | tee "$RUNNER_TEMP/release/report"
          git diff >"$RUNNER_TEMP/release/patch"
          if [ -s "$RUNNER_TEMP/release/patch" ]; then echo changed=true >>"$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: ${{ runner.temp }}/release

  propose:
    needs: generate
    if: needs.generate.outputs.changed == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: ${{ runner.temp }}/release
      - name: Open the pull request
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # An open pull request may hold hand edits, which a push would overwrite.
          open=$(gh pr list --head add-release --json isCrossRepository --jq 'map(select(.isCrossRepository | not)) | length')
          if [ "$open" != 0 ]; then exit 0; fi
          git apply --index "$RUNNER_TEMP/release/patch"
          versions=$(git diff --cached -- '*/releases.tsv' | sed -nE 's/^\+([0-9.]+)\t.*/\1/p' | uniq | paste -sd ' ')
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "Add Karpenter $versions"
          git push --quiet --force origin HEAD:refs/heads/add-release
          # Indented, upstream's text is a code block that nothing in it can end. GitHub takes 65,536 characters.
          awk '(size += length + 5) < 60000 { print "    " $0 }' "$RUNNER_TEMP/release/report" >"$RUNNER_TEMP/body"
          gh pr create --head add-release --title "Add Karpenter $versions" --body-file "$RUNNER_TEMP/body"
