name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.script }} on Node.js ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { node: "20", script: .ci/run }
          - { node: "lts/*", script: npm test }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Allow the sandbox's user namespaces, which Ubuntu forbids
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      # The scripts install these themselves only as root on Debian.
      - name: Install the slow tests' system packages, and make room for their images
        if: matrix.script == '.ci/run'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends \
            qemu-system-x86 grub-common grub-pc-bin xorriso debian-archive-keyring
          sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: ${{ matrix.script }}
      - uses: actions/upload-artifact@v5
        if: failure()
        with:
          name: test-results-${{ strategy.job-index }}
          path: test-results
          if-no-files-found: ignore
