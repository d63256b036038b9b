# Checks the agent skills that a change touches. It needs no secret, so it also works for pull requests from forks.
name: Verify skills

on:
  pull_request:
  merge_group:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  skills:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # to tell which skills changed
          persist-credentials: false
      - uses: ACTION
