version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - forcetypeassert
    - gochecknoinits
    - gocognit
    - gocritic
    - godox
    - gosec
    - intrange
    - lll
    - misspell
    - modernize
    - nakedret
    - nilerr
    - noctx
    - nolintlint
    - predeclared
    - protogetter
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        tests:
          deny:
            - pkg: github.com/stretchr/testify
              desc: Use go-cmp and plain comparisons.
        oracles:
          files: ["**/test/**", "**/internal/testkit/**", "!**/internal/testkit/subject/**"]
          deny:
            - {pkg: example.com/platform/function-objectbucket/internal/apis, desc: &independent "A stand-in or an oracle must not call the product's logic. Package subject has the function."}
            - {pkg: example.com/platform/function-objectbucket/internal/aws, desc: *independent}
            - {pkg: example.com/platform/function-objectbucket/internal/manifest, desc: *independent}
            - {pkg: example.com/platform/function-objectbucket/internal/xr, desc: *independent}
        binary:
          files: ["!**/test/**", "!**/tools/**", "!**/provider/**"]
          deny:
            - pkg: github.com/crossplane/crossplane-runtime/v2/pkg/errors
              desc: It links client-go, which doubles the binary. Use the SDK's errors.
            - pkg: github.com/crossplane/function-sdk-go/response
              desc: It links client-go, which doubles the binary.
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Tests and their kit may have 160 columns.
      - path: (_test\.go$|^test/|^internal/testkit/)
        linters: [lll]
        source: ^.{0,160}$
      # Struct tags, markers and directives cannot be broken.
      - linters: [lll]
        source: (`[a-z]+:"|^\s*// \+kubebuilder:|^//go:generate )
      # A string of 50 characters or more stays whole, so that grep finds a message.
      - linters: [lll]
        source: '^([^"`]|"([^"\\]|\\.)*"|`[^`]*`)*("([^"\\]|\\.){50,}"|`[^`]{50,})'
      # So do the further lines of an SQL statement.
      - path: ^internal/backup/postgres/
        linters: [lll]
        source: ^\s*((where|from|and|or|union all|case when) |bool_or\(|\(')
      # Tidying up after a test cannot change its result.
      - path: (_test\.go$|^test/)
        linters: [errcheck]
        text: (\.Close|os\.RemoveAll|fmt\.Fprint.*)`
      # There, set-up that goes wrong is meant to panic.
      - path: ^test/
        linters: [forcetypeassert]
      # The steps of a story are tests, though their names do not say so.
      - path: ^test/(suites/(backups|e2e/(databases|platform|release)|system/(chart|install|minio|postgres|recovery|tenants)|compat)/|harness/(scenario/ways|system/steps))
        linters: [thelper]
      # Tests and build tools read the files and start the programs that they are given.
      - path: (_test\.go$|^test/|^tools/)
        linters: [gosec]
        text: "^G(204|304|702|703)"
      # Tests name Secrets and the fields for them, which is no credential.
      - path: (_test\.go$|^internal/testkit/)
        linters: [gosec]
        text: "^G101"

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [example.com/platform/function-objectbucket]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
