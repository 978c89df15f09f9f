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
    steps:
      - uses: actions/checkout@v4
        with:
          # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
          # A push of several commits needs the one before them all.
          fetch-depth: ${{ github.event_name == 'push' && '0' || '2' }}
          persist-credentials: false
      - name: Compare with the code before the change
        env:
          BASE: ${{ github.event_name == 'push' && !github.event.created && !github.event.forced && github.event.before || 'HEAD^' }}
        run: scripts/regress "$BASE" --out comparison.md --out comparison.json --out comparison.xml
      - name: Show the comparison
        if: ${{ !cancelled() && hashFiles('comparison.md') != '' }}
        run: cat comparison.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: comparison
          path: comparison.*
          if-no-files-found: ignore
