# Copy this to .github/workflows/ in the repository that holds your manifests.
# It checks each pull request, and comments with what the change does to nodes.
name: Karpenter

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: karpenter-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  # No release is published. Name your copy of karpenter-render, and a tag that its release workflow has built.
  RENDER_REPOSITORY: example/karpenter-render
  RENDER_TAG: v1.0.0

defaults:
  run:
    shell: bash

# Scripts get the pull request's values as variables and files, never by expressions, so that none can become shell code.
jobs:
  review:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # check and plan read the base commit
          persist-credentials: false

      - name: Install
        id: install
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          mkdir "$RUNNER_TEMP/karpenter-render"
          cd "$RUNNER_TEMP/karpenter-render"
          archive=karpenter-render_${RENDER_TAG#v}_linux_amd64.tar.gz
          gh release download "$RENDER_TAG" --repo "$RENDER_REPOSITORY" --pattern "$archive" --pattern checksums.txt
          sha256sum --check --ignore-missing checksums.txt
          tar -xzf "$archive"
          pwd >>"$GITHUB_PATH"

      - name: Plan
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          karpenter-render plan --base "$BASE" --format markdown | tee "$RUNNER_TEMP/plan.md" >>"$GITHUB_STEP_SUMMARY"

      - name: Check
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Without --base, the faults that the repository already has fail the run too.
        run: karpenter-render check --base "$BASE" --format github

      # A fork's token cannot comment. Its plan is in the run's summary.
      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          MARKER: <!-- karpenter-render plan -->
          # Each comment becomes one line: its id, its author and its quoted text.
          LISTING: '{{range .}}{{printf "%.0f %s %q\n" .id .user.login .body}}{{end}}'
        run: |
          cd "$RUNNER_TEMP"
          # An earlier commit's plan must not stand for this one.
          [[ -s plan.md ]] || echo "There is no Karpenter plan for this commit. The run's log says why." >plan.md
          { echo "$MARKER"; cat plan.md; } >comment.md
          issues=repos/$GITHUB_REPOSITORY/issues
          gh api --paginate "$issues/$PULL_REQUEST/comments" --template "$LISTING" >comments.txt
          earlier=$(sed -n "s/^\([0-9]*\) github-actions\[bot\] \"$MARKER.*/\1/p" comments.txt | tail -n 1)
          if [[ -n $earlier ]]; then
            gh api --silent --method PATCH "$issues/comments/$earlier" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field body=@comment.md
          fi
