name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        part: ["", e2e, system, recovery, chart]
    steps:
      - uses: actions/checkout@v7
        with:
          # make compat, e2e and system build the releases from the history.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v3
      - name: Load the kernel module for the cluster of make system
        run: sudo modprobe br_netfilter
      # make system needs root, and the containerd of Debian 12.
      - name: Run the make targets
        run: >-
          docker run --rm --privileged --volume "$PWD:/src" --workdir /src
          --volume "$(command -v micromamba):/usr/local/bin/micromamba"
          golang:1.26-bookworm sh -c 'git config --global --add safe.directory /src && .ci/run ${{ matrix.part }}'

  vulnerabilities:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - name: Look for known vulnerabilities in the two programs that we ship
        run: |
          go install golang.org/x/vuln/cmd/govulncheck@v1.11.0
          govulncheck .
          govulncheck -C provider .

  publish:
    if: github.ref_type == 'tag'
    needs: [check, vulnerabilities]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          # The version in go.mod is the oldest that works. A release needs the newest patch.
          go-version: "1.26"
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      # A repository variable that is set retargets the packages.
      - name: Publish the chart and the packages
        env:
          API_GROUP: ${{ vars.GROUP }}
          OFFERED_REGIONS: ${{ vars.REGIONS }}
          PROVIDER: ${{ vars.PROVIDER_PACKAGE }}
          OFFERED_BACKENDS: ${{ vars.BACKENDS }}
          OFFERED_DATABASES: ${{ vars.DATABASE_BACKENDS }}
          OFFERED_APIS: ${{ vars.APIS }}
          GITOPS: ${{ vars.GITOPS_USERS }}
          PATTERN: ${{ vars.COST_CENTER_PATTERN }}
        run: >-
          make push REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" VERSION="$GITHUB_REF_NAME"
          ${API_GROUP:+GROUP="$API_GROUP"} ${OFFERED_REGIONS:+REGIONS="$OFFERED_REGIONS"}
          ${PROVIDER:+PROVIDER_PACKAGE="$PROVIDER"}
          ${PATTERN:+COST_CENTER_PATTERN="$PATTERN"} ${OFFERED_BACKENDS:+BACKENDS="$OFFERED_BACKENDS"}
          ${OFFERED_APIS:+APIS="$OFFERED_APIS"}
          ${OFFERED_DATABASES:+DATABASE_BACKENDS="$OFFERED_DATABASES"} ${GITOPS:+GITOPS_USERS="$GITOPS"}
      - uses: actions/upload-artifact@v7
        with:
          name: deploy
          path: _output/deploy
      - name: Publish the commands
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          make archives VERSION="$GITHUB_REF_NAME"
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'Read CHANGELOG.md before you upgrade.' _output/archives/*
