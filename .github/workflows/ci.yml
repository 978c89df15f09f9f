name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.head_ref || github.run_id }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/test --werror

  # The gcc job also runs the MPI tests on conda-forge's Open MPI.
  compilers:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        compiler: [gcc, clang]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test-compiler ${{ matrix.compiler }}

  # A job of its own, so that no test runs beside the timings.
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
          # A push of several commits needs the one before them all.
          fetch-depth: ${{ github.event_name == 'push' && '0' || '2' }}
          persist-credentials: false
      - name: Build the code before and after the change
        env:
          BASE: ${{ github.event_name == 'push' && !github.event.created && !github.event.forced && github.event.before || 'HEAD^' }}
        run: |
          scripts/build-revision "$BASE"
          cmake --build --preset release --target programs
      - uses: ./
        id: gate
        # After a failed build too, so that the comment does not go on showing an earlier verdict.
        if: ${{ !cancelled() }}
        with:
          command: build/release/bin/wavebench
          base: build/regress/build/release/bin
          new: build/release/bin
          # The cases that scripts/regress chooses.
          arguments: --binary bench_conv --samples 16384 --max-gmac 0.05
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.gate.outputs.json != '' }}
        with:
          name: comparison
          path: |
            ${{ steps.gate.outputs.markdown }}
            ${{ steps.gate.outputs.json }}
            ${{ steps.gate.outputs.junit }}
