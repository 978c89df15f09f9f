name: wavebench gate
description: Fails a change that makes a benchmark slower, and keeps one pull request comment with the comparison.

inputs:
  base:
    description: The result file to compare with, or a folder of benchmark binaries to run in interleaved pairs.
    required: true
  new:
    description: The result file, or the folder, to judge.
    required: true
  threshold:
    description: The least change that counts, in percent.
    default: '5'
  arguments:
    description: More arguments for `wavebench compare`, quoted as in a shell. Nothing in them is expanded.
    default: ''
  fail-on-undecided:
    description: Whether the job fails when the gate can decide nothing. An error always fails it.
    default: 'true'
  comment:
    description: Whether to keep a comment on the pull request.
    default: 'true'
  comment-key:
    description: Tells apart the comments of one job, as in a matrix.
    default: ''
  token:
    description: The token that writes the comment. It needs the permission `pull-requests` set to `write`.
    default: ${{ github.token }}
  command:
    description: A wavebench command that you already have. Without it, the action builds one and caches it.
    default: ''

outputs:
  outcome:
    description: One of passed, failed, undecided and error.
    value: ${{ steps.gate.outputs.outcome || 'error' }}
  markdown:
    description: The path of the comparison, or of the error, as Markdown.
    value: ${{ steps.gate.outputs.markdown }}
  json:
    description: The path of the comparison as JSON. Empty after an error.
    value: ${{ steps.gate.outputs.json }}
  junit:
    description: The path of the comparison as JUnit XML. Empty after an error.
    value: ${{ steps.gate.outputs.junit }}
  command:
    description: The path of the wavebench command, for later steps.
    value: ${{ inputs.command || steps.prepare.outputs.command }}

# Values reach the scripts only through env. In `run`, they would be read as shell code.
runs:
  using: composite
  steps:
    - name: Install the libraries
      id: prepare
      if: ${{ inputs.command == '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/prepare"'

    - name: Restore the command
      id: restore
      if: ${{ inputs.command == '' }}
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.prepare.outputs.key }}
        path: ${{ steps.prepare.outputs.command }}

    - name: Build the command
      if: ${{ inputs.command == '' }}
      shell: bash
      env:
        GATE_COMMAND: ${{ steps.prepare.outputs.command }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/build"'

    # Saved now, because the usual saving at the end of a job happens only if the gate has passed.
    - name: Save the command
      if: ${{ inputs.command == '' && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.prepare.outputs.key }}
        path: ${{ steps.prepare.outputs.command }}

    # It runs after a failed build too, so that an error takes the place of an earlier verdict.
    - name: Compare
      id: gate
      if: ${{ !cancelled() }}
      shell: bash
      env:
        GATE_COMMAND: ${{ inputs.command || steps.prepare.outputs.command }}
        GATE_BASE: ${{ inputs.base }}
        GATE_NEW: ${{ inputs.new }}
        GATE_THRESHOLD: ${{ inputs.threshold }}
        GATE_ARGUMENTS: ${{ inputs.arguments }}
        GATE_FAIL_ON_UNDECIDED: ${{ inputs.fail-on-undecided }}
      run: python3 -B "$GITHUB_ACTION_PATH/scripts/action/gate.py"

    # A step of its own, so that the benchmarks do not inherit the token.
    - name: Comment
      if: ${{ !cancelled() && inputs.comment != 'false' }}
      continue-on-error: true
      shell: bash
      env:
        GATE_MARKDOWN: ${{ steps.gate.outputs.markdown }}
        GATE_COMMENT_KEY: ${{ inputs.comment-key }}
        GATE_TOKEN: ${{ inputs.token }}
      run: python3 -B "$GITHUB_ACTION_PATH/scripts/action/comment.py"
