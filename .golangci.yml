version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint # a wrapped diag.Error must keep its place
    - gocheckcompilerdirectives # a misspelt go:embed or go:build is otherwise a comment
    - makezero
    - unconvert
    - wastedassign
  settings:
    errorlint:
      asserts: false
      comparison: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
