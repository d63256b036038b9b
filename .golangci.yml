version: "2"

run:
  build-tags: [live]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      # Closing what was only read, and releasing a lock, cannot lose anything.
      exclude-functions:
        - (*os.File).Close
        - (*os.Root).Close
        - (*archive/zip.ReadCloser).Close
        - (*github.com/gofrs/flock.Flock).Close
        - (*skill-publish-verify/flow.Job).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    thelper:
      test:
        begin: false # a subtest's body is no helper: its failures should point at its own lines
    depguard:
      # Imports point one way; docs/architecture.md has the layers. Each rule lists what a layer may import.
      rules:
        contract:
          list-mode: lax
          files: ["**/contract/*.go", "!$test"]
          deny:
            - {pkg: skill-publish-verify/, desc: contract stands alone}
        system:
          list-mode: lax
          files: ["**/flow/*.go", "**/internal/sys/**/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/internal/sys
          deny:
            - {pkg: skill-publish-verify/, desc: the runner and sys know nothing about skills}
        report:
          list-mode: lax
          files: ["**/internal/{report,progress,stats}/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/flow
            - skill-publish-verify/internal/sys
            - skill-publish-verify/internal/finding
            - skill-publish-verify/internal/conditions
            - skill-publish-verify/internal/policy
          deny:
            - {pkg: skill-publish-verify/, desc: these render or compute, and decide nothing}
        knowledge:
          list-mode: lax
          files: ["**/internal/{skill,lang,finding,conditions,policy}/*.go", "**/internal/{skill,lang,finding,conditions,policy}/**/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/internal/sys
            - skill-publish-verify/internal/skill
            - skill-publish-verify/internal/lang
            - skill-publish-verify/internal/finding
            - skill-publish-verify/internal/conditions
            - skill-publish-verify/internal/policy
          deny:
            - {pkg: skill-publish-verify/, desc: these know skills, and no job or agent}
        parts:
          list-mode: lax
          files: ["**/internal/{lint,jobenv,agent}/*.go", "**/internal/{lint,jobenv,agent}/**/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/flow
            - skill-publish-verify/internal/sys
            - skill-publish-verify/internal/skill
            - skill-publish-verify/internal/lang
            - skill-publish-verify/internal/finding
            - skill-publish-verify/internal/conditions
            - skill-publish-verify/internal/policy
            - skill-publish-verify/internal/lint
            - skill-publish-verify/internal/jobenv
            - skill-publish-verify/internal/agent
            - skill-publish-verify/internal/report
            - skill-publish-verify/internal/stats
          deny:
            - {pkg: skill-publish-verify/, desc: a part does not import a feature}
        verify:
          list-mode: lax
          files: ["**/internal/verify/**/*.go", "**/nodes/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/flow
            - skill-publish-verify/internal/sys
            - skill-publish-verify/internal/skill
            - skill-publish-verify/internal/lang
            - skill-publish-verify/internal/finding
            - skill-publish-verify/internal/conditions
            - skill-publish-verify/internal/policy
            - skill-publish-verify/internal/lint
            - skill-publish-verify/internal/jobenv
            - skill-publish-verify/internal/agent
            - skill-publish-verify/internal/report
            - skill-publish-verify/internal/stats
            - skill-publish-verify/internal/verify
            - skill-publish-verify/nodes
          deny:
            - {pkg: skill-publish-verify/, desc: one feature never imports another}
        trial:
          list-mode: lax
          files: ["**/internal/trial/**/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/flow
            - skill-publish-verify/internal/sys
            - skill-publish-verify/internal/skill
            - skill-publish-verify/internal/lang
            - skill-publish-verify/internal/finding
            - skill-publish-verify/internal/conditions
            - skill-publish-verify/internal/policy
            - skill-publish-verify/internal/lint
            - skill-publish-verify/internal/jobenv
            - skill-publish-verify/internal/agent
            - skill-publish-verify/internal/report
            - skill-publish-verify/internal/stats
            - skill-publish-verify/internal/trial
          deny:
            - {pkg: skill-publish-verify/, desc: one feature never imports another}
        fidelity:
          list-mode: lax
          files: ["**/internal/fidelity/**/*.go", "!$test"]
          allow:
            - skill-publish-verify/contract
            - skill-publish-verify/flow
            - skill-publish-verify/internal/sys
            - skill-publish-verify/internal/skill
            - skill-publish-verify/internal/lang
            - skill-publish-verify/internal/finding
            - skill-publish-verify/internal/conditions
            - skill-publish-verify/internal/policy
            - skill-publish-verify/internal/lint
            - skill-publish-verify/internal/jobenv
            - skill-publish-verify/internal/agent
            - skill-publish-verify/internal/report
            - skill-publish-verify/internal/stats
            - skill-publish-verify/internal/fidelity
          deny:
            - {pkg: skill-publish-verify/, desc: one feature never imports another}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [skill-publish-verify]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
