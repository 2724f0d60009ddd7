version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam, wastedassign]
  settings:
    misspell:
      ignore-rules: [rela]
    staticcheck:
      checks: [all, -QF1001, -QF1008, -ST1003]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
