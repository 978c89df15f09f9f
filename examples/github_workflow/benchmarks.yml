# Gates the pull requests of a CMake project that uses Google Benchmark. Copy it to .github/workflows, and replace
# OWNER and REF with the owner of the wavebench repository and one of its commits.
name: Benchmarks

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
          fetch-depth: 2
          persist-credentials: false
      - name: Build the code before and after the change
        run: |
          git worktree add --detach ../base HEAD^
          for source in ../base .; do
            cmake -S "$source" -B "$source/build" -DCMAKE_BUILD_TYPE=Release
            cmake --build "$source/build" --parallel "$(nproc)"
          done
      - uses: OWNER/wavebench@REF
        id: gate
        # After a failed build too, so that the comment does not go on showing an earlier verdict.
        if: ${{ !cancelled() }}
        with:
          base: ../base/build/benchmarks
          new: build/benchmarks
          threshold: 5
          arguments: --budget 300
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.gate.outputs.json != '' }}
        with:
          name: comparison
          path: ${{ steps.gate.outputs.json }}
