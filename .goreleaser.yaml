version: 2
project_name: reportgen

builds:
  - main: ./cmd/reportgen
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README*.md
      - LICENSE
      - docs
      # With those of Liberation and the Go fonts, which gonum/plot links in.
      - src: render/font/faces/LICENSE-*
        dst: font-licences
        strip_parent: true

checksum:
  name_template: checksums.txt

release:
  github:
    owner: reportgen
    name: reportgen
  draft: true
