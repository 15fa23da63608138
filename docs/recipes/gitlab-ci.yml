# Save as .gitlab-ci.yml. The specs are under specs/.
variables:
  # Name a release in place of latest: another version may lay a page out differently.
  REPORTGEN: github.com/reportgen/reportgen/cmd/reportgen@latest

default:
  image: golang:1.26
  before_script:
    - go install "$REPORTGEN"

# For reports that are committed: fail when they are stale.
check:
  script:
    - reportgen -c specs -o reports --check --junit junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml

# For a batch too large for one machine: build it in shards.
build:
  parallel: 4
  script:
    - reportgen -c specs -o site --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
  artifacts:
    paths: [site]

# The shards' artifacts arrive in one folder, which is then the whole build.
join:
  needs: [build]
  before_script: []
  script:
    - ls site
  artifacts:
    paths: [site]
