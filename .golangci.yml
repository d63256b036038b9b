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
      # Imports point one way: cmd, workflows, parts, flow, contract.
      rules:
        contract:
          files: ["**/contract/*.go", "!$test"]
          deny:
            - {pkg: skill-publish-verify/, desc: contract stands alone}
        flow:
          list-mode: lax
          files: ["**/flow/*.go", "!$test"]
          allow: [skill-publish-verify/contract, skill-publish-verify/internal/disk, skill-publish-verify/internal/lazy, skill-publish-verify/internal/self]
          deny:
            - {pkg: skill-publish-verify/, desc: the runner knows nothing about skills}
        parts:
          files: ["**/internal/**/*.go", "!**/internal/{suite,check,gate,dataset,eval}/*.go"]
          deny:
            - {pkg: skill-publish-verify/nodes, desc: a part does not import a workflow}
            - {pkg: skill-publish-verify/internal/suite, desc: a part does not import a workflow}
            - {pkg: skill-publish-verify/internal/check, desc: a part does not import a workflow}
            - {pkg: skill-publish-verify/internal/gate, desc: a part does not import a workflow}
            - {pkg: skill-publish-verify/internal/dataset, desc: a part does not import a workflow}
            - {pkg: skill-publish-verify/internal/eval, desc: a part does not import a workflow}
        report:
          list-mode: lax
          files: ["**/internal/report/*.go", "!$test"]
          allow: [skill-publish-verify/contract, skill-publish-verify/internal/own]
          deny:
            - {pkg: skill-publish-verify/, desc: report renders values and decides nothing}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [skill-publish-verify]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
