# Each hook is given the files that changed, and checks the skills that they are in.
- id: skill-lint
  name: Lint agent skills
  description: Finds faults by reading. Add args [--fix] to mend those that have one right form.
  entry: skill-publish-verify lint
  language: golang
  # `lint .` passes over these too. Given by name, each would be checked as a skill.
  exclude: &not-skills '(^|/)verify\.cases/|\.(zip|skill)$'
  require_serial: true

- id: skill-smoke
  name: Try the commands of agent skills
  description: Also runs each documented command, in bubblewrap, so it needs Linux.
  entry: skill-publish-verify smoke
  language: golang
  exclude: *not-skills
  require_serial: true
  stages: [pre-push, manual]
  minimum_pre_commit_version: 3.2.0
