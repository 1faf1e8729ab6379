{{- /* The text is quoted, because GitHub's expressions look like a template's. */ -}}
{{`# Copy this file to .github/workflows in a team's repository. It checks the
# orders of each pull request, and shows what they would change.
name: Buckets

# Never use pull_request_target here: it would give a fork's files a token that can write.
on: pull_request

permissions:
  contents: read

concurrency:
  group: buckets-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # Use the version that runs in the cluster.
  IMAGE: `}}{{ $p.image }}{{`
  # This folder can hold every kind of order, databases too.
  ORDERS: buckets
  # Keep this file outside the folder that is applied to the cluster.
  SETTINGS: objectbucket-settings.yaml

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write
    steps:
      # This gets the pull request merged into its base. The first parent is the base.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false

      # If the registry is private, log in to it before this step.
      - name: Get the program and the base
        id: prepare
        run: |
          mkdir "$RUNNER_TEMP/bin"
          container=$(docker create "$IMAGE")
          docker cp "$container:/function" "$RUNNER_TEMP/bin/function-objectbucket"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
          git worktree add --quiet --detach "$RUNNER_TEMP/base" HEAD^1
          if [ ! -d "$ORDERS" ] && [ ! -d "$RUNNER_TEMP/base/$ORDERS" ]; then
            echo "::error::There is no folder $ORDERS. Set ORDERS in this workflow."
            exit 1
          fi

      # Git has no empty folders, so this one goes with its last order.
      - name: Check the orders
        run: |
          if [ -d "$ORDERS" ]; then
            function-objectbucket check "$ORDERS" --settings "$SETTINGS" --output github
          fi

      # This also runs after a failed check, so that the comment is never out of date.
      - name: Compare them with the base
        id: diff
        if: ${{ !cancelled() && steps.prepare.outcome == 'success' }}
        run: |
          base=$RUNNER_TEMP/base
          mkdir -p "$ORDERS" "$base/$ORDERS"
          settings=(--settings "$SETTINGS")
          if [ -f "$base/$SETTINGS" ]; then
            settings+=(--old-settings "$base/$SETTINGS")
          fi
          code=0
          function-objectbucket diff "$base/$ORDERS" "$ORDERS" "${settings[@]}" --output markdown \
            > "$RUNNER_TEMP/changes" 2> "$RUNNER_TEMP/messages" || code=$?
          case $code in
            0) result=unchanged title='No order changes' ;;
            2) result=changed title='Order changes' ;;
            *) result=failed title='The orders cannot be compared' ;;
          esac
          # A crashed Go program also exits with 2.
          if [ "$result" = changed ] && [ ! -s "$RUNNER_TEMP/changes" ]; then
            result=failed title='The orders cannot be compared'
          fi
          {
            printf '### %s\n\n' "$title"
            # The indent makes a code block that no text can end.
            tr '\r' ' ' < "$RUNNER_TEMP/messages" | sed 's/^/    /'
            echo
            cat "$RUNNER_TEMP/changes"
          } > "$RUNNER_TEMP/report"
          # GitHub drops a summary of more than 1 MiB.
          head -c 1000000 "$RUNNER_TEMP/report" >> "$GITHUB_STEP_SUMMARY"
          if [ "$(wc -c < "$RUNNER_TEMP/report")" -gt 1000000 ]; then
            printf '\n\n**This is cut short.** Run function-objectbucket diff to see all.\n' >> "$GITHUB_STEP_SUMMARY"
          fi
          echo "result=$result" >> "$GITHUB_OUTPUT"
          if [ "$result" = failed ]; then
            echo "::error::$title. See the job's summary."
            exit 1
          fi

      # A fork's token cannot write, so a fork gets only the summary.
      - name: Comment
        if: ${{ !cancelled() && steps.diff.outputs.result != '' && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          RESULT: ${{ steps.diff.outputs.result }}
          MARKER: <!-- objectbucket-diff -->
        run: |
          {
            echo "$MARKER"
            # A comment has at most 65,536 characters.
            if [ "$(wc -c < "$RUNNER_TEMP/report")" -gt 60000 ]; then
              head -c 60000 "$RUNNER_TEMP/report" | sed '$d'
              printf "\n**This is cut short.** See the job's summary.\n"
            else
              cat "$RUNNER_TEMP/report"
            fi
          } > "$RUNNER_TEMP/comment"
          issues=repos/$GITHUB_REPOSITORY/issues
          id=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id' | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/comment"
          elif [ "$RESULT" != unchanged ]; then
            gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/comment"
          fi
` -}}
