name: Verify skills
description: Lints the agent skills that changed, tries their documented commands, and replays their recordings.

inputs:
  path:
    description: The folder with the skills, in a repository that has been checked out.
    default: .
  changed-only:
    description: With false, check every skill, and not only those that the pull request or the push changed.
    default: "true"
  smoke:
    description: With false, do not try the documented commands.
    default: "true"
  replay:
    description: With false, do not replay the recordings in verify.cases folders.
    default: "true"

# Inputs and the event reach the scripts as variables, never as text in a shell line.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../../go.mod
        cache: false # its key can only be made of files in the workspace

    - name: Build skill-publish-verify
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: |
        go build -C "$GITHUB_ACTION_PATH/../../.." -buildvcs=false -trimpath \
          -o "$RUNNER_TEMP/skill-verify/bin/" ./cmd/skill-publish-verify
        echo "$RUNNER_TEMP/skill-verify/bin" >> "$GITHUB_PATH"

    - name: Check the skills
      shell: bash
      env:
        VERIFY_PATH: ${{ inputs.path }}
        VERIFY_CHANGED_ONLY: ${{ inputs.changed-only }}
        VERIFY_SMOKE: ${{ inputs.smoke }}
        VERIFY_REPLAY: ${{ inputs.replay }}
        VERIFY_BASE_SHA: >-
          ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
