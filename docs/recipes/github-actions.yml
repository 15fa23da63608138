# Save as .github/workflows/reports.yml. The specs are under specs/.
name: reports
on: [push, pull_request]
permissions:
  contents: read
env:
  # Name a release in place of latest: another version may lay a page out differently.
  REPORTGEN: github.com/reportgen/reportgen/cmd/reportgen@latest

jobs:
  # For reports that are committed: fail when they are stale.
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version: stable, cache: false}
      - run: go install "$REPORTGEN"
      - run: reportgen -c specs -o reports --check

  # For a batch too large for one machine: build it in shards, then join them.
  build:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version: stable, cache: false}
      - run: go install "$REPORTGEN"
      - run: reportgen -c specs -o site --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: site
          include-hidden-files: true # the .reportgen manifests

  join:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/upload-artifact/merge@v4
        with:
          name: site
          pattern: shard-*
          include-hidden-files: true
          delete-merged: true
