version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    staticcheck:
      # ST1005 wants errors without capitals or full stops. Many here are sentences for people.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
  exclusions:
    rules:
      # Where a failed Close loses data, as on a written file, the code checks it anyway.
      - linters: [errcheck]
        text: 'Error return value of `.*\.(Close|Rollback)` is not checked'
      - linters: [errcheck]
        path: _test\.go
        text: 'Error return value of `.*\.(Write|WriteString|Encode|Copy)` is not checked'
      # Test helpers close bodies in t.Cleanup, which bodyclose cannot see.
      - linters: [bodyclose]
        path: _test\.go

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
