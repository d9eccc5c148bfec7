name: Keystone
description: Runs the project's tests, and checks them against its plan and its base branch.

inputs:
  command:
    description: "`verify` checks the plan's criteria; `gate` needs no plan."
    default: verify
  base:
    description: The commit to compare the tests with. Empty compares nothing.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  plan:
    description: The plan for `verify`, if it is not where Keystone looks by itself.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  record:
    description: "`true` keeps the receipt and the events, for `keystone report` and `share push`."
    default: "false"
  python:
    description: A Python 3.11 or later, for Keystone's own environment.
    default: python3

outputs:
  keystone:
    description: The path of the `keystone` command, for later steps.
    value: ${{ steps.install.outputs.keystone }}

runs:
  using: composite
  steps:
    # Nothing goes on PATH, so that `python` and `pytest` remain the project's own.
    - id: install
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
        INPUT_PYTHON: ${{ inputs.python }}
      run: |
        home=$(mktemp -d "$RUNNER_TEMP/keystone.XXXXXX")
        "$INPUT_PYTHON" -I -m venv "$home"
        "$home/bin/python" -I -m pip install --quiet --disable-pip-version-check "$SOURCE"
        echo "keystone=$home/bin/keystone" >>"$GITHUB_OUTPUT"

    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        KEYSTONE: ${{ steps.install.outputs.keystone }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_RECORD: ${{ inputs.record }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        refuse() { echo "::error title=Keystone::$1" >&2; exit 2; }
        contains() { git merge-base --is-ancestor "$2" "$1" 2>/dev/null; }

        # The event's base may be old, and what the base branch did since is not this change's doing.
        if [ -n "$INPUT_BASE" ] && [ "$INPUT_BASE" = "$EVENT_BASE" ]; then
          branch=refs/remotes/origin/${GITHUB_BASE_REF-}
          if [ "$(git rev-parse --quiet --verify 'HEAD^2')" = "$EVENT_HEAD" ]; then
            INPUT_BASE=$(git rev-parse 'HEAD^1')
          elif contains "$branch" "$EVENT_BASE" && ! contains "$branch" HEAD; then
            INPUT_BASE=$(git rev-parse "$branch")
          fi
        fi

        arguments=("$INPUT_COMMAND" --project-root=.)
        [ -z "$INPUT_BASE" ] || arguments+=("--base=$INPUT_BASE")
        [ -z "$INPUT_PLAN" ] || arguments+=("--plan=$INPUT_PLAN")

        # Anyone can commit a record, so none that came with the checkout is used.
        case $INPUT_COMMAND:$INPUT_RECORD in
          gate:false | gate:true) arguments+=(--tier=full --fresh) ;;
          verify:false) arguments+=(--no-state) ;;
          verify:true)
            [ -z "$(git ls-files .keystone/state.json .keystone/block.json)" ] ||
              refuse "Remove .keystone/state.json and block.json from git, or leave out 'record'."
            "$KEYSTONE" init --project-root=. --entry-mode=build-ready >/dev/null
            ;;
          *) refuse "'command' must be verify or gate, and 'record' true or false." ;;
        esac
        "$KEYSTONE" "${arguments[@]}"
