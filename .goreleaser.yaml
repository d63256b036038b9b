# goreleaser release --snapshot --clean builds the archives in dist/ without publishing them.
version: 2
project_name: skill-publish-verify

before:
  hooks:
    - mkdir -p .completions
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/skill-publish-verify completion $shell > .completions/skill-publish-verify.$shell || exit; done'

builds:
  - main: ./cmd/skill-publish-verify
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X skill-publish-verify/internal/sys/self.version=v{{ .Version }}
      - -X skill-publish-verify/internal/sys/self.repository={{ .GitURL }} # for the workflow that init writes
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    wrap_in_directory: skill-publish-verify # the folder is a skill, and must have its name
    files:
      - README.md
      - SKILL.md
      - docs
      - verify.cases
      - src: .completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt

changelog:
  disable: true
