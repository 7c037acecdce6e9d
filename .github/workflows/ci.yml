name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # .ci/packages installs from this clone, and Cargo cannot fetch from a shallow one.
          fetch-depth: 0
      # The checkout belongs to another user than the container's.
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
