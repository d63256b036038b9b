# Has a real agent use every case, once a week. For the check of pull requests, which needs no key,
# run `skill-publish-verify init`; docs/repository.md describes that.
#
# Copy to .github/workflows/ in the repository of your skills. Set the repository variable
# SKILL_VERIFY_REPOSITORY to the owner/name where this tool's source is, and the secret ANTHROPIC_API_KEY.
name: Verify skills with an agent

on:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.SKILL_VERIFY_REPOSITORY }}
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: CGO_ENABLED=0 go build ./cmd/skill-publish-verify
      - uses: actions/upload-artifact@v4
        with:
          name: tool
          path: skill-publish-verify

  # A real agent, with the cases spread over four machines.
  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - &download-tool
        uses: actions/download-artifact@v5
        with:
          name: tool
          path: ${{ runner.temp }}/tool
      - &install-tool
        run: |
          chmod +x "$RUNNER_TEMP/tool/skill-publish-verify"
          echo "$RUNNER_TEMP/tool" >> "$GITHUB_PATH"
      - run: npm install --global @anthropic-ai/claude-code@2.1.358
      # Only the cases that have changed since an earlier run are paid for.
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/results
          key: &cache-key verify-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: verify-${{ matrix.shard }}-
      - name: Verify
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: skill-publish-verify suite verify.cases --agent claude --max-cost 10 --shard "$SHARD" --out "$RUNNER_TEMP/results"
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/results
          key: *cache-key
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.shard }}
          path: ${{ runner.temp }}/results
          overwrite: true

  merge:
    if: ${{ !cancelled() }}
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - *download-tool
      - *install-tool
      - uses: actions/download-artifact@v5
        with:
          pattern: results-*
          path: ${{ runner.temp }}/shards
      - name: Merge
        run: >-
          skill-publish-verify merge "$RUNNER_TEMP/shards" --github
          --html "$RUNNER_TEMP/report/index.html" --junit "$RUNNER_TEMP/report/junit.xml" --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
          overwrite: true
