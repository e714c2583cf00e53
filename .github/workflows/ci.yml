name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu ships Chromium only as a snap.
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      # Debian's own Node.js is too old for the site's builder.
      - uses: actions/setup-node@v6
        with:
          node-version: "22"
      - run: .ci/run
